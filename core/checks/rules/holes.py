"""Finds key colour inside a figure. A gap is taken as drawn if it is outlined like the figure, or has thin walls."""

from collections.abc import Iterator

import numpy as np

from core.checks.components import Runs, pixels_of
from core.checks.finding import Finding, FindingKind
from core.checks.frame_batch import Finder, FrameBatch, search_margins
from core.checks.frame_cache import FrameCache
from core.checks.key_colour import has_vivid_key
from core.checks.pixel_fixes import layers_showing, pixel_fix
from core.checks.rules.hole_kernels import rim_shares, wall_thickness
from core.commands.inks import stored_colours
from core.commands.pixels import store
from core.imaging.pixels import Bits, Pixels, as_rgba
from core.model.document import Document

_THINNEST_WALL = 2  # a wall of one pixel is two outlines that meet
_OUTLINED = 0.2  # by so much more than chance, the rim's colours keep to the rim
_TOLERANCE = 1.1  # with no outline all three shares are alike
_SIZE_RATIO = 16  # than the figure


def closed_gaps(batch: FrameBatch) -> Runs:
    return batch.gaps.runs_where(~batch.gaps.on_edge(batch.frames))


def _classify_gaps(batch: FrameBatch) -> tuple[Bits, Bits, Bits]:
    """Which gaps lack the figure's outline, which are spots in a figure that has none, and which lie deep in it."""
    gaps = batch.gaps
    closed = ~gaps.on_edge(batch.frames)
    if not closed.any():
        return closed, closed, closed
    runs = gaps.runs[closed[gaps.runs[:, 0]]]
    filled = batch.ink.copy()
    filled[pixels_of(runs)[1:]] = True
    wall = wall_thickness(gaps, filled, batch.frames)
    walled = closed & (wall >= _THINNEST_WALL) & (gaps.size <= (2 * wall) ** 2)
    lining, rim, chance = rim_shares(batch, filled, runs[walled[runs[:, 0]]]).T
    unoutlined = walled & (rim > np.maximum(chance + _OUTLINED, 0.5)) & (lining < rim / 2)
    short, long = np.sort(gaps.boxes[:, 2:] - gaps.boxes[:, :2]).T
    compact = (long <= 2 * short) & (3 * gaps.size >= 2 * short * long)  # not the slit or wedge under an arm
    compact &= walled & (long <= wall) & (gaps.size * _SIZE_RATIO <= batch.largest[gaps.frame])
    compact &= lining <= _TOLERANCE * (rim + chance) / 2
    drawn = np.bincount(gaps.frame[closed & ~unoutlined & ~compact], minlength=len(batch.frames))
    return unoutlined, compact & (drawn[gaps.frame] == 0), walled


def unoutlined(batch: FrameBatch) -> Runs:
    return batch.gaps.runs_where(batch.cached(_classify_gaps)[0])


def holes(batch: FrameBatch) -> Runs:
    return batch.gaps.runs_where(np.logical_or(*batch.cached(_classify_gaps)[:2]))


def deep_gaps(batch: FrameBatch) -> Runs:
    return batch.gaps.runs_where(batch.cached(_classify_gaps)[2])


FINDERS: tuple[Finder, ...] = (holes, unoutlined, deep_gaps, closed_gaps)


def check(cache: FrameCache) -> Iterator[Finding]:
    # Nobody paints in magenta, but an eye may well be the black of the key.
    fixes = (FILL, KEEP) if has_vivid_key(cache.document) else (KEEP, FILL)
    if not cache.count(deep_gaps).any():
        return
    closing = (cache.count(unoutlined) == 0) & _gap_in_neighbour(cache)
    kind = FindingKind.KEY_INSIDE
    yield from cache.findings(kind, holes, "{} of the key inside the figure", fixes, closing)
    yield from cache.findings(kind, deep_gaps, "{} of the key in gaps", fixes, True, cache.count(holes) == 0)


def _gap_in_neighbour(cache: FrameCache) -> Bits:
    """Frames whose hole lies where the step before or after has a drawn gap: it is that gap, nearly shut."""
    table, anchors = cache.step_table, np.tile(cache.anchors, 2)
    ours, theirs = (cache.found[finder]["box"] - anchors for finder in (holes, closed_gaps))
    has_drawn, reach = cache.count(closed_gaps) > cache.count(holes), search_margins(cache.boxes) // 4
    closing = np.zeros(len(anchors), bool)
    for rows in (table.before, table.after):
        own, other = table.frame[rows >= 0], table.frame[rows[rows >= 0]]
        apart = np.maximum(ours[own, :2] - theirs[other, 2:], theirs[other, :2] - ours[own, 2:]).max(1)
        closing[own[has_drawn[other] & (apart <= reach[own])]] = True
    return closing


def _fill(document: Document, batch: FrameBatch, runs: Runs) -> Document:
    """Each pixel takes the commonest colour of the walls to its left and right and of the ink above and below it."""
    run, ys, xs = pixels_of(runs)
    rows, columns = np.array([ys, ys, ys - 1, ys + 1]), np.array([runs[run, 2] - 1, runs[run, 3], xs, xs])
    walls, inked = batch.words[rows, columns], batch.ink[rows, columns]
    votes = ((walls[:, None] == walls) & inked).sum(1) * inked
    return _paint(document, batch, runs, as_rgba(walls[votes.argmax(0), np.arange(len(run))]))


def _keep_colour(document: Document, batch: FrameBatch, runs: Runs) -> Document:
    return _paint(document, batch, runs, as_rgba(batch.words[pixels_of(runs)[1:]]))


def _paint(document: Document, batch: FrameBatch, runs: Runs, colours: Pixels) -> Document:
    region, (_, ys, xs) = batch.region(runs), pixels_of(runs)
    document, stored = stored_colours(document, colours | np.array([0, 0, 0, 255], np.uint8))
    values = np.zeros((*region.bits.shape, *stored.shape[1:]), np.uint8)
    left, top = region.rect.within(batch.area).origin
    values[ys - top, xs - left] = stored
    for layer, part in layers_showing(document, region, unless_cleared=False):
        document = store(document, layer, part, values)
    return document


FILL = pixel_fix("Fill", "Paint these pixels in the colour round them", _fill)
KEEP = pixel_fix("Keep Colour", "Move their colour one level off the key, so that they show", _keep_colour)
