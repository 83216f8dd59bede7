"""Key colour that the figure shuts in. A gap that was drawn is outlined like the figure, or is wide for its walls."""

from collections.abc import Iterator

import numpy as np

from core.checks.batch import NO_RUNS, Batch, Finder
from core.checks.finding import Finding, Flaw
from core.checks.gap_kernels import rim_shares, walls_round
from core.checks.key_colour import has_garish_key
from core.checks.parts import Runs, pixels_of
from core.checks.repair import layers_showing, pixel_fix
from core.checks.survey import Survey
from core.commands.pixels import store
from core.document import Document
from core.inks import stored_colours
from core.pixels import Pixels, as_rgba

_THINNEST_WALL = 2  # a wall of one pixel is two outlines that meet
_OUTLINED = 0.2  # by so much more than chance, the rim's colours keep to the rim
_LEEWAY = 1.1  # with no outline all three shares are alike
_TIMES_SMALLER = 16  # than the figure


def enclosed(batch: Batch) -> Runs:
    return batch.gaps.chosen(~batch.gaps.on_edge(batch.frames))


def punctures(batch: Batch) -> Runs:
    """Those enclosed gaps that do not look drawn."""
    gaps = batch.gaps
    shut_in = ~gaps.on_edge(batch.frames)
    runs = gaps.runs[shut_in[gaps.runs[:, 0]]]
    if not len(runs):
        return NO_RUNS
    filled = batch.ink.copy()
    filled[pixels_of(runs)[1:]] = True
    wall = walls_round(gaps, filled, batch.frames)
    walled = shut_in & (wall >= _THINNEST_WALL) & (gaps.size <= (2 * wall) ** 2)
    lining, rim, chance = rim_shares(batch, filled, runs[walled[runs[:, 0]]]).T
    unlined = walled & (rim > chance + _OUTLINED) & (lining < rim / 2)
    sides = gaps.boxes[:, 2:] - gaps.boxes[:, :2]
    wedge = 3 * gaps.size < 2 * sides.prod(1)  # as between an arm and the body
    small = (sides.max(1) <= wall) & ~wedge & (lining <= _LEEWAY * (rim + chance) / 2)
    small &= walled & (gaps.size * _TIMES_SMALLER <= batch.largest[gaps.frame])
    drawn = np.bincount(gaps.frame[shut_in & ~unlined & ~small], minlength=len(batch.frames))
    return gaps.chosen(unlined | (small & (drawn[gaps.frame] == 0)))


FINDERS: tuple[Finder, ...] = (punctures, enclosed)


def check(survey: Survey) -> Iterator[Finding]:
    # Nobody paints in magenta, but an eye may well be the black of the key.
    fixes = (FILL, KEEP) if has_garish_key(survey.document) else (KEEP, FILL)
    punctured = survey.count(punctures) > 0
    yield from survey.findings(Flaw.KEY_INSIDE, punctures, "{} of the key inside the figure", fixes, False)
    yield from survey.findings(Flaw.KEY_INSIDE, enclosed, "{} of the key in gaps", fixes, True, ~punctured)


def _filled(document: Document, batch: Batch, runs: Runs) -> Document:
    """Each pixel takes the commonest colour of the walls to its left and right and of the ink above and below it."""
    run, ys, xs = pixels_of(runs)
    rows, columns = np.array([ys, ys, ys - 1, ys + 1]), np.array([runs[run, 2] - 1, runs[run, 3], xs, xs])
    walls, inked = batch.words[rows, columns], batch.ink[rows, columns]
    votes = ((walls[:, None] == walls) & inked).sum(1) * inked
    return _painted(document, batch, runs, as_rgba(walls[votes.argmax(0), np.arange(len(run))]))


def _kept(document: Document, batch: Batch, runs: Runs) -> Document:
    return _painted(document, batch, runs, as_rgba(batch.words[pixels_of(runs)[1:]]))


def _painted(document: Document, batch: Batch, runs: Runs, colours: Pixels) -> Document:
    region, (_, ys, xs) = batch.region(runs), pixels_of(runs)
    document, stored = stored_colours(document, colours | np.array([0, 0, 0, 255], np.uint8))
    values = np.zeros((*region.bits.shape, *stored.shape[1:]), np.uint8)
    left, top = region.rect.within(batch.area).origin
    values[ys - top, xs - left] = stored
    for layer, part in layers_showing(document, region, unless_cleared=False):
        document = store(document, layer, part, values)
    return document


FILL = pixel_fix("Fill", "Paint these pixels in the colour round them", _filled)
KEEP = pixel_fix("Keep colour", "Move their colour one level off the key, so that they show", _kept)
