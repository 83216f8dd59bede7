"""Finds figures that a frame's edge cuts. Ink that goes on far past the edge is taken to be a neighbour's."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.progress import Progress
from core.checks.components import Boxes, Runs, find_components, pixels_of
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_batch import NO_RUNS, Finder, FrameBatch
from core.checks.frame_cache import FrameCache
from core.commands.slicing_by_hand import reshape_frames
from core.compositor.cutout import SOLID_ALPHA, cut_out
from core.imaging.pixels import Bits, ink_bounds
from core.model.document import Document
from core.model.frame_index import index_of

_EXTRUSION = 2  # pixels by which packers repeat a frame's edge
_NARROWEST_JOIN = 0.6  # of the overhang's side, were it square: a narrower seam is two things that touch
_RARE = 0.25
_SHORTEST_FLAT_END = 3
_LEAST_INK_KEPT = 0.95  # poses differ by less than this


def _crossing(batch: FrameBatch) -> Bits:
    """Which frames have ink on both sides of an edge."""
    runs = batch.edge_runs
    frame, y, left, right = runs.T
    boxes = batch.frames[frame]
    crossed = ((left == boxes[:, 0]) & batch.ink[y, left - 1]) | ((right == boxes[:, 2]) & batch.ink[y, right])
    for row, beyond in ((boxes[:, 1], -1), (boxes[:, 3] - 1, 1)):
        run, ys, xs = pixels_of(runs[y == row])
        crossed[np.flatnonzero(y == row)[run[batch.ink[ys + beyond, xs]]]] = True
    return np.bincount(frame[crossed], minlength=len(batch.frames)) > 0


def _outside(runs: Runs, boxes: Boxes) -> Runs:
    """What each run has outside its box."""
    owner, y, left, right = runs.T
    level = (y >= boxes[:, 1]) & (y < boxes[:, 3])
    before = [owner, y, left, np.where(level, np.minimum(right, boxes[:, 0]), right)]
    after = [owner, y, np.where(level, np.maximum(left, boxes[:, 2]), right), right]
    runs = np.array([before, after], np.int32).transpose(2, 0, 1).reshape(-1, 4)
    return runs[runs[:, 2] < runs[:, 3]]


def overhangs(batch: FrameBatch) -> Runs:
    numbers = np.flatnonzero(_crossing(batch))
    if not len(numbers):
        return NO_RUNS
    frames = batch.frames[numbers]
    views = (frames + np.outer(batch.reach[numbers], [-1, -1, 1, 1])).astype(np.int32, order="C")
    parts = find_components(batch.ink, views)
    runs = parts.runs[~parts.on_edge(views)[parts.runs[:, 0]]]
    runs = _outside(runs, frames[parts.frame[runs[:, 0]]])
    run, ys, xs = pixels_of(runs)
    part = runs[run, 0]
    left, top, right, bottom = frames[parts.frame[part]].T
    near_y, near_x = ys.clip(top, bottom - 1), xs.clip(left, right - 1)
    joins = (abs(ys - near_y) + abs(xs - near_x) == 1) & batch.ink[near_y, near_x]
    solid = batch.words[ys, xs] >> 24 >= SOLID_ALPHA
    lost, seam, shows = (np.bincount(each, minlength=len(parts.size)) for each in (part, part[joins], part[solid]))
    wide_seam = seam >= _NARROWEST_JOIN * np.sqrt(lost)
    cut = (seam > 0) & (shows > 0) & (2 * lost <= parts.size) & ((4 * lost <= parts.size) | wide_seam)
    runs = runs[cut[runs[:, 0]]]
    runs[:, 0] = numbers[parts.frame[runs[:, 0]]]
    return runs


def unextruded(batch: FrameBatch) -> Runs:
    """The overhangs that are more than the edge repeated."""
    runs = batch.cached(overhangs)
    run, ys, xs = pixels_of(runs)
    left, top, right, bottom = batch.frames[runs[run, 0]].T
    near_y, near_x = ys.clip(top, bottom - 1), xs.clip(left, right - 1)
    far = np.maximum(abs(ys - near_y), abs(xs - near_x)) > _EXTRUSION
    return runs.take(np.unique(run[far | (batch.words[ys, xs] != batch.words[near_y, near_x])]), 0)


def flat_ends(batch: FrameBatch) -> Runs:
    """Where a figure ends flat against one edge, left, top or right, with no outline, no taper and nothing beyond."""
    frame, y, left, right = batch.edge_runs.T
    box, count = batch.frames[frame], len(batch.frames)
    sides, touched = [], np.zeros(count, int)
    for edge, dy, dx, part in (
        (left == box[:, 0], 0, 1, [frame, y, left, left + 1]),
        (y == box[:, 1], 1, 0, [frame, y, left, right]),
        (right == box[:, 2], 0, -1, [frame, y, right - 1, right]),
    ):
        runs = np.array(part, np.int32).T[edge]
        run, ys, xs = pixels_of(runs)
        owner = runs[run, 0]
        plain = (batch.words[ys, xs] == batch.words[ys + 2 * dy, xs + 2 * dx]) & ~batch.ink[ys - dy, xs - dx]
        length, plain_length = np.bincount(owner, minlength=count), np.bincount(owner[plain], minlength=count)
        touched += length > 0
        sides.append(runs[((length >= _SHORTEST_FLAT_END) & (2 * plain_length >= length))[runs[:, 0]]])
    runs = np.concatenate(sides)
    runs = runs[touched[runs[:, 0]] == 1]
    return np.asarray(runs[np.argsort(runs[:, 0], kind="stable")])


FINDERS: tuple[Finder, ...] = (overhangs, unextruded, flat_ends)


def check(cache: FrameCache) -> Iterator[Finding]:
    art, overhung = cache.art, cache.count(overhangs) > 0
    caption = art["one_colour"] & (2 * np.count_nonzero(art["one_colour"]) < np.count_nonzero(cache.ink))
    deliberate = caption | cache.is_tile_set
    extruded = overhung & (cache.count(unextruded) == 0)
    for number in np.flatnonzero(extruded).tolist():  # into a gutter, not into another frame
        cache.progress.report(0, 0)
        overhang = Rect.from_edges(*cache.found[overhangs]["box"][number].tolist())
        extruded[number] = {frame.rect for frame in cache.index.touching(overhang)} <= {cache.index.frames[number].rect}
    yield from cache.findings(FindingKind.CUT, overhangs, "{} past the edge", (FIT,), deliberate, ~extruded)
    if (ends_flat := cache.count(flat_ends) > 0).any():
        minor = deliberate | ~_has_less_ink(cache) | (np.count_nonzero(ends_flat) > max(1, _RARE * len(ends_flat)))
        yield from cache.findings(FindingKind.CUT, flat_ends, "the figure ends flat for {}", (), minor, ~overhung)


def _has_less_ink(cache: FrameCache) -> Bits:
    """Frames with a little less ink than those before and after, which keep clear of their edges."""
    table, ink = cache.step_table, cache.ink
    touches = (cache.art["ink"]["box"] == cache.boxes)[:, :3].any(1)
    fuller, less_full = table.neighbour_max(ink), ink.max() - table.neighbour_max(ink.max() - ink)
    smaller = (ink < _LEAST_INK_KEPT * less_full) & (2 * ink > fuller) & (fuller > 0)
    return np.asarray(smaller & (table.neighbour_max(touches.astype(int)) == 0))


def _fit(document: Document, findings: Sequence[Finding], progress: Progress) -> Document:
    """Each frame grows over its overhang, and a frame that held the overhang gives way if it loses nothing else."""
    index = index_of(document.frames)
    rects: dict[int, Rect] = {}
    for finding in progress.through(findings):
        assert finding.frame is not None and finding.rect is not None
        own = document.frames[finding.frame].rect
        moves = {finding.frame: Rect.around([rects.get(finding.frame, own), finding.rect])}
        for other in index.touching(finding.rect):
            if other.rect == own:
                moves[other.id] = moves[finding.frame]
            else:
                moves[other.id] = _shrunk(document, rects.get(other.id, other.rect), own, finding.rect)
        if not any(rect.empty for rect in moves.values()):
            rects |= moves
    if not rects:
        raise UserError("No rectangle holds this figure without part of the next: move them apart, or slice again")
    return reshape_frames(document, (document.frames[id].reframed(rect) for id, rect in rects.items()))


def _shrunk(document: Document, rect: Rect, owner: Rect, overhang: Rect) -> Rect:
    """`rect` less the side that the overhang lies on; empty if it has ink of its own there."""
    taken = Rect.around([owner, overhang])
    ink = cut_out(document, rect).ink
    if not (part := overhang.intersection(rect)).empty:
        ink[part.within(rect).slices] = False
    art = ink_bounds(ink).moved(*rect.origin)
    left, top, right, bottom = rect.x, rect.y, rect.right, rect.bottom
    kept = (
        Rect.from_edges(max(left, taken.right), top, right, bottom),
        Rect.from_edges(left, max(top, taken.bottom), right, bottom),
        Rect.from_edges(left, top, min(right, taken.x), bottom),
        Rect.from_edges(left, top, right, min(bottom, taken.y)),
    )
    holding = [each for each in kept if not each.empty and (art.empty or each.intersection(art) == art)]
    return max(holding, key=lambda each: each.w * each.h, default=Rect(0, 0, 0, 0))


FIT = Fix("Fit Frame", "Grow the frame to hold the whole figure. No pixel moves, and neither does the pivot", _fit)
