"""Restores the current document as one undo step."""

from core.base.progress import Progress
from core.importers.registry import is_lossy
from core.model.document import Document
from core.model.restoration import Restoration
from widgets.session.editor import ALWAYS_SLOW, Editor


def apply_restoration(editor: Editor, how: Restoration) -> None:
    name = editor.tab.name

    def work(document: Document, progress: Progress) -> Document:
        from core.commands.restoration import restore_sheet

        return restore_sheet(document, how, name, is_lossy(document.source), progress)

    editor.apply_with_progress("Restore", work, pixels=ALWAYS_SLOW)
