"""What a check reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from core.base.geometry import ORIGIN, Point, Rect
from core.base.progress import Progress
from core.model.document import Document

if TYPE_CHECKING:  # it loads numba, which the panel must not wait for
    from core.checks.batch import Finder


class FindingKind(StrEnum):
    """In the order in which they are best fixed."""

    CUT = "cut"
    MASK_MISMATCH = "mask-mismatch"
    OUTSIDE_MASK = "outside-mask"
    FRINGE = "fringe"
    KEY_INSIDE = "key-inside"
    STRAY = "stray"
    EMPTY = "empty"
    DUPLICATE = "duplicate"
    UNUSED = "unused"
    JITTER = "jitter"
    TIMING = "timing"

    @property
    def heading(self) -> str:
        return _WORDS[self][0]

    @property
    def effect(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    FindingKind.CUT: ("Ink cut by a frame's edge", "The game shows the figure with a piece missing."),
    FindingKind.MASK_MISMATCH: ("Mask and sprite disagree", "The game drops some art, or draws a patch of background."),
    FindingKind.OUTSIDE_MASK: ("Colour outside the mask", "A mask blit of the stored sprite leaves a ghost of it."),
    FindingKind.FRINGE: ("Near-key fringe", "The key misses it, so the game draws a halo."),
    FindingKind.KEY_INSIDE: ("Key colour inside a figure", "The background shows through."),
    FindingKind.STRAY: ("Stray pixels", "They flicker beside the figure, and defeat trimming."),
    FindingKind.EMPTY: ("Empty frames", "The figure blinks out."),
    FindingKind.DUPLICATE: ("Duplicate frames", "The same picture is stored twice."),
    FindingKind.UNUSED: ("Unused frames", "No animation shows them."),
    FindingKind.JITTER: ("Jitter", "The whole figure jumps aside and back."),
    FindingKind.TIMING: ("Timing between ticks", "A game changes its picture only on a tick."),
}


class Fix(NamedTuple):
    label: str
    tip: str
    apply: Callable[[Document, Sequence["Finding"], Progress], Document]


@dataclass(slots=True, eq=False)
class Finding:
    flaw: FindingKind
    text: str
    minor: bool = False  # it looks deliberate, or is too slight to see
    fixes: tuple[Fix, ...] = ()  # the likeliest first
    frame: int | None = None  # its id
    rect: Rect | None = None  # the place on the sheet
    finder: "Finder | None" = None  # finds the very pixels again
    animation: int | None = None
    steps: tuple[int, ...] = ()
    original: int | None = None  # the id of the frame that this one repeats
    shift: Point = ORIGIN  # how far the figure is out of place in its frame
    ignored: bool = False  # by the artist

    def key(self, document: Document) -> str:
        """Names it in `Document.ignored`. Ids would pass to other frames when the sheet is cut again."""
        if self.frame is not None:
            return "{} {},{},{},{}".format(self.flaw, *document.frames[self.frame].rect)
        return f"{self.flaw} {'sheet' if self.animation is None else document.animations[self.animation].name}"
