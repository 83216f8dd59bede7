"""A mask that does not fit its sprite, and a sprite that is not prepared for its mask."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.geometry import bands
from core.base.progress import Progress
from core.checks.batch import NO_RUNS, Finder, FrameBatch
from core.checks.components import Parts, Runs, parts_of, pixels_of
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_cache import FrameCache
from core.checks.repair import layers_showing, pixel_fix
from core.commands.inks import Ink, rgba_of, stored_ink
from core.commands.pixels import FIGURE, MASK, NO_FIGURE, make_clear, store
from core.compositor.cutout import SOLID_ALPHA, cut_out
from core.imaging.pixels import ALPHA_BITS, Bits, Words, as_rgba, as_words, hex_colour
from core.imaging.region import Region
from core.model.blit import Convention
from core.model.document import Document

_SAMPLED = 256
_BLACK, _WHITE = 0xFF000000, 0xFFFFFFFF
_NOISE = 8  # levels by which a pixel may differ from the ground and still be no art
_TIMES_SMALLER = 6
_RARE = 0.03  # of the frames


def _neutral(document: Document) -> int:
    """The colour that a mask blit adds nothing with."""
    return _BLACK if document.stage.blit.convention is Convention.AND_OR else _WHITE


def ground_of(document: Document) -> int:
    """The word of the colour that the sprite stands on; 0 if it has no alpha there."""
    cutout = cut_out(document, step=max(document.sheet.size) // _SAMPLED | 1)
    words = as_words(cutout.stored)[cutout.cleared]
    colours, counts = np.unique(words * (words >> 24 >= SOLID_ALPHA), return_counts=True)
    return int(colours[counts.argmax()]) if 2 * counts.max(initial=0) > len(words) else _neutral(document)


def _ground(batch: FrameBatch) -> int:
    return ground_of(batch.document)


def _is_ground(words: Words, ground: int) -> Bits:
    return np.asarray((words == ground) | (words < SOLID_ALPHA << 24))


def _touching(parts: Parts, bits: Bits) -> Bits:
    run, ys, xs = pixels_of(parts.runs)
    beside = bits[ys - 1, xs] | bits[ys + 1, xs] | bits[ys, xs - 1] | bits[ys, xs + 1]
    return np.bincount(parts.runs[run[beside], 0], minlength=len(parts.size)) > 0


def _unmasked(batch: FrameBatch) -> tuple[Runs, Runs]:
    """The art that the mask hides, which joins the figure and differs plainly from the ground; and the other colour."""
    ground = batch.once(_ground)
    bits = batch.cleared > (_is_ground(batch.words, ground) | (batch.words == _neutral(batch.document)))
    if not bits.any():
        return NO_RUNS, NO_RUNS
    parts = parts_of(bits, batch.frames)
    run, ys, xs = pixels_of(parts.runs)
    plain = (
        np.abs(as_rgba(batch.words[ys, xs]) - np.array(list(ground.to_bytes(4, "little")), np.int16)).max(1) > _NOISE
    )
    mostly_plain = 2 * np.bincount(parts.runs[run[plain], 0], minlength=len(parts.size)) > parts.size
    joined = _touching(parts, batch.ink) | (batch.largest[parts.frame] == 0)
    return parts.chosen(joined & mostly_plain), parts.chosen(~(joined & mostly_plain))


def hidden_art(batch: FrameBatch) -> Runs:
    return batch.once(_unmasked)[0]


def loose_colour(batch: FrameBatch) -> Runs:
    return batch.once(_unmasked)[1]


def _bare(batch: FrameBatch) -> Parts:
    """Where the mask is solid and the sprite has only its ground."""
    ground = batch.once(_ground)
    bits = ((batch.words == ground) | (batch.words <= ~ALPHA_BITS)) > batch.cleared
    return parts_of(bits, batch.frames)


def bare_mask(batch: FrameBatch) -> Runs:
    """On black or white, which art may be too, only what lies on the outside of the figure."""
    parts = batch.once(_bare)
    if batch.once(_ground) in (_BLACK, _WHITE):
        return parts.chosen(_touching(parts, batch.cleared))
    return parts.chosen(np.ones(len(parts.size), bool))


def bare_islands(batch: FrameBatch) -> Runs:
    """Parts of the mask that hold no art at all."""
    parts, bare = batch.parts, batch.once(_bare)
    whole, artless = (
        np.column_stack([each.frame, each.size, each.boxes]).view("V24").ravel() for each in (parts, bare)
    )
    return parts.chosen(np.isin(whole, artless))


def lone_patch(batch: FrameBatch) -> Runs:
    """The one place where a figure has its ground's colour, if that is too small to be an outline or a garment."""
    parts = batch.once(_bare)
    alone = np.bincount(parts.frame, minlength=len(batch.frames))[parts.frame] == 1
    return parts.chosen(alone & (_TIMES_SMALLER * parts.size <= batch.largest[parts.frame]))


FINDERS: tuple[Finder, ...] = (hidden_art, loose_colour, bare_mask, bare_islands, lone_patch)


def check(survey: FrameCache) -> Iterator[Finding]:
    document = survey.document
    ground, neutral = ground_of(document), _neutral(document)
    hidden, bare, islands = (survey.count(finder) for finder in (hidden_art, bare_mask, bare_islands))
    undrawn = bare > 0
    if ground in (_BLACK, _WHITE):  # a mask exists so that the art can have this colour too
        shifted = bare <= 2 * hidden
        undrawn &= shifted | _rare(survey, (bare > islands) & ~shifted) & (survey.count(lone_patch) > 0)
    few = _rare(survey, islands > 0) & (2 * islands < survey.ink)
    flaw = FindingKind.MASK_MISMATCH
    yield from survey.findings(flaw, hidden_art, "{} of art outside the mask", (OPEN, CLEAR), False)
    yield from survey.findings(flaw, bare_mask, "{} of mask with no art", (CLOSE,), ~undrawn, undrawn | (islands == 0))
    yield from survey.findings(flaw, bare_islands, "{} of mask with no art", (CLOSE,), ~few, ~undrawn)
    yield from survey.findings(
        FindingKind.OUTSIDE_MASK, loose_colour, "{} of colour outside the mask", (CLEAR, OPEN), False
    )
    if ground not in (0, neutral):
        colour = hex_colour(rgba_of(as_rgba(np.array(ground, np.uint32))))
        needed = "black" if neutral == _BLACK else "white"
        text = f"the sprite is on {colour}, but {document.stage.blit.convention} needs {needed}"
        yield Finding(FindingKind.OUTSIDE_MASK, text, fixes=(PREPARE,), rect=document.sheet.rect)


def _rare(survey: FrameCache, frames: Bits) -> bool:
    return bool(np.count_nonzero(frames) <= max(1, _RARE * len(frames)))


def _neutralised(document: Document, region: Region, ground: int) -> Document:
    for layer, part in layers_showing(document, region, unless_cleared=False):
        if ground == 0:
            document = make_clear(document, layer, part)
        else:
            document, value = stored_ink(document, Ink(rgba_of(as_rgba(np.array(ground, np.uint32)))))
            document = store(document, layer, part, value)
    return document


def _prepared(document: Document, _: Sequence[Finding], progress: Progress) -> Document:
    """Only the ground changes: art that the mask hides is another finding."""
    ground, sheet = ground_of(document), document.sheet.rect
    for band in bands(sheet):
        progress.report(band.y, sheet.h)
        cutout = cut_out(document, band)
        region = Region(band, cutout.cleared & (as_words(cutout.stored) == ground))
        document = _neutralised(document, region, _neutral(document))
    return document


OPEN = pixel_fix(
    "Add to Mask",
    "Extend the mask over these pixels",
    lambda d, batch, runs: store(d, MASK, batch.region(runs), FIGURE),
)
CLOSE = pixel_fix(
    "Trim Mask",
    "Take these pixels out of the mask",
    lambda d, batch, runs: store(d, MASK, batch.region(runs), NO_FIGURE),
)
CLEAR = pixel_fix(
    "Erase",
    "Give these pixels the sprite's background colour",
    lambda d, batch, runs: _neutralised(d, batch.region(runs), batch.once(_ground)),
)
PREPARE = Fix("Prepare", "Repaint the background in the colour that the mask's convention needs", _prepared)
