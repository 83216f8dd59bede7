"""What a format's reader gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from core.analysis.slicing.cut import Suggestion
from core.base.errors import FileError
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.model.document import Document
from core.model.layer import Overflow

Triangle = tuple[tuple[float, float], ...]  # three corners, on the page


class PageRegion(NamedTuple):
    """Where a frame's pixels lie in a picture file."""

    page: int
    rect: Rect  # as it lies on the page
    size: Size  # of the whole frame, upright
    at: Point = ORIGIN  # where the pixels go in the frame
    turns: int = 0  # quarter turns anticlockwise that set them upright
    premultiplied: bool = False  # its colours are stored multiplied by their alpha
    triangles: tuple[Triangle, ...] = ()  # if any, the rest of `rect` belongs to other frames

    @property
    def in_frame(self) -> Rect:
        return Rect(*self.at, *(self.rect.size[::-1] if self.turns % 2 else self.rect.size))


@dataclass(frozen=True)
class Imported:
    document: Document  # with no frames if the file is a plain sheet that has yet to be cut
    notes: tuple[str, ...] = ()  # what was guessed or could not be kept, for the artist
    inputs: tuple[Path, ...] = ()  # every file that was read, which no export may replace
    pages: tuple[Path, ...] = ()  # the pictures that hold the pixels; an animated one counts as laid out
    regions: tuple[PageRegion, ...] = ()  # for each frame; none if the one page is the sheet, just as it lies
    off_sheet: Mapping[int, Overflow] = field(default_factory=dict)  # by layer id: art that awaits a frame to hold it
    problems: tuple[FileError, ...] = ()  # the files of a pack that were left out because they cannot be read
    runner_up: Suggestion | None = None  # another cut, if the automatic one is unsure

    @property
    def command_line_notes(self) -> tuple[str, ...]:
        """The notes, and one on an unsure cut. The window offers the runner-up instead."""
        if not self.runner_up:
            return self.notes
        from core.analysis.slicing.cut_notes import unsure_note

        return *self.notes, unsure_note(self.runner_up)
