"""The Layer menu's commands on the selected layers. Each leaves selected what the artist would go on with."""

from core.commands import layers
from core.commands.layer_merge import flatten_layers, merge_down, merge_layers
from core.compositor.render_plan import shown_layers
from core.model.transparency import Mask
from widgets.session.editor import Command, Editor, stored_area
from widgets.session.layer_edits import layer_rows, row_of, select_layers, toggle_fold, unfold_to


class StackEdits:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor

    def add(self) -> None:
        current = self._editor.selection.layer
        self._create("Add layer", lambda document: layers.add_layer_above(document, current))

    def add_group(self) -> None:
        current = self._editor.selection.layer
        self._create("Add group", lambda document: layers.add_layer_above(document, current, group=True))

    def duplicate(self) -> None:
        self._create("Duplicate layer", lambda document: layers.duplicate_layers(document, self._chosen))

    def group(self) -> None:
        self._create("Group layers", lambda document: layers.group_layers(document, self._chosen))

    def ungroup(self) -> None:
        sheet, chosen = self._editor.document.sheet, self._chosen
        members = {sheet.layers[member].id for number in chosen for member in sheet.members_of(number)}
        if self._editor.apply("Ungroup layers", lambda document: layers.ungroup_layers(document, chosen)):
            self._select_ids(members)

    def shift(self, up: bool) -> None:
        self._editor.apply("Move layer", lambda document: layers.shift_layers(document, self._chosen, up))

    def delete(self) -> None:
        """Only a mask, which must be cleared where the layers had art, makes this look at pixels."""
        editor, chosen = self._editor, self._chosen
        pixels = self._stored_area(chosen) if isinstance(editor.document.transparency, Mask) else 0
        editor.apply_slowly("Delete layer", lambda document: layers.delete_layers(document, chosen), pixels=pixels)

    def merge_down(self) -> None:
        sheet, current = self._editor.document.sheet, self._editor.selection.layer
        below = [number for number in sheet.members_of(next(sheet.groups_of(current), None)) if number < current]
        self._merge("Merge down", lambda document: merge_down(document, current), [*below[-1:], current])

    def merge(self) -> None:
        chosen = self._chosen
        self._merge("Merge layers", lambda document: merge_layers(document, chosen), chosen)

    def flatten(self) -> None:
        def select_result() -> None:
            self._editor.select(layer=shown_layers(self._editor.document.sheet)[0])

        self._editor.apply_slowly("Flatten", flatten_layers, select_result)

    def go(self, rows_down: int) -> None:
        """To a neighbouring row of the list."""
        sheet = self._editor.document.sheet
        rows = layer_rows(sheet)
        if 0 <= (row := row_of(sheet, rows, self._editor.selection.layer) + rows_down) < len(rows):
            self._editor.select(layer=rows[row].number)

    def fold(self) -> None:
        """The current group, or the one that shows or hides the current layer's row."""
        sheet = self._editor.document.sheet
        rows = layer_rows(sheet)
        number = rows[row_of(sheet, rows, self._editor.selection.layer)].number
        toggle_fold(self._editor, number if sheet.layers[number].group else next(sheet.groups_of(number), number))

    @property
    def _chosen(self) -> list[int]:
        return self._editor.selection.layers

    def _stored_area(self, chosen: list[int]) -> int:
        sheet = self._editor.document.sheet
        return stored_area(sheet, sheet.with_members(chosen))

    def _create(self, label: str, command: Command) -> None:
        """No pixel is read or copied, so this is instant on any sheet."""
        before = self._editor.document.sheet.numbers.keys()
        if self._editor.apply(label, command):
            self._select_ids(self._editor.document.sheet.numbers.keys() - before)
            unfold_to(self._editor, self._editor.selection.layer)

    def _merge(self, label: str, command: Command, chosen: list[int]) -> None:
        lowest = self._editor.document.sheet.layers[chosen[0]].id
        self._editor.apply_slowly(label, command, lambda: self._select_ids({lowest}), self._stored_area(chosen))

    def _select_ids(self, ids: set[int]) -> None:
        sheet = self._editor.document.sheet
        if tops := layers.outermost(sheet, {sheet.numbers[id] for id in ids & sheet.numbers.keys()}):
            select_layers(self._editor, tops, tops[-1])
