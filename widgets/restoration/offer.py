"""Looks at each picture once it has opened, and offers to restore one that is damaged."""

from collections.abc import Callable
from functools import partial

from core.base.geometry import Size
from core.base.progress import Progress
from core.imaging.pixels import Pixels
from core.importers.registry import is_lossy
from core.model.document import Document
from core.model.restoration import Restoration
from core.model.transparency import Mask
from widgets.restoration.applying import apply_restoration
from widgets.session.editor import Editor, Notice
from widgets.session.tab import Tab

_CLOSE_UP, _CELLS_SHOWN = Size(96, 96), 24
_FRAMES_TRIED = 4

Offer = tuple[str, dict[str, Pixels]]  # its text, and its pictures by name


def offer_restoration(editor: Editor, tab: Tab, adjust: Callable[[], object]) -> None:
    document, source = tab.document, tab.document.source
    if tab.project or source is None or source.restoration or isinstance(document.transparency, Mask):
        return

    def show(offer: Offer | None) -> None:
        if offer and tab.document.sheet is document.sheet:
            accept: Callable[[], object] = partial(apply_restoration, editor, Restoration())
            buttons = {"Restore": accept, "Adjust…": adjust}
            editor.notified.emit(Notice(offer[0], buttons, tab=tab, pictures=offer[1], applies=_unrestored, first=True))

    if len(document.sheet.layers) == 1:
        editor.tasks.run("", partial(_find_offer, document), show, failed=lambda _: None, queue="restoration offers")


def _unrestored(document: Document) -> bool:
    return not (document.source and document.source.restoration)


def _find_offer(document: Document, progress: Progress) -> Offer | None:
    from core.analysis.restoration.close_up import close_up
    from core.analysis.restoration.summary import damage_text
    from core.commands.restoration import try_restoration

    _, before, restored = try_restoration(document, Restoration(), is_lossy(document.source), progress, _FRAMES_TRIED)
    # Art that is enlarged cleanly, a whole number of times, is often meant to be.
    intended = any(
        grid.exact and all(abs(side - round(side)) < 0.001 for side in grid.scale) for grid in restored.grids
    )
    if intended or not restored.changed:
        return None
    pictures = close_up(before[0], restored, _CLOSE_UP, _CELLS_SHOWN)
    return f"This looks like {damage_text(restored)}.", dict(zip(("Before", "After"), pictures, strict=True))
