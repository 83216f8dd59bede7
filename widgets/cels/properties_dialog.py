"""The dialog that sets the selected cels' opacity, z-index, note and colour label."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from core.base.wording import count_text
from core.commands.cel_ranges import CelRange
from core.commands.cels import set_cel_notes, set_cels
from core.commands.pixels import check_unlocked
from core.model.document import Document
from core.model.layer import MAX_Z_INDEX, UserData
from widgets.common.controls import NumberBox, named, row
from widgets.common.user_data_field import UserDataField
from widgets.session.editor import ALWAYS_SLOW, Editor
from widgets.session.form_dialog import FormDialog

_LABEL = "Cel properties"
_MOST_LIVE = 2000  # cels; more are changed only on confirming, off the UI thread


class CelPropertiesDialog(FormDialog):
    """It shows the first cel's values. Only those that the artist changes are given to all."""

    def __init__(self, parent: QWidget, editor: Editor, cels: CelRange) -> None:
        document = editor.document
        for layer in cels.layers:
            check_unlocked(document, layer)
        super().__init__(parent, "Cel Properties", "OK")
        self._editor, self._cels, self._count = editor, cels, len(cels.layers) * len(cels.steps)
        self._fields: dict[str, Any] = {}
        self._notes: dict[str, Any] = {}
        first = document.sheet.layers[cels.layers[0]].cel(cels.frames(document)[0])
        self._user_data, percent = first.user_data, round(first.opacity / 2.55)
        opacity = NumberBox("Opacity", 0, 100, "%", value=percent)
        slider = named(QSlider(Qt.Orientation.Horizontal), "Opacity slider", "Opacity")
        slider.setRange(0, 100)
        slider.setValue(percent)
        tip = "How many places to draw it above its layer in this frame; below, if negative"
        z_index = NumberBox("Z-index", -MAX_Z_INDEX - 1, MAX_Z_INDEX, tip=tip, value=first.z_index)
        user_data = UserDataField(first.user_data)
        self.fields.addRow("Opacity", row(slider, opacity))
        self.fields.addRow("Z-index", z_index)
        self.fields.addRow("Note", user_data)
        slider.valueChanged.connect(opacity.setValue)
        opacity.valueChanged.connect(slider.setValue)
        opacity.valueChanged.connect(lambda percent: self._set(opacity=round(percent * 255 / 100)))
        z_index.valueChanged.connect(lambda places: self._set(z_index=places))
        user_data.changed.connect(self._set_user_data)
        editor.end_gesture()
        self.accepted.connect(self._confirm_change)
        self.rejected.connect(editor.cancel_gesture)

    def outcome(self) -> str:
        return f"Changes {count_text(self._count, 'cel')}. Linked cels share all but the z-index."

    def _set_user_data(self, value: UserData) -> None:
        old, self._user_data = self._user_data, value
        self._notes |= {"text": value.text} if value.text != old.text else {"colour": value.colour}
        self._set()

    def _set(self, **fields: Any) -> None:
        self._fields |= fields
        if self._count <= _MOST_LIVE:
            self._editor.apply(_LABEL, self._changed, gesture=self._cels)

    def _changed(self, document: Document) -> Document:
        places = self._cels.places(document)
        return set_cel_notes(set_cels(document, places, **self._fields), places, **self._notes)

    def _confirm_change(self) -> None:
        self._editor.end_gesture()
        if self._count > _MOST_LIVE:
            self._editor.apply_slowly(_LABEL, self._changed, pixels=ALWAYS_SLOW)
