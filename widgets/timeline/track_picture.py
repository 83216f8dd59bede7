"""Draws all of the track that stands still while the play head moves."""

from fractions import Fraction
from functools import lru_cache

from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from core.animation import Animation, Step
from core.durations import Unit, real_length_text
from core.geometry import ORIGIN, Rect
from core.ticks import tick_fit
from widgets.theme import Theme, icon, theme
from widgets.timeline import ruler
from widgets.timeline.poses import Poses
from widgets.timeline.scale import Scale
from widgets.timeline.step_edits import StepEdits

LANE = 16  # under the steps: what the game makes of each
CAPTION = 16
_PINNED_LANE = 15
_NARROWEST_PICTURED = 12
_CROP = 1.5  # a narrow step loses the figure's sides before the figure shrinks
_BADGE = 12
_CENTRE = Qt.AlignmentFlag.AlignCenter


def cards_area(size: QSize, pinned: bool) -> QRect:
    """The band in which the steps lie."""
    top = ruler.HEIGHT + 3 + (_PINNED_LANE if pinned else 0)
    return QRect(0, top, size.width(), size.height() - top - LANE - 1)


class TrackPicture:
    """Made for one painting."""

    def __init__(self, painter: QPainter, edits: StepEdits, poses: Poses, scale: Scale, size: QSize) -> None:
        self._painter, self._edits, self._poses, self._scale, self._size = painter, edits, poses, scale, size
        self._colours = theme()
        self._pinned = edits.playback.view.pinned
        self._cards = cards_area(size, self._pinned is not None)
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        self._width_of = painter.fontMetrics().horizontalAdvance

    def paint(self, selected: frozenset[int], selected_frames: frozenset[int]) -> None:
        painter, edits, animation = self._painter, self._edits, self._edits.editor.animation
        painter.fillRect(QRect(QPoint(), self._size), QColor(self._colours.canvas))
        spans = self._spans(animation) if animation and animation.steps else {}
        flags = [self._flag(left, event) for index, (left, _) in spans.items() if (event := edits.steps[index].event)]
        ruler.paint_ruler(painter, self._scale, self._size.width(), edits.unit, edits.rate, [flag for flag, _ in flags])
        if animation is None or not animation.steps:
            painter.setPen(QColor(self._colours.faint))
            painter.drawText(self._cards, _CENTRE | Qt.TextFlag.TextWordWrap, self._advice(animation))
            return
        extent = self._poses.extent(animation.steps, edits.editor.document.frames)
        for index, (left, right) in spans.items():
            step = animation.steps[index]
            card = QRect(left, self._cards.top(), max(1, right - left - 1), self._cards.height())
            self._paint_card(card, step, extent, index in selected, step.frame in selected_frames)
        self._paint_game_lane(animation, spans)
        if self._pinned:
            self._paint_pinned(self._pinned.animation)
        if (run := edits.playback.run) and edits.playback.transport.loop:
            self._paint_loop(*(self._edge(animation, edge) for edge in (run.steps.start, run.steps.stop)))
        for flag, name in flags:
            self._paint_flag(flag, name)

    def _advice(self, animation: Animation | None) -> str:
        if not self._edits.editor.document.frames:
            return "The sheet has no frames yet. Cut it in the Sheet panel."
        if animation is None:
            return "Select frames on the sheet and drag them here to make an animation."
        return "This animation is empty. Drag frames here from the sheet."

    def _edge(self, animation: Animation, index: int) -> int:
        """Held near the track: at a high zoom, a long step's far edge is past what Qt can draw."""
        return round(min(max(self._scale.x(animation.timing.seconds[index]), -4), self._size.width() + 4))

    def _spans(self, animation: Animation) -> dict[int, tuple[int, int]]:
        """The left and right of each step to draw. Where steps are left out, the one before covers for them."""
        indices = self._scale.steps_in(animation.timing, self._size.width()).tolist()
        edges = [self._edge(animation, index) for index in indices + [last + 1 for last in indices[-1:]]]
        return {index: (edges[place], edges[place + 1]) for place, index in enumerate(indices)}

    def _paint_card(self, card: QRect, step: Step, extent: Rect, selected: bool, frame_selected: bool) -> None:
        painter, colours, editor = self._painter, self._colours, self._edits.editor
        picture = card.adjusted(0, 0, 0, -CAPTION)
        caption = card.adjusted(0, picture.height(), 0, 0)
        painter.fillRect(picture, QColor(*colours.checker[0]))
        painter.fillRect(caption, QColor(colours.accent if selected else colours.raised))
        if card.width() < _NARROWEST_PICTURED:
            return
        frame = editor.document.frames[step.frame]
        self._poses.draw(painter, step, frame, extent, QRectF(picture).adjusted(1, 2, -1, -2), _CROP)
        text = self._edits.text_of(step.duration)
        self._write(caption, colours.on_accent if selected else colours.text, text, text.partition(" ")[0])
        number = str(editor.frame_index.numbers[frame.id])
        if (width := self._width_of(number) + 6) < card.width() - 8:
            tag = QRect(card.left(), card.top(), width, 13)
            painter.fillRect(tag, QColor(colours.accent) if frame_selected else QColor(20, 22, 28, 130))
            self._write(tag, colours.on_accent if frame_selected else "#e8eaee", number)
            self._paint_badges(card.adjusted(width, 0, 0, 0), step)
        if selected:
            painter.setPen(QPen(QColor(colours.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(card.adjusted(1, 1, -1, -1))

    def _paint_badges(self, room: QRect, step: Step) -> None:
        shown = {"flip-horizontal": step.flip_x, "flip-vertical": step.flip_y, "arrow-all": step.offset != ORIGIN}
        for place, name in enumerate(name for name, on in shown.items() if on):
            badge = QRect(room.right() - _BADGE - 1, room.top() + 2 + place * (_BADGE + 1), _BADGE, _BADGE)
            if badge.left() >= room.left():
                self._painter.fillRect(badge, QColor(self._colours.raised))
                self._painter.drawPixmap(badge, _badge(name, self._colours))

    def _paint_game_lane(self, animation: Animation, spans: dict[int, tuple[int, int]]) -> None:
        painter, colours, rate = self._painter, self._colours, self._edits.rate
        top, fit = self._size.height() - LANE, tick_fit(animation.timing, rate, list(spans))
        rows = zip(spans.values(), fit.fewest.tolist(), fit.most.tolist(), fit.uneven.tolist(), strict=True)
        for (left, right), fewest, most, uneven in rows:
            area = QRect(left, top, max(1, right - left - 1), LANE)
            colour = colours.problem if fewest < 1 else colours.warning if uneven else colours.faint
            painter.fillRect(area, QColor(colours.field))
            if uneven:
                painter.fillRect(area, _faded(colour, 50))
                painter.fillRect(left, top, area.width(), 2, QColor(colour))
            if area.width() >= _NARROWEST_PICTURED:
                self._write(area, colour, *_lane_texts(fewest, most, rate))
        painter.setPen(_faded(colours.faint, 150))
        end = self._edge(animation, -1)
        painter.drawLines([QLineF(x, top + LANE - 2, x, top + LANE) for x in ruler.tick_xs(self._scale, end, rate)])
        self._write(QRect(end + 2, top, 56, LANE), colours.faint, "in game")

    def _paint_pinned(self, pinned: Animation) -> None:
        top, height = ruler.HEIGHT + 3, _PINNED_LANE - 2
        for index, (left, right) in self._spans(pinned).items():
            area = QRect(left, top, max(1, right - left - 1), height)
            self._painter.fillRect(area, QColor(self._colours.window))
            if area.width() >= _NARROWEST_PICTURED:
                text = self._edits.text_of(pinned.steps[index].duration)
                self._write(area, self._colours.faint, text, text.partition(" ")[0])
        self._write(QRect(self._edge(pinned, -1) + 2, top, 50, height), self._colours.faint, "pinned")

    def _paint_loop(self, left: int, right: int) -> None:
        painter, shade, top = self._painter, _faded(self._colours.canvas, 150), self._cards.top()
        painter.fillRect(0, top, max(0, left), self._cards.height(), shade)
        painter.fillRect(right, top, max(0, self._size.width() - right), self._cards.height(), shade)
        painter.fillRect(left, 0, right - left, ruler.HEIGHT, _faded(self._colours.accent, 45))
        painter.fillRect(left, ruler.HEIGHT - 2, right - left, 3, QColor(self._colours.accent))

    def _flag(self, x: int, event: str) -> tuple[QRect, str]:
        name = self._painter.fontMetrics().elidedText(event, Qt.TextElideMode.ElideRight, 110)
        return QRect(x, 2, self._width_of(name) + 14, 14), name

    def _paint_flag(self, flag: QRect, name: str) -> None:
        painter = self._painter
        painter.fillRect(flag.adjusted(-1, 0, 0, 0), QColor(self._colours.field))
        painter.fillRect(flag, QColor(self._colours.text))
        painter.fillRect(flag.x(), flag.y(), 2, self._cards.top() - flag.y(), QColor(self._colours.text))
        painter.setPen(QColor(self._colours.field))
        painter.drawText(QPointF(flag.x() + 8, 13), name)

    def _write(self, area: QRect, colour: str, *texts: str) -> None:
        """The first of the texts that fits."""
        if text := next((text for text in texts if self._width_of(text) <= area.width() - 2), None):
            self._painter.setPen(QColor(colour))
            self._painter.drawText(area, _CENTRE, text)


@lru_cache(maxsize=256)
def _lane_texts(fewest: int, most: int, rate: Fraction) -> tuple[str, ...]:
    """Longest first."""
    if most < 1:
        return "never shown", "skipped", "skip", "0"
    ticks, ms = (real_length_text(fewest, most, rate, unit) for unit in (Unit.TICKS, Unit.MS))
    return f"{ticks} = {ms}", ticks, ticks.partition(" ")[0]


@lru_cache(maxsize=8)
def _badge(name: str, colours: Theme) -> QPixmap:
    return icon(name).pixmap(2 * _BADGE)


def _faded(colour: str, alpha: int) -> QColor:
    faded = QColor(colour)
    faded.setAlpha(alpha)
    return faded
