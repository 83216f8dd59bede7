"""What an atlas's descriptor says, whichever tool wrote it."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.base.errors import UserError
from core.base.geometry import Point, Size
from core.base.limits import MAX_FRAMES
from core.codecs.binary import check_readable
from core.importers.imported import PageRegion
from core.importers.tags import Slice, Tag
from core.model.animation import DEFAULT_DURATION

_MOST_BYTES = 64 * 2**20  # twice what Aseprite writes for the most frames that a document may have
_MOST_PARTS = 12 * MAX_FRAMES
_LONGEST_MS = 10**9
_FINEST = 10**4  # of a denominator, so that 16.6666667 ms is 1/60 s


class AtlasPage(NamedTuple):
    descriptor: Path
    name: str  # as written, which may be a path on another machine; empty if it names none
    size: Size | None = None


class AtlasEntry(NamedTuple):
    name: str
    region: PageRegion
    pivot: Point | None = None
    duration: Fraction = DEFAULT_DURATION
    flip_x: bool = False
    flip_y: bool = False


class SourceTimeline(NamedTuple):
    """The frames of one source file, or of one of its layers, in order."""

    entries: list[int]
    tags: list[Tag]  # each covers at least one of them, and counts them from 0
    copies: list[dict[int, int]]  # for each tag, the entries that it plays in place of those


@dataclass
class Descriptor:
    pages: list[AtlasPage] = field(default_factory=list)
    entries: list[AtlasEntry] = field(default_factory=list)
    timelines: list[SourceTimeline] = field(default_factory=list)
    runs: dict[str, list[int]] = field(default_factory=dict)  # animations that list their entries one by one
    slices: list[Slice] = field(default_factory=list)
    events: dict[int, str] = field(default_factory=dict)  # by entry
    others: list[Path] = field(default_factory=list)  # further descriptors that are part of the atlas
    notes: list[str] = field(default_factory=list)


def content_of(path: Path, *openers: bytes) -> bytes:
    """The file's bytes. It is refused if too large, or if it has too many `openers`, which start costly elements."""
    check_readable(path)
    if path.stat().st_size > _MOST_BYTES:
        raise UserError(f"it is larger than the limit of {_MOST_BYTES >> 20} MB for an atlas's descriptor")
    content = path.read_bytes()
    if sum(map(content.count, openers)) > _MOST_PARTS:
        raise UserError(f"it holds more than an atlas needs for the limit of {MAX_FRAMES:,} frames")
    return content


@lru_cache(256)
def duration_of(milliseconds: float | None) -> Fraction:
    """In seconds. The default duration, if none or a senseless one is given."""
    if milliseconds is None or not 0 < milliseconds <= _LONGEST_MS:
        return DEFAULT_DURATION
    exact = Fraction(milliseconds) / 1000
    return (exact if milliseconds % 1 == 0 else exact.limit_denominator(_FINEST)) or DEFAULT_DURATION


def whole_number(text: str, what: str, scale: int = 1) -> int:
    """Some tools write 12.0, and some place frames at fractions of a pixel."""
    try:
        return round(float(text) * scale)
    except (ValueError, OverflowError) as error:
        raise UserError(f'{what} should be a number, not "{text.strip()[:40]}"') from error
