"""Messages that float over the sheet, so that nothing stands between the artist and the work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from widgets.controls import icon_button, label
from widgets.editor import Editor, Notice

_MOST_PASSING = 3  # of those with no buttons
_WIDEST = 720
_MARGIN = 10
_LONGEST_TEXT = 700


class Notices(QObject):
    def __init__(self, editor: Editor, over: QWidget) -> None:
        super().__init__(over)
        self._editor, self._over = editor, over
        self._cards: dict[QFrame, Notice] = {}
        editor.noticed.connect(self._add)
        editor.tabs_changed.connect(self._arrange)
        over.installEventFilter(self)

    @property
    def texts(self) -> list[str]:
        return [notice.text for notice in self._cards.values()]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _add(self, notice: Notice) -> None:
        repeats = [card for card, shown in self._cards.items() if (shown.text, shown.tab) == (notice.text, notice.tab)]
        passing = [card for card, shown in self._cards.items() if not shown.buttons and card not in repeats]
        for card in repeats + passing[: 1 - _MOST_PASSING]:
            self._dismiss(card)
        self._cards[self._build_card(notice)] = notice
        self._arrange()

    def _build_card(self, notice: Notice) -> QFrame:
        card = QFrame(self._over)
        card.setObjectName("notice")
        card.setAccessibleName(notice.text)
        card.setProperty("problem", notice.problem)
        card.setCursor(Qt.CursorShape.ArrowCursor)
        card.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # or a click on it would paint
        layout = QHBoxLayout(card)
        layout.setContentsMargins(10, 5, 4, 5)
        text = notice.text if len(notice.text) <= _LONGEST_TEXT else notice.text[:_LONGEST_TEXT] + "…"
        layout.addWidget(label(text), 1)
        for caption, answer in notice.buttons.items():
            button = QPushButton(caption.replace("&", "&&"))
            button.clicked.connect(partial(self._answer, card, answer))
            layout.addWidget(button)
        layout.addWidget(icon_button("close", "Dismiss", partial(self._dismiss, card)))
        if not notice.buttons:
            reading_time = 4000 + 50 * len(text)
            QTimer.singleShot(reading_time * (3 if notice.problem else 1), card, partial(self._dismiss, card))
        return card

    def _answer(self, card: QFrame, answer: Callable[[], object], _checked: bool = False) -> None:
        self._dismiss(card)
        answer()

    def _dismiss(self, card: QFrame) -> None:
        if self._cards.pop(card, None):
            card.hide()
            card.deleteLater()
            self._arrange()

    def _arrange(self) -> None:
        bottom = self._over.height() - _MARGIN
        widest = min(_WIDEST, self._over.width() - 2 * _MARGIN)
        for card, notice in reversed(list(self._cards.items())):
            if notice.tab is not None and notice.tab not in self._editor.tabs:
                del self._cards[card]
                card.deleteLater()
            card.setVisible(notice.tab in (None, self._editor.tab))
            if not card.isHidden():
                _fit(card, widest)
                card.move((self._over.width() - card.width()) // 2, bottom - card.height())
                bottom -= card.height() + 4


def _fit(card: QFrame, widest: int) -> None:
    text: QLabel = next(iter(card.findChildren(QLabel)))
    text.setWordWrap(False)
    width = min(card.sizeHint().width(), widest)
    text.setWordWrap(width == widest)
    card.resize(width, max(card.heightForWidth(width), card.minimumSizeHint().height()))
