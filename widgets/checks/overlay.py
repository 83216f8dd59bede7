"""Shows findings on the sheet: a quiet box round each, and the very pixels of the chosen one."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from core.base.geometry import Rect
from core.checks.finding import Finding, FindingKind
from core.imaging.region import Region
from widgets.checks.report_updater import QUEUE, ListedReport
from widgets.common.drawing import outline_pen, scaled_pen
from widgets.common.theme import THEMES, theme
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.session.tasks import LatestTask
from widgets.viewer.sheet_tiles import ViewMode
from widgets.viewer.viewer import SheetViewer
from widgets.viewer.viewport import Viewport

_MAX_BOXES, _MAX_LINES = 400, 4000
_MARGIN = 5  # on screen, between a box and what it marks
_MIN_PIXEL_SCALE = 3  # the scale from which single pixels can be told apart
_THICK_LINE_SCALE = 10  # and from which a thick line leaves their colour in sight
_NEIGHBOURHOOD = 32  # pixels shown round a small flaw in a large frame
_SHADOW = QColor(0, 0, 0, 170)
_BRIGHT = THEMES["dark"]  # in either theme, a box lies on its own shadow


class FindingOverlay:
    def __init__(self, editor: Editor, viewer: SheetViewer, playback: Playback) -> None:
        self._editor, self._viewer, self._playback = editor, viewer, playback
        self._listing: ListedReport | None = None
        self._finding: Finding | None = None
        self._lines: list[QLineF] = []  # on the sheet
        self._tracing = LatestTask()
        self._unmasked = False  # the view was changed to show what the mask hides
        viewer.overlays.append(self._paint)

    def show(self, listing: ListedReport | None, finding: Finding | None) -> None:
        if listing is self._listing and finding is self._finding:
            return
        self._tracing.cancel()
        self._listing, self._finding, self._lines = listing, finding, []
        if listing and finding and finding.finder:
            task = self._editor.tasks.run(
                "", lambda progress: _border(listing.report.pixels_of(finding, progress)), self._trace, queue=QUEUE
            )
            self._tracing.replace(task)
        if self._unmasked and not (finding and _is_under_the_mask(finding)):
            self._unmasked = False
            if self._viewer.view is ViewMode.PIXELS:
                self._viewer.set_view(ViewMode.KEYED)
        self._viewer.update()

    def go_to(self, listing: ListedReport, finding: Finding) -> None:
        """Select its frame and steps, and bring it into sight. What plays goes on playing."""
        frame = None if finding.frame is None else listing.report.document.frames[finding.frame]
        if place := listing.report.steps_of(finding):
            self._editor.select(animation=place[0], steps=place[1])
            shown = self._editor.selection.steps
            if shown and not self._playback.playing:
                self._playback.show_step(shown[0])
        if frame:
            self._editor.select(frames=tuple(id for id in (frame.id, finding.original) if id is not None))
        if _is_under_the_mask(finding) and self._viewer.view is ViewMode.KEYED:
            self._unmasked = True
            self._viewer.set_view(ViewMode.PIXELS)
        if finding.rect:
            self._reveal(finding.rect, Rect.around([finding.rect, frame.rect]) if frame else finding.rect)

    def _reveal(self, spot: Rect, around: Rect) -> None:
        viewer = self._viewer
        if Viewport.fitting(around, QSizeF(viewer.size()), viewer.viewport.ratio).scale < _MIN_PIXEL_SCALE:
            around = around.intersection(spot.grown(_NEIGHBOURHOOD))
        visible = viewer.visible_rect
        if viewer.viewport.scale < _MIN_PIXEL_SCALE or spot.w > visible.w or spot.h > visible.h:
            viewer.fit(around.grown(max(around.size) // 6))
        else:
            viewer.reveal(around if around.w <= visible.w and around.h <= visible.h else spot.grown(2))

    def _trace(self, lines: list[list[int]]) -> None:
        self._lines = [QLineF(*line) for line in lines]
        self._viewer.update()

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._listing is None:
            return
        boxes, visible = self._listing.boxes, self._viewer.visible_rect
        seen = boxes[
            ((boxes[:, :2] + boxes[:, 2:] > visible.origin) & (boxes[:, :2] < (visible.right, visible.bottom))).all(1)
        ]
        if len(seen) <= _MAX_BOXES:
            _draw_boxes(painter, [viewport.rect(Rect(*box)) for box in seen.tolist()], _BRIGHT.warning, 1)
        if self._finding and self._finding.rect:
            _draw_boxes(painter, [viewport.rect(self._finding.rect)], _BRIGHT.problem, 2)
        if viewport.scale >= _MIN_PIXEL_SCALE:
            painter.translate(viewport.point(0, 0))
            painter.scale(viewport.scale, viewport.scale)
            thick = viewport.scale >= _THICK_LINE_SCALE
            for pen in (outline_pen(_SHADOW, 3), outline_pen("white")) if thick else (outline_pen(theme().text),):
                painter.setPen(pen)
                painter.drawLines(self._lines)


def _is_under_the_mask(finding: Finding) -> bool:
    return finding.kind in (FindingKind.MASK_MISMATCH, FindingKind.OUTSIDE_MASK)


def _draw_boxes(painter: QPainter, areas: list[QRectF], colour: str, width: int) -> None:
    boxes = [area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN) for area in areas]
    for pen in (scaled_pen(painter, _SHADOW, width + 2), scaled_pen(painter, colour, width)):
        painter.setPen(pen)
        painter.drawRects(boxes)


def _border(region: Region | None) -> list[list[int]]:
    """The sides of its pixels that face outwards; none if there are too many to draw."""
    if region is None:
        return []
    lines: list[list[int]] = []
    for axis in (0, 1):
        ys, xs = np.nonzero(np.diff(region.bits, axis=axis, prepend=False, append=False))
        if len(lines) + len(xs) > _MAX_LINES:
            return []
        lines += (np.array([xs, ys, xs + 1 - axis, ys + axis]).T + region.rect.origin * 2).tolist()
    return lines
