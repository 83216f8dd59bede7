"""Variants, in the Layer menu."""

from collections.abc import Callable
from functools import partial

from app.window import Window
from core.base.progress import Progress
from core.base.wording import count_text
from core.commands.variants import add_variant
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels
from core.importers.images import read_rgba
from core.model.document import Document
from core.model.variant import Variant
from widgets.common.file_dialogs import ask_to_open, image_filters
from widgets.painting.clipboard import Clipboard
from widgets.session.actions import Menu
from widgets.session.editor import ALWAYS_SLOW, Editor


def install(window: Window) -> None:
    editor, playback = window.editor, window.playback

    def edit() -> None:
        from widgets.variants.dialog import VariantsDialog

        frame = window.paint_context.frame
        playback.set_view(variants=True)
        VariantsDialog(window, editor, frame.rect if frame else editor.document.sheet.rect).present()

    def from_file() -> None:
        for path in ask_to_open(window, "Variant from a recoloured frame", image_filters()):
            _add_from_copy(editor, path.stem, partial(read_rgba, path))

    def from_clipboard() -> None:
        pixels = Clipboard().get().colours
        _add_from_copy(editor, "Variant", lambda: pixels)

    def from_frame() -> None:
        document = editor.document
        frame = document.frames[editor.selection.frames[0]]
        _add_from_copy(editor, frame.name or "Variant", lambda: cut_out(document, frame.rect).keyed)

    add = partial(window.ui_actions.add, menu=Menu.VARIANTS, group=26)
    tip = "Other colours and layer sets of the same art, such as a red team or no helmet"
    add("variants.edit", "Edit Variants…", edit, keys="Alt+Shift+V", icon="tshirt-crew-outline", tip=tip)
    tip = "From a recoloured copy of any one frame"
    add("variants.from_file", "Variant from File…", from_file, tip=tip)
    add("variants.from_clipboard", "Variant from Clipboard", from_clipboard, tip=tip)
    add(
        "variants.from_frame",
        "Variant from Selected Frame",
        from_frame,
        tip=tip,
        enabled=lambda: len(editor.selection.frames) == 1,
    )
    add(
        "variants.play",
        "Play Variants Side by Side",
        lambda: playback.set_view(variants=not playback.view.variants),
        keys="Shift+F8",
        checked=lambda: playback.view.variants,
        enabled=lambda: editor.document.variants,
    )


def _add_from_copy(editor: Editor, name: str, read: Callable[[], Pixels]) -> None:
    from core.analysis.recoloured_copy import RecolouredCopy, find_recolouring

    label, tab = "Variant from a copy", editor.tab

    def find(document: Document, progress: Progress) -> RecolouredCopy:
        return find_recolouring(document, read(), progress)

    def add(found: RecolouredCopy) -> None:
        if editor.apply(label, lambda document: add_variant(document, Variant(name, found.colours)), tab=tab):
            text = f"“{tab.document.variants[-1].name}” changes {count_text(len(found.colours), 'colour')}."
            if found.missed:
                missed = count_text(found.missed, "pixel")
                text += f" It differs from the copy in {missed}, as a colour can become only one."
            editor.notify(text, tab=tab)

    editor.compute(label, find, add, ALWAYS_SLOW)
