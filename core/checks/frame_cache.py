"""What is known of every frame's pixels. After an edit, only the frames near it are looked at again."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.base.wording import count_text
from core.checks.components import Boxes, Runs
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_batch import Finder, FrameBatch, batch_groups, search_margins
from core.checks.frame_comparison import Displacement, digests
from core.checks.step_table import StepTable
from core.imaging.pixels import Bits
from core.model.change import change_between
from core.model.document import Document
from core.model.frame_index import index_of

_Moves = dict[tuple[int, ...], Displacement]  # between the pictures that were compared, by their digests and places

_TILE_FILL, _TILE_SHARE = 0.9, 0.2
_MOST_MOVES = 2**18
_EXTENT = np.dtype([("pixels", np.int64), ("box", np.int32, 4)])  # the box is on the sheet
_ART = np.dtype(
    [
        ("ink", _EXTENT),
        ("largest", np.int64),  # the size of its largest part
        ("parts", np.int64),
        ("centre", np.float64, 2),  # of mass, on the sheet
        ("one_colour", np.bool_),
        ("digest", np.uint64),  # of what shows, wherever in the frame it is
    ]
)


class FrameCache:
    """Arrays have a row for each frame, by number."""

    def __init__(
        self, document: Document, finders: Sequence[Finder], earlier: "FrameCache | None", progress: Progress
    ) -> None:
        self.document, self.progress = document, progress
        self.index = index_of(document.frames)
        self.boxes: Boxes = self.index.edges.T
        self.art = np.zeros(len(self.boxes), _ART)
        self.found = {finder: np.zeros(len(self.boxes), _EXTENT) for finder in finders}
        self.moves: _Moves = earlier.moves if earlier and len(earlier.moves) < _MOST_MOVES else {}
        stale = np.flatnonzero(~self._reuse_rows(earlier)) if earlier else np.arange(len(self.boxes))
        _, firsts, same_rect = np.unique(self.boxes[stale], return_index=True, return_inverse=True, axis=0)
        unique = stale[firsts]  # many frames may share a rectangle
        groups = [unique[group] for group in batch_groups(self.boxes[unique])]
        for done, _ in enumerate(in_parallel(self._measure, groups)):
            progress.report(done, len(groups))
        for table in (self.art, *self.found.values()):
            table[stale] = table[unique[same_rect.ravel()]]

    @property
    def ink(self) -> NDArray[np.int64]:
        return self.art["ink"]["pixels"]

    @cached_property
    def step_table(self) -> StepTable:
        return StepTable(self.document)

    @cached_property
    def anchors(self) -> NDArray[np.int64]:
        """The pivots, on the sheet."""
        return self.boxes[:, :2] + np.array([frame.pivot for frame in self.index.frames], np.int64).reshape(-1, 2)

    @cached_property
    def filled(self) -> Bits:
        """Which frames are cells of a grid that their ink all but fills, as a tile's does."""
        area = (self.boxes[:, 2:] - self.boxes[:, :2]).prod(1)
        return np.asarray((self.ink > _TILE_FILL * area) & (self.document.grid is not None))

    @property
    def is_tile_set(self) -> bool:
        """Whether many frames are tiles. Rows are then not animations, and art is meant to cross frames' edges."""
        return bool(np.count_nonzero(self.filled) > max(2, _TILE_SHARE * len(self.boxes)))

    def count(self, finder: Finder) -> NDArray[np.int64]:
        return self.found[finder]["pixels"]

    def findings(
        self,
        kind: FindingKind,
        finder: Finder,
        text: str,
        fixes: tuple[Fix, ...],
        minor: Bits | bool,
        only: Bits | bool = True,
    ) -> Iterator[Finding]:
        """One for each frame in which `finder` found something. `text` has a {} for "3 pixels"."""
        numbers = np.flatnonzero((self.count(finder) > 0) & only)
        found, minors = self.found[finder][numbers], np.broadcast_to(minor, len(self.boxes))[numbers]
        columns = numbers.tolist(), found["pixels"].tolist(), found["box"].tolist(), minors.tolist()
        for number, pixels, box, is_minor in zip(*columns, strict=True):
            words, rect = text.format(count_text(pixels, "pixel")), Rect.from_edges(*box)
            yield Finding(kind, words, is_minor, fixes, self.index.frames[number].id, rect, finder)

    def _reuse_rows(self, earlier: "FrameCache") -> Bits:
        """Copies the rows that still hold, and returns which."""
        rows = np.arange(len(self.boxes))
        if earlier.index is not self.index:
            known = {frame.rect: number for number, frame in enumerate(earlier.index.frames)}
            rows = np.array([known.get(frame.rect, -1) for frame in self.index.frames], np.intp)
        kept = rows >= 0
        left, top, right, bottom = self.index.edges + np.outer([-1, -1, 1, 1], search_margins(self.boxes))
        for x, y, w, h in change_between(earlier.document, self.document).regions:
            kept &= (left >= x + w) | (right <= x) | (top >= y + h) | (bottom <= y)
        if kept.any():
            self.art[kept] = earlier.art[rows[kept]]
            for finder, found in self.found.items():
                found[kept] = earlier.found[finder][rows[kept]]
        return kept

    def _measure(self, numbers: NDArray[np.intp]) -> None:
        batch = FrameBatch(self.document, self.boxes[numbers])
        parts, count = batch.parts, len(numbers)
        runs = parts.runs_where(np.ones(len(parts.size), bool))
        art = np.zeros(count, _ART)
        art["ink"], art["largest"] = _extents(batch, runs), batch.largest
        art["parts"] = np.bincount(parts.frame, minlength=count)
        owner, y, left, right = runs.T
        for axis, middle in enumerate([(left + right) / 2, y + 0.5]):
            moment = np.bincount(owner, (middle + batch.area.origin[axis]) * (right - left), count)
            art["centre"][:, axis] = moment / np.maximum(art["ink"]["pixels"], 1)
        art["digest"], art["one_colour"] = digests(batch.words, runs, art["ink"]["box"][:, :2] - batch.area.origin)
        self.art[numbers] = art
        for finder, found in self.found.items():
            found[numbers] = _extents(batch, batch.cached(finder))


def _extents(batch: FrameBatch, runs: Runs) -> NDArray[np.void]:
    extents = np.zeros(len(batch.frames), _EXTENT)
    if len(runs):
        owner, y, left, right = runs.T
        starts = np.flatnonzero(np.diff(owner, prepend=-1))
        least, most = np.minimum.reduceat, np.maximum.reduceat
        box = np.array([least(left, starts), least(y, starts), most(right, starts), most(y, starts) + 1]).T
        extents["box"][owner[starts]] = box + batch.area.origin * 2
        extents["pixels"][owner[starts]] = np.add.reduceat(right - left, starts)
    return extents
