"""Restoring pictures that were enlarged, compressed or flattened onto a ground."""

from app.window import Window
from widgets.restoration.offer import offer_restoration
from widgets.session.actions import Menu


def install(window: Window) -> None:
    def ask() -> None:
        from widgets.restoration.dialog import RestoreDialog

        RestoreDialog(window, window.editor).present()

    tip = "Get clean art back from a picture that was enlarged, compressed or flattened onto a ground"
    window.ui_actions.add("sheet.restore", "Restore…", ask, menu=Menu.SHEET, group=60, tip=tip)
    window.documents.opened.connect(lambda tab, _: offer_restoration(window.editor, tab, ask))
