"""Loading and saving palette files, from the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.base.errors import UserError
from core.codecs.palettes import MAX_COLOURS, PALETTE_FORMATS, PALETTE_SUFFIXES, read_palette, write_palette
from core.commands.palette import add_colours, colours_in_use, in_shade_order, swap_palette
from core.commands.palette_modes import to_indexed
from core.commands.values import set_document
from core.model.document import Document
from widgets.common.file_dialogs import ask_to_open, ask_to_save
from widgets.common.questions import ask
from widgets.session.editor import Editor

_FILTERS = {label: (suffix,) for suffix, label in PALETTE_FORMATS.items()}
_WAYS = (
    "Add keeps the picture and puts the new colours after the palette's own.\n"
    "Swap gives entry 0 the file's first colour, and so on, which recolours the art.\n"
    "Match takes the file's palette, and gives each pixel its nearest colour."
)


def load_palette(parent: QWidget, editor: Editor) -> None:
    paths = ask_to_open(parent, "Load palette", {"Palettes": PALETTE_SUFFIXES, **_FILTERS})
    if not paths:
        return
    colours, palette = read_palette(paths[0]), editor.document.sheet.palette
    if palette is None:
        editor.apply("Load palette", lambda document: set_document(document, swatches=colours))
        return
    new = [colour for colour in dict.fromkeys(colours) if colour not in palette]
    answers: dict[str, Callable[[], object]] = {
        "Add": lambda: editor.apply("Load palette", lambda document: add_colours(document, new)),
        "Swap": lambda: editor.apply_slowly("Swap palette", lambda document: swap_palette(document, colours)),
        "Match": lambda: editor.apply_slowly("Match palette", lambda document: to_indexed(document, colours=colours)),
    }
    if load := ask(parent, f"This sheet is indexed. How should it take {paths[0].name}?", _WAYS, answers):
        load()


def save_palette(parent: QWidget, editor: Editor) -> None:
    tab, document = editor.tab, editor.document
    suggested = (tab.path.parent if tab.path else Path()) / f"{tab.name}.gpl"
    if path := ask_to_save(parent, "Save palette", _FILTERS, suggested):
        editor.tasks.run(
            f"Saving {path.name}",
            lambda _: _write(path, document),
            lambda count: editor.notify(f"Saved {count:,} colours in {path.name}."),
            must_finish=True,
        )


def _write(path: Path, document: Document) -> int:
    """An RGBA sheet's palette is its swatches, and then the other colours that it uses."""
    colours = document.sheet.palette
    if colours is None:
        if len(used := colours_in_use(document)) + len(document.swatches) > MAX_COLOURS:
            raise UserError(f"The art has {len(used):,} colours, too many for a palette; convert it to indexed first")
        colours = tuple(dict.fromkeys([*document.swatches, *in_shade_order(used)]))
    write_palette(path, colours)
    return len(colours)
