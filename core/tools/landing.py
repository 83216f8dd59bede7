"""Edits across frames, kept so that they can be made again when the artist corrects where they land."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.base.geometry import Rect
from core.imaging.region import Region
from core.model.document import Document
from core.tools.target import Target
from core.tools.tracked_part import TrackedPart

Edit = Callable[[Document, Target], Document]

_LONGEST_RUN = 200


class MadeEdit(NamedTuple):
    edit: Edit
    target: Target
    rect: Rect  # round the pixels that it was aimed by


@dataclass(frozen=True, eq=False)
class Landing:
    """Where a run of edits on one part has landed in each frame, or where an edit of the selection would."""

    target: Target  # the last edit's, aimed
    marked: Region  # in the target's frame
    part: TrackedPart
    before: Document
    after: Document
    label: str = ""
    edits: tuple[MadeEdit, ...] = ()  # they make `after` from `before`

    @property
    def extent(self) -> Rect:
        return Rect.around([self.marked.rect, *(made.rect for made in self.edits)])

    def remade(self, part: TrackedPart) -> Document:
        document = self.before
        for edit, target, _ in self.edits:
            document = edit(document, part.aim(target))
        return document

    def joined_to(self, earlier: "Landing | None") -> "Landing":
        """As one run with the edits just before it, if they were on the same part, so that all are adjusted as one."""
        if earlier is None or earlier.part is not self.part or len(earlier.edits) >= _LONGEST_RUN:
            return self
        same_place = earlier.target.frame is self.target.frame and earlier.before.frames is self.before.frames
        if not same_place or earlier.after is not self.before:
            return self
        return replace(self, before=earlier.before, edits=earlier.edits + self.edits)
