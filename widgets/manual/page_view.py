"""Shows one page of the manual, with its pictures fitted to the width and its animations playing."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from string import Template

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QHideEvent,
    QImage,
    QImageReader,
    QMovie,
    QResizeEvent,
    QShowEvent,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QTextBrowser, QTextEdit

import resources
from widgets.common.controls import one_shot
from widgets.common.theme import theme
from widgets.manual.pages import read_page

_SCHEME = "manual"
_MARGIN, _INDENT, _SCROLL_BAR = 24, 26, 14
_TEXT_SIZE = 1.12  # of the controls' text
_REFIT_MS = 60
_STYLE = Template("""
    a { color: $accent; text-decoration: none; }
    h1 { margin-bottom: 10px; }
    h2 { margin-top: 28px; margin-bottom: 6px; }
    h3 { margin-top: 20px; margin-bottom: 4px; }
    p { margin-top: 8px; margin-bottom: 8px; line-height: 120%; }
    p.picture { line-height: 100%; }
    li { margin-bottom: 5px; line-height: 115%; }
    code { font-family: 'DejaVu Sans Mono', Menlo, Consolas, monospace; }
    pre { background: $window; white-space: pre-wrap; margin-top: 10px; margin-bottom: 10px; }
    table { border-collapse: collapse; margin-top: 8px; margin-bottom: 10px; }
    th, td { border: 1px solid $line; padding: 5px 9px; }
    th { background: $window; text-align: left; }
""")
_HTML, _IMAGE = QTextDocument.ResourceType.HtmlResource, QTextDocument.ResourceType.ImageResource


def _url_of(link: str) -> QUrl:
    return QUrl(f"{_SCHEME}:/{link}")


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._pictures: set[str] = set()  # those of the page that shows
        self._movies: dict[str, QMovie] = {}
        self._refit = one_shot(self, self._fit_pictures, _REFIT_MS)
        self.setAccessibleName("Page")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._follow)
        self.document().setDocumentMargin(_MARGIN)
        self.document().setIndentWidth(_INDENT)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * _TEXT_SIZE)
        self.setFont(font)

    def open(self, link: str) -> None:
        """A page's file name, with an anchor or without."""
        self.setSource(_url_of(link), _HTML)

    def mark(self, words: Sequence[str]) -> None:
        marks = []
        for word in words:
            cursor = self.document().find(word)
            while not cursor.isNull():
                marks.append(mark := QTextEdit.ExtraSelection())
                mark.cursor = cursor  # type: ignore[attr-defined]
                mark.format.setBackground(QColor(theme().selected))  # type: ignore[attr-defined]
                cursor = self.document().find(word, cursor)
        self.setExtraSelections(marks)

    def loadResource(self, type: int, name: QUrl | str) -> object:
        path = QUrl(name).path().lstrip("/")
        if type == _IMAGE.value:
            return self._load_picture(path)
        for movie in self._movies.values():
            movie.stop()
            movie.deleteLater()
        self._pictures, self._movies = set(), {}
        self.setExtraSelections([])
        self.document().setDefaultStyleSheet(_STYLE.substitute(asdict(theme())))
        return read_page(path).html

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and not self.source().isEmpty():
            place = self.verticalScrollBar().value()
            self.reload()
            self.verticalScrollBar().setValue(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refit.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        for movie in self._movies.values():
            movie.setPaused(False)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        for movie in self._movies.values():
            movie.setPaused(True)

    def _follow(self, url: QUrl) -> None:
        if url.scheme() in (_SCHEME, ""):
            self.setSource(self.source().resolved(url), _HTML)
        else:
            QDesktopServices.openUrl(url)

    def _load_picture(self, path: str) -> QImage:
        self._pictures.add(path)
        if path not in self._movies and QImageReader(str(resources.MANUAL / path)).supportsAnimation():
            movie = self._movies[path] = QMovie(str(resources.MANUAL / path), parent=self)
            movie.start()
            movie.frameChanged.connect(partial(self._show_frame, path))
        return self._fitted(QImage(str(resources.MANUAL / path)))

    def _show_frame(self, path: str, _number: int) -> None:
        self.document().addResource(_IMAGE.value, _url_of(path), self._fitted(self._movies[path].currentImage()))
        self.viewport().update()

    def _fit_pictures(self) -> None:
        for path in list(self._pictures):
            self.document().addResource(_IMAGE.value, _url_of(path), self._load_picture(path))
        self.document().markContentsDirty(0, self.document().characterCount())

    def _fitted(self, picture: QImage) -> QImage:
        """Scaled here, since Qt would drop rows and columns of a picture that is too wide."""
        ratio = self.devicePixelRatioF()
        width = round(min(picture.width(), self.width() - 2 * _MARGIN - _INDENT - _SCROLL_BAR) * ratio)
        mode = Qt.TransformationMode
        whole = picture.width() and width % picture.width() == 0
        picture = picture.scaledToWidth(width, mode.FastTransformation if whole else mode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture
