"""The files that a document was made from, and what they held when it was last in step with them."""

from fractions import Fraction
from pathlib import Path

from msgspec import field

from core.base.geometry import Size
from core.base.value import Model
from core.model.animation import Animation, Frame
from core.model.placement import SourcePart


class SourceFile(Model, frozen=True):
    path: Path
    digest: str  # of its bytes; empty if they are not known


class Source(Model, frozen=True):
    """Paths are absolute in memory, and relative to the project in its file."""

    path: Path  # the file or folder that was opened
    others: tuple[Path, ...] = ()  # numbered pictures that were opened with it
    files: tuple[SourceFile, ...] = ()  # all that were read
    pixels: str = ""  # a digest of the sheet that they gave
    size: Size | None = None  # of that sheet
    # What they gave if they were more than a picture, by the document's own ids. It tells whose an edit is.
    frames: dict[int, Frame] = field(default_factory=dict)
    animations: tuple[Animation, ...] = ()
    # What has become of that sheet here. `size`, `frames`, `animations` and `parts` are at the present scale.
    layers: dict[str, str] | None = None  # the name here of each of its layers, empty if deleted; None if not recorded
    scales: tuple[Fraction, ...] = ()  # each a whole number, or one over a whole number
    parts: tuple[SourcePart, ...] | None = None  # where its pixels lie; None if they are the whole sheet, unmoved
    misplaced: str = ""  # why that is no longer known
    reloaded: str = ""  # a digest of the document's sheet as the last reload left it

    def __post_init__(self) -> None:
        if any(min(scale.as_integer_ratio()) != 1 for scale in self.scales):
            raise ValueError("a source's scale is neither a whole number nor one over a whole number")

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.path, *self.others
