"""Edits that both the Layer menu and the list make."""

from core.commands.layers import move_layers
from widgets.session.editor import Editor


def restack_layer(editor: Editor, number: int, to: int) -> None:
    if to >= 0 and editor.apply("Move layer", lambda d: move_layers(d, [number], None, to + (to > number))):
        editor.select(layer=to)
