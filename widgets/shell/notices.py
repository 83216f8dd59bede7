"""Non-modal messages, shown as cards over the sheet."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import monotonic

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from widgets.common.controls import icon_button, label, lay_out, one_shot
from widgets.common.images import ImageView
from widgets.session.editor import Editor, Notice

_MAX_PASSING = 3  # of those with no buttons
_WIDEST = 720
_MARGIN = 10
_LONGEST_TEXT = 1200
_MAX_LINES = 8
_MAX_READ = 240  # letters: a long list is skimmed
_BURST_SECONDS = 2  # problems that follow this closely share a card: ten bad files may be dropped at once


class Notices(QObject):
    def __init__(self, editor: Editor, over: QWidget) -> None:
        super().__init__(over)
        self._editor, self._over = editor, over
        self._cards: dict[QFrame, Notice] = {}
        self._burst: QFrame | None = None
        self._burst_ends = 0.0
        self._reserved = 0
        editor.notified.connect(self._add)
        editor.tabs_changed.connect(self._arrange)
        editor.changed.connect(self._follow_edit)
        over.installEventFilter(self)

    @property
    def texts(self) -> list[str]:
        """The texts of the visible notices."""
        return [notice.text for card, notice in self._cards.items() if not card.isHidden()]

    def reserve(self, height: int) -> None:
        """Keeps the cards off so many pixels at the bottom."""
        self._reserved = height
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _add(self, notice: Notice) -> None:
        here = {card: shown for card, shown in self._cards.items() if shown.tab is notice.tab}
        if notice.problem and self._burst in here and monotonic() < self._burst_ends:
            lines = dict.fromkeys(f"{here[self._burst].text}\n{notice.text}".split("\n"))
            notice = replace(notice, text="\n".join(lines))
            self._dismiss(self._burst)
            del here[self._burst]
        repeats = [card for card, shown in here.items() if shown.text == notice.text]
        passing = [card for card, shown in here.items() if not shown.buttons and card not in repeats]
        passing.sort(key=lambda card: self._cards[card].problem)  # good news gives way first
        for card in repeats + passing[: 1 - _MAX_PASSING]:
            self._dismiss(card)
        self._cards[card := self._build_card(notice)] = notice
        if notice.problem:
            self._burst, self._burst_ends = card, monotonic() + _BURST_SECONDS
        self._arrange()

    def _build_card(self, notice: Notice) -> QFrame:
        card = QFrame(self._over)
        card.setObjectName("notice")
        card.setAccessibleName(notice.text)
        card.setProperty("problem", notice.problem)
        card.setCursor(Qt.CursorShape.ArrowCursor)
        card.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # or a click on it would paint
        layout = lay_out(QHBoxLayout(card), margins=(10, 5, 4, 5))
        for name, pixels in notice.pictures.items():
            view = ImageView(name)
            view.setToolTip(name)
            view.setFixedSize(pixels.shape[1] + 8, pixels.shape[0] + 8)
            view.show_pixels(pixels)
            layout.addWidget(view)
        text = _shortened(notice.text)
        layout.addWidget(label(text), 1)
        for caption, answer in notice.buttons.items():
            button = QPushButton(caption.replace("&", "&&"))
            button.clicked.connect(partial(self._answer, card, answer))
            layout.addWidget(button)
        layout.addWidget(icon_button("close", "Dismiss", partial(self._dismiss, card)))
        if not notice.buttons:
            milliseconds = (4000 + 50 * min(len(text), _MAX_READ)) * (3 if notice.problem else 1)
            one_shot(card, partial(self._dismiss, card), milliseconds)
        return card

    def _answer(self, card: QFrame, answer: Callable[[], object], _checked: bool = False) -> None:
        self._dismiss(card)
        answer()

    def _dismiss(self, card: QFrame) -> None:
        if self._cards.pop(card, None):
            self._take_focus_from(card)
            card.hide()
            card.deleteLater()
            self._arrange()

    def _take_focus_from(self, card: QFrame) -> None:
        if card.isAncestorOf(QApplication.focusWidget() or self._over):
            self._over.setFocus()  # Qt would choose the next field, where single keys are typed

    def _cards_in_sight(self) -> set[QFrame]:
        tab = self._editor.tab
        here = {
            card: notice
            for card, notice in self._cards.items()
            if notice.tab in (None, tab) and (notice.applies is None or notice.applies(tab.document))
        }
        waiting = any(notice.first for notice in here.values())
        return {card for card, notice in here.items() if notice.first or not (waiting and notice.applies)}

    def _follow_edit(self) -> None:
        if self._cards_in_sight() != {card for card in self._cards if not card.isHidden()}:
            self._arrange()

    def _arrange(self) -> None:
        shown = self._cards_in_sight()
        bottom = self._over.height() - self._reserved - _MARGIN
        widest = min(_WIDEST, self._over.width() - 2 * _MARGIN)
        for card, notice in reversed(list(self._cards.items())):
            if notice.tab is not None and notice.tab not in self._editor.tabs:
                del self._cards[card]
                card.deleteLater()
            in_sight = card in shown
            if not in_sight:
                self._take_focus_from(card)
            card.setVisible(in_sight)
            if in_sight:
                timer: QTimer
                for timer in card.findChildren(QTimer):  # it waits until its tab is looked at
                    if not timer.isActive():
                        timer.start()
                _fit(card, widest)
                card.move((self._over.width() - card.width()) // 2, bottom - card.height())
                bottom -= card.height() + 4


def _shortened(text: str) -> str:
    lines = text.split("\n")
    shown = "\n".join(lines[:_MAX_LINES])
    shown = shown if len(shown) <= _LONGEST_TEXT else shown[:_LONGEST_TEXT] + "…"
    left_out = len(lines) - 1 - shown.count("\n")
    return f"{shown}\nand {left_out:,} more" if left_out else shown


def _fit(card: QFrame, widest: int) -> None:
    text: QLabel = next(iter(card.findChildren(QLabel)))
    text.setWordWrap(False)
    width = min(card.sizeHint().width(), widest)
    text.setWordWrap(width == widest)
    card.resize(width, max(card.heightForWidth(width), card.minimumSizeHint().height()))
