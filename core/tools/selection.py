"""The selected pixels of one document.

Pixels that float are always stamped into the document as well, so a save, an export or a crash cannot lose them.
What is kept here is only what lets them be moved again without harm to what they cover.
"""

from collections import deque
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from core.base.geometry import Rect
from core.imaging.morphology import grown, grown_round
from core.imaging.region import Region
from core.model.document import Document

if TYPE_CHECKING:
    from core.tools.floating import Floating

BITS_A_PIXEL = 8  # combining this many pixels of selection costs about as much as painting one
_MOVES_REMEMBERED = 100


class Combine(Enum):
    REPLACE = "Replace"
    ADD = "Add"
    SUBTRACT = "Subtract"
    INTERSECT = "Intersect"


def combined(old: Region | None, new: Region, how: Combine) -> Region | None:
    """None if nothing is left."""
    if how is Combine.REPLACE or (old is None and how is Combine.ADD):
        result = new
    elif old is None:
        return None
    elif how is Combine.ADD:
        result = Region.union([old, new])
    else:
        result = old - new if how is Combine.SUBTRACT else old & new
    return None if result.empty else result.trimmed()


@dataclass(frozen=True, eq=False)
class _Moment:
    document: Document
    region: Region | None
    floating: "Floating | None"


class PixelSelection:
    def __init__(self) -> None:
        self.region: Region | None = None
        self.floating: Floating | None = None  # with no region, it is a whole frame that is being moved
        self._trail: deque[_Moment] = deque(maxlen=_MOVES_REMEMBERED)

    def select(self, region: Region | None) -> None:
        """Whatever floats is left where it lies."""
        self.region, self.floating = region, None
        self._trail.clear()

    def hold(self, before: Document, after: Document, floating: "Floating", outlined: bool, continued: bool) -> None:
        """`after` shows `floating`. If this `continued` the last move, they are one step of the history."""
        if continued and self._trail:
            self._trail.pop()
        else:
            self._trail.append(_Moment(before, self.region, self.floating))
        self.region, self.floating = floating.outline if outlined else None, floating
        self._trail.append(_Moment(after, self.region, floating))

    def follow(self, document: Document, resized: bool) -> None:
        """Undoing a move takes the outline back too. Any other edit of the pixels puts down what floats."""
        for moment in reversed(self._trail):
            if moment.document.sheet is document.sheet and moment.document.transparency is document.transparency:
                self.region, self.floating = moment.region, moment.floating
                return
        self.floating = None
        if resized:
            self.region = None


def resized(region: Region, by: int, square: bool, room: Rect) -> Region | None:
    """Grown within `room`, or shrunk if `by` is negative, by a square or round brush. None if nothing is left."""
    rect = region.rect.grown(max(by, 1))
    if square or (by < 0 and region.is_rectangle):
        bits = grown(region.bits_in(rect), by)
    elif by > 0:
        bits = grown_round(region.bits_in(rect), by)
    else:
        bits = ~grown_round(~region.bits_in(rect), -by)
    result = Region(rect, bits).clipped(room)
    return None if result.empty else result.trimmed()
