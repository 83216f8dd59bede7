"""Focus mode: the viewer shows one frame, and whichever frame that is, its pivot stays on one spot."""

from PySide6.QtCore import QEvent, QObject, QPointF, Signal

from core.base.errors import UserError
from core.base.geometry import Rect
from core.model.animation import Frame, shift_between
from core.model.change import Change, ChangeKind
from widgets.painting.paint_context import PaintContext
from widgets.viewer.viewport import Viewport


class _LeftInFocus:
    """For a tab that was left in focus mode: the frame's id, and the viewport to go back to."""

    place: tuple[int, Viewport] | None = None


class FocusMode(QObject):
    toggled = Signal(bool)

    def __init__(self, paint_context: PaintContext) -> None:
        super().__init__(paint_context)
        self._paint_context, self._editor, self._viewer = paint_context, paint_context.editor, paint_context.viewer
        self._shown: Frame | None = None
        self._overview = paint_context.viewer.viewport
        self._chosen: tuple[int, ...] = ()
        self._fitted_zoom: float | None = None
        self._tab = self._editor.tab
        self._viewer.installEventFilter(self)
        self._editor.switched.connect(self._follow_tab)
        self._editor.changed.connect(self._follow_change)
        self._editor.selection_changed.connect(self._follow_selection)
        paint_context.playback.moved.connect(self._follow_playhead)

    @property
    def on(self) -> bool:
        return self._shown is not None

    def toggle(self) -> None:
        if self.on:
            self._drop()
            self._viewer.set_viewport(self._overview)
            return
        if (frame := self._paint_context.frame) is None:
            raise UserError("There is no frame to focus on; slice the sheet first")
        self._overview = self._viewer.viewport
        self._paint_context.visit(frame)
        self._chosen = self._editor.selection.frames
        self._show(frame)
        self._fit(frame)
        self.toggled.emit(True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Fits the frame to a resized viewer, unless the artist has zoomed."""
        if event.type() == QEvent.Type.Resize and self._shown and self._viewer.viewport.zoom == self._fitted_zoom:
            self._fit(self._shown)
        return False

    def _fit(self, frame: Frame) -> None:
        self._viewer.fit(self._room_for(frame))
        self._fitted_zoom = self._viewer.viewport.zoom

    def _room_for(self, frame: Frame) -> Rect:
        """The area that holds every frame of the animation with their pivots aligned, so stepping needs no zoom."""
        others = [self._editor.document.frames[step.frame] for step in self._editor.steps]
        return Rect.around(other.rect.moved(*shift_between(other, frame)) for other in (frame, *others))

    def _show(self, frame: Frame) -> None:
        before, self._shown = self._shown, frame
        self._paint_context.focus, self._viewer.focus_rect = frame.id, frame.rect
        if before is not None and before != frame:
            dx, dy = shift_between(before, frame)
            viewport = self._viewer.viewport
            self._viewer.set_viewport(viewport.panned(QPointF(-dx, -dy) * viewport.scale))
            if (region := self._paint_context.pixels.region) is not None:
                self._paint_context.select_region(region.moved(dx, dy))

    def _drop(self) -> None:
        if self.on:
            self._shown = self._paint_context.focus = self._viewer.focus_rect = None
            self._viewer.update()
            self.toggled.emit(False)

    def _go_to(self, frame: Frame | None) -> None:
        if self.on and self._tab is self._editor.tab and frame is not None and frame is not self._shown:
            if frame.id != self._paint_context.focus:
                self._editor.interrupted.emit()
            self._show(frame)

    def _follow_tab(self) -> None:
        self._tab.state(_LeftInFocus).place = (self._shown.id, self._overview) if self._shown else None
        self._drop()
        place = self._editor.tab.state(_LeftInFocus).place
        if place and (frame := self._editor.document.frames.get(place[0])):
            self._overview, self._chosen = place[1], self._editor.selection.frames
            self._show(frame)
            self.toggled.emit(True)
        self._tab = self._editor.tab

    def _follow_change(self, change: Change) -> None:
        if self._shown is not None and ChangeKind.FRAMES in change.kinds:
            frame = self._editor.document.frames.get(self._shown.id) or self._paint_context.frame
            if frame is None:
                self._drop()
                self._viewer.fit()
            elif frame.id == self._shown.id and frame.rect == self._shown.rect:
                self._shown = frame  # only its pivot or boxes changed, and the art must not slide under the pointer
            else:
                self._show(frame)

    def _follow_selection(self) -> None:
        before, self._chosen = self._chosen, self._editor.selection.frames
        if self._chosen != before and self._chosen and self._paint_context.focus not in self._chosen:
            self._go_to(self._editor.document.frames[self._chosen[-1]])

    def _follow_playhead(self) -> None:
        """Only while paused: the preview plays on, while the frame that is being painted holds still."""
        if self.on and not self._paint_context.playback.playing:
            self._go_to(self._paint_context.playback.frame)
