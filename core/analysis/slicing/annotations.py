"""What is on a sheet but must not play: captions, credits and guide boxes."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.analysis.slicing.cut import Cut, CutFrame, grid_cut
from core.analysis.slicing.guide_boxes import find_guide_boxes
from core.analysis.slicing.island_rows import islands_cut
from core.analysis.slicing.labels import Label, find_labels
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Point, Rect
from core.imaging.pixels import Bits, ink_bounds
from core.model.document import Document
from core.model.grid import Grid

_MOST_PIXELS = 2**21  # larger sheets come from tools, which write no captions


@dataclass(frozen=True)
class AnnotatedSheet:
    picture: SheetInk  # whose shapes and art are without the annotations
    marked: Bits  # the art with them
    labels: list[Label] = field(default_factory=list)
    boxes: list[Rect] = field(default_factory=list)  # the insides of the guide boxes

    @classmethod
    def of(cls, document: Document) -> "AnnotatedSheet":
        picture = SheetInk.of(document)
        if picture.ink.size > _MOST_PIXELS or not picture.art.any():
            return cls(picture, picture.art)
        words, marks = picture.words[:], np.zeros_like(picture.ink)
        labels = find_labels(words, picture.ink, picture.art)
        for label in labels:
            marks[label.rect.slices] = True
        if guides := find_guide_boxes(words, picture.ink & ~marks):
            marks |= guides.lines
        lines = picture.lines[0] & ~marks.all(0), picture.lines[1] & ~marks.all(1)  # a banner's plain rows are none
        if not marks.any() or not (bare := replace(picture, shapes=picture.shapes & ~marks, lines=lines)).art.any():
            return cls(picture, picture.art)
        return cls(bare, picture.art, labels, guides.insides if guides else [])

    @cached_property
    def between_labels(self) -> Rect:
        """The sheet less the bands at its sides that hold labels and no art."""
        left, top, (right, bottom) = 0, 0, self.picture.size
        art = ink_bounds(self.picture.shapes) if self.labels else Rect(left, top, right, bottom)
        for rect, _ in self.labels:
            if rect.bottom <= art.y:
                top = max(top, rect.bottom)
            elif rect.y >= art.bottom:
                bottom = min(bottom, rect.y)
            elif rect.right <= art.x:
                left = max(left, rect.right)
            elif rect.x >= art.right:
                right = min(right, rect.x)
        return Rect.from_edges(left, top, right, bottom)

    def grid_cut(self, grid: Grid) -> Cut:
        """Cells that hold only annotations are frames too, but marked as captions."""
        cut = grid_cut(self.picture.art, grid)
        if self.marked is self.picture.art:
            return cut
        drawn = set(cut.rects)
        return _with_captions(cut, [rect for rect in grid_cut(self.marked, grid).rects if rect not in drawn])

    def islands_cut(self, rects: list[Rect]) -> Cut:
        """With a caption frame for each label."""
        cut = islands_cut(self.picture, rects, steady=set(self.boxes).isdisjoint(rects))
        return _with_captions(cut, [label.rect for label in self.labels])


def _with_captions(cut: Cut, rects: list[Rect]) -> Cut:
    row = [CutFrame(rect, Point(rect.w // 2, rect.h)) for rect in rects]
    return replace(cut, rows=[*cut.rows, row], captions=frozenset(rects)) if rects else cut
