"""A quick, coarse picture of pixels that are too many to resample at every step of a drag."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from core.commands.pixels import MASK, plane_of
from core.imaging.pixels import Pixels, as_rgba, as_words
from core.imaging.region import Region
from core.model.document import Document
from core.model.transparency import Key
from core.tools.floating import Floating
from core.tools.transform import Transform
from widgets.common.images import to_qimage
from widgets.common.theme import theme
from widgets.viewer.viewport import Viewport

_MOST_SIDE = 400
_VEIL = 0.7  # the opacity of what dims the pixels where they still lie


class TransformPreview:
    """Of what floats, or else of what `region` would lift from the layers."""

    def __init__(self, document: Document, layers: list[int], region: Region, held: Floating | None) -> None:
        self._pictures: list[tuple[QRectF, QImage]] = []
        self._lying = region.rect
        step = max(held.transform.box.size if held else region.rect.size) // _MOST_SIDE + 1
        if held is not None:
            for part in (part for part in held.parts if not part.area):
                art = part.source.art
                self._add(document, part.layer, art.region, art.pixels[::step, ::step], step)
        elif not (region := region.clipped(document.sheet.rect)).empty:
            for layer in layers:
                plane = plane_of(document, layer)
                if not (written := region.clipped(plane.bounds(region.rect))).rect.empty:
                    self._add(document, layer, written, plane.read(written.rect, step), step)

    def paint(self, painter: QPainter, viewport: Viewport, transform: Transform) -> None:
        matrix, corner = transform.matrix, viewport.point(0, 0)
        placed = QTransform(matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.dx, matrix.dy)
        painter.save()
        painter.setOpacity(_VEIL)
        painter.fillRect(viewport.rect(self._lying), theme().canvas)
        painter.setOpacity(1)
        painter.setTransform(placed * QTransform(viewport.scale, 0, 0, viewport.scale, corner.x(), corner.y()), True)
        for rect, image in self._pictures:
            painter.drawImage(rect, image)
        painter.restore()

    def _add(self, document: Document, layer: int, region: Region, stored: Pixels, step: int) -> None:
        stored, rule, sheet = np.ascontiguousarray(stored), document.transparency, document.sheet
        shows = region.bits[::step, ::step]
        if layer != MASK and isinstance(rule, Key):
            shows = shows & ~rule.matches(stored, sheet.palette_table)
        words = stored * np.uint32(0x01010101) if layer == MASK else as_words(sheet.colours_of(stored))
        self._pictures.append((QRectF(*region.rect), to_qimage(as_rgba(words * shows))))
