"""Choosing which frames of an opened video to take."""

from app.window import Window
from core.importers.imported import Imported
from core.model.video_choice import VideoChoice
from widgets.session.actions import Menu
from widgets.session.tab import Tab


def install(window: Window) -> None:
    editor = window.editor

    def ask() -> None:
        from widgets.video.dialog import VideoDialog

        tab, source = editor.tab, editor.document.source
        if source is None:
            return
        dialog = VideoDialog(window, editor.tasks, source)

        def open_again() -> None:
            tab.disposable = True  # it stays if it has been changed
            window.documents.open([source.path], dialog.options())

        dialog.accepted.connect(open_again)
        dialog.present()

    def offer(tab: Tab, imported: Imported) -> None:
        source = imported.document.source
        if source and source.video == VideoChoice() and not tab.project:
            editor.notify("You can take a part of this video, or find its loop.", {"Choose Frames…": ask}, tab)

    window.ui_actions.add(
        "file.video_frames",
        "Video Frames…",
        ask,
        menu=Menu.FILE,
        group=26,
        enabled=lambda: editor.document.source and editor.document.source.video,
        tip="Open this video again with another range or rate, or only its best loop",
    )
    window.documents.opened.connect(offer)
