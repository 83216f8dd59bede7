"""The Layer menu and the Layers panel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.window import Panel, Window
from core.base.progress import Progress
from core.commands import layers
from core.commands.layer_merge import merge_down
from core.importers.opening import OpenOptions
from core.model.document import Document
from core.sources.opening import open_up_to_date
from widgets.common.file_dialogs import ask_to_open, readable_filters
from widgets.layers.edits import restack_layer
from widgets.session.actions import Menu
from widgets.session.editor import ALWAYS_SLOW
from widgets.session.layer_edits import Switch, toggle_layer


def install(window: Window) -> None:
    editor = window.editor

    def current() -> int:
        return editor.selection.layer

    def count() -> int:
        return len(editor.document.sheet.layers)

    def change(label: str, command: Callable[[Document, int], Document], then_by: int) -> Callable[[], None]:
        """A command on the current layer, after which the one `then_by` above it is current."""

        def run() -> None:
            layer = current()
            editor.apply_slowly(label, lambda d: command(d, layer), lambda: editor.select(layer=layer + then_by))

        return run

    def restack(by: int) -> None:
        restack_layer(editor, current(), current() + by)

    def go(by: int) -> None:
        editor.select(layer=current() + by)

    def rename() -> None:
        from widgets.layers.panel import LayersPanel

        panel = window.show_panel(Panel.LAYERS)
        assert isinstance(panel, LayersPanel)
        panel.list.rename()

    def build_panel() -> QWidget:
        from widgets.layers.panel import LayersPanel

        return LayersPanel(editor, window.ui_actions)

    add = partial(window.ui_actions.add, menu=Menu.LAYER, contexts=("layers",))

    def add_switch(id: str, text: str, field: Switch, keys: str) -> None:
        def on() -> object:
            return getattr(editor.document.sheet.layers[current()], field)

        add(f"layer.{id}", text, lambda: toggle_layer(editor, current(), field), group=11, keys=keys, checked=on)

    new = change("Add layer", lambda document, layer: layers.add_layer(document, layer + 1), 1)
    add("layer.add", "New Layer", new, group=0, keys="Shift+N", icon="plus")
    duplicate = change("Duplicate layer", lambda document, layer: layers.duplicate_layers(document, [layer]), 1)
    add("layer.duplicate", "Duplicate Layer", duplicate, group=1, icon="content-duplicate")
    tip = "Put another sheet, such as hair or armour, on a new top layer"
    add("layer.add_sheet", "Add Sheet as Layer…", partial(_add_sheet, window), group=2, icon="image-plus", tip=tip)
    add("layer.rename", "Rename Layer", rename, group=10)
    add_switch("show", "Layer Visible", "visible", "Shift+X")
    add_switch("lock", "Layer Locked", "locked", "")
    up, down = partial(restack, 1), partial(restack, -1)
    add("layer.raise", "Raise Layer", up, group=20, icon="arrow-up", enabled=lambda: current() < count() - 1)
    add("layer.lower", "Lower Layer", down, group=21, icon="arrow-down", enabled=current)
    for id, text, by, keys in (("above", "Above", 1, "Alt+Up"), ("below", "Below", -1, "Alt+Down")):
        add(f"layer.{id}", f"Go to the Layer {text}", partial(go, by), group=22, keys=keys, contexts=())
    merge, delete = (
        change("Merge down", merge_down, -1),
        change("Delete layer", lambda d, layer: layers.delete_layers(d, [layer]), -1),
    )
    add("layer.merge", "Merge Down", merge, group=30, icon="arrow-collapse-down", enabled=current)
    add("layer.delete", "Delete Layer", delete, group=31, icon="delete-outline", enabled=lambda: count() > 1)
    window.add_panel(Panel.LAYERS, build_panel)


def _add_sheet(window: Window) -> None:
    editor = window.editor

    def show_it() -> None:
        editor.select(layer=len(editor.document.sheet.layers) - 1)
        window.show_panel(Panel.LAYERS)

    def work(document: Document, progress: Progress) -> Document:
        for path in paths:
            other = open_up_to_date([path], OpenOptions(), progress).document
            document = layers.add_sheet_as_layer(document, other, path.stem)
        return document

    if paths := ask_to_open(window, "Add sheet as layer", readable_filters(), several=True):
        editor.apply_with_progress("Add sheet as layer", work, show_it, pixels=ALWAYS_SLOW)
