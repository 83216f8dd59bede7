"""One open document, and where the artist is in it."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.base.files import Stamp
from core.model.document import Document
from core.model.history import History


@dataclass(frozen=True)
class Selection:
    animation: int = 0  # index of the one that plays; 0 if there are none
    steps: tuple[int, ...] = ()  # indices in that animation
    frames: tuple[int, ...] = ()  # ids, in the order in which they were chosen
    layer: int = 0  # index of the one that is painted on

    def fitted_to(self, document: Document) -> "Selection":
        """Without whatever the document no longer has."""
        animation = max(0, min(self.animation, len(document.animations) - 1))
        step_count = len(document.animations[animation].steps) if document.animations else 0
        return Selection(
            animation,
            tuple(step for step in self.steps if step < step_count),
            tuple(id for id in self.frames if id in document.frames),
            max(0, min(self.layer, len(document.sheet.layers) - 1)),
        )

    def returned_to(self, place: "Selection", before: Document, after: Document) -> "Selection":
        """After an undo or redo. Numbers may now mean other layers or steps, so those go back to `place`."""
        restacked = [layer.name for layer in before.sheet.layers] != [layer.name for layer in after.sheet.layers]
        selection = self if before.animations is after.animations else place
        return replace(selection, layer=(place if restacked else self).layer)


class Tab:
    """Features keep their own state for a tab in a WeakKeyDictionary."""

    def __init__(
        self, document: Document, name: str, project: Path | None = None, inputs: tuple[Path, ...] = ()
    ) -> None:
        self.history = History(document)
        self.name = name  # with no suffix
        self.project = project  # the .loom file, once there is one
        self.inputs = inputs  # the files that it was read from
        self.saved: Document | None = document  # as on disk; None if it is nowhere
        self.stamp: Stamp | None = None  # of the project when it was last read or written
        self.only_copy = False  # what it was read from or saved as has since been deleted or replaced
        self.disposable = False  # gives way to the next document, unless it has been changed
        paintable = (n for n, layer in enumerate(document.sheet.layers) if layer.visible and not layer.locked)
        self.selection = Selection(layer=max(paintable, default=0))

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def path(self) -> Path | None:
        """The file that the artist thinks of as this document."""
        return self.project or next(iter(self.inputs), None)

    @property
    def modified(self) -> bool:
        """Whether closing would lose work. Looking at another blit mode is not work."""
        document, saved = self.document, self.saved
        if saved is None or self.only_copy:
            return True
        return document is not saved and (
            any(getattr(document, part) is not getattr(saved, part) for part in _PARTS_BUT_STAGE)
            or document.stage.but(blit=saved.stage.blit) != saved.stage
        )


_PARTS_BUT_STAGE = [part for part in Document.__struct_fields__ if part != "stage"]
