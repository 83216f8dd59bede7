"""Restores the current document as one undo step, and then offers to steady it if it jitters."""

from functools import partial

from core.base.progress import Progress
from core.base.wording import count_text
from core.commands.pivots import steady_animations
from core.importers.registry import is_lossy
from core.model.document import Document
from core.model.restoration import Restoration
from widgets.session.editor import ALWAYS_SLOW, Editor


def apply_restoration(editor: Editor, how: Restoration) -> None:
    name = editor.tab.name

    def work(document: Document, progress: Progress) -> Document:
        from core.commands.restoration import restore_sheet

        return restore_sheet(document, how, name, is_lossy(document.source), progress)

    editor.apply_with_progress("Restore", work, partial(_offer_to_steady, editor), ALWAYS_SLOW)


def _offer_to_steady(editor: Editor) -> None:
    tab, document = editor.tab, editor.document
    accept = partial(editor.apply_with_progress, "Steady", steady_animations, pixels=ALWAYS_SLOW)

    def offer(steadied: Document) -> None:
        if moved := sum(frame.pivot != steadied.frames[id].pivot for id, frame in document.frames.items()):
            text = f"The restored art jitters. Steady moves the pivots of {count_text(moved, 'frame')}, and no pixels."
            editor.suggest(text, {"Steady": accept}, tab, lambda now: now.frames is document.frames)

    editor.tasks.run("", partial(steady_animations, document), offer, failed=lambda _: None, queue="restoration offers")
