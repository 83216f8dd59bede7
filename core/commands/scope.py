"""Which part of a sheet a clean-up works on."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from core.base.geometry import Rect, bands
from core.base.progress import Progress
from core.imaging.region import Region
from core.model.document import Document
from core.model.frame_index import index_of


@dataclass(frozen=True)
class Scope:
    frames: Collection[int] | None = None  # ids; by default, all
    selection: Region | None = None
    progress: Progress = field(default_factory=Progress)

    def regions(self, document: Document) -> Iterator[Region]:
        """What may change, for work that looks at one pixel at a time. By default, the whole sheet."""
        whole = self.frames is None
        rects = bands(document.sheet.rect) if whole else self._frame_rects(document)
        for rect in self.progress.through(rects):
            if not (region := self._selected(rect)).empty:
                yield region

    def pieces(self, document: Document, reach: int | None) -> Iterator[tuple[Rect, Region]]:
        """For work that looks `reach` pixels around, or at a whole frame: what to look at, and what may change.

        Each frame is a picture of its own, so nothing leaks from one into the next.
        """
        for rect in self.progress.through(self._frame_rects(document)):
            for band in [rect] if reach is None else bands(rect):
                if not (region := self._selected(band)).empty:
                    yield rect if reach is None else region.rect.grown(reach).intersection(rect), region

    def _frame_rects(self, document: Document) -> list[Rect]:
        sheet = document.sheet.rect
        if self.frames is not None:
            frames = [document.frames[id] for id in self.frames if id in document.frames]
        elif not document.frames:
            return [sheet]
        else:
            frames = index_of(document.frames).touching(self.selection.rect if self.selection else sheet)
        return list(dict.fromkeys(frame.rect.intersection(sheet) for frame in frames if frame.rect.overlaps(sheet)))

    def _selected(self, rect: Rect) -> Region:
        return self.selection.clipped(rect) if self.selection else Region.of(rect)


EVERYWHERE = Scope()
