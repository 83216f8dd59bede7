"""The small parts of the track: a step's card, and the cells of the lanes."""

from fractions import Fraction
from functools import lru_cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from core.base.geometry import ORIGIN, Rect
from core.model.animation import Step
from core.timing.durations import Unit, real_length_text
from widgets.common.drawing import faded, outline_pen
from widgets.common.theme import Theme, icon, theme
from widgets.timeline.step_edits import StepEdits
from widgets.timeline.step_thumbnails import StepThumbnails

CAPTION = 16
NARROWEST_PICTURED = 12
TICK_MARK = 2  # the height of those along the foot of the game's lane
_CROP = 1.5  # a narrow step loses the figure's sides before the figure shrinks
BADGE = 14
LINK_MARK = "link-variant"  # the icon of whatever changes together with something else
_TEXT_GAP = 8


def paint_card(
    edits: StepEdits,
    thumbnails: StepThumbnails,
    extent: Rect,
    step: Step,
    selected: bool,
    frame_selected: bool,
    shared: bool,
    room: int,
    painter: QPainter,
    card: QRect,
) -> None:
    colours, editor = theme(), edits.editor
    picture = card.adjusted(0, 0, 0, -CAPTION)
    caption = card.adjusted(0, picture.height(), 0, 0)
    painter.fillRect(picture, QColor(*colours.checker[0]))
    painter.fillRect(caption, QColor(colours.accent if selected else colours.raised))
    if card.width() < NARROWEST_PICTURED:
        return
    frame = editor.document.frames[step.frame]
    thumbnails.draw(painter, step, frame, extent, QRectF(picture).adjusted(1, 2, -1, -2), _CROP)
    text, colour = edits.text_of(step.duration), colours.on_accent if selected else colours.text
    draw_fitting(painter, caption, colour, text, text.partition(" ")[0], room=room)
    number = str(editor.frame_index.numbers[step.frame])
    if (width := painter.fontMetrics().horizontalAdvance(number) + 6) < card.width() - 8:
        tag = QRect(card.left(), card.top(), width, 13)
        painter.fillRect(tag, QColor(colours.accent) if frame_selected else QColor(20, 22, 28, 130))
        draw_fitting(painter, tag, colours.on_accent if frame_selected else "#e8eaee", number)
    _paint_badges(painter, picture, step)
    if shared:
        paint_badge(painter, QPoint(picture.right() - BADGE - 1, picture.top() + 2), LINK_MARK)
    if selected:
        painter.setPen(outline_pen(colours.accent, 2))
        painter.drawRect(card.adjusted(1, 1, -1, -1))


def paint_real_length(
    fewest: int, most: int, uneven: bool, rate: Fraction, room: int, painter: QPainter, area: QRect
) -> None:
    colours = theme()
    colour = colours.problem if fewest < 1 else colours.warning if uneven else colours.faint
    painter.fillRect(area, QColor(colours.field))
    if uneven:
        painter.fillRect(area, faded(colour, 50))
        painter.fillRect(area.x(), area.y(), area.width(), 2, QColor(colour))
    area = area.adjusted(0, 0, 0, -TICK_MARK)
    if most < 1:
        draw_fitting(painter, area, colour, "never shown", "skipped", "skip", "0", room=room)
    else:
        ticks, ms = (real_length_text(fewest, most, rate, unit) for unit in (Unit.TICKS, Unit.MS))
        draw_fitting(painter, area, colour, f"{ticks} = {ms}", ticks, ticks.partition(" ")[0], room=room)


def paint_pinned_length(edits: StepEdits, duration: Fraction, room: int, painter: QPainter, area: QRect) -> None:
    text = edits.text_of(duration)
    painter.fillRect(area, QColor(theme().window))
    draw_fitting(painter, area, theme().faint, text, text.partition(" ")[0], room=room)


def draw_fitting(painter: QPainter, area: QRect, colour: str, *texts: str, room: int | None = None) -> None:
    """The first of the texts that fits the room, by default the area, with a gap; the last needs hardly any."""
    metrics, margins = painter.fontMetrics(), dict.fromkeys(texts, _TEXT_GAP) | {texts[-1]: 2}
    room = area.width() if room is None else room
    if text := next((text for text in texts if metrics.horizontalAdvance(text) + margins[text] <= room), None):
        painter.setPen(QColor(colour))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


def _paint_badges(painter: QPainter, picture: QRect, step: Step) -> None:
    shown = {"flip-horizontal": step.flip_x, "flip-vertical": step.flip_y, "arrow-all": step.offset != ORIGIN}
    for place, name in enumerate(name for name, on in shown.items() if on):
        paint_badge(painter, picture.bottomRight() - QPoint(1, place + 1) * (BADGE + 1), name)


def paint_badge(painter: QPainter, corner: QPoint, name: str) -> None:
    """An icon on a small square, whose top left is at `corner`."""
    badge = QRect(corner, QSize(BADGE, BADGE))
    painter.fillRect(badge, QColor(theme().raised))
    painter.drawPixmap(badge, _badge(name, theme(), painter.device().devicePixelRatioF()))


@lru_cache(maxsize=8)
def _badge(name: str, colours: Theme, ratio: float) -> QPixmap:
    return icon(name).pixmap(round(BADGE * ratio))
