"""Finds specks of ink away from the figure. Several in one frame or the next are taken to be sparks or dust."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from core.checks.components import Runs, pixels_of
from core.checks.finding import Finding, FindingKind
from core.checks.frame_batch import Finder, FrameBatch
from core.checks.frame_cache import FrameCache
from core.checks.pixel_fixes import erased, pixel_fix
from core.imaging.pixels import Bits

_MOST_PIXELS = 4
_SIZE_RATIO = 24  # than the figure; a speck in a frame of its own is measured against the other frames
_MANY_PARTS = 4  # a frame with more is taken to show particles
_FAINT_ALPHA = 24

ERASE = pixel_fix("Erase", "Erase these pixels", erased)


def _specks(batch: FrameBatch) -> Bits:
    parts = batch.parts
    largest = batch.largest[parts.frame]
    compact = (parts.boxes[:, 2:] - parts.boxes[:, :2]).max(1) < _MOST_PIXELS  # not a dash
    tiny = (parts.size * _SIZE_RATIO <= largest) | (largest <= _MOST_PIXELS)
    return np.asarray(compact & tiny & (parts.size <= _MOST_PIXELS))


def lone_specks(batch: FrameBatch) -> Runs:
    parts, specks = batch.parts, _specks(batch)
    runs = parts.runs[specks[parts.runs[:, 0]]]
    run, ys, xs = pixels_of(runs)
    part = runs[run, 0]
    left, top, right, bottom = parts.boxes[part].T
    crowded = np.zeros(len(part), bool)
    side = np.maximum(right - left, bottom - top)  # no farther than this from other ink, it is a detail of that
    for dy, dx in product(range(-_MOST_PIXELS, _MOST_PIXELS + 1), repeat=2):
        y, x = ys + dy, xs + dx
        others = (x < left) | (x >= right) | (y < top) | (y >= bottom)
        crowded |= batch.ink[y, x] & others & (max(abs(dy), abs(dx)) <= side + 1)
    shows = np.zeros(len(specks), bool)
    shows[part[batch.words[ys, xs] >> 24 > _FAINT_ALPHA]] = True
    specks[part[crowded]] = False
    return parts.runs_where(specks & shows)


def all_specks(batch: FrameBatch) -> Runs:
    return batch.parts.runs_where(_specks(batch))


FINDERS: tuple[Finder, ...] = (lone_specks, all_specks)


def check(cache: FrameCache) -> Iterator[Finding]:
    lone, specks, art = cache.count(lone_specks), cache.count(all_specks), cache.art
    if not specks.any():
        return
    table, many_parts = cache.step_table, art["parts"] > _MANY_PARTS
    particles = (art["parts"] - lone >= _MANY_PARTS) | (many_parts & (table.neighbour_max(specks) > 0))
    particles |= table.neighbour_max(many_parts * specks) > 0
    no_figure = art["largest"] <= _MOST_PIXELS
    tiny = art["largest"] * _SIZE_RATIO <= np.median(art["largest"][cache.ink > 0])
    kind, fixes = FindingKind.STRAY, (ERASE,)
    yield from cache.findings(kind, lone_specks, "{} away from the figure", fixes, particles, ~no_figure)
    yield from cache.findings(kind, lone_specks, "nothing but {}", fixes, particles, no_figure & tiny)
    yield from cache.findings(kind, all_specks, "{}, faint or close by", fixes, True, (lone == 0) & ~no_figure)
