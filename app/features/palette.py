"""The Palette menu and panel."""

from functools import partial

from PySide6.QtWidgets import QWidget

from app.window import Window
from core.commands import palette
from core.commands.inks import Ink, entry_of
from widgets.session.actions import Menu
from widgets.shell.layouts import Panel


def install(window: Window) -> None:
    editor, paint_context = window.editor, window.paint_context

    def indexed() -> bool:
        return editor.document.sheet.palette is not None

    def place() -> int | None:
        return entry_of(palette.palette_or_swatches(editor.document), paint_context.colours[0])

    def add_colour() -> None:
        colour = paint_context.colours[0].colour
        if editor.apply("Add colour", lambda document: palette.add_colours(document, [colour])) and indexed():
            paint_context.set_colour(Ink(colour, len(palette.palette_or_swatches(editor.document)) - 1))

    def remove_colour() -> None:
        if (removed := place()) is not None:
            editor.apply_slowly("Remove colour", lambda document: palette.remove_colour(document, removed))

    def build_panel() -> QWidget:
        from widgets.palette.panel import PalettePanel

        return PalettePanel(paint_context, window.ui_actions)

    def load() -> None:
        from widgets.palette.files import load_palette

        load_palette(window, editor)
        window.show_panel(Panel.PALETTE)

    def save() -> None:
        from widgets.palette.files import save_palette

        save_palette(window, editor)

    def to_indexed() -> None:
        from widgets.palette.indexed_dialog import IndexedDialog

        IndexedDialog(window, editor).present()

    def make_ramp() -> None:
        from widgets.palette.ramp_dialog import RampDialog

        window.show_panel(Panel.PALETTE)
        RampDialog(window, paint_context).present()

    def adjust() -> None:
        from widgets.cleanup.adjust_dialog import AdjustColours

        AdjustColours(window, paint_context).present()

    def convert_to_rgba() -> None:
        from core.commands.palette_modes import to_rgba

        editor.apply_slowly("Convert to RGBA", to_rgba)

    add = partial(window.ui_actions.add, menu=Menu.PALETTE, contexts=("palette",))
    add("palette.add", "Add Colour", add_colour, group=0, icon="plus", tip="Add the first colour to the palette")
    add("palette.remove", "Remove Colour", remove_colour, group=1, icon="minus", enabled=lambda: place() is not None)
    add(
        "palette.sort",
        "Sort Colours",
        partial(editor.apply_slowly, "Sort colours", palette.sort_colours),
        group=2,
        icon="sort-variant",
        tip="By hue, then from dark to light; the picture does not change",
        enabled=lambda: palette.palette_or_swatches(editor.document),
    )
    tidy = partial(editor.apply_slowly, "Remove unused colours", palette.remove_unused_entries)
    add("palette.remove_unused", "Remove Unused Colours", tidy, group=3, enabled=indexed)
    add("palette.ramp", "Make Ramp…", make_ramp, group=4, icon="gradient-horizontal", tip="Shades between two colours")
    tip = "Hue, saturation, brightness and contrast"
    add("palette.adjust", "Adjust Colours…", adjust, group=11, keys="Ctrl+U", tip=tip)
    add("palette.to_indexed", "Convert to Indexed…", to_indexed, group=20, enabled=lambda: not indexed())
    add("palette.to_rgba", "Convert to RGBA", convert_to_rgba, group=21, enabled=indexed)
    formats = "GPL, JASC PAL or a hex list"
    add("palette.load", "Load Palette…", load, group=30, icon="folder-open-outline", tip=formats)
    add("palette.save", "Save Palette…", save, group=31, icon="content-save-outline", tip=formats)
    window.add_panel(Panel.PALETTE, build_panel)
    paint_context.inks_changed.connect(window.ui_actions.refresh)
