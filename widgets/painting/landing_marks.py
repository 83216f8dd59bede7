"""Marks on the sheet for where an edit landed in each frame, and the mouse and keys that adjust one of them."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from core.base.errors import UserError
from core.base.geometry import Rect
from core.imaging.placement import Placement
from core.model.animation import Frame
from core.tools.landing import Landing
from core.tools.tracked_part import TrackedPart, reached
from widgets.common.arrow_keys import arrow_nudge
from widgets.common.drawing import draw_tag, scaled_pen, set_text_size
from widgets.common.theme import icon, theme
from widgets.painting.paint_context import PaintContext
from widgets.painting.pixel_tool import PixelTool
from widgets.viewer.viewport import Viewport

_GRIP = 16  # on screen
_LEAST_FRAME = 3 * _GRIP  # in a frame that is smaller on screen, a grip would be in the way of the brush
_DARK = QColor(16, 18, 22, 210)


@dataclass(frozen=True)
class _Drag:
    start: QPointF
    placement: Placement
    part: TrackedPart


class LandingMarks(QObject):
    def __init__(self, paint_context: PaintContext) -> None:
        super().__init__(paint_context.viewer)
        self._paint_context, self._viewer, self._tracker = paint_context, paint_context.viewer, paint_context.tracker
        self._chosen: tuple[object, int] | None = None  # the landing's marked pixels, and the frame being adjusted
        self._drag: _Drag | None = None
        self._viewer.overlays.append(self._paint)
        self._viewer.installEventFilter(self)
        self._tracker.changed.connect(self._viewer.update)

    @property
    def landing(self) -> Landing | None:
        return self._tracker.landing if isinstance(self._viewer.tool, PixelTool) else None

    @property
    def chosen(self) -> int | None:
        """The id of the frame that the keys adjust."""
        landing = self.landing
        return self._chosen[1] if landing and self._chosen and self._chosen[0] is landing.marked else None

    def choose_next(self) -> None:
        """Goes through the frames that are unplaced, while there are any, and otherwise through all."""
        if (landing := self.landing) is None:
            raise UserError("There is nothing to adjust; paint or select with Across following the art first")
        waiting = {frame.id for frame in landing.target.unplaced} - {self.chosen}
        wanted = waiting or {frame.id for frame in reached(landing.target)}
        ids = list(landing.after.frames)
        first = 0 if self.chosen is None else ids.index(self.chosen) + 1
        id = next(id for id in ids[first:] + ids[:first] if id in wanted)
        if self._paint_context.focus is not None:
            self._paint_context.editor.select(frames=(id,))
        self._choose(landing, id)
        self._viewer.reveal(landing.after.frames[id].rect)
        self._viewer.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QKeyEvent | QContextMenuEvent):
            return False
        if (landing := self.landing) is None:
            self._drag = None
            return False
        if isinstance(event, QMouseEvent):
            return self._mouse(landing, event)
        if isinstance(event, QContextMenuEvent):
            if (id := self._frame_at(landing, QPointF(event.pos()))) is not None:
                self._choose(landing, id)
                self._menu().popup(event.globalPos())
            return id is not None
        if event.type() == QEvent.Type.KeyRelease or (run := self._command(event)) is None:
            return False
        event.accept()  # of a ShortcutOverride, so that the key comes here and not to an action
        if event.type() == QEvent.Type.KeyPress:
            run()
        return True

    def _mouse(self, landing: Landing, event: QMouseEvent) -> bool:
        at = self._viewer.viewport.to_sheet(event.position())
        if drag := self._drag:
            if event.type() == QEvent.Type.MouseButtonRelease:
                self._drag = None
            elif event.type() == QEvent.Type.MouseMove:
                by = (at - drag.start).toPoint()
                self._place(lambda _: drag.placement.moved(by.x(), by.y()))
            return True
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if not pressed or event.button() == Qt.MouseButton.MiddleButton:
            return False
        self._choose(landing, id := self._frame_at(landing, event.position()))
        if id is not None and event.button() == Qt.MouseButton.LeftButton:
            self._drag = _Drag(at, landing.target.placements[id], landing.part)
            self._place(lambda placement: placement)
        return id is not None

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        if self.chosen is None or Qt.KeyboardModifier.ControlModifier in event.modifiers():
            return None
        if by := arrow_nudge(event):
            return lambda: self._place(lambda placement: placement.moved(*by))
        commands: dict[int, Callable[[], object]] = {
            Qt.Key.Key_H: self._flip,
            Qt.Key.Key_Delete: self._leave_out,
            Qt.Key.Key_Return: self._confirm,
            Qt.Key.Key_Escape: self._let_go,
        }
        return commands.get(event.key())

    def _menu(self) -> QMenu:
        menu = QMenu(self._viewer)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Flip in This Frame\tH", self._flip)
        menu.addAction("Leave This Frame Out\tDel", self._leave_out)
        if (landing := self.landing) and landing.target.unplaced:
            menu.addAction("Place All as Outlined", lambda: self._tracker.adjust(landing.part.all_placed()))
        return menu

    def _choose(self, landing: Landing, id: int | None) -> None:
        if id != self.chosen:
            self._chosen = None if id is None else (landing.marked, id)
            self._viewer.update()

    def _place(self, change: Callable[[Placement], Placement]) -> None:
        if (landing := self.landing) and landing.target.frame and (id := self.chosen) is not None:
            old = landing.target.placements[id]
            if change(old) != old or id in landing.part.unplaced:
                self._tracker.adjust(landing.part.placed(landing.target.frame.id, id, change(old)))

    def _flip(self) -> None:
        if landing := self.landing:
            self._place(lambda placement: placement.turned_about(landing.extent))

    def _leave_out(self) -> None:
        if (landing := self.landing) and self.chosen is not None:
            self._tracker.adjust(landing.part.left_out(self.chosen))

    def _confirm(self) -> None:
        self._place(lambda placement: placement)
        self._let_go()

    def _let_go(self) -> None:
        """In the middle of a drag, that is taken back."""
        if self._drag:
            self._tracker.adjust(self._drag.part)
        self._chosen = None
        self._viewer.update()

    def _frame_at(self, landing: Landing, at: QPointF) -> int | None:
        """The frame whose grip is at a point of the viewer. The chosen one can be held by its outline too."""
        viewport = self._viewer.viewport
        for frame in self._in_sight(landing):
            if (grip := self._grip(landing, frame, viewport)) and grip.contains(at):
                return frame.id
            if frame.id == self.chosen and viewport.rect(_outline(landing, frame)).contains(at):
                return frame.id
        return None

    def _in_sight(self, landing: Landing) -> list[Frame]:
        frames = self._paint_context.editor.frame_index.touching(self._viewer.focus_rect or self._viewer.visible_rect)
        return [frame for frame in frames if frame.id in landing.target.placements]

    def _grip(self, landing: Landing, frame: Frame, viewport: Viewport) -> QRectF | None:
        area = viewport.rect(frame.rect)
        if min(area.width(), area.height()) < (_GRIP if frame.id in landing.part.unplaced else _LEAST_FRAME):
            return None
        return QRectF(area.right() - _GRIP - 2, area.y() + 2, _GRIP, _GRIP)  # the frame's number is on the left

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        if (landing := self.landing) is None:
            return
        set_text_size(painter, 12)
        arrows = icon("cursor-move")
        for frame in self._in_sight(landing):
            if not frame.rect.overlaps(self._viewer.exposed):
                continue
            unplaced, chosen = frame.id in landing.part.unplaced, frame.id == self.chosen
            grip, colour = self._grip(landing, frame, viewport), QColor(theme().warning if unplaced else theme().accent)
            if unplaced or chosen or not landing.edits:  # otherwise the paint itself shows where it landed
                pen = scaled_pen(painter, colour, 2 if chosen else 1)
                pen.setStyle(Qt.PenStyle.DashLine if unplaced else Qt.PenStyle.SolidLine)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for each in (scaled_pen(painter, _DARK, 3), pen):
                    painter.setPen(each)
                    painter.drawRect(viewport.rect(_outline(landing, frame)))
            if grip and unplaced:
                draw_tag(painter, grip, "?", _DARK, colour)
            elif grip:
                draw_tag(painter, grip, "", colour, colour if chosen else QColor(theme().canvas))
                arrows.paint(painter, grip.toRect().adjusted(1, 1, -1, -1))


def _outline(landing: Landing, frame: Frame) -> Rect:
    """Round the marked pixels as they lie in a frame. The edit may have moved the frame, by growing the sheet."""
    rect = landing.target.placements[frame.id].rect(landing.extent)
    return rect.within(landing.before.frames[frame.id].rect).moved(*frame.rect.origin).intersection(frame.rect)
