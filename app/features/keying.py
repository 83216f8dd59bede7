"""Choosing what is clear: the key, its eyedropper, and ready-made masks."""

from functools import partial

from app.window import Window
from core.base.progress import Progress
from core.commands.values import set_document
from core.importers.imported import Imported
from core.importers.registry import is_lossy
from core.model.transparency import Key
from widgets.common.file_dialogs import ask_to_open, image_filters
from widgets.keying.eyedropper import KeyEyedropper
from widgets.keying.mask_file import use_mask_file
from widgets.keying.section import KeySection
from widgets.session.actions import Menu
from widgets.session.editor import Editor
from widgets.session.tab import Tab


def install(window: Window) -> None:
    editor = window.editor
    add = partial(window.ui_actions.add, menu=Menu.KEY, group=10)

    def automatic() -> None:
        from core.commands.keying import key_automatically

        lossy = is_lossy(editor.document.source)
        editor.apply_slowly("Automatic key", partial(key_automatically, file_name=editor.tab.name, lossy=lossy))

    def corner() -> None:
        from core.commands.keying import rekey
        from core.importers.keying import corner_key

        key = corner_key(editor.document.sheet)
        editor.apply_slowly("Key from the corner", partial(rekey, key=key, file_name=editor.tab.name))

    def load_mask() -> None:
        for path in ask_to_open(window, "Load a mask", image_filters()):
            use_mask_file(editor, path)

    window.toolbox.add_tool(KeyEyedropper(editor))
    add("sheet.key_auto", "Automatic Key", automatic, tip="Find the background colour from the sheet's border")
    add("sheet.key_corner", "Key from the Corner", corner, tip="The bottom-left pixel is the key, as in many games")
    add("sheet.load_mask", "Load Mask File…", load_mask, tip="Use a ready-made mask, in either convention")
    window.sheet_panel.add_section("Transparency", KeySection(editor, window.ui_actions), order=10)
    window.documents.opened.connect(partial(_offer_outside_only, editor))


def _offer_outside_only(editor: Editor, tab: Tab, imported: Imported) -> None:
    if tab.project or not isinstance(imported.document.transparency, Key):
        return

    def work(_: Progress) -> bool:
        from core.analysis.keying.key_in_art import key_clears_art

        return key_clears_art(imported.document)

    def accept() -> None:
        if isinstance(key := editor.document.transparency, Key):
            editor.apply("Transparency", partial(set_document, transparency=key.but(outside_only=True)))

    def offer(needed: bool) -> None:
        if needed:
            text = "The background's colour is also used inside the figures, and is cleared there too."
            key = imported.document.transparency
            editor.suggest(text, {"Clear Outside Only": accept}, tab, lambda now: now.transparency == key)

    editor.tasks.run("", work, offer)
