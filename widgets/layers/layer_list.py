"""The layers, top first, each with its eye and its lock."""

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QDropEvent, QIcon, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from core.commands.layers import rename_layer
from core.model.change import Change, ChangeKind
from core.model.layer import Layer
from widgets.common.controls import named
from widgets.common.theme import icon
from widgets.layers.edits import restack_layer
from widgets.session.editor import Editor
from widgets.session.layer_edits import Switch, toggle_layer

EYE, LOCK, NAME, OPACITY = range(4)
_ICON_COLUMN, _ROW_HEIGHT = 26, 24


class LayerList(QTreeWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        named(self, "Layer list", "Click a layer to paint on it. A double click renames it, and dragging reorders.")
        self.setColumnCount(4)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the keys are still for the sheet
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setDragDropMode(self.DragDropMode.InternalMove)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(_ICON_COLUMN)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in ((EYE, _ICON_COLUMN), (LOCK, _ICON_COLUMN), (OPACITY, 2 * _ICON_COLUMN)):
            header.resizeSection(column, width)
        self._show_layers()
        self.currentItemChanged.connect(lambda item, _: editor.select(layer=self._number(item)))
        self.itemChanged.connect(self._take_name)
        editor.changed.connect(self._follow_change)
        editor.selection_changed.connect(self._show_current)

    def rename(self) -> None:
        if item := self.currentItem():
            self.editItem(item, NAME)

    def event(self, event: QEvent) -> bool:
        """Elsewhere F2 renames the animation."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_F2:
            if event.type() == QEvent.Type.KeyPress:
                self.rename()
            event.accept()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The eye and the lock do not choose their layer."""
        at = event.position().toPoint()
        switches: dict[int, Switch] = {EYE: "visible", LOCK: "locked"}
        item, field = self.itemAt(at), switches.get(self.columnAt(at.x()))
        if item and field and event.button() == Qt.MouseButton.LeftButton:
            toggle_layer(self._editor, self._number(item), field)
        elif item:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.columnAt(round(event.position().x())) >= NAME:
            super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self.itemAt(event.position().toPoint()) and self.columnAt(round(event.position().x())) >= NAME:
            self.rename()

    def dropEvent(self, event: QDropEvent) -> None:
        """The document is reordered and the list follows it, so Qt must move no row itself."""
        item, number = self.itemAt(event.position().toPoint()), self._editor.selection.layer
        gap = 0  # counted from the bottom
        if item:
            gap = self._number(item) + (event.position().y() < self.visualItemRect(item).center().y())
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(self.State.NoState)
        restack_layer(self._editor, number, gap - (gap > number))

    def _number(self, item: QTreeWidgetItem) -> int:
        return self.topLevelItemCount() - 1 - self.indexOfTopLevelItem(item)

    def _take_name(self, item: QTreeWidgetItem, _column: int) -> None:
        number, name = self._number(item), item.text(NAME)
        self._editor.apply("Rename layer", lambda document: rename_layer(document, number, name))
        self._show_layers()

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.LAYERS in change.kinds:
            self._show_layers()

    def _show_layers(self) -> None:
        layers = self._editor.document.sheet.layers
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(layers):
                self.takeTopLevelItem(0)
            for row, layer in enumerate(reversed(layers)):
                _describe(self.topLevelItem(row) or QTreeWidgetItem(self), layer)
        self._show_current()

    def _show_current(self) -> None:
        if item := self.topLevelItem(self.topLevelItemCount() - 1 - self._editor.selection.layer):
            with QSignalBlocker(self):
                self.setCurrentItem(item, NAME)


def _describe(item: QTreeWidgetItem, layer: Layer) -> None:
    flag = Qt.ItemFlag
    item.setFlags(flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable | flag.ItemIsDragEnabled)
    item.setSizeHint(EYE, QSize(_ICON_COLUMN, _ROW_HEIGHT))
    item.setIcon(EYE, icon("eye-outline") if layer.visible else _faint("eye-off-outline"))
    item.setIcon(LOCK, icon("lock") if layer.locked else _faint("lock-open-variant-outline"))
    for column, state in (
        (EYE, "Shown" if layer.visible else "Hidden"),
        (LOCK, "Locked" if layer.locked else "Unlocked"),
    ):
        item.setToolTip(column, f"{state}; click to change")
        item.setData(column, Qt.ItemDataRole.AccessibleTextRole, state)
    item.setText(NAME, layer.name)
    item.setText(OPACITY, "" if layer.opacity == 255 else f"{round(layer.opacity / 2.55)}%")


def _faint(name: str) -> QIcon:
    return QIcon(icon(name).pixmap(QSize(32, 32), QIcon.Mode.Disabled))
