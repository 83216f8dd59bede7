"""Shows faintly, round the current frame, the art that the selected layers keep outside it."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage, QPainter

from core.base.geometry import Rect
from core.model.layer import Overflow
from core.model.sheet import Sheet
from widgets.common.drawing import faded, outline_pen
from widgets.common.images import to_qimage
from widgets.common.theme import theme
from widgets.painting.paint_context import PaintContext
from widgets.viewer.viewport import Viewport

_OPACITY = 0.35
_LARGEST = 2**20  # pixels; larger art gets only its outline, so that a drag stays smooth


class OffFrameArt(QObject):
    """An overlay of the viewer while the Move tool is in use."""

    def __init__(self, paint_context: PaintContext) -> None:
        super().__init__(paint_context)
        self._context, self._viewer = paint_context, paint_context.viewer
        self._shown: list[tuple[Rect, Overflow]] = []
        editor = paint_context.editor
        for signal in (editor.changed, editor.selection_changed, self._viewer.tool_changed, self._viewer.view_changed):
            signal.connect(self._refresh)
        paint_context.playback.moved.connect(self._refresh)
        self._viewer.overlays.append(self._paint)

    def _refresh(self) -> None:
        before, self._shown = self._shown, self._find()
        if [(rect, id(art)) for rect, art in before] != [(rect, id(art)) for rect, art in self._shown]:
            for rect, _ in (*before, *self._shown):
                self._viewer.update_sheet(rect)

    def _find(self) -> list[tuple[Rect, Overflow]]:
        context = self._context
        if self._viewer.tool.id != "move" or context.on_mask or (frame := context.frame) is None:
            return []
        layers = context.editor.document.sheet.layers
        kept = (layers[number].cel(frame.id).overflow for number in context.editor.selection.layers)
        return [(Rect(*art.origin, *art.ink.size).moved(*frame.rect.origin), art) for art in kept if art]

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        painter.setClipping(False)  # Focus clips to the frame
        pen = outline_pen(faded(theme().text, 130))
        pen.setStyle(Qt.PenStyle.DotLine)
        painter.setPen(pen)
        for rect, overflow in self._shown:
            if rect.w * rect.h <= _LARGEST:
                painter.setOpacity(_OPACITY)
                painter.drawImage(viewport.rect(rect), _image(self._context.editor.document.sheet, overflow))
                painter.setOpacity(1)
            painter.drawRect(viewport.rect(rect))


def _image(sheet: Sheet, overflow: Overflow) -> QImage:
    colours = sheet.colours_of(overflow.pixels.read()).copy()
    colours[overflow.ink.read() == 0] = 0
    return to_qimage(colours)
