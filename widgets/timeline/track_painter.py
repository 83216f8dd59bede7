"""Draws everything on the track except the play head."""

from collections import Counter
from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from core.base.geometry import ORIGIN
from core.model.animation import Animation
from core.timing.ticks import tick_fit
from widgets.common.drawing import faded, set_text_size
from widgets.common.theme import theme
from widgets.timeline import ruler
from widgets.timeline.pixmap_cache import PixmapCache
from widgets.timeline.step_cards import (
    NARROWEST_PICTURED,
    TICK_MARK,
    draw_fitting,
    paint_card,
    paint_pinned_length,
    paint_real_length,
)
from widgets.timeline.step_edits import StepEdits
from widgets.timeline.step_thumbnails import StepThumbnails
from widgets.timeline.time_scale import TimeScale

_LANE = 16  # under the steps: what the game makes of each
_PINNED_LANE = 15
_OVERHANG = 300  # a step is cut off this far past the track: at a high zoom it is wider than Qt can draw
_WIDEST_EVENT = 110


class StepSpan(NamedTuple):
    left: int
    width: int  # equal steps may differ by a pixel, as their edges are rounded
    room: int  # for text: the same for equal steps, so that they are worded alike


Spans = dict[int, StepSpan]  # of the steps to draw


def cards_area(size: QSize, pinned: bool) -> QRect:
    """The band in which the steps lie."""
    top = ruler.HEIGHT + 3 + (_PINNED_LANE if pinned else 0)
    return QRect(0, top, size.width(), size.height() - top - _LANE - 1)


def step_spans(animation: Animation, scale: TimeScale, width: int) -> Spans:
    """Where each drawn step lies. A step is widened over any after it that are too narrow to draw."""
    indices = scale.steps_in(animation.timing, width).tolist()
    edges = _edge_xs(animation, indices + [last + 1 for last in indices[-1:]], scale, width)
    spans = {}
    for n, index in enumerate(indices):
        drawn = max(1, edges[n + 1] - edges[n] - 1)
        exact = float(animation.steps[index].duration) * scale.zoom
        spans[index] = StepSpan(edges[n], drawn, min(drawn, int(exact) - 1))
    return spans


def _edge_xs(animation: Animation, indices: list[int], scale: TimeScale, width: int) -> list[int]:
    xs = scale.xs(animation.timing.seconds[indices])
    return list(np.floor(xs + 0.5).clip(-_OVERHANG, width + _OVERHANG).astype(int).tolist())


class TrackPainter:
    def __init__(self, edits: StepEdits, thumbnails: StepThumbnails) -> None:
        self._edits, self._editor = edits, edits.editor
        self._thumbnails, self._cache = thumbnails, PixmapCache()
        self._scale, self._size, self._cards = TimeScale(), QSize(), QRect()
        self._selected = self._selected_frames = frozenset[int]()
        self._selection: object = None

    def paint(self, painter: QPainter, scale: TimeScale, size: QSize, uses: Counter[int]) -> None:
        """`uses` counts the steps that show each frame."""
        edits, animation, pinned = self._edits, self._editor.animation, self._edits.playback.view.pinned
        self._scale, self._size, self._cards = scale, size, cards_area(size, pinned is not None)
        painter.setBackground(QColor(theme().canvas))
        painter.eraseRect(QRect(QPoint(), size))
        if animation is None or not animation.steps:
            painter.setPen(QColor(theme().faint))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRect(QPoint(), size), flags, self._advice(animation))
            return
        set_text_size(painter, 11)
        spans = step_spans(animation, scale, size.width())
        events = {left: event for index, (left, *_) in spans.items() if (event := animation.steps[index].event)}
        named = [_flag(painter, left, event) for left, event in events.items()]
        ruler.paint_ruler(painter, scale, size.width(), edits.unit, edits.rate, [flag for flag, _ in named])
        self._paint_cards(painter, animation, spans, uses)
        self._paint_game_lane(painter, animation, spans)
        if pinned:
            self._paint_pinned(painter, pinned.animation)
        if (run := edits.playback.run) and edits.playback.transport.loop:
            self._paint_loop(painter, *self._edges(animation, [run.steps.start, run.steps.stop]))
        for flag, name in named:
            self._paint_flag(painter, flag, name)

    def _advice(self, animation: Animation | None) -> str:
        if not self._editor.document.frames:
            return "The sheet has no frames yet. Cut it in the Sheet panel."
        if animation is None:
            return "Select frames on the sheet and drag them here to make an animation."
        return "This animation is empty. Select frames on the sheet and drag them here."

    def _edges(self, animation: Animation, indices: list[int]) -> list[int]:
        return _edge_xs(animation, indices, self._scale, self._size.width())

    def _paint_cards(self, painter: QPainter, animation: Animation, spans: Spans, uses: Counter[int]) -> None:
        edits, selection, top, height = self._edits, self._editor.selection, self._cards.top(), self._cards.height()
        if selection is not self._selection:
            self._selection = selection
            self._selected, self._selected_frames = frozenset(selection.steps), frozenset(selection.frames)
        frames = self._editor.document.frames
        extent = self._thumbnails.extent(animation.steps, frames)
        ratio = painter.device().devicePixelRatioF()
        self._cache.keep_if((extent, self._editor.frame_index, edits.unit, edits.rate, theme(), ratio))
        for index, (left, width, room) in spans.items():
            step = animation.steps[index]
            marks = index in self._selected, step.frame in self._selected_frames, uses[step.frame] > 1
            key: Hashable = marks[0]
            if width >= NARROWEST_PICTURED:
                version = self._thumbnails.version(step, frames[step.frame])
                key = step.frame, version, step.duration.as_integer_ratio(), step.offset != ORIGIN, marks, room
            draw = partial(paint_card, edits, self._thumbnails, extent, step, *marks, room)
            self._cache.put(painter, QRect(left, top, width, height), key, draw)

    def _paint_game_lane(self, painter: QPainter, animation: Animation, spans: Spans) -> None:
        rate, top = self._edits.rate, self._size.height() - _LANE
        fit = tick_fit(animation.timing, rate, list(spans))
        fits = zip(fit.fewest.tolist(), fit.most.tolist(), fit.uneven.tolist(), strict=True)
        for (left, width, room), each in zip(spans.values(), fits, strict=True):
            draw = partial(paint_real_length, *each, rate, room)
            self._cache.put(painter, QRect(left, top, width, _LANE), (each, room), draw)
        [end] = self._edges(animation, [-1])
        painter.setPen(faded(theme().faint, 150))
        ticks = ruler.tick_xs(self._scale, min(end, self._size.width()), rate)
        painter.drawLines([QLineF(x, top + _LANE - TICK_MARK, x, top + _LANE) for x in ticks])
        draw_fitting(painter, QRect(end + 2, top, 56, _LANE - TICK_MARK), theme().faint, "in game")

    def _paint_pinned(self, painter: QPainter, pinned: Animation) -> None:
        top, height = ruler.HEIGHT + 3, _PINNED_LANE - 2
        for index, (left, width, room) in step_spans(pinned, self._scale, self._size.width()).items():
            duration = pinned.steps[index].duration
            draw = partial(paint_pinned_length, self._edits, duration, room)
            self._cache.put(painter, QRect(left, top, width, height), (duration.as_integer_ratio(), room), draw)
        draw_fitting(painter, QRect(self._edges(pinned, [-1])[0] + 2, top, 50, height), theme().faint, "pinned")

    def _paint_loop(self, painter: QPainter, left: int, right: int) -> None:
        shade, top = faded(theme().canvas, 150), self._cards.top()
        painter.fillRect(0, top, max(0, left), self._cards.height(), shade)
        painter.fillRect(right, top, max(0, self._size.width() - right), self._cards.height(), shade)
        painter.fillRect(left, 0, right - left, ruler.HEIGHT, faded(theme().accent, 45))
        painter.fillRect(left, ruler.HEIGHT - 2, right - left, 3, QColor(theme().accent))

    def _paint_flag(self, painter: QPainter, flag: QRect, name: str) -> None:
        colours = theme()
        painter.fillRect(flag.adjusted(-1, 0, 0, 0), QColor(colours.field))
        painter.fillRect(flag, QColor(colours.text))
        painter.fillRect(flag.x(), flag.y(), 2, self._cards.top() - flag.y(), QColor(colours.text))
        painter.setPen(QColor(colours.field))
        painter.drawText(QPointF(flag.x() + 8, 13), name)


def _flag(painter: QPainter, x: int, event: str) -> tuple[QRect, str]:
    metrics = painter.fontMetrics()
    name = metrics.elidedText(event, Qt.TextElideMode.ElideRight, _WIDEST_EVENT)
    return QRect(x, 2, metrics.horizontalAdvance(name) + 14, 14), name
