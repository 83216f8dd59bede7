"""Edits that both the Layer menu and the list make."""

from core.commands.layers import move_layers, set_layer
from widgets.session.editor import Editor


def toggle_layer(editor: Editor, number: int, field: str) -> None:
    on = not getattr(editor.document.sheet.layers[number], field)
    verb = {"visible": ("Hide", "Show"), "locked": ("Unlock", "Lock")}[field][on]
    editor.apply(f"{verb} layer", lambda document: set_layer(document, number, **{field: on}))


def restack_layer(editor: Editor, number: int, to: int) -> None:
    if to >= 0 and editor.apply("Move layer", lambda d: move_layers(d, [number], None, to + (to > number))):
        editor.select(layer=to)
