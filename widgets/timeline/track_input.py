"""Turns the track's mouse, wheel, key and drop events into scrubbing, selecting, retiming and reordering."""

from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDropEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from core.model.change import Change
from widgets.common.controls import plain_tip
from widgets.common.frame_drag import dragged_frames
from widgets.common.trackpad import is_two_finger_scroll
from widgets.timeline import ruler
from widgets.timeline.gesture_input import GestureInput
from widgets.timeline.retime_drag import RetimeDrag
from widgets.timeline.tooltips import describe_step
from widgets.timeline.track import Track

_REACH = 5  # of an edge

Button, Cursor, Key, Modifier, Type = Qt.MouseButton, Qt.CursorShape, Qt.Key, Qt.KeyboardModifier, QEvent.Type
COPYING = Modifier.ControlModifier | Modifier.AltModifier


class TrackInput(GestureInput):
    context_menu_wanted = Signal(QPoint)  # a global position

    def __init__(self, track: Track, select_none: Callable[[], object]) -> None:
        """Escape calls `select_none`, when there is no drag to take back."""
        super().__init__(track)
        self._select_none = select_none
        self._track, self._edits, self._editor = track, track.edits, track.edits.editor
        self._retiming: RetimeDrag | None = None
        track.setMouseTracking(True)
        track.setAcceptDrops(True)
        track.installEventFilter(self)
        self._editor.interrupted.connect(self._end_gesture)
        self._editor.changed.connect(self._follow_change)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._mouse(event, can_press=bool(self._track.timing))
        elif isinstance(event, QWheelEvent):
            self._wheel(event)
        elif isinstance(event, QNativeGestureEvent):
            self._track.follow_pinch(event)
        elif isinstance(event, QDropEvent):
            return self._frames_dragged(event)
        elif isinstance(event, QContextMenuEvent):
            self.context_menu_wanted.emit(event.globalPos())
        elif isinstance(event, QHelpEvent) and event.type() == Type.ToolTip:
            QToolTip.showText(event.globalPos(), self._tip_at(QPointF(event.pos())), self._track)
        elif isinstance(event, QKeyEvent):
            return self._key(event)
        else:
            if event.type() in (Type.Leave, Type.DragLeave) and not self._drag:
                self._track.mark_edge(None)
            elif event.type() == Type.FocusOut:
                self._end_gesture()
            return False
        return True

    def _step_at(self, x: float) -> int | None:
        timing = self._track.timing
        step = self._track.scale.step_at(timing, x) if timing else -1
        return step if 0 <= step < len(self._edits.steps) else None

    def _nearest_step(self, x: float) -> int:
        step = self._step_at(x)
        return step if step is not None else 0 if x < self._track.edge_x(0) else len(self._edits.steps) - 1

    def _gap_at(self, x: float) -> int:
        return self._track.scale.gap_at(timing, x) if (timing := self._track.timing) else 0

    def _edge_at(self, at: QPointF) -> int | None:
        """The edge that a press would drag. A narrow step keeps its middle for being selected."""
        edge, step = self._gap_at(at.x()), self._step_at(at.x())
        reach = _REACH if step is None else min(_REACH, self._track.card_of(step).width() / 4)
        near = abs(self._track.edge_x(edge) - at.x()) <= reach
        return edge if edge and near and at.y() >= ruler.HEIGHT else None

    def _hover(self) -> None:
        edge = self._edge_at(self._at)
        self._track.mark_edge(edge)
        self._track.setCursor(Cursor.SplitHCursor if edge else Cursor.ArrowCursor)

    def _press(self, event: QMouseEvent) -> None:
        at, twice = self._at, event.type() == Type.MouseButtonDblClick
        step, edge = self._step_at(at.x()), self._edge_at(at)
        self._track.follows_head = False
        if event.button() == Button.MiddleButton:
            self._begin_pan()
        elif event.button() != Button.LeftButton:
            if step is not None and step not in self._edits.selected:
                self._edits.select([step])
        elif twice and step is not None and not edge and self._keys == Modifier.NoModifier:
            self._edits.select([step])
            (self._track.edit_event if at.y() < ruler.HEIGHT else self._track.edit_duration)(step)
        elif at.y() < ruler.HEIGHT:
            self._begin(self._scrub)
            self._scrub()
        elif edge:
            self._begin_retiming(edge - 1)
        elif step is None or at.y() > self._track.cards.bottom():
            self._begin_sweep(step)
        else:
            self._press_step(step)

    def _end_gesture(self) -> None:
        if self._retiming:
            self._editor.end_gesture()
            self._track.hold_scale(False)
        self._retiming = None
        super()._end_gesture()
        self._track.mark_edge(None)
        self._track.unsetCursor()

    def _follow_change(self, _: Change) -> None:
        if self._drag and not (self._retiming and self._retiming.applying):
            self._end_gesture()

    def _scroll_at_ends(self) -> None:
        if self._drag and self._track.scroll_if_at_end(self._at.x()):
            self._drag()

    def _scrub(self) -> None:
        if run := self._edits.playback.run:
            spot = Fraction(round(self._track.scale.seconds(self._at.x()) * 10**6), 10**6)
            self._edits.playback.seek(run.time_at(spot), playing=False)

    def _begin_pan(self) -> None:
        held = self._at.x() + self._track.scale.scroll
        self._drag = lambda: self._track.scroll_to(held - self._at.x())
        self._track.setCursor(Cursor.ClosedHandCursor)

    def _begin_retiming(self, step: int) -> None:
        start, pressed, moved = self._track.scale.seconds(self._at.x()), self._at.x(), False
        retiming = self._retiming = RetimeDrag(self._edits, step)

        def retime() -> None:
            nonlocal moved
            if moved := moved or abs(self._at.x() - pressed) >= 2:  # a mere click must not snap the step
                snap, roll = Modifier.ShiftModifier not in self._keys, Modifier.ControlModifier in self._keys
                retiming.drag_to(self._track.scale.seconds(self._at.x()) - start, snap, roll)

        self._track.hold_scale(True)
        self._track.mark_edge(step + 1)
        self._begin(retime)

    def _begin_sweep(self, step: int | None) -> None:
        """From blank space or the lane below, a drag selects what it passes over."""
        anchor, pressed = self._nearest_step(self._at.x()), self._track.scale.seconds(self._at.x())

        def sweep() -> None:
            if self._step_at(self._at.x()) is not None or self._track.scale.seconds(self._at.x()) * pressed < 0:
                self._edits.select(through(anchor, self._nearest_step(self._at.x())))

        self._edits.select([] if step is None else [step])
        self._begin(sweep)

    def _press_step(self, step: int) -> None:
        edits, pressed = self._edits, self._at
        selected, clicked = edits.selected, [step]  # what is selected if no drag follows
        if Modifier.ControlModifier in self._keys:
            clicked = [index for index in selected if index != step] if step in selected else [*selected, step]
        elif Modifier.ShiftModifier in self._keys and selected:
            edits.select(through(selected[0], step))
            return
        if step not in selected:
            edits.select(clicked)

        def drag_steps() -> None:
            gap = self._gap_at(self._at.x())
            self._track.mark_edge(gap, inserting=True)
            self._track.setCursor(Cursor.DragCopyCursor if self._keys & COPYING else Cursor.ClosedHandCursor)
            self._drop = lambda: (edits.copy_to if self._keys & COPYING else edits.move_to)(gap)

        def wait_for_drag() -> None:
            if (self._at - pressed).manhattanLength() >= QApplication.startDragDistance():
                self._begin(drag_steps)
                drag_steps()

        self._drag, self._drop = wait_for_drag, lambda: edits.select(clicked)

    def _wheel(self, event: QWheelEvent) -> None:
        scrolling = event.angleDelta().x() or is_two_finger_scroll(event)
        on_ruler = event.position().y() < ruler.HEIGHT and not scrolling
        self._track.follow_wheel(event, zooming=Modifier.ControlModifier in event.modifiers() or on_ruler)

    def _frames_dragged(self, event: QDropEvent) -> bool:
        ids = dragged_frames(event.mimeData())
        if not ids or not all(id in self._editor.document.frames for id in ids):
            event.ignore()  # files are for the window to open
            return False
        event.acceptProposedAction()
        gap = self._gap_at(event.position().x())
        self._track.mark_edge(None if event.type() == Type.Drop else gap, inserting=True)
        if event.type() == Type.Drop:
            self._edits.insert_frames(gap, ids)
            self._track.setFocus()
        return True

    def _key(self, event: QKeyEvent) -> bool:
        act = self._handler_for(Key(event.key()), event.modifiers()) if self._edits.steps else None
        if act is None or event.type() == Type.KeyRelease:
            return False
        event.accept()  # of a ShortcutOverride, this keeps the key from the window's shortcuts
        if event.type() == Type.KeyPress:
            act()
            if self._edits.selected:
                self._track.follows_head = False
                self._track.reveal(self._edits.selected[-1])
        return True

    def _handler_for(self, key: Qt.Key, keys: Qt.KeyboardModifier) -> Callable[[], object] | None:
        edits, last = self._edits, len(self._edits.steps) - 1
        selected = edits.selected
        here = selected[-1] if selected else edits.playback.step or 0
        way = {Key.Key_Left: -1, Key.Key_Right: 1}.get(key, 0)
        if key == Key.Key_Escape:
            return self._escape
        if self._drag or Modifier.AltModifier in keys:
            return None
        if Modifier.ControlModifier in keys:
            return (lambda: edits.move_by(way)) if way else None
        if key in (Key.Key_Up, Key.Key_Down):
            return lambda: edits.lengthen(1 if key == Key.Key_Up else -1)
        if key == Key.Key_F2:
            return lambda: self._track.edit_duration(here)
        to = {Key.Key_Home: 0, Key.Key_End: last}.get(
            key, min(max(here + way * bool(selected), 0), last) if way else None
        )
        if to is None:
            return None
        return lambda: edits.select(through(selected[0], to) if Modifier.ShiftModifier in keys and selected else [to])

    def _escape(self) -> None:
        if self._retiming:
            self._retiming.cancel()
        elif not self._drag:
            self._select_none()
        self._end_gesture()

    def _tip_at(self, at: QPointF) -> str:
        step = self._step_at(at.x())
        if self._drag or not self._edits.steps:
            return ""
        if at.y() < ruler.HEIGHT:
            return "Drag to scrub; turn the wheel to zoom; double-click to name an event"
        if self._edge_at(at):
            return "Drag to retime in whole ticks. Shift: in milliseconds. Ctrl: take the time from the next step"
        return "" if step is None else plain_tip(describe_step(self._edits, step, self._track.frame_uses))


def through(first: int, last: int) -> range:
    """Both ends and what lies between, upwards or downwards."""
    way = 1 if last >= first else -1
    return range(first, last + way, way)
