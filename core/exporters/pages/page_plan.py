"""Where slots go: in strips, grids or packed, on as many pages as the size cap calls for."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from core.base.errors import UserError
from core.base.geometry import Point, Size
from core.base.limits import MAX_SIDE
from core.base.progress import Progress
from core.exporters.job.options import layout_of
from core.exporters.pages.packer import PackedPage, pack, round_up
from core.model.export_job import ExportJob, ExportLayout


class Slot(NamedTuple):
    """Room for an entry. Entries whose slots have one `content` share a place."""

    content: int
    size: Size
    row: int  # in the layouts that give each animation a row or a column


class PagePlan(NamedTuple):
    entries: range
    size: Size
    places: dict[int, Point]  # by content
    turned: set[int]  # the contents that lie on their sides


def plan_pages(
    slots: Sequence[Slot], job: ExportJob, breaks: Sequence[int] | None, progress: Progress
) -> Iterator[PagePlan]:
    """Splits slots over pages. With `breaks`, a page ends at one if it can, and shares no frame with another."""
    planner = _PagePlanner(slots, job)
    if whole := planner.arranged(range(len(slots))):
        yield whole
        return
    if not job.max_size:
        raise UserError(f"this layout would be more than {MAX_SIDE:,} pixels a side; choose another, or cap the size")
    start = 0
    while start < len(slots):
        progress.report(start, len(slots))
        page = planner.next_page(start, breaks or ())
        yield page
        if breaks is None:
            planner.placed.update(page.places)
        start = page.entries.stop


class _PagePlanner:
    def __init__(self, slots: Sequence[Slot], job: ExportJob) -> None:
        self.slots, self.job = slots, job
        self.placed: set[int] = set()
        cap = self.job.max_size or MAX_SIDE
        self.cap = 1 << cap.bit_length() - 1 if self.job.power_of_two else cap

    def next_page(self, start: int, breaks: Sequence[int]) -> PagePlan:
        limit = self._end_by_area(start)
        for ends in (breaks[bisect_right(breaks, start) : bisect_right(breaks, limit)], range(start + 1, limit + 1)):
            fitting = self._count_fitting(start, ends)
            if fitting and (page := self.arranged(range(start, ends[fitting - 1]))):
                return page
        w, h = self.slots[start].size
        raise UserError(f"a frame needs {w}x{h} pixels, which is more than a page of {self.cap}x{self.cap}")

    def _count_fitting(self, start: int, ends: Sequence[int]) -> int:
        """How many of these ends a page can reach. It packs nearly full, so the search starts from the last."""

        def too_far(end: int) -> bool:
            return not self.arranged(range(start, end), smallest=False)

        high, stride = len(ends), max(1, len(ends) // 64)
        while high > stride and too_far(ends[high - stride]):
            high, stride = high - stride, 2 * stride
        return bisect_left(ends, True, high - stride + 1 if high > stride else 0, high, key=too_far)

    def arranged(self, entries: range, smallest: bool = True) -> PagePlan | None:
        fresh: dict[int, Slot] = {}
        for slot in self.slots[entries.start : entries.stop]:
            if slot.content not in self.placed:
                fresh.setdefault(slot.content, slot)
        if layout_of(self.job) is ExportLayout.PACKED:
            sizes = [slot.size for slot in fresh.values()]
            packing = pack(sizes, self.cap, self.job.padding, self.job.power_of_two, smallest, self.job.rotate)
        else:
            packing = self._in_cells(list(fresh.values()))
        if packing is None:
            return None
        turned = {content for number, content in enumerate(fresh) if number in packing.turned}
        return PagePlan(entries, packing.size, dict(zip(fresh, packing.places, strict=True)), turned)

    def _in_cells(self, slots: Sequence[Slot]) -> PackedPage | None:
        layout, gap = layout_of(self.job), self.job.padding
        w, h = slots[0].size.w + gap, slots[0].size.h + gap
        if layout in (ExportLayout.ROWS, ExportLayout.COLUMNS):
            lines = (list(line) for _, line in groupby(slots, lambda slot: slot.row))
            cells = [(along, across) for across, line in enumerate(lines) for along in range(len(line))]
        else:
            length = len(slots)
            if layout is ExportLayout.GRID:
                length = max(1, min(math.ceil(math.sqrt(length * h / w)), (self.cap + gap) // w))
            cells = [(number % length, number // length) for number in range(len(slots))]
        if layout in (ExportLayout.COLUMNS, ExportLayout.VERTICAL):
            cells = [(across, along) for along, across in cells]
        places = [Point(column * w, row * h) for column, row in cells]
        size = Size(max(x for x, _ in places) + w - gap, max(y for _, y in places) + h - gap)
        if max(size) > self.cap:
            return None
        return PackedPage(Size(*map(round_up, size)) if self.job.power_of_two else size, places)

    def _end_by_area(self, start: int) -> int:
        room, seen = self.cap**2, set()
        for end in range(start, len(self.slots)):
            content, size, _ = self.slots[end]
            if content not in seen and content not in self.placed:
                seen.add(content)
                if (room := room - size.w * size.h) < 0:
                    return end
        return len(self.slots)
