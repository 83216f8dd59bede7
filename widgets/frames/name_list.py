"""The Frame panel's list of the names of boxes, or of points."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from widgets.common.controls import named
from widgets.frames.drawing import box_colour
from widgets.session.actions import Actions
from widgets.session.editor import Editor
from widgets.session.typed_field import InlineField

_NAME = Qt.ItemDataRole.UserRole
_MAX_LISTED, _ROWS = 200, 3


class NameList(QListWidget):
    chosen = Signal(str)

    def __init__(self, title: str, kind: str, editor: Editor, actions: Actions, rename: Callable[[str], None]) -> None:
        """Its context menu is that of its `title`, in lower case."""
        super().__init__()
        named(self, title, f"Double-click a {kind} to rename it")
        self._kind, self._rename = kind, rename
        self._listed: dict[str, str] = {}
        self._field = InlineField(self)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.currentItemChanged.connect(lambda item: self.chosen.emit(item.data(_NAME)) if item else None)
        self.doubleClicked.connect(self.begin_renaming)
        self.customContextMenuRequested.connect(
            lambda at: actions.show_context_menu(title.lower(), self.viewport().mapToGlobal(at))
        )
        for signal in (editor.interrupted, editor.selection_changed):
            signal.connect(self._field.abandon)

    def show_names(self, names: Iterable[str], frames: int, current: str, notes: Mapping[str, str] = {}) -> None:
        """`names` has each as often as it is on the selected frames."""
        listed = {
            name: f"   on {count:,} of {frames:,}" * (frames > 1) + notes.get(name, "")
            for name, count in list(Counter(names).items())[:_MAX_LISTED]
        }
        self.blockSignals(True)
        if list(listed.items()) != list(self._listed.items()):
            self._listed = listed
            self.clear()
            for name, note in listed.items():
                self.addItem(_item(name, note))
            self.setFixedHeight(min(len(listed), _ROWS) * max(self.sizeHintForRow(0), 0) + 8)
        self.setCurrentRow(list(listed).index(current) if current in listed else -1)
        self.blockSignals(False)
        self.setVisible(bool(listed))

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_F2):
            return super().event(event)
        event.accept()  # of a ShortcutOverride, this keeps F2 from renaming the animation
        if event.type() == QEvent.Type.KeyPress:
            self.begin_renaming()
        return True

    def begin_renaming(self) -> None:
        if self.currentRow() >= 0:
            area = self.visualItemRect(self.currentItem()).adjusted(18, 0, 0, 4)
            self._field.open(f"{self._kind.capitalize()} name", self.currentItem().data(_NAME), area, self._rename)
            self._field.setAlignment(Qt.AlignmentFlag.AlignLeft)


def _item(name: str, note: str) -> QListWidgetItem:
    swatch = QPixmap(10, 10)
    swatch.fill(box_colour(name))
    item = QListWidgetItem(swatch, name + note)
    item.setData(_NAME, name)
    return item
