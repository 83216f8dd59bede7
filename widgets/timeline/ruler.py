"""The ruler above the steps, and the game's ticks."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count

from PySide6.QtCore import QLineF, QRect, Qt
from PySide6.QtGui import QColor, QPainter

from core.timing.durations import Unit
from widgets.common.theme import theme
from widgets.timeline.time_scale import TimeScale

HEIGHT = 20
_LABEL_ROOM = 64
_CLOSEST_TICKS = 5


def paint_ruler(
    painter: QPainter, scale: TimeScale, width: int, unit: Unit, rate: Fraction, flags: Sequence[QRect]
) -> None:
    """A number that one of the `flags` or the end would partly hide is left out."""
    painter.fillRect(0, 0, width, HEIGHT, QColor(theme().field))
    painter.setPen(QColor(theme().line))
    painter.drawLines([QLineF(x, HEIGHT - 4, x, HEIGHT - 1) for x in tick_xs(scale, width, rate)])
    painter.setPen(QColor(theme().faint))
    a_second = float(rate) if unit is Unit.TICKS else 1000
    spacing = next(
        spacing
        for power in count()
        for factor in (1, 2, 5)
        if (spacing := factor * 10**power) / a_second * scale.zoom >= _LABEL_ROOM
    )
    first = max(0, math.floor(scale.seconds(0) * a_second / spacing))
    for mark in range(first * spacing, math.ceil(scale.seconds(width) * a_second), spacing):
        x = round(scale.x(mark / a_second))
        painter.drawLine(x, 4, x, HEIGHT - 1)
        text = _mark_text(mark, unit)
        area = QRect(x + 4, 1, painter.fontMetrics().horizontalAdvance(text) + 2, HEIGHT - 4)
        if area.right() < width and not any(map(area.intersects, flags)):
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


def tick_xs(scale: TimeScale, width: float, rate: Fraction) -> list[int]:
    """Where the game's ticks fall; nowhere if they are too close to tell apart."""
    hertz = float(rate)
    if scale.zoom / hertz < _CLOSEST_TICKS:
        return []
    ticks = range(max(0, math.floor(scale.seconds(0) * hertz)), math.floor(scale.seconds(width) * hertz) + 1)
    return [round(scale.x(tick / hertz)) for tick in ticks]


def _mark_text(mark: int, unit: Unit) -> str:
    if unit is Unit.TICKS:
        return f"{mark} t"
    return f"{mark} ms" if mark < 1000 else f"{mark / 1000:.10g} s"
