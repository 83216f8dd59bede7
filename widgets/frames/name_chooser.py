"""The list in which a tool's box or point is chosen, or a new name is typed."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox

from core.base.names import tidied
from widgets.common.controls import named


class NameChooser(QComboBox):
    def __init__(self, title: str, usual: Sequence[str], choose: Callable[[str], None]) -> None:
        super().__init__()
        named(self, title, "Choose a name, or type a new one")
        self._usual = usual
        self.setEditable(True)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setMinimumContentsLength(8)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.currentTextChanged.connect(lambda text: choose(name) if (name := tidied(text)) else None)

    def list_names(self, used: Iterable[str], current: str) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.addItems([*self._usual, *sorted(set(used) - set(self._usual))])
            self.setCurrentText(current)

    def show_name(self, name: str) -> None:
        if not self.hasFocus():
            self.setCurrentText(name)
