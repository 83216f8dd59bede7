"""Shows a command's result on the sheet, and so in the playing preview, while its options are still being set."""

from dataclasses import replace

from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.scope import Scope
from core.model.document import Document
from widgets.cleanup.scoped_command import Scoped, cost_of_scoped
from widgets.session.editor import Editor
from widgets.session.tasks import LatestTask


class LiveCommand:
    """Each try starts from the same document and replaces the last, so together they are one undo step."""

    def __init__(self, editor: Editor, label: str) -> None:
        editor.finish_pending(editor.tab)
        editor.end_gesture()
        self._editor, self._label, self._tab = editor, label, editor.tab
        self._before = self._shown = editor.document
        self._working = LatestTask()

    def show(self, command: Scoped, scope: Scope) -> None:
        def work(document: Document, progress: Progress) -> Document:
            if document is not self._shown:
                raise UserError(f"“{self._label}” was not done, because the sheet changed meanwhile")
            return command(self._before, replace(scope, progress=progress))

        def done(after: Document) -> None:
            self._shown = after
            self._editor.apply(self._label, lambda _: after, self, self._tab)

        self._working.replace(self._editor.compute(self._label, work, done, cost_of_scoped(self._before)))

    def take_back(self) -> None:
        self._working.cancel()
        if self._editor.document is self._shown:
            self._editor.cancel_gesture()
