"""Finds where a mask does not fit its sprite, and a sprite whose background is the wrong colour for its mask."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.geometry import bands
from core.base.progress import Progress
from core.checks.components import Components, Runs, find_components, pixels_of
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_batch import NO_RUNS, Finder, FrameBatch
from core.checks.frame_cache import FrameCache
from core.checks.pixel_fixes import PixelFix, layers_showing, pixel_fix
from core.commands.inks import Ink, stored_ink
from core.commands.pixels import FIGURE, MASK, NO_FIGURE, make_clear, store
from core.compositor.blit_modes import ground_of
from core.compositor.cutout import SOLID_ALPHA, cut_out
from core.imaging.pixels import ALPHA_BITS, Bits, Pixels, Words, as_rgba, as_words, colour_of, hex_colour, word_of
from core.imaging.region import Region
from core.model.document import Document

_SAMPLED = 256
_BLACK, _WHITE = 0xFF000000, 0xFFFFFFFF
_NOISE = 8  # levels by which a pixel may differ from the ground and still be no art
_SIZE_RATIO = 6
_RARE = 0.03  # of the frames


def _neutral(document: Document) -> int:
    """The colour that a mask blit adds nothing with."""
    return int(word_of((*ground_of(document.stage.blit.convention), 255)))


def background_of(document: Document) -> int:
    """The sprite's background colour, as a word; 0 if the background is transparent."""
    cutout = cut_out(document, step=max(document.sheet.size) // _SAMPLED | 1)
    words = as_words(cutout.stored)[cutout.cleared]
    colours, counts = np.unique(words * (words >> 24 >= SOLID_ALPHA), return_counts=True)
    return int(colours[counts.argmax()]) if 2 * counts.max(initial=0) > len(words) else _neutral(document)


def _ground(batch: FrameBatch) -> int:
    return background_of(batch.document)


def _is_ground(words: Words, ground: int) -> Bits:
    return np.asarray((words == ground) | (words < SOLID_ALPHA << 24))


def _touching(parts: Components, bits: Bits) -> Bits:
    run, ys, xs = pixels_of(parts.runs)
    beside = bits[ys - 1, xs] | bits[ys + 1, xs] | bits[ys, xs - 1] | bits[ys, xs + 1]
    return np.bincount(parts.runs[run[beside], 0], minlength=len(parts.size)) > 0


def _unmasked(batch: FrameBatch) -> tuple[Runs, Runs]:
    """The art that the mask hides, which joins the figure and differs plainly from the ground; and the other colour."""
    ground = batch.cached(_ground)
    bits = batch.cleared > (_is_ground(batch.words, ground) | (batch.words == _neutral(batch.document)))
    if not bits.any():
        return NO_RUNS, NO_RUNS
    parts = find_components(bits, batch.frames)
    run, ys, xs = pixels_of(parts.runs)
    plain = np.abs(as_rgba(batch.words[ys, xs]) - np.array(colour_of(ground), np.int16)).max(1) > _NOISE
    mostly_plain = 2 * np.bincount(parts.runs[run[plain], 0], minlength=len(parts.size)) > parts.size
    joined = _touching(parts, batch.ink) | (batch.largest[parts.frame] == 0)
    return parts.runs_where(joined & mostly_plain), parts.runs_where(~(joined & mostly_plain))


def hidden_art(batch: FrameBatch) -> Runs:
    return batch.cached(_unmasked)[0]


def outside_colour(batch: FrameBatch) -> Runs:
    return batch.cached(_unmasked)[1]


def _empty_mask(batch: FrameBatch) -> Components:
    """Where the mask is solid and the sprite has only its background."""
    ground = batch.cached(_ground)
    bits = ((batch.words == ground) | (batch.words <= ~ALPHA_BITS)) > batch.cleared
    return find_components(bits, batch.frames)


def empty_mask(batch: FrameBatch) -> Runs:
    """Mask with no art under it. On black or white, which art may be too, only what lies on the figure's outside."""
    parts = batch.cached(_empty_mask)
    if batch.cached(_ground) in (_BLACK, _WHITE):
        return parts.runs_where(_touching(parts, batch.cleared))
    return parts.runs_where(np.ones(len(parts.size), bool))


def empty_islands(batch: FrameBatch) -> Runs:
    """Parts of the mask that hold no art at all."""
    parts, empty = batch.parts, batch.cached(_empty_mask)
    whole, without_art = (
        np.column_stack([each.frame, each.size, each.boxes]).view("V24").ravel() for each in (parts, empty)
    )
    return parts.runs_where(np.isin(whole, without_art))


def lone_patch(batch: FrameBatch) -> Runs:
    """The one place where a figure has its ground's colour, if that is too small to be an outline or a garment."""
    parts = batch.cached(_empty_mask)
    alone = np.bincount(parts.frame, minlength=len(batch.frames))[parts.frame] == 1
    return parts.runs_where(alone & (_SIZE_RATIO * parts.size <= batch.largest[parts.frame]))


FINDERS: tuple[Finder, ...] = (hidden_art, outside_colour, empty_mask, empty_islands, lone_patch)


def check(cache: FrameCache) -> Iterator[Finding]:
    document = cache.document
    ground, neutral = background_of(document), _neutral(document)
    hidden, empty, islands = (cache.count(finder) for finder in (hidden_art, empty_mask, empty_islands))
    undrawn = empty > 0
    if ground in (_BLACK, _WHITE):  # a mask exists so that the art can have this colour too
        shifted = empty <= 2 * hidden
        undrawn &= shifted | _rare((empty > islands) & ~shifted) & (cache.count(lone_patch) > 0)
    few = _rare(islands > 0) & (2 * islands < cache.ink)
    kind, text = FindingKind.MASK_MISMATCH, "{} of mask with no art"
    yield from cache.findings(kind, hidden_art, "{} of art outside the mask", (ADD_TO_MASK, ERASE), False)
    yield from cache.findings(kind, empty_mask, text, (TRIM_MASK,), ~undrawn, undrawn | (islands == 0))
    yield from cache.findings(kind, empty_islands, text, (TRIM_MASK,), ~few, ~undrawn)
    kind = FindingKind.OUTSIDE_MASK
    yield from cache.findings(kind, outside_colour, "{} of colour outside the mask", (ERASE, ADD_TO_MASK), False)
    if ground not in (0, neutral):
        colour = hex_colour(colour_of(ground))
        needed = "black" if neutral == _BLACK else "white"
        text = f"the sprite is on {colour}, but {document.stage.blit.convention} needs {needed}"
        yield Finding(kind, text, fixes=(PREPARE,), rect=document.sheet.rect)


def _rare(frames: Bits) -> bool:
    return bool(np.count_nonzero(frames) <= max(1, _RARE * len(frames)))


def _paint_ground(document: Document, region: Region, ground: int) -> Document:
    for layer, part in layers_showing(document, region, unless_cleared=False):
        if ground == 0:
            document = make_clear(document, layer, part)
        else:
            document, value = stored_ink(document, Ink(colour_of(ground)))
            document = store(document, layer, part, value)
    return document


def _prepare(document: Document, _: Sequence[Finding], progress: Progress) -> Document:
    """Repaints the background in the neutral colour. Art that the mask hides is left: it is another finding."""
    ground, sheet = background_of(document), document.sheet.rect
    for band in bands(sheet):
        progress.report(band.y, sheet.h)
        cutout = cut_out(document, band)
        region = Region(band, cutout.cleared & (as_words(cutout.stored) == ground))
        document = _paint_ground(document, region, _neutral(document))
    return document


def _set_mask(value: Pixels) -> PixelFix:
    return lambda document, batch, runs: store(document, MASK, batch.region(runs), value)


ADD_TO_MASK = pixel_fix("Add to Mask", "Extend the mask over these pixels", _set_mask(FIGURE))
TRIM_MASK = pixel_fix("Trim Mask", "Take these pixels out of the mask", _set_mask(NO_FIGURE))
ERASE = pixel_fix(
    "Erase",
    "Give these pixels the sprite's background colour",
    lambda d, batch, runs: _paint_ground(d, batch.region(runs), batch.cached(_ground)),
)
PREPARE = Fix("Prepare", "Repaint the background in the colour that the mask's convention needs", _prepare)
