"""What is drawn over the stage and never recorded: selection, clip rectangles, overlaps, dirty regions and hints."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from core.base.geometry import Rect
from core.compositor.bank import TILE
from core.imaging.pixels import Bits
from core.playback.scene import Picture
from core.stage.messages import Overlaps, StageDetails
from widgets.common.drawing import draw_tag
from widgets.common.images import qimage_view
from widgets.common.theme import theme
from widgets.preview.blit_bar import MODES
from widgets.stage.controller import StageController

# These lie on the art, so they are the same in both themes.
TAG_GROUND, TAG_TEXT = QColor(16, 17, 21, 200), QColor(232, 234, 238)
_OUTLINE, _BOX_OVERLAP, _CLIP = QColor(255, 255, 255, 170), QColor(255, 214, 10, 130), QColor(255, 150, 40)
_PIXEL_OVERLAP, _REDRAWN = 0xC0C01020, 0x60005820  # premultiplied words
_LABEL_ROOM = 40  # screen pixels round an actor in which its label may lie


class StageOverlay:
    def __init__(self, controller: StageController) -> None:
        self._controller, self._canvas = controller, controller.canvas
        self._areas: tuple[list[Rect], list[Rect]] = [], []
        self._hint, self._stage_seen, self._had_tint = "", controller.stage, False
        self._canvas.overlays.append(self._paint)
        for signal in (controller.preview.presented, controller.changed, self._canvas.focus_changed):
            signal.connect(self._repaint_what_moved)
        controller.changed.connect(self._canvas.refresh)

    def _repaint_what_moved(self) -> None:
        """The canvas repaints where the picture changed; the marks reach a little further."""
        if (details := self._controller.details) is None:
            return
        outlined = [each.ink for each in details.actors if each.index == self._outlined(details)]
        if overlaps := details.overlaps:
            outlined += [*overlaps.outlines, *(Rect(*at, *bits.shape[::-1]) for at, bits in overlaps.pixels)]
        areas = outlined, [Rect(*each.feet, 1, 1) for each in details.actors if details.stage.actors[each.index].mode]
        tint, hint = details.redrawn is not None, self._hint_for(details)
        if tint or self._had_tint or hint != self._hint or details.stage is not self._stage_seen:
            self._canvas.refresh()
        elif areas != self._areas:
            self._canvas.refresh_parts(areas[0] + self._areas[0], 3)
            self._canvas.refresh_parts(areas[1] + self._areas[1], _LABEL_ROOM)
        self._areas, self._hint, self._stage_seen, self._had_tint = areas, hint, details.stage, tint

    def _outlined(self, details: StageDetails) -> int:
        """The selected actor, while it is being worked on rather than watched."""
        controller = self._controller
        steered = controller.selected in details.stage.players and self._canvas.hasFocus()
        return (
            controller.selected
            if (controller.arranging and not steered) or controller.controls.held is not None
            else -1
        )

    def _hint_for(self, details: StageDetails) -> str:
        if self._controller.drawing_clips:
            return "Drag to draw a clip rectangle, or to move one"
        if details.stage.empty:
            return "Nobody is on stage. Right-click to add an actor"
        if not details.count and not details.players:
            return "The actors have no animation to play"
        if not details.players:
            return ""
        if not self._canvas.hasFocus():
            return "Click the stage to steer"
        if not any(details.players):
            return "R restarts"
        return f"Arrows or a click: walk   {'A: attack   ' * details.can_attack}D: die"

    def _paint(self, painter: QPainter, picture: Picture, transform: QTransform) -> None:
        if not isinstance(details := picture.details, StageDetails):
            return
        if hint := self._hint:
            top = self._canvas.height() - painter.fontMetrics().height() - 4
            _draw_text(painter, hint, self._canvas.width() // 2, top)
        if details.redrawn is None and not (details.overlaps or details.stage.clips or any(self._areas)):
            return
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        for each in details.actors:
            if mode := details.stage.actors[each.index].mode:
                feet = transform.mapRect(QRectF(*each.feet, 0, 0))
                _draw_text(painter, MODES[mode][0], int(feet.x()), int(feet.y()) + 8)
        painter.setTransform(transform, True)
        painter.setClipRect(QRectF(0, 0, *details.stage.size), Qt.ClipOperation.IntersectClip)
        if details.redrawn is not None:
            down, across = details.redrawn.shape
            _tint(painter, Rect(0, 0, across * TILE, down * TILE), details.redrawn, _REDRAWN)
        if details.overlaps:
            _paint_overlaps(painter, details.overlaps)
        for index, clip in enumerate(details.stage.clips):
            chosen = self._controller.drawing_clips and index == self._controller.clip
            _outline(painter, [clip], _CLIP, Qt.PenStyle.SolidLine if chosen else Qt.PenStyle.DashLine)
        _outline(
            painter,
            [each.ink for each in details.actors if each.index == self._outlined(details)],
            QColor(theme().accent),
        )


def _paint_overlaps(painter: QPainter, overlaps: Overlaps) -> None:
    for box in overlaps.boxes:
        painter.fillRect(QRectF(*box), _BOX_OVERLAP)
    for corner, bits in overlaps.pixels:
        _tint(painter, Rect(*corner, *bits.shape[::-1]), bits, _PIXEL_OVERLAP)
    _outline(painter, list(overlaps.outlines), _OUTLINE)


def _tint(painter: QPainter, area: Rect, bits: Bits, colour: int) -> None:
    words = np.ascontiguousarray(bits * np.uint32(colour))
    painter.drawImage(QRectF(*area), qimage_view(words, opaque=False))


def _outline(painter: QPainter, areas: list[Rect], colour: QColor, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
    painter.setPen(QPen(colour, 0, style))
    painter.drawRects([QRectF(*area) for area in areas])


def _draw_text(painter: QPainter, text: str, middle: int, top: int) -> None:
    metrics = painter.fontMetrics()
    width = metrics.horizontalAdvance(text) + 10
    area = QRect(middle - width // 2, top, width, metrics.height() + 2)
    draw_tag(painter, area, text, TAG_TEXT, TAG_GROUND)
