"""Neighbouring frames cut out as one picture, so that a check handles them all in one array operation."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.checks.components import Boxes, Components, Int32s, Runs, find_components, pixels_of
from core.compositor.cutout import cut_out
from core.imaging.pixels import ALPHA_BITS, Bits, Words, as_words
from core.imaging.region import Region
from core.model.document import Document

Result = TypeVar("Result")

_TILE = 1024  # frames that start in one such square are a batch
_LEAST_REACH, _MOST_REACH = 4, 64


def search_margins(frames: Boxes) -> Int32s:
    """How far round each frame a check may look."""
    return np.asarray(np.clip((frames[:, 2:] - frames[:, :2]).max(1) // 2, _LEAST_REACH, _MOST_REACH), np.int32)


def batch_groups(frames: Boxes) -> list[NDArray[np.intp]]:
    """The rows of `frames` that make each batch."""
    _, tiles = np.unique(frames[:, 1] // _TILE * _TILE + frames[:, 0] // _TILE, return_inverse=True)
    order = np.argsort(tiles, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1) if len(frames) else []


class FrameBatch:
    """Positions are measured from the corner of `area`, which has a margin round every frame."""

    def __init__(self, document: Document, frames: Boxes) -> None:
        self.document = document
        on_sheet = np.clip(frames, 0, document.sheet.size * 2)
        self.reach = search_margins(frames)
        margin = int(self.reach.max())
        self.area = Rect.from_edges(*on_sheet[:, :2].min(0).tolist(), *on_sheet[:, 2:].max(0).tolist()).grown(margin)
        self.frames: Boxes = (on_sheet - self.area.origin * 2).astype(np.int32, order="C")
        inside = self.area.intersection(document.sheet.rect)
        cutout, place = cut_out(document, inside), inside.within(self.area).slices
        self.words: Words = np.zeros((self.area.h, self.area.w), np.uint32)
        self.cleared: Bits = np.zeros(self.words.shape, bool)  # by the rule; not so past the sheet's edges
        self.words[place], self.cleared[place] = as_words(cutout.stored), cutout.cleared
        self.ink: Bits = (self.words > ~ALPHA_BITS) > self.cleared
        self._results: dict[object, object] = {}

    @cached_property
    def parts(self) -> Components:
        """The connected parts of the ink."""
        return find_components(self.ink, self.frames)

    @cached_property
    def edge_runs(self) -> Runs:
        """The runs of ink that touch an edge of their frame."""
        runs = self.parts.runs_where(self.parts.on_edge(self.frames))
        boxes = self.frames[runs[:, 0]]
        return runs.compress((runs[:, [2, 1, 3, 1]] == boxes - [0, 0, 0, 1]).any(1), 0)

    @cached_property
    def gaps(self) -> Components:
        """The connected parts of what the transparency rule clears."""
        return find_components(self.cleared, self.frames)

    @cached_property
    def largest(self) -> Int32s:
        """The size of each frame's largest part."""
        sizes = np.zeros(len(self.frames), np.int32)
        np.maximum.at(sizes, self.parts.frame, self.parts.size)
        return sizes

    def cached(self, work: Callable[["FrameBatch"], Result]) -> Result:
        """The result of `work` for this batch, computed once."""
        if work not in self._results:
            self._results[work] = work(self)
        return cast(Result, self._results[work])

    def region(self, runs: Runs) -> Region:
        """The runs' pixels, as a region of the sheet."""
        bits = np.zeros(self.ink.shape, bool)
        bits[pixels_of(runs)[1:]] = True
        return Region(self.area, bits).trimmed()


Finder: TypeAlias = Callable[[FrameBatch], Runs]  # the pixels of one sort of flaw, owned by their frames
NO_RUNS: Runs = np.empty((0, 4), np.int32)
