"""The manual's window: its contents or the results of a search, beside the page."""

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from widgets.common.controls import icon_button, lay_out, named, row
from widgets.manual.page_view import PageView
from widgets.manual.pages import INDEX, contents, search, search_words

_SIZE = QSize(1140, 860)
_SIDE_LETTERS = 38
_LINK = Qt.ItemDataRole.UserRole
Key = QKeySequence.StandardKey


class ManualWindow(QDialog):
    """It has no parent, so that it can lie behind the editor and the editor's keys do not reach into it."""

    def __init__(self) -> None:
        super().__init__(None, Qt.WindowType.Window)
        self.page = PageView()
        self._search = named(QLineEdit(), "Search the manual")
        self._search.setPlaceholderText("Search")
        self._search.setClearButtonEnabled(True)
        self._topics = QListWidget()
        self._topics.setAccessibleName("Topics")
        self._topics.setObjectName("topics")
        self._topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        back = icon_button("arrow-left", "Back", self.page.backward)
        forward = icon_button("arrow-right", "Forward", self.page.forward)
        home = icon_button("home-outline", "Contents", lambda: self.page.open(INDEX))
        side = QWidget()
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * _SIDE_LETTERS + 24)
        lay_out(QVBoxLayout(side), row(back, forward, home, self._search, spacing=2), self._topics, margins=(6,) * 4)
        lay_out(QHBoxLayout(self), side, self.page, spacing=0, grow=self.page)
        self.setWindowTitle("Spriteloom Manual")
        # Placed here, since on a small screen Qt would put the title bar above the top edge.
        room = self.screen().availableGeometry().adjusted(20, 40, -20, -20)
        place = QRect(QPoint(), _SIZE.boundedTo(room.size()))
        place.moveCenter(room.center())
        self.setGeometry(place)

        self.page.backwardAvailable.connect(back.setEnabled)
        self.page.forwardAvailable.connect(forward.setEnabled)
        self.page.sourceChanged.connect(self._follow_page)
        self._search.textChanged.connect(self._list_topics)
        self._search.returnPressed.connect(self._open_next_result)
        self._topics.currentItemChanged.connect(self._open_topic)
        self._topics.itemClicked.connect(self._open_topic)
        QShortcut(Key.Back, self, self.page.backward)
        QShortcut(Key.Forward, self, self.page.forward)
        QShortcut(Key.Find, self, self._start_search)
        QShortcut(QKeySequence("Ctrl+W"), self, self.close)
        self._list_topics()
        self.page.open(INDEX)
        self._search.setFocus()

    def bring_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Key.Cancel) and self._search.text():
            self._search.clear()
        else:
            super().keyPressEvent(event)

    def _start_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def _list_topics(self) -> None:
        words = search_words(self._search.text())
        with QSignalBlocker(self._topics):
            self._topics.clear()
            if words:
                for section in search(words):
                    within = "" if section.heading == section.page_title else f"\n    in {section.page_title}"
                    self._add_topic(section.heading + within, section.link)
                if not self._topics.count():
                    self._add_heading("Nothing found")
            else:
                for heading, pages in contents().items():
                    self._add_heading(heading)
                    for name, title in pages.items():
                        self._add_topic(f"  {title}", name)
        self._follow_page(self.page.source())

    def _add_topic(self, text: str, link: str) -> None:
        QListWidgetItem(text, self._topics).setData(_LINK, link)

    def _add_heading(self, text: str) -> None:
        item, font = QListWidgetItem(text, self._topics), self._topics.font()
        font.setBold(True)
        item.setFont(font)
        item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _open_topic(self, item: QListWidgetItem | None) -> None:
        if item and (link := item.data(_LINK)):
            self.page.open(link)

    def _open_next_result(self) -> None:
        if self._search.text().strip():
            self._topics.setCurrentRow((self._topics.currentRow() + 1) % self._topics.count())

    def _follow_page(self, url: QUrl) -> None:
        links = url.fileName(), f"{url.fileName()}#{url.fragment()}"
        rows = (at for at in range(self._topics.count()) if self._topics.item(at).data(_LINK) in links)
        with QSignalBlocker(self._topics):
            self._topics.setCurrentRow(next(rows, -1))
        self.page.mark(search_words(self._search.text()))
