"""The files that a document was made from, and what they held when it was last in step with them."""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil
from pathlib import Path

from msgspec import field

from core.base.geometry import Rect, Size
from core.base.value import Model
from core.imaging.pixels import Rgba
from core.model.animation import Animation, Frame
from core.model.placement import SourcePart
from core.model.recipe import Recipe
from core.model.restoration import Restoration
from core.model.video_choice import VideoChoice


class SourceFile(Model, frozen=True):
    path: Path
    digest: str  # of its bytes; empty if they are not known


ArtDigest = tuple[int, int]  # checksums of a cel's colours, and of its palette indices
NO_ART: ArtDigest = 0, 0
LOOSE = -1  # stands for all that lies in no frame, wherever a frame's id is asked for


class SourceCel(Model, frozen=True, omit_defaults=True):
    art: ArtDigest = NO_ART
    here: ArtDigest | None = None  # of the same art on the document's sheet, if scaling or cropping makes that differ
    link: int = 0
    settings: dict[str, int] = field(default_factory=dict)  # a checksum of each that is not at its default


NO_CEL = SourceCel()


class SourceLayer(Model, frozen=True, omit_defaults=True):
    name: str
    parent: int = 0
    group: bool = False
    settings: dict[str, int] = field(default_factory=dict)  # as a cel's
    cels: Mapping[int, SourceCel] = field(default_factory=dict)  # by frame id, without the empty ones

    def cel(self, frame: int) -> SourceCel:
        return self.cels.get(frame, NO_CEL)


class Source(Model, frozen=True):
    """Paths are absolute in memory, and relative to the project in its file."""

    path: Path  # the file or folder that was opened
    others: tuple[Path, ...] = ()  # numbered pictures that were opened with it
    files: tuple[SourceFile, ...] = ()  # all that were read
    pixels: str = ""  # format 1's digest of the sheet that they gave; empty once it is in step with them again
    size: Size | None = None  # of that sheet
    # What they gave, by the document's own ids. It tells whose an edit is.
    frames: dict[int, Frame] = field(default_factory=dict)  # none for a plain picture
    animations: tuple[Animation, ...] = ()
    layers: dict[int, SourceLayer] | None = None  # bottom first; None if not recorded
    cuts: dict[int, Rect] = field(default_factory=dict)  # a plain picture's cels: where frames were cut from it
    palette: tuple[Rgba, ...] | None = None
    swatches: tuple[Rgba, ...] = ()
    # What has become of that sheet here. Digests and `cuts` are at the source's scale, all else at the present one.
    scales: tuple[Fraction, ...] = ()  # each a whole number, or one over a whole number
    parts: tuple[SourcePart, ...] | None = None  # where its pixels lie; None if they are the whole sheet, unmoved
    cropped: tuple[Rect, ...] = ()  # what of it was cut off the sheet
    misplaced: str = ""  # why `parts` is no longer known
    # Only a file of a pack has one. What it "gave" is then what the recipe made of it, and `frames` are those it owns.
    recipe: Recipe | None = None
    restoration: Restoration | None = None  # done whenever the files are read; a pack's file has it in its recipe
    video: VideoChoice | None = None  # if it is a video; a pack's file has it in its recipe
    lossy: bool = False  # its codec blurs flat colours, which a video's suffix does not tell

    def __post_init__(self) -> None:
        if any(min(scale.as_integer_ratio()) != 1 for scale in self.scales):
            raise ValueError("a source's scale is neither a whole number nor one over a whole number")

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.path, *self.others

    @property
    def areas(self) -> dict[int, Rect]:
        """Where each frame's cels lie on the source's sheet, at the present scale."""
        if self.frames:
            return {id: frame.rect for id, frame in self.frames.items()}
        return {id: self.scaled(rect) for id, rect in self.cuts.items()}

    def scaled(self, rect: Rect) -> Rect:
        for scale in self.scales:
            rect = Rect.from_edges(*(ceil(edge * scale) for edge in (rect.x, rect.y, rect.right, rect.bottom)))
        return rect
