"""The Layers panel: the tree, the selected layers' blending, and the mask."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.model.change import ChangeKind
from core.model.transparency import Mask
from widgets.common.controls import action_button, label, lay_out, row
from widgets.layers.blending_row import BlendingRow
from widgets.layers.layer_list import LayerList
from widgets.session.actions import Actions
from widgets.session.editor import Editor

_BUTTONS = ("add", "group", "duplicate", "add_sheet", "raise", "lower", "merge")
_MASK_BUTTONS = ("invert", "grow", "shrink", "fill_holes")


class LayersPanel(QWidget):
    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self._editor = editor
        self.list = LayerList(editor)
        self.list.setMinimumHeight(76)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(
            lambda at: actions.show_context_menu("layers", self.list.viewport().mapToGlobal(at))
        )
        self.list.delete_wanted.connect(actions["layer.delete"].trigger)
        buttons = [action_button(actions[f"layer.{id}"]) for id in _BUTTONS]
        looks = [action_button(actions[id]) for id in ("layer.effects", "variants.edit")]
        masking = (action_button(actions[f"mask.{id}"]) for id in _MASK_BUTTONS)
        self._mask_row = row(label("Mask", "heading"), None, *masking, spacing=0)
        parts = (
            row(*buttons, *looks, None, action_button(actions["layer.delete"]), spacing=0),
            BlendingRow(editor),
            self.list,
            self._mask_row,
        )
        lay_out(QVBoxLayout(self), *parts, margins=(8, 2, 8, 6), spacing=4, grow=self.list)
        editor.watch(ChangeKind.TRANSPARENCY, self._show_mask_row)
        self._show_mask_row()

    def _show_mask_row(self) -> None:
        self._mask_row.setVisible(isinstance(self._editor.document.transparency, Mask))
