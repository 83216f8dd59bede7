"""A control for each kind of export setting. `changed` means that the artist changed it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSpinBox,
    QWidget,
    QWidgetAction,
)

from core.exporters.job.settings import Control, JobSetting
from core.imaging.key_colours import MAGENTA
from core.model.export_job import RANGES, TEMPLATE_SUFFIXES
from widgets.common.controls import ColourButton, DecimalBox, named
from widgets.common.file_dialogs import ask_to_open
from widgets.common.theme import theme

_SUMMARY_WIDTH = 170


class SettingField(QWidget):
    changed = Signal(object)

    def __init__(self, setting: JobSetting, *parts: QWidget) -> None:
        super().__init__()
        self.setting, self.parts = setting, parts
        named(parts[0], setting.label, setting.help)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in parts:
            layout.addWidget(part)

    def show_value(self, value: Any) -> None:
        raise NotImplementedError


class SwitchField(SettingField):
    def __init__(self, setting: JobSetting) -> None:
        self._box = QCheckBox(setting.label)
        super().__init__(setting, self._box)
        self._box.clicked.connect(lambda value: self.changed.emit(value))

    def show_value(self, value: bool) -> None:
        self._box.setChecked(value)


class _HalvingBox(DecimalBox):
    """Goes by halves below 1."""

    def __init__(self) -> None:
        super().__init__()
        self.setDecimals(3)

    def stepBy(self, steps: int) -> None:
        if self.minimum() > 0 and (self.value() < 1 or (self.value() == 1 and steps < 0)):
            self.setValue(min(1, self.value() * 2.0**steps))
        else:
            super().stepBy(steps)


class NumberField(SettingField):
    def __init__(self, setting: JobSetting) -> None:
        self._box = cast(Any, QSpinBox() if setting.control is Control.NUMBER else _HalvingBox())
        super().__init__(setting, self._box)
        self._box.setRange(*RANGES[setting.field])
        self._box.setSuffix(setting.unit)
        self._box.setSpecialValueText(setting.unset)
        self._box.valueChanged.connect(lambda value: self.changed.emit(value))

    def show_value(self, value: float) -> None:
        if value != self._box.value():
            with QSignalBlocker(self._box):
                self._box.setValue(value)


class ScalesField(SettingField):
    """Numbers with commas or spaces between."""

    def __init__(self, setting: JobSetting) -> None:
        self._text = QLineEdit()
        super().__init__(setting, self._text)
        self._text.setPlaceholderText(setting.unset)
        self._text.textEdited.connect(lambda _: self.changed.emit(self._typed()))

    def show_value(self, value: tuple[float, ...]) -> None:
        if value != self._typed():
            self._text.setText(", ".join(f"{scale:g}" for scale in value))

    def _typed(self) -> tuple[float, ...]:
        least, most = RANGES["scale"]
        numbers = map(float, re.findall(r"\d*\.?\d+", self._text.text()))
        return tuple(min(max(scale, least), most) for scale in numbers if scale)


class ChoiceField(SettingField):
    def __init__(self, setting: JobSetting) -> None:
        self._box = QComboBox()
        super().__init__(setting, self._box)
        self._values: list[Any] = []
        self._box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._box.activated.connect(lambda index: self.changed.emit(self._values[index]))
        self.offer(list(setting.choices))

    def offer(self, choices: Sequence[Any]) -> None:
        values = [*([None] if self.setting.unset else []), *choices]
        if values != self._values:
            self._values = values
            self._box.clear()
            self._box.addItems([self.setting.choices[value] if value else self.setting.unset for value in values])

    def explain_unset(self, outcome: str) -> None:
        self._box.setItemText(0, f"{self.setting.unset} ({outcome})")

    def show_value(self, value: Any) -> None:
        self._box.setCurrentIndex(self._values.index(value) if value in self._values else 0)


class ColourField(SettingField):
    def __init__(self, setting: JobSetting) -> None:
        self._box = QCheckBox(setting.unset)
        self._swatch = ColourButton(f"Choose the {setting.label.lower()}", MAGENTA)
        super().__init__(setting, self._box, self._swatch)
        self._box.clicked.connect(lambda unset: self.changed.emit(None if unset else self._swatch.colour))
        self._swatch.chosen.connect(self.changed)

    def show_value(self, value: Any) -> None:
        self._box.setChecked(value is None)
        self._swatch.setVisible(value is not None)
        self._swatch.show_value(value or self._swatch.colour)


class FileField(SettingField):
    def __init__(self, setting: JobSetting) -> None:
        self._box, self._name = QCheckBox(), named(QLineEdit(), f"{setting.label} file", "From the mask's folder")
        super().__init__(setting, self._box, self._name)
        self.suggestion = ""
        self._name.setPlaceholderText("Not written")
        self._box.clicked.connect(lambda wanted: self.changed.emit(self.suggestion if wanted else ""))
        self._name.textEdited.connect(lambda value: self.changed.emit(value))

    def show_value(self, value: str) -> None:
        self._box.setChecked(bool(value))
        if value != self._name.text():
            self._name.setText(value)


class TemplateField(SettingField):
    def __init__(self, setting: JobSetting) -> None:
        self._box = QComboBox()
        super().__init__(setting, self._box)
        self._path: Path | None = None
        self._box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._box.activated.connect(self._choose)

    def show_value(self, value: Path | None) -> None:
        self._path = value
        self._box.clear()
        self._box.addItems([*([value.name] if value else []), self.setting.unset, "Choose a file…"])
        self._box.setToolTip(f"{value}\nChoose it again to read it again" if value else self.setting.help)

    def _choose(self, index: int) -> None:
        path = self._path if index == 0 else None
        if index == self._box.count() - 1:
            chosen = ask_to_open(self, "Choose a template", {"Jinja templates": TEMPLATE_SUFFIXES})
            path = chosen[0] if chosen else self._path
        self.changed.emit(path)


class NamesField(SettingField):
    """A list to tick in, which stays open. With none ticked, the setting is unset."""

    def __init__(self, setting: JobSetting) -> None:
        self._button = QPushButton()
        self._button.setAutoDefault(False)
        self._button.setObjectName("drop-down")
        super().__init__(setting, self._button)
        self.names: Sequence[str] = ()
        self._chosen: tuple[str, ...] = ()
        self._list = named(QListWidget(), f"{setting.label} to export", setting.help)
        self._list.setUniformItemSizes(True)
        self._list.setStyleSheet(f"::indicator:unchecked {{ border: 1px solid {theme().faint}; margin: 1px }}")
        self._list.itemClicked.connect(self._toggle)
        QShortcut(QKeySequence("Space"), self._list, lambda: self._toggle(self._list.currentItem()))
        menu = QMenu(self)
        action = QWidgetAction(menu)
        action.setDefaultWidget(self._list)
        menu.addAction(action)
        menu.aboutToShow.connect(self._fill)
        self._button.setMenu(menu)

    def show_value(self, value: tuple[str, ...]) -> None:
        self._chosen = value
        text = self.fontMetrics().elidedText(", ".join(value), Qt.TextElideMode.ElideRight, _SUMMARY_WIDTH)
        self._button.setText(text.replace("&", "&&") or self.setting.unset)
        ticked = set(value)
        for number in range(self._list.count()):
            item = self._list.item(number)
            chosen = item.text() in ticked if number else not value
            item.setCheckState(Qt.CheckState.Checked if chosen else Qt.CheckState.Unchecked)

    def _fill(self) -> None:
        self._list.clear()
        for name in [self.setting.unset, *dict.fromkeys([*self.names, *self._chosen])]:
            QListWidgetItem(name, self._list).setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        self.show_value(self._chosen)
        self._list.setFixedSize(self._button.width(), min(14, self._list.count()) * self._list.sizeHintForRow(0) + 4)
        self._list.setCurrentRow(0)
        self._list.setFocus()

    def _toggle(self, item: QListWidgetItem) -> None:
        chosen = set(self._chosen) ^ {item.text()} if self._list.row(item) else set()
        self.changed.emit(tuple(name for name in dict.fromkeys([*self.names, *self._chosen]) if name in chosen))


def field_for(setting: JobSetting) -> SettingField:
    return {
        Control.NAMES: NamesField,
        Control.NUMBER: NumberField,
        Control.DECIMAL: NumberField,
        Control.SCALES: ScalesField,
        Control.SECONDS: NumberField,
        Control.SWITCH: SwitchField,
        Control.CHOICE: ChoiceField,
        Control.COLOUR: ColourField,
        Control.FILE: FileField,
        Control.TEMPLATE: TemplateField,
    }[setting.control](setting)
