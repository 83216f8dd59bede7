"""The list of animations. Only the rows in sight are ever looked at, so thousands cost no more than a few."""

from bisect import bisect_left

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QListView, QStyledItemDelegate, QStyleOptionViewItem

from core.model.animation import Animation, Frame
from core.model.change import ChangeKind
from widgets.common.frame_drag import dragged_frames
from widgets.common.theme import theme
from widgets.session.typed_field import InlineField
from widgets.timeline.animation_edits import AnimationEdits
from widgets.timeline.step_thumbnails import StepThumbnails

_ROW = 26

Index = QModelIndex | QPersistentModelIndex


class AnimationList(QListView):
    search_hides_current = Signal()  # it hides the animation that is to be renamed

    def __init__(self, edits: AnimationEdits, thumbnails: StepThumbnails) -> None:
        super().__init__()
        self._edits, self._editor = edits, edits.editor
        self._names = QStringListModel(self)
        self._all_names: list[str] = []
        self._rows: list[int] = []  # the index of the animation in each row
        self._wanted = ""
        self._pressed: QPoint | None = None
        self._gap: int | None = None  # the row above which a dragged one would land
        self._following = False
        self._field = InlineField(self)
        self.setAccessibleName("Animations")
        self.setModel(self._names)
        self.setItemDelegate(_Row(self, thumbnails))
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumHeight(2 * _ROW)
        self.setAcceptDrops(True)
        self.doubleClicked.connect(self.rename)
        self._editor.watch(ChangeKind.ANIMATIONS | ChangeKind.FRAMES, self._show)
        self._editor.selection_changed.connect(self._show_current)
        for signal in (self._editor.interrupted, self._editor.selection_changed):
            signal.connect(self._field.abandon)
        thumbnails.changed.connect(self.viewport().update)
        self._show()

    @property
    def frames(self) -> dict[int, Frame]:
        return self._editor.document.frames

    def animation_in(self, row: int) -> Animation:
        return self._editor.document.animations[self._rows[row]]

    def show_only(self, text: str) -> None:
        """Lists only the animations with this text in their name."""
        self._wanted = text.strip().casefold()
        self._fill()

    def rename(self) -> None:
        if not self.currentIndex().isValid():
            self.search_hides_current.emit()
        if animation := self._editor.animation:
            self.scrollTo(self.currentIndex())
            area = self.visualRect(self.currentIndex()).translated(self.viewport().pos())
            self._field.open("Animation name", animation.name, area.adjusted(_ROW, 1, 0, -1), self._edits.rename)
            self._field.setAlignment(Qt.AlignmentFlag.AlignLeft)

    def sizeHint(self) -> QSize:
        return QSize(180, 4 * _ROW)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._following:
            self._edits.choose(self._rows[current.row()])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self.indexAt(at).isValid():
            super().mousePressEvent(event)
            self._pressed = at if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed is None:
            return
        if self._gap is not None or (at - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + (at.y() > self.viewport().height()) - (at.y() < 0))
            y = min(max(at.y(), 0), self.viewport().height())
            self._gap = min(len(self._rows), bar.value() + round(y / _ROW))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap, self._gap, self._pressed = self._gap, None, None
        super().mouseReleaseEvent(event)
        if gap is not None and self._rows:
            before = self._rows[gap] if gap < len(self._rows) else self._rows[-1] + 1
            self._edits.move_to(before - (before > self._editor.selection.animation))
            self.viewport().update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        ids = dragged_frames(event.mimeData())
        event.setAccepted(bool(ids) and all(id in self._editor.document.frames for id in ids))

    def dropEvent(self, event: QDropEvent) -> None:
        self._edits.create(dragged_frames(event.mimeData()))
        event.acceptProposedAction()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            if self._gap is not None:
                y = (self._gap - self.verticalScrollBar().value()) * _ROW
                painter.fillRect(0, max(0, y - 1), self.width(), 2, QColor(theme().accent))
            if not self._rows:
                text = "No name has that in it." if self._all_names else "Select frames on the sheet, then click +."
                painter.setPen(QColor(theme().faint))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(8, 0, -8, 0), flags, text)

    def _show(self) -> None:
        names = [animation.name for animation in self._editor.document.animations]
        if names != self._all_names:
            self._all_names = names
            self._fill()
        self.viewport().update()

    def _fill(self) -> None:
        self._rows = [index for index, name in enumerate(self._all_names) if self._wanted in name.casefold()]
        scrolled, self._following = self.verticalScrollBar().value(), True
        self._names.setStringList([self._all_names[index] for index in self._rows])
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self._show_current()

    def _show_current(self) -> None:
        current = self._editor.selection.animation
        row = bisect_left(self._rows, current)
        index = self._names.index(row) if self._rows[row : row + 1] == [current] else QModelIndex()
        self._following = True
        if index != self.currentIndex():
            self.setCurrentIndex(index)
        self._following = False


class _Row(QStyledItemDelegate):
    def __init__(self, view: AnimationList, thumbnails: StepThumbnails) -> None:
        super().__init__(view)
        self._view, self._thumbnails = view, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, _ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        animation, colours = self._view.animation_in(index.row()), theme()
        area = self._view.visualRect(index)
        if index == self._view.currentIndex():
            painter.fillRect(area, QColor(colours.selected))
        picture = QRect(area.left() + 2, area.top() + 1, _ROW - 2, _ROW - 2)
        painter.fillRect(picture, QColor(*colours.checker[0]))
        if animation.steps:
            first, frames = animation.steps[0], self._view.frames
            extent = self._thumbnails.extent((first,), frames)
            self._thumbnails.draw(painter, first, frames[first.frame], extent, QRectF(picture))
        words, metrics = area.adjusted(_ROW + 5, 0, -5, 0), painter.fontMetrics()
        length = f"{float(animation.timing.cycle):.2f} s" if animation.steps else "empty"
        painter.setPen(QColor(colours.faint))
        painter.drawText(words, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, length)
        room = words.width() - metrics.horizontalAdvance(length) - 6
        painter.setPen(QColor(colours.text))
        name = metrics.elidedText(animation.name, Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
