"""The rows of a list of layers, and the switches in them. The Layers panel and the timeline share these."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from core.commands.layers import set_layer, set_layers
from core.compositor.render_plan import clipping_base
from core.model.document import Document
from core.model.sheet import Sheet
from widgets.session.editor import Editor

Switch = Literal["visible", "locked", "background", "reference", "alpha_locked", "clipped"]

_UNDO_LABELS: dict[Switch, tuple[str, str]] = {  # for turning it off, and on
    "visible": ("Hide layer", "Show layer"),
    "locked": ("Unlock layer", "Lock layer"),
    "background": ("Make normal layer", "Make background layer"),
    "reference": ("Make normal layer", "Make reference layer"),
    "alpha_locked": ("Unlock alpha", "Lock alpha"),
    "clipped": ("Unclip layer", "Clip layer"),
}


class LayerRow(NamedTuple):
    number: int
    depth: int  # how many groups hold it


@dataclass
class _BeforeSolo:
    shown: set[int] = field(default_factory=set)  # the ids of the layers that were visible
    alone: set[int] = field(default_factory=set)  # and of those that were left so


def layer_rows(sheet: Sheet, unfolded: bool = False) -> list[LayerRow]:
    """Top first, each group above its members. Those of folded groups are left out, unless `unfolded`."""
    members: dict[int, list[int]] = {}
    for number, layer in enumerate(sheet.layers):
        members.setdefault(layer.parent, []).append(number)
    rows, waiting = [], [LayerRow(number, 0) for number in members[0]]
    while waiting:
        rows.append(row := waiting.pop())
        if not (layer := sheet.layers[row.number]).collapsed or unfolded:
            waiting += [LayerRow(number, row.depth + 1) for number in members.get(layer.id, ())]
    return rows


def row_of(sheet: Sheet, rows: Sequence[LayerRow], number: int) -> int:
    """The place in `rows` of a layer, or of the folded group that it is in."""
    shown = [number, *(group for group in sheet.groups_of(number) if sheet.layers[group].collapsed)][-1]
    return next(place for place, row in enumerate(rows) if row.number == shown)


def select_layers(editor: Editor, chosen: Collection[int], current: int) -> None:
    """If `current` is not among them, the highest becomes the current one."""
    current = current if current in chosen else max(chosen)
    editor.select(layer=current, other_layers=tuple(sorted(set(chosen) - {current})))


def toggle_layer(editor: Editor, number: int, switch: Switch) -> None:
    """Flips a layer's switch. If the layer is selected, the other selected layers follow it."""
    on, selected = not getattr(editor.document.sheet.layers[number], switch), editor.selection.layers
    chosen = selected if number in selected and switch != "background" else [number]
    editor.apply(_UNDO_LABELS[switch][on], lambda document: set_layers(document, chosen, **{switch: on}))


def toggle_solo(editor: Editor, number: int) -> None:
    """Shows only this layer or group, with what it is clipped to. If it is alone already, shows what was before."""
    sheet, before = editor.document.sheet, editor.tab.state(_BeforeSolo)
    shown = {layer.id for layer in sheet.layers if layer.visible}
    needed = [number, *sheet.groups_of(number)]
    bases = [base for each in needed if (base := clipping_base(sheet, each)) is not None]
    alone = {sheet.layers[each].id for each in (*needed, *bases)}
    alone |= shown & {sheet.layers[member].id for member in sheet.with_members([number, *bases])}
    if shown != before.alone:  # the artist has chosen what shows since
        before.shown = shown if shown != alone else set(sheet.numbers)
    label, wanted = ("Show only this layer", alone) if shown != alone else ("Show the other layers", before.shown)
    before.alone = alone
    layers = tuple(layer.but(visible=layer.id in wanted) for layer in sheet.layers)
    editor.apply(label, lambda document: document.but(sheet=sheet.but(layers=layers)))


def unfold_to(editor: Editor, number: int) -> None:
    """Unfolds the groups that hold a layer."""
    sheet = editor.document.sheet
    for group in sheet.groups_of(number):
        if sheet.layers[group].collapsed:
            toggle_fold(editor, group)


def toggle_fold(editor: Editor, number: int) -> None:
    """Folds or unfolds a group. That is no undo step and leaves the document unmodified, but is saved with it."""
    group = editor.document.sheet.layers[number]
    if not group.group:
        return
    folded: dict[int, tuple[Sheet, Sheet]] = {}  # states that shared a sheet must go on sharing one

    def fold(document: Document) -> Document:
        sheet = document.sheet
        if (at := sheet.numbers.get(group.id)) is None or not sheet.layers[at].group:
            return document
        if id(sheet) not in folded:
            folded[id(sheet)] = sheet, set_layer(document, at, collapsed=not group.collapsed).sheet
        return document.but(sheet=folded[id(sheet)][1])

    editor.tab.amend_saved(fold)
    editor.amend(editor.tab, fold)
