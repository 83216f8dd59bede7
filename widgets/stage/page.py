"""A page of the Stage panel: a form whose controls each read one value and make one edit."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QWidget

from core.model.document import Document
from widgets.common.controls import NumberBox, form, label, named, row, share_row
from widgets.stage.controller import StageController

Read = Callable[[], Any]
Write = Callable[[Any], object]


class StagePage(QWidget):
    def __init__(self, controller: StageController) -> None:
        super().__init__()
        self.controller = controller
        self.rows = form(self)
        self.rows.setVerticalSpacing(3)
        self._updates: list[Callable[[], object]] = []
        controller.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def on_refresh(self, update: Callable[[], object]) -> None:
        """Call this after every change, while the page is seen."""
        self._updates.append(update)

    def editing(self, title: str, command: Callable[[Document, Any], Document]) -> Write:
        """Edits in a row through one control are one undo step."""
        return lambda value: self.controller.edit(title, lambda document: command(document, value), command)

    def add(self, title: str, *widgets: QWidget | str | None, when: Read | None = None) -> None:
        """A row, shown only `when` that is true. A string is a label."""
        line = row(*(_caption(widget) if isinstance(widget, str) else widget for widget in widgets))
        self.rows.addRow(title, line) if title else self.rows.addRow(line)
        if when:
            self.on_refresh(lambda: self.rows.setRowVisible(line, bool(when())))

    def number(
        self, name: str, span: tuple[int, int], read: Read, write: Write, suffix: str = "", tip: str = ""
    ) -> NumberBox:
        box = share_row(NumberBox(name, *span, suffix, tip))
        box.setKeyboardTracking(False)
        box.setAccelerated(True)
        box.valueChanged.connect(write)
        self.on_refresh(lambda: box.show_value(read()))
        return box

    def numbers(
        self, names: Mapping[str, str], span: tuple[int, int], read: Read, write: Write, tip: str = ""
    ) -> list[NumberBox]:
        """Boxes for fields of a named tuple. `names` gives each field's name on screen."""

        def box(field: str, name: str) -> NumberBox:
            def put(value: int) -> None:
                write(read()._replace(**{field: value}))

            return self.number(name, span, lambda: getattr(read(), field), put, tip=f"{name}. {tip}" if tip else "")

        return [box(field, name) for field, name in names.items()]

    def choice(
        self, name: str, options: Callable[[], Mapping[Any, str]], read: Read, write: Write, tip: str = ""
    ) -> QComboBox:
        """`options` gives the text of each value."""
        box, values = share_row(named(QComboBox(), name, tip)), list[Any]()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        listed: Mapping[Any, str] = {}

        def update() -> None:
            nonlocal listed, values
            if list((now := options()).items()) != list(listed.items()):
                listed, values = now, list(now)
                box.clear()
                box.addItems(list(now.values()))
            box.setCurrentIndex(values.index(value) if (value := read()) in listed else 0)

        def chosen(index: int) -> None:
            write(values[index])
            self.controller.editor.end_gesture()
            self._refresh()

        box.activated.connect(chosen)
        self.on_refresh(update)
        return box

    def check(self, text: str, read: Read, write: Write, tip: str) -> QCheckBox:
        box = named(QCheckBox(text), text, tip)
        box.clicked.connect(lambda on: write(on))
        box.clicked.connect(self._refresh)
        self.on_refresh(lambda: box.setChecked(bool(read())))
        return box

    def switch(self, text: str, action: QAction, read: Read) -> QCheckBox:
        return self.check(text, read, lambda _: action.trigger(), action.toolTip())

    def _refresh(self) -> None:
        if self.isVisible():
            for update in self._updates:
                update()


def _caption(text: str) -> QWidget:
    caption = label(text)
    caption.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return caption
