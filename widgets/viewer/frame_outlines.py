"""What the viewer draws over the pixels: the pixel grid, and the frames' outlines and numbers."""

from collections.abc import Collection

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.base.geometry import Rect
from core.model.animation import Frame
from core.model.frame_index import FrameIndex
from widgets.common.drawing import draw_tag, outline_pen, scaled_pen, set_text_size
from widgets.common.theme import theme
from widgets.viewer.viewport import Viewport

_GRID_FROM_SCALE = 8
_SMALLEST_NUMBERED = 30  # on screen
_SMALLEST_OUTLINED = 8  # outlines would hide the art of smaller frames
_MAX_OUTLINES = 2500  # more than this on screen is only a haze


def paint_pixel_grid(painter: QPainter, viewport: Viewport, visible: Rect) -> None:
    if viewport.scale < _GRID_FROM_SCALE or visible.empty:
        return
    area = viewport.rect(visible)
    xs = (viewport.point(x, 0).x() for x in range(visible.x, visible.right))
    ys = (viewport.point(0, y).y() for y in range(visible.y, visible.bottom))
    painter.setPen(outline_pen(QColor(128, 128, 128, 55)))
    painter.drawLines(
        [QLineF(x, area.top(), x, area.bottom()) for x in xs] + [QLineF(area.left(), y, area.right(), y) for y in ys]
    )


def paint_frames(
    painter: QPainter, viewport: Viewport, visible: Rect, index: FrameIndex, selected: Collection[int], crowded: bool
) -> None:
    """`crowded` says that the whole viewer holds too many frames to outline any but the selected."""
    frames = index.touching(visible.grown(1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if not crowded:
        painter.setPen(outline_pen(QColor(20, 22, 28, 150)))
        least = _SMALLEST_OUTLINED / viewport.scale
        painter.drawRects([viewport.rect(frame.rect) for frame in frames if max(frame.rect.size) >= least])
    chosen = [frame.rect for frame in frames if frame.id in selected]
    painter.setPen(scaled_pen(painter, theme().accent, 2))
    painter.drawRects([viewport.rect(r) for r in (chosen if len(chosen) <= _MAX_OUTLINES else [Rect.around(chosen)])])
    if not crowded:
        _paint_numbers(painter, viewport, frames, index, selected)


def is_crowded(index: FrameIndex, visible: Rect) -> bool:
    return len(index.numbers_touching(visible)) > _MAX_OUTLINES


def _paint_numbers(
    painter: QPainter, viewport: Viewport, frames: list[Frame], index: FrameIndex, selected: Collection[int]
) -> None:
    set_text_size(painter, 10)
    digit = painter.fontMetrics().horizontalAdvance("0")
    for frame in frames:
        if min(frame.rect.size) * viewport.scale < _SMALLEST_NUMBERED:
            continue
        text, chosen = str(index.numbers[frame.id]), frame.id in selected
        corner = viewport.point(*frame.rect.origin)
        tag = QRectF(corner.x() + 1, corner.y() + 1, digit * len(text) + 5, 12)
        colour, ground = (theme().on_accent, theme().accent) if chosen else ("#e8eaee", QColor(20, 22, 28, 130))
        draw_tag(painter, tag, text, colour, ground)
