"""Changes a colour throughout the sheet while it is being picked."""

from dataclasses import dataclass

from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.inks import Ink, entry_of
from core.commands.palette import recolour
from core.commands.scope import Scope
from core.imaging.pixels import Rgba
from core.model.document import Document
from widgets.session.editor import Editor
from widgets.session.tasks import LatestTask


@dataclass(eq=False)
class _Recolour:
    """Each new colour is tried on the same document, so passing over another colour of the art never merges the two."""

    before: Document
    old: Ink
    shown: Document
    latest: Ink


class Recolouring:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._trial: _Recolour | None = None
        self._working = LatestTask()

    @property
    def stale(self) -> bool:
        """Whether the document has been edited since the last recolouring."""
        return self._trial is None or self._trial.shown is not self._editor.document

    def change(self, ink: Ink, colour: Rgba) -> Ink:
        """What `ink` has become. Changes in a row are one undo step."""
        editor, tab, trial = self._editor, self._editor.tab, self._trial
        if trial is None or self.stale or trial.latest != ink:
            trial = self._trial = _Recolour(editor.document, self._in_sheet(ink), editor.document, ink)
            self._working = LatestTask()  # the last trial's colour is still wanted
        trial.latest = Ink(colour, trial.old.entry)

        def work(document: Document, progress: Progress) -> Document:
            if document is not trial.shown:
                raise UserError("The sheet was edited before the recolouring had finished, so that was left out")
            return recolour(trial.before, trial.old, colour, Scope(progress=progress))

        def done(after: Document) -> None:
            trial.shown = after
            editor.apply("Recolour", lambda _: after, trial, tab)

        self._working.replace(editor.compute("Recolour", work, done, None if trial.old.entry is None else 0))
        return trial.latest

    def _in_sheet(self, ink: Ink) -> Ink:
        palette = self._editor.document.sheet.palette
        entry = None if palette is None else entry_of(palette, ink)
        if entry is None and (palette is not None or not ink.colour[3]):
            raise UserError("Choose one of the sheet's colours to recolour: click its swatch, or pick it with Alt")
        return Ink(ink.colour, entry)
