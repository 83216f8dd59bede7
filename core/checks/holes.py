"""Key colour that the figure shuts in. A gap that was drawn is outlined like the figure, or is wide for its walls."""

from collections.abc import Iterator

import numpy as np

from core.checks.batch import Finder, FrameBatch, reach_of
from core.checks.components import Runs, pixels_of
from core.checks.finding import Finding, FindingKind
from core.checks.frame_cache import FrameCache
from core.checks.gap_kernels import rim_shares, walls_round
from core.checks.key_colour import has_garish_key
from core.checks.repair import layers_showing, pixel_fix
from core.commands.inks import stored_colours
from core.commands.pixels import store
from core.imaging.pixels import Bits, Pixels, as_rgba
from core.model.document import Document

_THINNEST_WALL = 2  # a wall of one pixel is two outlines that meet
_OUTLINED = 0.2  # by so much more than chance, the rim's colours keep to the rim
_LEEWAY = 1.1  # with no outline all three shares are alike
_TIMES_SMALLER = 16  # than the figure


def enclosed(batch: FrameBatch) -> Runs:
    return batch.gaps.chosen(~batch.gaps.on_edge(batch.frames))


def _judged(batch: FrameBatch) -> tuple[Bits, Bits, Bits]:
    """Which gaps lack the figure's outline, which are blots in a figure that has none, and which lie deep in it."""
    gaps = batch.gaps
    shut_in = ~gaps.on_edge(batch.frames)
    if not shut_in.any():
        return shut_in, shut_in, shut_in
    runs = gaps.runs[shut_in[gaps.runs[:, 0]]]
    filled = batch.ink.copy()
    filled[pixels_of(runs)[1:]] = True
    wall = walls_round(gaps, filled, batch.frames)
    walled = shut_in & (wall >= _THINNEST_WALL) & (gaps.size <= (2 * wall) ** 2)
    lining, rim, chance = rim_shares(batch, filled, runs[walled[runs[:, 0]]]).T
    unlined = walled & (rim > np.maximum(chance + _OUTLINED, 0.5)) & (lining < rim / 2)
    short, long = np.sort(gaps.boxes[:, 2:] - gaps.boxes[:, :2]).T
    blot = (long <= 2 * short) & (3 * gaps.size >= 2 * short * long)  # not the slit or wedge under an arm
    blot &= walled & (long <= wall) & (gaps.size * _TIMES_SMALLER <= batch.largest[gaps.frame])
    blot &= lining <= _LEEWAY * (rim + chance) / 2
    drawn = np.bincount(gaps.frame[shut_in & ~unlined & ~blot], minlength=len(batch.frames))
    return unlined, blot & (drawn[gaps.frame] == 0), walled


def unlined(batch: FrameBatch) -> Runs:
    return batch.gaps.chosen(batch.once(_judged)[0])


def punctures(batch: FrameBatch) -> Runs:
    return batch.gaps.chosen(np.logical_or(*batch.once(_judged)[:2]))


def deep_gaps(batch: FrameBatch) -> Runs:
    return batch.gaps.chosen(batch.once(_judged)[2])


FINDERS: tuple[Finder, ...] = (punctures, unlined, deep_gaps, enclosed)


def check(survey: FrameCache) -> Iterator[Finding]:
    # Nobody paints in magenta, but an eye may well be the black of the key.
    fixes = (FILL, KEEP) if has_garish_key(survey.document) else (KEEP, FILL)
    if not survey.count(deep_gaps).any():
        return
    closing = (survey.count(unlined) == 0) & _drawn_next_door(survey)
    yield from survey.findings(FindingKind.KEY_INSIDE, punctures, "{} of the key inside the figure", fixes, closing)
    yield from survey.findings(
        FindingKind.KEY_INSIDE, deep_gaps, "{} of the key in gaps", fixes, True, survey.count(punctures) == 0
    )


def _drawn_next_door(survey: FrameCache) -> Bits:
    """Frames whose puncture lies where the step before or after has a drawn gap: it is that gap, nearly shut."""
    play, anchors = survey.playlist, np.tile(survey.anchors, 2)
    ours, theirs = (survey.found[finder]["box"] - anchors for finder in (punctures, enclosed))
    has_drawn, reach = survey.count(enclosed) > survey.count(punctures), reach_of(survey.boxes) // 4
    closing = np.zeros(len(anchors), bool)
    for rows in (play.before, play.after):
        own, other = play.frame[rows >= 0], play.frame[rows[rows >= 0]]
        apart = np.maximum(ours[own, :2] - theirs[other, 2:], theirs[other, :2] - ours[own, 2:]).max(1)
        closing[own[has_drawn[other] & (apart <= reach[own])]] = True
    return closing


def _filled(document: Document, batch: FrameBatch, runs: Runs) -> Document:
    """Each pixel takes the commonest colour of the walls to its left and right and of the ink above and below it."""
    run, ys, xs = pixels_of(runs)
    rows, columns = np.array([ys, ys, ys - 1, ys + 1]), np.array([runs[run, 2] - 1, runs[run, 3], xs, xs])
    walls, inked = batch.words[rows, columns], batch.ink[rows, columns]
    votes = ((walls[:, None] == walls) & inked).sum(1) * inked
    return _painted(document, batch, runs, as_rgba(walls[votes.argmax(0), np.arange(len(run))]))


def _kept(document: Document, batch: FrameBatch, runs: Runs) -> Document:
    return _painted(document, batch, runs, as_rgba(batch.words[pixels_of(runs)[1:]]))


def _painted(document: Document, batch: FrameBatch, runs: Runs, colours: Pixels) -> Document:
    region, (_, ys, xs) = batch.region(runs), pixels_of(runs)
    document, stored = stored_colours(document, colours | np.array([0, 0, 0, 255], np.uint8))
    values = np.zeros((*region.bits.shape, *stored.shape[1:]), np.uint8)
    left, top = region.rect.within(batch.area).origin
    values[ys - top, xs - left] = stored
    for layer, part in layers_showing(document, region, unless_cleared=False):
        document = store(document, layer, part, values)
    return document


FILL = pixel_fix("Fill", "Paint these pixels in the colour round them", _filled)
KEEP = pixel_fix("Keep Colour", "Move their colour one level off the key, so that they show", _kept)
