"""One open document, and where the artist is in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from core.base.files import Stamp
from core.compositor.render_plan import shown_layers
from core.model.document import Document
from core.model.history import History
from core.model.sheet import Sheet

State = TypeVar("State")


@dataclass(frozen=True)
class Selection:
    animation: int = 0  # index of the one that plays; 0 if there are none
    steps: tuple[int, ...] = ()  # indices in that animation
    frames: tuple[int, ...] = ()  # ids, in the order in which they were chosen
    layer: int = 0  # index of the one that is painted on
    other_layers: tuple[int, ...] = ()  # indices of those that are selected with it

    @property
    def layers(self) -> list[int]:
        """All the selected layers, bottom first."""
        return sorted({self.layer, *self.other_layers})

    def fitted_to(self, document: Document) -> "Selection":
        """This selection without the steps, frames and layers that the document no longer has."""
        animation = max(0, min(self.animation, len(document.animations) - 1))
        step_count = len(document.animations[animation].steps) if document.animations else 0
        return Selection(
            animation,
            tuple(step for step in self.steps if step < step_count),
            tuple(id for id in self.frames if id in document.frames),
            max(0, min(self.layer, len(document.sheet.layers) - 1)),
            tuple(layer for layer in self.other_layers if layer < len(document.sheet.layers)),
        )

    def following(self, before: Sheet, after: Sheet) -> "Selection":
        """The same layers in the edited sheet. If all have gone, the current one's nearest neighbour."""
        if before is after:
            return self
        kept = [
            after.numbers[id] for n in (*self.other_layers, self.layer) if (id := before.layers[n].id) in after.numbers
        ]
        if not kept:
            nearest = (before.layers[number].id for number in _neighbours(before, self.layer))
            kept = [next((after.numbers[id] for id in nearest if id in after.numbers), self.layer)]
        return replace(self, layer=kept[-1], other_layers=tuple(kept[:-1]))

    def returned_to(self, place: "Selection", before: Document, after: Document) -> "Selection":
        """The selection after an undo or redo. Indices into reordered layers or steps are taken from `place`."""
        restacked = list(before.sheet.numbers) != list(after.sheet.numbers)
        selection = self if before.animations is after.animations else place
        layers = place if restacked else self
        return replace(selection, layer=layers.layer, other_layers=layers.other_layers)


def _neighbours(sheet: Sheet, number: int) -> Iterator[int]:
    """The others in a layer's group, those below it first; then that group and its neighbours."""
    for group in (*sheet.groups_of(number), None):
        members = sheet.members_of(group)
        at = members.index(number)
        yield from (*members[:at][::-1], *members[at + 1 :])
        if group is not None:
            yield (number := group)


class Tab:
    """Features report what happened on disk through the `note_` methods; `modified` alone draws the conclusion."""

    def __init__(
        self, document: Document, name: str, project: Path | None = None, inputs: tuple[Path, ...] = ()
    ) -> None:
        self.history = History(document)
        self.name = name  # with no suffix
        self.project = project  # the .loom file, once there is one
        self.inputs = inputs  # the files that it was read from
        self._saved: Document | None = document  # as on disk; None if it is nowhere
        self.stamp: Stamp | None = None  # of the project when it was last read or written
        self._project_lost = False  # the project has been deleted or replaced since it was read or saved
        self.partly_written: Document | None = None  # as last written back, if the source could not hold all of it
        self._states: dict[type, Any] = {}
        self.disposable = False  # is closed when the next document opens, unless it has been changed
        paintable = (number for number in shown_layers(document.sheet) if not document.sheet.locked_by(number))
        self.selection = Selection(layer=max(paintable, default=document.sheet.pixel_layers[0]))

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def path(self) -> Path | None:
        """The file that the artist thinks of as this document."""
        return self.project or next(iter(self.inputs), None)

    @property
    def saved(self) -> Document | None:
        """The document as it is on disk; None if it is in no file."""
        return self._saved

    @property
    def modified(self) -> bool:
        """Whether closing would lose work. Looking at another blit mode is not work."""
        document, saved = self.document, self.saved
        if saved is None or self._project_lost:
            return True
        return document is not saved and (
            any(getattr(document, part) is not getattr(saved, part) for part in _PARTS_BUT_STAGE)
            or document.stage.but(blit=saved.stage.blit) != saved.stage
        )

    def state(self, kind: type[State]) -> State:
        """A feature's own state for this document, made with `kind()` on first use and freed with the tab."""
        if kind not in self._states:
            self._states[kind] = kind()
        return cast(State, self._states[kind])

    def note_saved(self, project: Path, document: Document, stamp: Stamp | None) -> None:
        self.project, self.name, self.stamp, self.disposable = project, project.stem, stamp, False
        self._saved, self._project_lost = document, False

    def note_in_no_file(self) -> None:
        """The document came from the clipboard or a recovery copy, or its only source has gone."""
        self._saved = None

    def note_project_lost(self, lost: bool) -> bool:
        """Returns whether that is a change."""
        before, self._project_lost = self._project_lost, lost and self.project is not None
        return before != self._project_lost

    def note_written_back(self, written: Document, whole: bool) -> None:
        """The source file now holds this document's sheet, or the `whole` of its art and timing.

        That saves them if there is no project. The stage and export jobs are in no such file.
        """
        if self.project is None and (saved := self._saved) is not None:
            held = written.but(stage=saved.stage, jobs=saved.jobs) if whole else saved.but(sheet=written.sheet)
            self._saved = held.but(source=self.document.source, carried=self.document.carried, pack=self.document.pack)

    def amend_saved(self, correct: Callable[[Document], Document]) -> None:
        """Counts a change as saved, for one that is not worth asking about on closing."""
        self._saved = self._saved and correct(self._saved)

    @contextmanager
    def staying_unmodified(self) -> Iterator[None]:
        """For a change that is not the artist's work: an unmodified document with no project stays unmodified."""
        unmodified = self.project is None and not self.modified
        yield
        if unmodified:
            self._saved = self.document


_PARTS_BUT_STAGE = [part for part in Document.__struct_fields__ if part != "stage"]
