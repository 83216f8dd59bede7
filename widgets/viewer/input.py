"""Turns the viewer's mouse, pen and key events into panning, zooming and calls to the current tool."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QSinglePointEvent,
    QTabletEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractButton, QApplication

from core.base.errors import UserError
from core.tools.pointer import Pointer
from widgets.common.arrow_keys import arrow_direction
from widgets.common.drawing import drawn_position
from widgets.common.trackpad import is_two_finger_scroll, pinched_notches
from widgets.session.editor import Editor
from widgets.viewer.tool import ViewerTool
from widgets.viewer.viewer import SheetViewer

REACH = 6  # on screen
_NOTCH = 120
_ARROW_PAN = 40

Button, Modifier, Type = Qt.MouseButton, Qt.KeyboardModifier, QEvent.Type


class ViewerInput(QObject):
    def __init__(self, viewer: SheetViewer, editor: Editor) -> None:
        super().__init__(viewer)
        self._viewer, self._editor = viewer, editor
        self._button = Button.NoButton  # the one that began the present gesture
        self._held: tuple[ViewerTool, Pointer] | None = None  # the tool in a gesture, and where it last was
        self._pan_from: QPointF | None = None
        self._space = False
        self._pressure = 1.0
        self._turned = 0.0  # wheel movement that has yet to add up to a notch
        viewer.setMouseTracking(True)
        viewer.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        viewer.installEventFilter(self)
        viewer.tool_changed.connect(self._show_cursor)
        editor.interrupted.connect(self._end_gesture)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QTabletEvent):
            self._pressure = event.pressure()
            event.ignore()  # so that Qt sends the matching mouse event
        elif isinstance(event, QMouseEvent):
            self._mouse(event)
        elif isinstance(event, QWheelEvent):
            self._wheel(event)
        elif isinstance(event, QNativeGestureEvent):
            self._zoom(pinched_notches(event), event.position())
        elif isinstance(event, QContextMenuEvent):
            if event.reason() != QContextMenuEvent.Reason.Mouse or not self._viewer.tool.uses_right_button:
                self._viewer.context_menu_wanted.emit(event.globalPos())
        elif isinstance(event, QKeyEvent) and event.type() != Type.ShortcutOverride:
            return self._key(event)
        elif isinstance(event, QKeyEvent) and self._viewer.tool.wants_key(event):
            event.accept()
        else:
            self._enter_or_leave(event.type())
            return False
        return True

    def _enter_or_leave(self, kind: QEvent.Type) -> None:
        if kind == Type.Leave and not self._held:
            self._viewer.tool.hover(None)
            self._viewer.pointed.emit(None)
        elif kind == Type.FocusOut:
            self._space = False
            self._end_gesture()
        elif kind == Type.Enter and isinstance(QApplication.focusWidget(), QAbstractButton):
            # Space must pan, not press the button that was last clicked.
            self._viewer.setFocus()

    def _mouse(self, event: QMouseEvent) -> None:
        if event.type() == Type.MouseMove:
            self._move(event)
        elif event.type() == Type.MouseButtonRelease:
            if event.button() == self._button:
                if self._held:
                    self._held = self._held[0], self._pointer(event)
                self._end_gesture()
                self._pressure = 1.0
        elif self._button == Button.NoButton:
            self._press(event)

    def _press(self, event: QMouseEvent) -> None:
        tool = self._viewer.tool
        if tool.with_alt and Modifier.AltModifier in event.modifiers() and not tool.expects_click:
            tool = tool.with_alt
        if event.button() == Button.MiddleButton or (self._space and event.button() == Button.LeftButton):
            self._button, self._pan_from = event.button(), event.position()
            self._show_cursor()
        elif event.button() == Button.LeftButton or (event.button() == Button.RightButton and tool.uses_right_button):
            self._button = event.button()
            if not tool.expects_click:
                self._editor.end_gesture()  # or Escape would take back the nudges before this press
            self._held = tool, (pointer := self._pointer(event))
            self._call(tool.press, pointer)

    def _move(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event)
        if self._pan_from is not None:
            self._viewer.set_viewport(self._viewer.viewport.panned(event.position() - self._pan_from))
            self._pan_from = event.position()
        elif self._held:
            self._held = self._held[0], pointer
            self._call(self._held[0].drag, pointer)
        else:
            self._call(self._viewer.tool.hover, pointer)
        self._viewer.pointed.emit(pointer)

    def _end_gesture(self, cancel: bool = False) -> None:
        held, self._held, self._pan_from, self._button = self._held, None, None, Button.NoButton
        if held and cancel:
            held[0].cancel()
            self._editor.cancel_gesture()
            self._viewer.update()
        elif held:
            self._call(held[0].release, held[1])
            if not held[0].expects_click:
                self._editor.end_gesture()
        self._show_cursor()

    def _wheel(self, event: QWheelEvent) -> None:
        touchpad = is_two_finger_scroll(event)
        delta = QPointF(event.pixelDelta()) if touchpad else QPointF(event.angleDelta()) * 0.5
        if Modifier.ControlModifier not in event.modifiers() and (touchpad or not delta.y()):
            self._pan(delta)
        elif Modifier.ShiftModifier in event.modifiers():
            self._pan(QPointF(delta.y(), 0))
        else:
            self._zoom(event.angleDelta().y() / _NOTCH, event.position())

    def _pan(self, by: QPointF) -> None:
        self._viewer.set_viewport(self._viewer.viewport.panned(by))

    def _zoom(self, notches: float, about: QPointF) -> None:
        self._turned += notches
        if steps := int(self._turned):
            self._turned -= steps
            self._viewer.set_viewport(self._viewer.viewport.stepped(steps, about))

    def _key(self, event: QKeyEvent) -> bool:
        key, pressed = Qt.Key(event.key()), event.type() == Type.KeyPress
        if key == Qt.Key.Key_Space:
            if not event.isAutoRepeat():
                self._space = pressed
                self._show_cursor()
            return True
        if key == Qt.Key.Key_Alt and self._viewer.tool.with_alt:
            return True  # or releasing it would move the focus to the menu bar
        if pressed and key == Qt.Key.Key_Escape and self._held:
            self._end_gesture(cancel=True)
            return True
        if pressed and self._viewer.tool.key_press(event):
            return True
        if pressed and (way := arrow_direction(event, _ARROW_PAN)):
            self._pan(-QPointF(*way))
            return True
        return False

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        viewport, modifiers = self._viewer.viewport, event.modifiers()
        at = viewport.to_sheet(drawn_position(self._viewer, event.position()))
        return Pointer(
            at.x(),
            at.y(),
            secondary=self._button == Button.RightButton,
            shift=Modifier.ShiftModifier in modifiers,
            ctrl=Modifier.ControlModifier in modifiers,
            alt=Modifier.AltModifier in modifiers,
            pressure=self._pressure,
            reach=REACH / viewport.scale,
        )

    def _call(self, handle: Callable[[Pointer], None], pointer: Pointer) -> None:
        try:
            handle(pointer)
        except UserError as error:
            self._editor.show_error(error)

    def _show_cursor(self) -> None:
        if self._pan_from is not None:
            self._viewer.setCursor(Qt.CursorShape.ClosedHandCursor)
        else:
            self._viewer.setCursor(Qt.CursorShape.OpenHandCursor if self._space else self._viewer.tool.cursor)
