"""Specks of ink away from the figure. Sparks and dust come in company, in one frame or in the next; a slip is alone."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from core.checks.batch import Finder, FrameBatch
from core.checks.components import Runs, pixels_of
from core.checks.finding import Finding, FindingKind
from core.checks.frame_cache import FrameCache
from core.checks.repair import erased, pixel_fix
from core.imaging.pixels import Bits

_MOST_PIXELS = 4
_TIMES_SMALLER = 24  # than the figure; a speck in a frame of its own is measured against the other frames
_COMPANY = 4  # parts
_FAINT_ALPHA = 24

ERASE = pixel_fix("Erase", "Erase these pixels", erased)


def _specks(batch: FrameBatch) -> Bits:
    parts = batch.parts
    largest = batch.largest[parts.frame]
    blot = (parts.boxes[:, 2:] - parts.boxes[:, :2]).max(1) < _MOST_PIXELS  # not a dash
    dwarfed = (parts.size * _TIMES_SMALLER <= largest) | (largest <= _MOST_PIXELS)
    return np.asarray(blot & dwarfed & (parts.size <= _MOST_PIXELS))


def _lone_specks(batch: FrameBatch) -> Bits:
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
    return specks & shows


def lone_specks(batch: FrameBatch) -> Runs:
    return batch.parts.chosen(_lone_specks(batch))


def all_specks(batch: FrameBatch) -> Runs:
    return batch.parts.chosen(_specks(batch))


FINDERS: tuple[Finder, ...] = (lone_specks, all_specks)


def check(survey: FrameCache) -> Iterator[Finding]:
    lone, specks, art = survey.count(lone_specks), survey.count(all_specks), survey.art
    if not specks.any():
        return
    play, busy = survey.playlist, art["parts"] > _COMPANY
    company = (art["parts"] - lone >= _COMPANY) | (busy & (play.beside(specks) > 0)) | (play.beside(busy * specks) > 0)
    no_figure = art["largest"] <= _MOST_PIXELS
    dwarfed = art["largest"] * _TIMES_SMALLER <= np.median(art["largest"][survey.ink > 0])
    yield from survey.findings(FindingKind.STRAY, lone_specks, "{} away from the figure", (ERASE,), company, ~no_figure)
    yield from survey.findings(FindingKind.STRAY, lone_specks, "nothing but {}", (ERASE,), company, no_figure & dwarfed)
    yield from survey.findings(
        FindingKind.STRAY, all_specks, "{}, faint or close by", (ERASE,), True, (lone == 0) & ~no_figure
    )
