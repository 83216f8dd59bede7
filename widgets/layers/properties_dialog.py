"""Layer Properties: every setting of the selected layers. Changes show at once, and are one undo step."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.commands.layers import rename_layer, set_layers
from core.model.document import Document
from core.model.layer import UserData
from widgets.common.controls import named
from widgets.common.user_data_field import UserDataField
from widgets.layers.blending_row import BlendingRow
from widgets.layers.switches import SWITCHES, can_switch
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog

_LABEL = "Layer properties"


class PropertiesDialog(FormDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, _LABEL, "OK")
        editor.interrupted.emit()
        editor.end_gesture()
        self._editor, self._gesture = editor, object()
        layer, several = editor.document.sheet.layers[editor.selection.layer], len(editor.selection.layers) > 1
        self._name = named(QLineEdit(layer.name), "Layer name")
        self._name.textEdited.connect(self.refresh)
        self._name.selectAll()
        self.fields.addRow("Name", self._name)
        self.fields.setRowVisible(self._name, not several)
        self.fields.addRow("Blending", BlendingRow(editor, self._gesture))
        for switch, (text, tip) in SWITCHES.items():
            box = named(QCheckBox(text), text, tip)
            box.setChecked(getattr(layer, switch))
            box.setEnabled(can_switch(editor, switch))
            box.toggled.connect(partial(self._set, switch))
            self.fields.addRow("", box)
        self._user_data = layer.user_data
        self.fields.addRow("Note", notes := UserDataField(layer.user_data))
        notes.changed.connect(self._set_user_data)
        self.accepted.connect(self._finish)
        self.rejected.connect(editor.cancel_gesture)
        self._name.setFocus()

    def outcome(self) -> str:
        self._renamed(self._editor.document)
        count = len(self._editor.selection.layers)
        return f"Changes go to all {count} selected layers." if count > 1 else ""

    def _renamed(self, document: Document) -> Document:
        number = self._editor.selection.layer
        return rename_layer(document, number, self._name.text()) if self._name.isModified() else document

    def _set(self, field: str, value: Any) -> None:
        chosen = self._editor.selection.layers
        self._editor.apply(_LABEL, lambda document: set_layers(document, chosen, **{field: value}), self._gesture)

    def _set_user_data(self, value: UserData) -> None:
        """Only the part that changed, so that labelling several layers leaves each its own note."""
        before, self._user_data = self._user_data, value
        changed = {"text": value.text} if value.text != before.text else {"colour": value.colour}

        def command(document: Document) -> Document:
            for number in self._editor.selection.layers:
                user_data = document.sheet.layers[number].user_data.but(**changed)
                document = set_layers(document, [number], user_data=user_data)
            return document

        self._editor.apply(_LABEL, command, self._gesture)

    def _finish(self) -> None:
        self._editor.apply(_LABEL, self._renamed, self._gesture)
        self._editor.end_gesture()
