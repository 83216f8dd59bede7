"""A part of one frame's art, and where it is in the other frames that an edit across them reaches."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.analysis.figure import figure_pixels
from core.analysis.frame_tracking import PLAUSIBLE, match_frames
from core.analysis.tracking import SURE, Figure, Part
from core.base.geometry import Rect
from core.base.progress import Progress
from core.imaging.pixels import Pixels
from core.imaging.placement import Placement
from core.imaging.region import Region
from core.model.animation import Frame, shift_between
from core.model.document import Document
from core.tools.target import LEAST_AREA, Target

_KEPT_BYTES = 16 * 2**20


@dataclass(frozen=True, eq=False)
class TrackedPart:
    figure: Figure
    part: Part | None  # None where there was no art to follow
    placements: Mapping[int, Placement]  # by frame id, from the part's own picture to the sheet
    unplaced: frozenset[int] = frozenset()  # frames whose placement is only a guess

    def holds(self, target: Target, marked: Region) -> bool:
        """Whether the marked pixels of the target's frame are on this part, and it is known in all the others."""
        if target.frame is None or target.frame.id in self.unplaced or not self.reaches(target):
            return False
        there = self.figure.part_at(self.placements[target.frame.id].inverse.region(marked))
        return there.is_like(self.part) if there and self.part else there is self.part

    def reaches(self, target: Target) -> bool:
        return all(frame and frame.id in self.placements for frame in (target.frame, *reached(target)))

    def placement(self, source: int, other: int) -> Placement:
        """From the part in one frame to the part in another, on the sheet."""
        return self.placements[source].inverse.then(self.placements[other])

    def aim(self, target: Target) -> Target:
        """The target, with edits landing on the part, and without the frames in which it was not found."""
        assert target.frame is not None
        frames = reached(target)
        return replace(
            target,
            others=tuple(frame for frame in frames if frame.id not in self.unplaced),
            unplaced=tuple(frame for frame in frames if frame.id in self.unplaced),
            placements={frame.id: self.placement(target.frame.id, frame.id) for frame in frames},
        )

    def placed(self, source: int, other: int, placement: Placement) -> "TrackedPart":
        """With the artist's word on what `placement` returns for these two frames."""
        placements = {**self.placements, other: self.placements[source].then(placement)}
        return replace(self, placements=placements, unplaced=self.unplaced - {other})

    def all_placed(self) -> "TrackedPart":
        return replace(self, unplaced=frozenset())

    def left_out(self, frame: int) -> "TrackedPart":
        return replace(self, unplaced=self.unplaced | {frame})


class FramePictures:
    """What shows in each frame of one document. Up to a limit they are kept, for tracking another part."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._kept: dict[Rect, Pixels] = {}
        self._room = _KEPT_BYTES

    def of(self, frame: Frame) -> Pixels:
        if (picture := self._kept.get(frame.rect)) is None:
            picture = figure_pixels(self.document, frame.rect)
            if picture.nbytes <= self._room:
                self._kept[frame.rect], self._room = picture, self._room - picture.nbytes
        return picture


def reached(target: Target) -> tuple[Frame, ...]:
    return target.others + target.unplaced


def tracking_cost(document: Document, target: Target) -> int:
    """Comparable with the number of pixels that a command writes."""
    area = sum(max(frame.rect.w * frame.rect.h, LEAST_AREA) for frame in reached(target))
    return area * (2 + len(document.sheet.layers) // 3)


def track_part(shown: FramePictures, target: Target, marked: Region, progress: Progress) -> TrackedPart:
    """Follows all that shows at the marked pixels. With no art there, or none in any other frame, the pivot serves."""
    frame, others = target.frame, reached(target)
    assert frame is not None
    home = Placement(frame.rect.origin)
    by_pivot = {each.id: home.moved(*shift_between(frame, each)) for each in (frame, *others)}
    figure = Figure(shown.of(frame))
    if (part := figure.part_at(home.inverse.region(marked))) is None:
        return TrackedPart(figure, None, by_pivot)
    placements, unplaced, any_art = dict(by_pivot), set(), False
    for other, match in match_frames(shown.of, frame, part, others, progress):
        any_art = any_art or match is not None
        if match and match.confidence >= PLAUSIBLE:
            placements[other.id] = match.placement.moved(*other.rect.origin)
        if match is None or match.confidence < SURE:
            unplaced.add(other.id)
    return (
        TrackedPart(figure, part, placements, frozenset(unplaced)) if any_art else TrackedPart(figure, part, by_pivot)
    )
