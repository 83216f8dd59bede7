"""Tracks a part of one frame's art through a document's other frames."""

from collections.abc import Callable, Iterator, Sequence

from core.analysis.tracking import SURE, Match, Part, track
from core.base.geometry import Point
from core.base.progress import Progress
from core.imaging.pixels import Pixels
from core.model.animation import Frame

PLAUSIBLE = SURE / 2  # a match as good as this is still a better place to start from than the pivot's

_BATCH_PIXELS = 2**17


def match_frames(
    picture_of: Callable[[Frame], Pixels], frame: Frame, part: Part, others: Sequence[Frame], progress: Progress
) -> Iterator[tuple[Frame, Match | None]]:
    """Each of the others with its match, which is None if it is blank."""
    for batch in progress.through(_batches(others) if others else []):
        pictures = [picture_of(other) for other in batch]
        expected = [Point(other.pivot.x - frame.pivot.x, other.pivot.y - frame.pivot.y) for other in batch]
        for other, picture, match in zip(batch, pictures, track(part, pictures, expected), strict=True):
            yield other, match if picture.any() else None


def _batches(frames: Sequence[Frame]) -> list[Sequence[Frame]]:
    largest = max(frame.rect.w for frame in frames) * max(frame.rect.h for frame in frames)
    count = max(1, _BATCH_PIXELS // largest)
    return [frames[first : first + count] for first in range(0, len(frames), count)]
