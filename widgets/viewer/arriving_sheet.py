"""Covers the viewer with a large picture that has been decoded, while it is being keyed and cut."""

from PySide6.QtCore import QEvent, QObject, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.progress import Progress
from core.model.document import Document
from widgets.common.images import fill_checker
from widgets.common.theme import theme
from widgets.session.tasks import Tasks
from widgets.viewer.sheet_tiles import SheetTiles, ViewMode
from widgets.viewer.viewport import Viewport

_FEWEST_PIXELS = 2**22  # a smaller one is cut so soon that its key colour would only flash


def show_arriving_sheet(over: QWidget, tasks: Tasks, document: Document, progress: Progress) -> None:
    """Until the task that has `progress` ends or is cancelled."""
    if document.sheet.size.w * document.sheet.size.h >= _FEWEST_PIXELS:
        ArrivingSheet(over, tasks, document, progress).follow_tasks()


class ArrivingSheet(QWidget):
    def __init__(self, over: QWidget, tasks: Tasks, document: Document, progress: Progress) -> None:
        super().__init__(over)
        self._over, self._tasks, self._document, self._progress = over, tasks, document, progress
        self._tiles = SheetTiles()
        self.setCursor(Qt.CursorShape.BusyCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # or a click would paint on the sheet behind
        self.resize(over.size())
        self.lower()  # under the notices
        over.installEventFilter(self)
        tasks.changed.connect(self.follow_tasks)

    def follow_tasks(self) -> None:
        wanted = not self._progress.cancelled and any(task.progress is self._progress for task in self._tasks.running)
        self.setVisible(wanted)
        if not wanted:
            self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._over.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet = self._document.sheet.rect
        viewport = Viewport.initial(sheet, QSizeF(self.size()), self.devicePixelRatioF())
        area, exposed = viewport.rect(sheet), QRectF(event.rect())
        with QPainter(self) as painter:
            painter.fillRect(exposed, QColor(theme().canvas))
            fill_checker(painter, area.intersected(exposed), area.topLeft(), viewport.scale)
            if not self._tiles.paint(painter, self._document, ViewMode.PIXELS, viewport, viewport.covering(exposed)):
                QTimer.singleShot(0, self, self.update)
