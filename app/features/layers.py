"""The Layer menu and the Layers panel."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from app.window import Window
from core.base.progress import Progress
from core.commands.effects import bake_effects, remove_effects
from core.commands.layers import add_sheet_as_layer
from core.importers.opening import OpenOptions
from core.model.document import Document
from core.model.layer import Layer
from core.sources.opening import open_up_to_date
from widgets.common.file_dialogs import ask_to_open, readable_filters
from widgets.layers.off_frame_art import OffFrameArt
from widgets.layers.row_model import EFFECTS_ICON
from widgets.layers.stack_edits import StackEdits
from widgets.layers.switches import SWITCHES, can_switch, has_layer_below
from widgets.session.actions import Menu
from widgets.session.editor import ALWAYS_SLOW, Editor
from widgets.session.layer_edits import Switch, toggle_layer, toggle_solo
from widgets.shell.layouts import Panel


def install(window: Window) -> None:
    def build_panel() -> QWidget:
        from widgets.layers.panel import LayersPanel

        return LayersPanel(window.editor, window.ui_actions)

    _add_stack_edits(window)
    _add_settings(window)
    _add_effects(window)
    window.add_panel(Panel.LAYERS, build_panel)
    OffFrameArt(window.paint_context)


def _add_stack_edits(window: Window) -> None:
    editor, edits = window.editor, StackEdits(window.editor)
    add = partial(window.ui_actions.add, menu=Menu.LAYER, contexts=("layers",))

    def any_group() -> bool:
        return any(editor.document.sheet.layers[number].group for number in editor.selection.layers)

    def in_a_group() -> bool:
        return _current(editor).group or bool(_current(editor).parent)

    def can_merge() -> bool:
        return len(editor.selection.layers) > 1 or any_group()

    def can_raise() -> bool:
        sheet, top = editor.document.sheet, editor.selection.layers[-1]
        return bool(sheet.layers[top].parent) or sheet.subtree(top).stop < len(sheet.layers)

    def several() -> bool:
        return len(editor.document.sheet.layers) > 1

    add("layer.add", "New Layer", edits.add, group=0, keys="Shift+N", icon="plus")
    add("layer.add_group", "New Group", edits.add_group, group=1, keys="Alt+Shift+N", contexts=())
    add("layer.duplicate", "Duplicate Layer", edits.duplicate, group=2, icon="content-duplicate")
    tip, add_sheet = "Put another sheet, such as hair or armour, on a new top layer", partial(_add_sheet, window)
    add("layer.add_sheet", "Add Sheet as Layer…", add_sheet, group=3, icon="image-plus", tip=tip, contexts=())
    add("layer.group", "Group Layers", edits.group, group=30, keys="Ctrl+G", icon="folder-plus-outline")
    add("layer.ungroup", "Ungroup", edits.ungroup, group=31, keys="Ctrl+Shift+G", enabled=any_group)
    arrange = partial(add, menu=Menu.ARRANGE, group=32, contexts=())
    arrange("layer.fold", "Fold or Unfold Group", edits.fold, keys="Shift+E", enabled=in_a_group)
    arrange("layer.raise", "Raise Layer", partial(edits.shift, True), icon="arrow-up", enabled=can_raise)
    lower = partial(edits.shift, False)
    arrange("layer.lower", "Lower Layer", lower, icon="arrow-down", enabled=lambda: editor.selection.layers[0])
    arrange("layer.above", "Go to the Layer Above", partial(edits.go, -1), keys="Alt+Up")
    arrange("layer.below", "Go to the Layer Below", partial(edits.go, 1), keys="Alt+Down")
    icon, has_below = "arrow-collapse-down", partial(has_layer_below, editor)
    add("layer.merge", "Merge Down", edits.merge_down, group=40, icon=icon, enabled=has_below)
    add("layer.merge_selected", "Merge Selected Layers", edits.merge, group=41, enabled=can_merge)
    tip = "Make one layer of all that shows. Hidden and reference layers are kept."
    add("layer.flatten", "Flatten Visible", edits.flatten, group=42, tip=tip, enabled=several, contexts=())
    add("layer.delete", "Delete Layer", edits.delete, group=44, icon="delete-outline", enabled=several)


def _add_settings(window: Window) -> None:
    editor = window.editor
    add = partial(window.ui_actions.add, menu=Menu.LAYER, contexts=("layers",))

    def rename() -> None:
        from widgets.layers.panel import LayersPanel

        panel = window.show_panel(Panel.LAYERS)
        assert isinstance(panel, LayersPanel)
        panel.list.rename()

    def show_properties() -> None:
        from widgets.layers.properties_dialog import PropertiesDialog

        PropertiesDialog(window, editor).present()

    def add_switch(id: str, text: str, switch: Switch, **options: Any) -> None:
        def toggle() -> None:
            toggle_layer(editor, editor.selection.layer, switch)

        add(f"layer.{id}", text, toggle, checked=lambda: getattr(_current(editor), switch), **options)

    add("layer.properties", "Layer Properties…", show_properties, group=10, keys="Shift+P")
    add("layer.rename", "Rename Layer", rename, group=11)
    add_switch("show", "Layer Visible", "visible", group=12, keys="Shift+X", contexts=())
    add_switch("lock", "Layer Locked", "locked", group=13, contexts=())
    tip = "Again shows the others. Alt-click on an eye does the same."
    add("layer.solo", "Show Only This Layer", lambda: toggle_solo(editor, editor.selection.layer), group=14, tip=tip)
    for switch, (text, tip) in SWITCHES.items():
        add_switch(switch, text, switch, group=20, tip=tip, enabled=partial(can_switch, editor, switch))


def _add_effects(window: Window) -> None:
    editor = window.editor
    add = partial(window.ui_actions.add, menu=Menu.LAYER, group=25, contexts=("layers",))

    def edit() -> None:
        from widgets.layers.effects_dialog import EffectsDialog

        EffectsDialog(window, editor).present()

    def any_effects() -> bool:
        sheet = editor.document.sheet
        return any(sheet.layers[number].effects for number in sheet.with_members(editor.selection.layers))

    def bake() -> None:
        editor.apply_slowly("Bake effects", partial(bake_effects, chosen=editor.selection.layers))

    def remove() -> None:
        editor.apply("Remove effects", partial(remove_effects, chosen=editor.selection.layers))

    tip = "An outline, a drop shadow or a colour overlay that follows every stroke"
    add("layer.effects", "Layer Effects…", edit, keys="Alt+Shift+O", icon=EFFECTS_ICON, tip=tip)
    add("layer.bake_effects", "Bake Effects", bake, tip="Turn them into pixels", enabled=any_effects)
    add("layer.remove_effects", "Remove Effects", remove, enabled=any_effects)


def _current(editor: Editor) -> Layer:
    return editor.document.sheet.layers[editor.selection.layer]


def _add_sheet(window: Window) -> None:
    editor = window.editor

    def show_it() -> None:
        editor.select(layer=len(editor.document.sheet.layers) - 1)
        window.show_panel(Panel.LAYERS)

    def work(document: Document, progress: Progress) -> Document:
        for path in paths:
            other = open_up_to_date([path], OpenOptions(), progress).document
            document = add_sheet_as_layer(document, other, path.stem)
        return document

    if paths := ask_to_open(window, "Add sheet as layer", readable_filters(), several=True):
        editor.apply_with_progress("Add sheet as layer", work, show_it, pixels=ALWAYS_SLOW)
