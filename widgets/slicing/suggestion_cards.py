"""The likeliest cuts as pictures, one click each."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from core.analysis.slicing.cut import CAPTION, Suggestion
from core.base.geometry import Rect
from core.base.wording import count_text
from core.model.document import Document
from widgets.common.controls import lay_out, named
from widgets.common.drawing import outline_pen, set_text_size
from widgets.common.images import checker_brush, to_qimage
from widgets.common.theme import theme

if TYPE_CHECKING:
    from core.analysis.slicing.cut_choices import CutChoices

CARD_COUNT = 4
CUT_COLOUR = "#ffc933"  # on art, so the same in both themes
_HEIGHT, _CAPTION = 78, 15


class SuggestionCard(QToolButton):
    pointed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.suggestion: Suggestion | None = None
        self.is_runner_up = False
        self._image, self._area = QImage(), Rect(0, 0, 1, 1)
        self._outlines: list[Rect] = []
        self.setCheckable(True)
        self.setFixedHeight(_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_suggestion(self, suggestion: Suggestion, image: QImage, area: Rect, outlines: list[Rect]) -> None:
        self.suggestion, self._image, self._area, self._outlines = suggestion, image, area, outlines
        count, kind = len(suggestion.rects), suggestion.title
        self.setText(kind if count == 1 else f"{kind} · {count:,}")
        named(self, f"Cut: {kind}", f"{kind}: {count_text(count, 'frame')}. Click to cut the sheet this way.")
        self.update()

    def nextCheckState(self) -> None:
        """Does nothing: a card is checked when the document has its cut, not by a click."""

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.pointed.emit(event.type() == QEvent.Type.Enter)
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, chosen, area = theme(), self.isChecked(), self._area
        room = QRectF(self.rect()).adjusted(3, 3, -3, -_CAPTION - 1)
        with QPainter(self) as painter:
            rim = CUT_COLOUR if self.is_runner_up else colours.line
            painter.setPen(QColor(colours.accent if chosen or self.hasFocus() else rim))
            painter.setBrush(
                QColor(colours.selected if chosen else colours.hover if self.underMouse() else colours.field)
            )
            painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 3, 3)
            set_text_size(painter, 11)
            painter.setPen(QColor(colours.text))
            caption = QRectF(0, _HEIGHT - _CAPTION - 1, self.width(), _CAPTION)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, self.text())
            scale = min(room.width() / area.w, room.height() / area.h)
            target = QRectF(0, 0, area.w * scale, area.h * scale)
            target.moveCenter(room.center())
            painter.fillRect(target, checker_brush(4))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, target.width() < 2 * self._image.width())
            painter.drawImage(target, self._image)
            painter.fillRect(target, QColor(0, 0, 0, 70))  # so that the cuts stand out
            painter.setClipRect(target.adjusted(-1, -1, 1, 1))
            painter.translate(target.topLeft())
            painter.scale(scale, scale)
            painter.setPen(outline_pen(CUT_COLOUR))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects([QRectF(*rect.within(area)) for rect in self._outlines])


class SuggestionCards(QWidget):
    chosen = Signal(object)  # a Suggestion
    pointed = Signal(object)  # a Suggestion, or None

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_HEIGHT)
        self._cards: list[SuggestionCard] = []
        self._runner_up: Suggestion | None = None
        self._row = lay_out(QHBoxLayout(self), spacing=4)

    def show_choices(self, choices: "CutChoices") -> None:
        image, self._runner_up = to_qimage(choices.pixels), choices.runner_up
        for place, (suggestion, outlines) in enumerate(zip(choices.suggestions, choices.outlines, strict=True)):
            if place == len(self._cards):
                self._add_card()
            self._cards[place].show_suggestion(suggestion, image, choices.area, outlines)
        for place, card in enumerate(self._cards):
            card.setVisible(place < len(choices.suggestions))

    @property
    def runner_up(self) -> Suggestion | None:
        """None unless the document has the first cut, and that is unsure."""
        return self._runner_up if self._cards and self._cards[0].isChecked() and not self.isHidden() else None

    def mark(self, document: Document) -> None:
        """Show which of them is the document's cut, and which the runner-up."""
        rects = [frame.rect for frame in document.frames.values() if frame.name != CAPTION]
        for card in self._cards:
            theirs = card.suggestion.rects if card.suggestion else []
            card.setChecked(len(theirs) == len(rects) and set(theirs) == set(rects))
        for card in self._cards:
            card.is_runner_up = card.suggestion is self.runner_up
            card.update()

    def _add_card(self) -> None:
        self._cards.append(card := SuggestionCard())
        card.clicked.connect(lambda: self.chosen.emit(card.suggestion))
        card.pointed.connect(lambda inside: self.pointed.emit(card.suggestion if inside else None))
        self._row.addWidget(card, 1)
