"""The tool that selects frames."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from core.base.geometry import Point, Rect
from core.tools.pointer import Pointer
from widgets.common.drawing import faded, outline_pen
from widgets.common.frame_drag import start_frame_drag
from widgets.common.theme import theme
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.viewer.tool import ViewerTool
from widgets.viewer.viewer import SheetViewer
from widgets.viewer.viewport import Viewport


class SelectTool(ViewerTool):
    id, name, icon, keys, order = "select", "Select Frames", "cursor-default-outline", "S", 0
    hint = "Click or drag to select frames; Ctrl toggles, Shift extends. Drag selected frames to the timeline."
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, editor: Editor, viewer: SheetViewer, playback: Playback) -> None:
        self._editor, self._viewer, self._playback = editor, viewer, playback
        self._anchor = Point(0, 0)
        self._before: tuple[int, ...] = ()
        self._kept: tuple[int, ...] = ()  # what a drag adds to
        self._band: Rect | None = None
        self._on_selected = False

    def press(self, pointer: Pointer) -> None:
        selected, index = self._editor.selection.frames, self._editor.frame_index
        frame, self._before = index.at(pointer.pixel), selected
        self._anchor, self._kept = pointer.pixel, selected if pointer.ctrl or pointer.shift else ()
        self._on_selected = frame is not None and frame.id in selected and not self._kept
        if frame is None:
            self._editor.select(frames=self._kept)
        elif pointer.ctrl and frame.id in selected:
            self._editor.select(frames=tuple(id for id in selected if id != frame.id))
        elif pointer.shift and selected:
            first, last = index.numbers[selected[-1]], index.numbers[frame.id]
            way = 1 if last >= first else -1
            self._add([index.frames[number].id for number in range(first, last + way, way)])
        elif not self._on_selected:
            self._add([frame.id])

    def drag(self, pointer: Pointer) -> None:
        band = Rect.spanning(self._anchor, pointer.pixel)
        if self._band is None and max(band.size) - 1 < pointer.reach:
            return
        if self._on_selected and not self._viewer.visible_rect.contains(pointer.pixel):
            self._band = None
            self._editor.interrupted.emit()  # the drag takes the mouse, so no release will come
            start_frame_drag(self._viewer, self._editor.selection.frames)
            return
        self._band = band
        if not self._on_selected:
            self._add([frame.id for frame in self._editor.frame_index.touching(band)])
        self._viewer.update()

    def release(self, pointer: Pointer) -> None:
        frame = self._editor.frame_index.at(pointer.pixel)
        if self._band:
            self._add([frame.id for frame in self._editor.frame_index.touching(self._band)])
        elif frame and not self._kept and self._viewer.visible_rect.contains(pointer.pixel):
            self._add([frame.id])
            show_in_preview(self._editor, self._playback, frame.id)
        self._band = None
        self._viewer.update()

    def cancel(self) -> None:
        self._band = None
        self._editor.select(frames=self._before)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._band:
            painter.setPen(outline_pen(theme().accent))
            painter.setBrush(faded(theme().accent, 40))
            painter.drawRect(viewport.rect(self._band))

    def _add(self, ids: list[int]) -> None:
        self._editor.select(frames=tuple(dict.fromkeys([*self._kept, *ids])))


def show_in_preview(editor: Editor, playback: Playback, id: int) -> None:
    """Play an animation that has the frame, for choice the current one; if paused, stop on the frame."""
    animations, current = editor.document.animations, editor.selection.animation
    for index in sorted(range(len(animations)), key=lambda index: index != current):
        shown = [step.frame for step in animations[index].steps]
        if id in shown:
            editor.select(animation=index)
            if not playback.playing and playback.frame is not editor.document.frames[id]:
                playback.show_step(shown.index(id))
            return
