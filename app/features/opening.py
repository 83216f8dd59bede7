"""Open Folder, New from Clipboard, Add Frames, and offers to use the files that lie beside an opened picture."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from app.documents import dropped_paths
from app.window import Window
from core.base.errors import UserError
from core.base.progress import Progress
from core.base.wording import count_text, list_text
from core.importers.imported import Imported
from core.importers.opening import OpenOptions, key_and_cut
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key
from widgets.common.file_dialogs import ask_for_folder, ask_to_open, readable_filters
from widgets.common.images import from_qimage
from widgets.keying.mask_file import use_mask_file
from widgets.session.actions import Menu
from widgets.session.editor import ALWAYS_SLOW
from widgets.session.tab import Tab
from widgets.viewer.arriving_sheet import show_arriving_sheet

if TYPE_CHECKING:
    from core.importers.related_files import RelatedFiles

_MOST_TABS = 30


def install(window: Window) -> None:
    show_early = partial(show_arriving_sheet, window.viewer, window.editor.tasks)
    window.documents.decoded.connect(show_early, Qt.ConnectionType.QueuedConnection)
    add = partial(window.ui_actions.add, menu=Menu.FILE)
    add(
        "file.open_folder",
        "Open Folder…",
        partial(_open_folder, window),
        group=1,
        tip="Make one sheet of all the strips, frames and sprites in a folder",
    )
    add(
        "file.from_clipboard",
        "New from Clipboard",
        partial(_from_clipboard, window),
        group=3,
        keys="Ctrl+Shift+V",
        tip="Open the picture on the clipboard as a new sheet",
    )
    add(
        "file.add_frames",
        "Add Frames from Files…",
        partial(_add_frames, window),
        group=4,
        tip="Put the frames of other pictures, sheets or animations on this sheet",
    )
    window.documents.opened.connect(partial(_select_moving_animation, window))
    window.documents.opened.connect(partial(_offer_related_files, window))
    window.documents.opened.connect(partial(_offer_to_split, window))


def _open_folder(window: Window) -> None:
    if folder := ask_for_folder(window, "Open a folder"):
        window.documents.open([folder])


def _from_clipboard(window: Window) -> None:
    clipboard = QGuiApplication.clipboard()
    data = clipboard.mimeData()
    if data and (paths := dropped_paths(data)):
        window.documents.open(paths)
        return
    # As a PNG it keeps its alpha, which the system's own bitmap may not.
    png = bytes(data.data("image/png").data()) if data else b""
    image = QImage() if png else clipboard.image()
    if not png and image.isNull():
        raise UserError("There is no picture on the clipboard. Copy one in another program first.")

    def work(progress: Progress) -> Document:
        document = _decoded(png, progress) if png else Document(Sheet.of(from_qimage(image)))
        return key_and_cut(document, "", OpenOptions())

    def done(document: Document) -> None:
        tab = Tab(document, "Clipboard")
        tab.note_in_no_file()
        window.documents.after_dialogs(lambda: window.documents.add(tab))

    window.editor.tasks.run("Opening the clipboard", work, done, queue="opening")


def _decoded(png: bytes, progress: Progress) -> Document:
    from core.importers.images import import_picture

    return import_picture(BytesIO(png), "Clipboard", progress).document


def _add_frames(window: Window) -> None:
    from core.sources.packs.membership import with_files_added

    editor = window.editor
    if not (paths := ask_to_open(window, "Add frames", readable_filters(), several=True)):
        return
    before, chosen, problems = editor.document, editor.selection, list[UserError]()

    def work(document: Document, progress: Progress) -> Document:
        at = chosen.fitted_to(document)
        after, problems[:] = with_files_added(document, paths, progress, at.layer, at.animation)
        return after

    def show() -> None:
        after = editor.document
        added = tuple(id for id in after.frames if id not in before.frames)
        has_new = len(after.animations) > len(before.animations)
        editor.select(frames=added, animation=len(before.animations) if has_new else chosen.animation)
        text = f"Added {count_text(len(added), 'frame')} at the bottom of the sheet."
        if before.sheet.palette and not after.sheet.palette:
            text += " It is now RGBA, because its palette had no room for their colours."
        editor.notify(text)
        if problems:
            editor.show_error(UserError("\n".join(map(str, problems))))

    editor.apply_with_progress("Add frames", work, show, ALWAYS_SLOW)


def _select_moving_animation(window: Window, tab: Tab, imported: Imported) -> None:
    """Selects the first animation with several steps: an atlas often lists its still pictures first."""
    source = imported.document.source
    if tab.project is None and (source is None or source.frames):
        moving = (index for index, animation in enumerate(tab.document.animations) if len(animation.steps) > 1)
        window.editor.select(animation=next(moving, 0))


def _offer_to_split(window: Window, tab: Tab, imported: Imported) -> None:
    """Offers a document for each character of a pack, or for each of the files that were chosen together."""
    pack = imported.document.pack
    if tab.project or len(pack.sources) < 2:
        return
    from core.importers.archives import archive_of
    from core.importers.packs.naming import characters, files_of

    def open_each(groups: Iterable[Sequence[Path]]) -> None:
        tab.disposable = True  # it stays if it has been changed
        for paths in groups:
            window.documents.open(paths, OpenOptions())

    if found := characters([files_of(source) for source in pack.sources]):
        if len(found) <= _MOST_TABS:
            text = f"This pack holds {len(found):,} characters: {list_text(list(found))}."
            window.editor.notify(text, {"Open Each Separately": partial(open_each, found.values())}, tab)
    elif not pack.folders and len(pack.sources) <= _MOST_TABS and not archive_of(pack.sources[0].path):
        groups = [
            (*source.paths, *([source.recipe.mask] if source.recipe and source.recipe.mask else []))
            for source in pack.sources
        ]
        text = f"These {len(groups):,} files were opened as one sheet."
        window.editor.notify(text, {"Open Separately": partial(open_each, groups)}, tab)


def _offer_related_files(window: Window, tab: Tab, imported: Imported) -> None:
    document, documents = imported.document, window.documents
    if tab.project or document.source is None:
        return

    def work(_: Progress) -> "RelatedFiles":
        from core.importers.related_files import find_related_files

        return find_related_files(document)

    def open_instead(*groups: Sequence[Path], options: OpenOptions | None = None) -> None:
        tab.disposable = True  # it stays if it has been changed
        for paths in groups:
            documents.open(paths, options or OpenOptions())

    def use_cut(descriptor: Path) -> None:
        rule = tab.document.transparency
        open_instead([descriptor], options=OpenOptions(key=rule if isinstance(rule, Key) else None))

    def offer(found: "RelatedFiles") -> None:
        def offer_one(text: str, caption: str, accept: Callable[[], object]) -> None:
            window.editor.notify(text, {caption: accept}, tab)

        if found.descriptor:
            text = f"{found.descriptor.name}, beside this picture, lists its frames."
            offer_one(text, "Use Its Cut", partial(use_cut, found.descriptor))
        if found.series:
            text = f"This is one of {len(found.series):,} numbered pictures."
            offer_one(text, "Open All as Frames", partial(open_instead, found.series))
        if found.mask:
            text = f"{found.mask.name} lies beside this picture."
            offer_one(text, "Use as Mask", partial(use_mask_file, window.editor, found.mask))

    window.editor.tasks.run("", work, offer)
