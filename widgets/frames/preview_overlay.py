"""What is drawn over animations in the preview: names, boxes, points, the pivot and the motion trail."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from core.playback.animation_scene import AnimationDetails, PlayerCell
from core.playback.scene import Picture
from widgets.common.drawing import outline_pen
from widgets.common.theme import theme
from widgets.frames.drawing import SHADE, box_colour, paint_box, paint_pivot, paint_point, paint_tag
from widgets.frames.point_edits import PointEdits
from widgets.viewer.viewer import SheetViewer

_TRAILS = {"mass": QColor("#ffe14d"), "feet": QColor("#5ff0e4")}
_WHITE = QColor("#e8eaee")


class PreviewOverlay:
    def __init__(self, points: PointEdits, viewer: SheetViewer) -> None:
        self._points, self._editor, self._viewer = points, points.editor, viewer

    def paint(self, painter: QPainter, picture: Picture, transform: QTransform) -> None:
        if not isinstance(showing := picture.details, AnimationDetails):
            return
        view, tool = showing.view, self._viewer.tool.id
        whole = QRectF(0, 0, painter.device().width(), painter.device().height())
        last = transform.mapRect(QRectF(*showing.cells[-1].area))
        if len(showing.cells) > 1:  # the places left over in the last row
            painter.fillRect(QRectF(last.topRight(), whole.bottomRight()), QColor(theme().canvas))
        for cell in showing.cells:
            area = transform.mapRect(QRectF(*cell.area)).intersected(whole)
            to_widget = QTransform(1 / showing.shrink, 0, 0, 1 / showing.shrink, *cell.origin) * transform
            painter.setClipRect(area)
            if cell.step and cell.frame and (view.boxes or tool == "box"):
                for box in cell.frame.boxes:
                    place = to_widget.mapRect(QRectF(*cell.step.place(cell.frame, box.rect)))
                    paint_box(painter, place, box.name)
                if not (view.all_animations or cell.player.variant):
                    legend = {box.name: box_colour(box.name) for box in cell.frame.boxes}
                    _paint_legend(painter, area.topLeft() + QPointF(2, 17 if view.pinned else 2), legend, area.width())
            if cell.step and (view.boxes or tool == "pivot"):
                paint_pivot(painter, to_widget.map(QPointF(*cell.step.offset)), strong=not view.all_animations)
            if cell.step and cell.frame and (view.boxes or tool == "point"):
                for point in map(partial(cell.step.place_point, cell.frame), cell.frame.points):
                    handle = tool == "point" and point.name == self._points.name and not view.all_animations
                    paint_point(painter, to_widget.map(QPointF(*point.at)), point, not view.all_animations, handle)
            if cell.trail:
                _paint_trails(painter, cell, to_widget, area)
            if view.all_animations or view.pinned:
                self._paint_name(painter, cell, area, view.all_animations)
            elif cell.player.variant:
                paint_tag(painter, area.topLeft() + QPointF(2, 2), cell.player.variant, _WHITE, area.width() - 4)

    def _paint_name(self, painter: QPainter, cell: PlayerCell, area: QRectF, among_all: bool) -> None:
        animation = cell.player.animation
        current = among_all and cell.player.index == self._editor.selection.animation
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(outline_pen(theme().accent, 4) if current else outline_pen(theme().canvas, 2))
        painter.drawRect(area)
        text = animation.name
        if not among_all:
            same = (edited := self._editor.animation) and edited.name == text
            version = "Edited" if cell.player.index is not None else "Pinned" if same else f"Pinned {text}"
            text = f"{version}  {float(animation.timing.cycle):.2f} s" if text else ""
        if text:
            paint_tag(painter, area.topLeft() + QPointF(2, 2), text, _WHITE, area.width() - 4)


def _paint_trails(painter: QPainter, cell: PlayerCell, to_widget: QTransform, area: QRectF) -> None:
    legend = {}
    for part, colour in _TRAILS.items():
        spots = {step: QPointF(*getattr(marks, part)) for step, marks in cell.trail.items()}
        points = [to_widget.map(spot) for spot in spots.values()]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for pen in (outline_pen(SHADE, 3), outline_pen(colour)):
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.drawPolyline(points)
        painter.setPen(outline_pen(SHADE))
        painter.setBrush(colour)
        for step, point in sorted(zip(spots, points, strict=True), key=lambda pair: pair[0] == cell.step_index):
            radius = 3.5 if step == cell.step_index else 2
            painter.drawEllipse(point, radius, radius)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        xs, ys = zip(*(spot.toTuple() for spot in spots.values()), strict=True)
        legend[f"{part} {max(xs) - min(xs):.1f} × {max(ys) - min(ys):.1f} px"] = colour
    _paint_legend(painter, area.bottomLeft() + QPointF(2, -15 * len(legend) - 1), legend, area.width())


def _paint_legend(painter: QPainter, corner: QPointF, lines: dict[str, QColor], width: float) -> None:
    for text, colour in lines.items():
        corner = paint_tag(painter, corner, text, colour, width).bottomLeft() + QPointF(0, 1)
