"""The switches of a layer that both the Layer menu and Layer Properties offer."""

from widgets.session.editor import Editor
from widgets.session.layer_edits import Switch

SWITCHES: dict[Switch, tuple[str, str]] = {  # each one's text and tooltip
    "alpha_locked": ("Lock Alpha", "Paint changes only the colour of what is already there"),
    "clipped": ("Clip to Layer Below", "The layer shows only where the one below it does"),
    "reference": ("Reference Layer", "Shown on the sheet to draw over, but never played or exported"),
    "background": ("Background Layer", "Drawn first, whatever a cel's z-index says. Only the bottom layer can be it."),
}


def has_layer_below(editor: Editor) -> bool:
    """Whether the current layer has one below it in its own group."""
    layers, number = editor.document.sheet.layers, editor.selection.layer
    return number > 0 and layers[number - 1].id != layers[number].parent


def can_switch(editor: Editor, switch: Switch) -> bool:
    """Whether the switch is on for the current layer, or would mean something for the selected ones."""
    layers, selection = editor.document.sheet.layers, editor.selection
    layer = layers[selection.layer]
    if getattr(layer, switch):
        return True
    if switch == "clipped":
        return has_layer_below(editor)
    if switch == "background" and selection.layers != [0]:
        return False
    return not any(layers[number].group for number in selection.layers)
