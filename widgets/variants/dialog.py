"""Variants: adds, names, recolours and deletes them. Changes play in the preview at once, and are one undo step."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QVBoxLayout, QWidget

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.progress import Progress
from core.commands import variants
from core.commands.palette import colours_in_use, in_shade_order
from core.commands.scope import Scope
from core.imaging.pixels import Rgb
from core.model.document import Document
from core.model.variant import Variant
from widgets.common.controls import icon_button, label, lay_out, named, row
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog
from widgets.variants.colour_editor import ColourEditor
from widgets.variants.layer_ticks import LayerTicks

_LABEL = "Variants"
_MOST_SWATCHES = 512  # of more, some are shown; any can still be clicked in the picture


class VariantsDialog(FormDialog):
    in_corner = True

    def __init__(self, parent: QWidget, editor: Editor, frame: Rect) -> None:
        """`frame` is the part of the sheet to show. A document that has no variants gets its first."""
        super().__init__(parent, _LABEL, "OK")
        editor.finish_pending(editor.tab)
        editor.end_gesture()
        self._editor, self._gesture, document = editor, object(), editor.document
        self._list, self._name = named(QListWidget(), "Variants"), named(QLineEdit(), "Variant name")
        self._colours, self._layers = ColourEditor(document, frame), LayerTicks(document.sheet)
        self._duplicate = icon_button("content-duplicate", "Duplicate variant", lambda: self._add(self._variant))
        self._delete = icon_button("delete-outline", "Delete variant", self._delete_current)
        buttons = row(icon_button("plus", "New variant", self._add), self._duplicate, None, self._delete, spacing=0)
        columns = [_column(self._name, self._list, buttons), self._colours]
        if len(document.sheet.layers) > 1:
            columns.append(_column(label("Layers", "heading"), self._layers))
        lay_out(QHBoxLayout(body := QWidget()), *columns, spacing=12, grow=self._colours)
        self.fields.addRow(body)
        self.column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        self._list.currentRowChanged.connect(self._show_current)
        self._name.textEdited.connect(self._rename)
        self._colours.recoloured.connect(partial(self._change, variants.recolour_variant))
        self._layers.ticked.connect(partial(self._change, variants.show_in_variant))
        self.accepted.connect(editor.end_gesture)
        self.rejected.connect(editor.cancel_gesture)
        self._pending.replace(
            editor.tasks.run("", partial(_art_colours, document), self._colours.add_colours, queue="dialog")
        )
        if document.variants:
            self._show_list(len(document.variants) - 1)
        else:
            self._add()

    @property
    def _variant(self) -> Variant | None:
        return self._editor.document.variants[self._list.currentRow()] if self._list.count() else None

    def outcome(self) -> str:
        return "Click a colour in the picture, then pick what it becomes." if self._variant else "Add a variant with +."

    def _apply(self, command: Callable[[Document], Document]) -> bool:
        try:
            after = command(self._editor.document)
        except UserError as error:
            self.show_outcome(str(error), problem=True)
            return False
        self._editor.apply(_LABEL, lambda _: after, self._gesture)
        return True

    def _change(self, command: Callable[..., Document], *arguments: Any) -> None:
        self._apply(lambda document: command(document, self._list.currentRow(), *arguments))
        self._colours.show_variant(self._variant)

    def _add(self, like: Variant | None = None) -> None:
        if self._apply(lambda document: variants.add_variant(document, like or Variant("Variant"))):
            self._show_list(self._list.count())
            self._name.setFocus()
            self._name.selectAll()

    def _delete_current(self) -> None:
        number = self._list.currentRow()
        self._apply(lambda document: variants.delete_variant(document, number))
        self._show_list(min(number, self._list.count() - 2))

    def _rename(self, name: str) -> None:
        number = self._list.currentRow()
        if self._apply(lambda document: variants.rename_variant(document, number, name)):
            self._list.item(number).setText(self._editor.document.variants[number].name)
            self.refresh()

    def _show_list(self, current: int) -> None:
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addItems([variant.name for variant in self._editor.document.variants])
            self._list.setCurrentRow(current)
        self._show_current()

    def _show_current(self) -> None:
        variant = self._variant
        for control in (self._name, self._colours, self._layers, self._duplicate, self._delete):
            control.setEnabled(variant is not None)
        self._name.setText(variant.name if variant else "")
        self._colours.show_variant(variant)
        self._layers.show_variant(variant)
        self.refresh()


def _column(*widgets: QWidget) -> QWidget:
    lay_out(QVBoxLayout(column := QWidget()), *widgets, spacing=4)
    column.setFixedSize(124, 226)
    return column


def _art_colours(document: Document, progress: Progress) -> list[Rgb]:
    words = colours_in_use(document, Scope(progress=progress))
    of_effects = [colour for layer in document.sheet.layers if layer.effects for colour in layer.effects.colours]
    return [colour[:3] for colour in (*in_shade_order(words[:: len(words) // (_MOST_SWATCHES + 1) + 1]), *of_effects)]
