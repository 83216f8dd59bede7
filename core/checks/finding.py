"""What a check reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from core.base.geometry import ORIGIN, Point, Rect
from core.base.progress import Progress
from core.model.document import Document

if TYPE_CHECKING:  # it loads numba, which the panel must not wait for
    from core.checks.frame_batch import Finder


class FindingKind(StrEnum):
    """Each has its name in files, its heading and its effect on a game. In the order in which they are best fixed."""

    heading: str
    effect: str

    CUT = "cut", "Ink cut by a frame's edge", "The game shows the figure with a piece missing."
    MASK_MISMATCH = (
        "mask-mismatch",
        "Mask and sprite disagree",
        "The game drops some art, or draws a patch of background.",
    )
    OUTSIDE_MASK = "outside-mask", "Colour outside the mask", "A mask blit of the stored sprite leaves a ghost of it."
    FRINGE = "fringe", "Near-key fringe", "The key misses it, so the game draws a halo."
    KEY_INSIDE = "key-inside", "Key colour inside a figure", "The background shows through."
    STRAY = "stray", "Stray pixels", "They flicker beside the figure, and defeat trimming."
    EMPTY = "empty", "Empty frames", "The figure blinks out."
    DUPLICATE = "duplicate", "Duplicate frames", "The same picture is stored twice."
    UNUSED = "unused", "Unused frames", "No animation shows them."
    JITTER = "jitter", "Jitter", "The whole figure jumps aside and back."
    TIMING = "timing", "Timing between ticks", "A game changes its picture only on a tick."

    def __new__(cls, value: str, heading: str = "", effect: str = "") -> "FindingKind":
        kind = str.__new__(cls, value)
        kind._value_, kind.heading, kind.effect = value, heading, effect
        return kind


class Fix(NamedTuple):
    label: str
    tip: str
    apply: Callable[[Document, Sequence["Finding"], Progress], Document]


@dataclass(slots=True, eq=False)
class Finding:
    kind: FindingKind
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
        """Its name in `Document.ignored`. It holds no frame id, since ids pass to other frames in a new cut."""
        if self.frame is not None:
            return "{} {},{},{},{}".format(self.kind, *document.frames[self.frame].rect)
        return f"{self.kind} {'sheet' if self.animation is None else document.animations[self.animation].name}"
