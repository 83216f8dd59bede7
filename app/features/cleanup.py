"""The clean-ups, each a dialog with a preview."""

from functools import partial

from app.window import Window
from core.model.transparency import Key, Mask
from widgets.session.actions import Menu


def _ask(window: Window, dialog: str) -> None:
    from widgets.cleanup import dialogs

    getattr(dialogs, dialog)(window, window.paint_context).present()


def _transparency_is(window: Window, *rules: type) -> bool:
    return isinstance(window.editor.document.transparency, rules)


def install(window: Window) -> None:
    ask, when_transparency = partial(partial, _ask, window), partial(partial, _transparency_is, window)

    def bleed() -> None:
        if window.editor.document.sheet.palette is None:
            _ask(window, "BleedEdges")
        else:
            buttons = {"Convert to RGBA": window.ui_actions["palette.to_rgba"].trigger}
            window.editor.notify("An indexed sheet cannot hold colour under its clear pixels.", buttons)

    add = partial(window.ui_actions.add, menu=Menu.CLEAN_UP, group=41)
    add("cleanup.key_to_alpha", "Key to Alpha…", ask("KeyToAlpha"), enabled=when_transparency(Key, Mask))
    add("cleanup.alpha_to_key", "Alpha to Key…", ask("AlphaToKey"))
    add("cleanup.fringe", "Remove Fringe…", ask("RemoveFringe"), enabled=when_transparency(Key))
    add("cleanup.bleed", "Bleed Edge Colour…", bleed)
    add("cleanup.outline", "Add Outline…", ask("AddOutline"), keys="Shift+O")
    replace = ask("ReplaceColour")
    add(
        "palette.replace",
        "Replace Colour…",
        replace,
        menu=Menu.PALETTE,
        group=10,
        keys="Shift+R",
        contexts=("palette",),
    )
