"""Finds the background of a sheet that has no transparency."""

from typing import TypeAlias

import numpy as np

from core.analysis.slicing.colours import Colours
from core.analysis.slicing.islands import loose_islands
from core.base.geometry import Rect
from core.imaging.pixels import Bits, Rgb, Words, as_rgba
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import ColourRange, Key

Shares: TypeAlias = dict[int, float]  # of each colour, as a word

_LOOKED_AT = 512  # pixels a side, from the top-left corner, where a part of the sheet must do
_SAMPLED = 256
_LEAST_SHARE = 0.12
_MAGENTA = (255, 0, 255)
_STRAIGHT = 6  # pixels along an edge that make it the side of a box
_PLAIN_STEP = 10  # between two colours, of 255
_NOISE = 40  # how far JPEG strays from a flat colour beside a sprite


def guess_key(sheet: Sheet, lossy: bool = False) -> Key | None:
    """None if the sheet has transparency of its own or no evident background.

    A `lossy` file has no exact colours, so its key is a range.
    """
    words = Colours.of(Document(sheet))
    if not words.opaque:
        return None
    if lossy:
        return _noisy_key(words)
    shares = _shares(_thinned(words))
    if len(shares) == 1 and words.stored.min() == words.stored.max():
        return None
    border = _shares(np.concatenate(words.border))
    outer = next(iter(border))
    if border[outer] > 0.6 and (boxes := _box_colours(words[:_LOOKED_AT, :_LOOKED_AT], outer)):
        return Key.of(*map(_rgb, sorted([outer, *boxes], key=lambda colour: -shares.get(colour, 0))))
    if (colour := _background(words, border, shares)) is None:
        return None
    index = _own_index(sheet, _rgb(colour))
    return Key.of(_rgb(colour)) if index is None else Key(index=index)


def _background(words: Colours, border: Shares, shares: Shares) -> int | None:
    """It lies round the art on every side, unlike a sky, and is more than a line; or its colour gives it away."""
    corners = words[[0, 0, -1, -1], [0, -1, 0, -1]]
    evidence: Shares = {}
    for colour in {*list(border)[:4], *list(shares)[:8]}:
        round_it, share = border.get(colour, 0), shares.get(colour, 0)
        reached = sum(bool(np.mean(side == colour) > 0.04) for side in words.border)
        cornered = np.count_nonzero(corners == colour) >= 3
        enough = {4: 0.25 if cornered else 0.5, 3: 0.4 if cornered else 0.7}.get(reached, 1)
        if _made_to_be_keyed(colour) and share > 0.04 and (round_it > 0.1 or _rgb(colour) == _MAGENTA):
            evidence[colour] = 0.3 + round_it * share**0.5
        elif round_it > enough and share > _LEAST_SHARE and not _fades(words, colour):
            evidence[colour] = round_it * share**0.5
    return max(evidence, key=evidence.__getitem__, default=None)


def _fades(words: Colours, colour: int) -> bool:
    """Whether the colour shades off into the rest, as a painted sky does. A background stops at the art."""
    rows = words[:: len(words.stored) // 64 | 1]
    ys, xs = np.nonzero((rows[:, :-1] == colour) & (rows[:, 1:] != colour))
    beyond = rows[ys[:, None], np.minimum(xs[:, None] + np.arange(1, 6), rows.shape[1] - 1)]
    steps = np.abs(as_rgba(beyond)[..., :3].astype(int) - _rgb(colour)).max((1, 2), initial=0)
    return bool(len(steps) and np.median(steps) < _PLAIN_STEP)


def _made_to_be_keyed(colour: int) -> bool:
    """Magenta, and the green and cyan that artists choose because nothing is drawn in them."""
    red, green, blue = (0 if channel < 8 else 1 if channel > 247 else None for channel in _rgb(colour))
    return (red, green, blue) in ((1, 0, 1), (0, 1, 0), (0, 1, 1))


def _box_colours(words: Words, outer: int) -> list[int]:
    """The colours of the boxes that a ripped sheet's sprites sit in, or of the cells between drawn lines.

    Keying away a crate is far worse than leaving a box, so the boxes must be straight, plain to their very edge, and
    hold something that looks like a sprite: ragged, and of several colours.
    """
    inside = words != outer
    rims, straightness = _straight_rims(words, inside)
    if straightness < 0.35 or (straightness < 0.75 and not _mostly_rectangles(inside)):  # boxes may touch
        return []
    lining = _shares(rims)
    colours = [colour for colour in list(lining)[:2] if lining[colour] > 0.15]
    boxes = np.isin(words, colours)
    held = inside & ~boxes
    plain = sum(map(lining.__getitem__, colours)) > 0.8 and _flat(boxes).sum() > 0.06 * inside.sum()  # not an outline
    ruled = inside.mean() > 1 - _LEAST_SHARE and not _made_to_be_keyed(outer)
    sprites = held.sum() > 0.08 * inside.sum() and len(_shares(words[held])) >= 3
    return colours if plain and held.any() and (ruled or sprites) and _straight_rims(words, held)[1] < 0.4 else []


def _mostly_rectangles(inside: Bits) -> bool:
    islands = loose_islands(inside)
    full = islands.areas == (islands.edges[:, 2:] - islands.edges[:, :2]).prod(1)
    return bool(2 * islands.areas[full].sum() > islands.areas.sum())


def _straight_rims(words: Words, inside: Bits) -> tuple[Words, float]:
    """The pixels along the straight edges of an area, and what share of all its edges those are."""
    edges, straight = 0, []
    for turned, bits in ((words, inside), (words.T, inside.T)):
        for pixels, edge in ((turned[1:], bits[1:] & ~bits[:-1]), (turned[:-1], bits[:-1] & ~bits[1:])):
            edges += int(np.count_nonzero(edge))
            for _ in range(_STRAIGHT - 1):
                edge = edge[:, 1:] & edge[:, :-1]
            straight.append(pixels[:, : edge.shape[1]][edge])
    rims = np.concatenate(straight)
    return rims, len(rims) / max(1, edges)


def _own_index(sheet: Sheet, colour: Rgb) -> int | None:
    """The background's palette entry, if the art has the same colour under another."""
    twins = [index for index, entry in enumerate(sheet.palette or ()) if entry[:3] == colour]
    if len(twins) < 2 or len(sheet.layers) > 1:
        return None
    plane = sheet.layers[0].plane
    border = np.bincount(np.concatenate(Colours(plane.read()).border), minlength=256)[twins]
    used = np.isin(twins, plane.read(Rect(0, 0, _LOOKED_AT, _LOOKED_AT).intersection(plane.rect)))
    return twins[border.argmax()] if used.sum() > 1 and border.max() > 0.9 * border.sum() else None


def _noisy_key(words: Colours) -> Key | None:
    border = as_rgba(np.concatenate(words.border))[:, :3].astype(int)
    middle = np.median(border, 0).astype(int)
    if np.mean(np.abs(border - middle).max(1) <= _NOISE // 4) < 0.75:
        return None
    low, high = (tuple((middle + by).clip(0, 255).tolist()) for by in (-_NOISE, _NOISE))
    colours = ColourRange(low, high)
    return Key((colours,)) if _LEAST_SHARE < colours.matches(as_rgba(_thinned(words))).mean() < 0.995 else None


def _thinned(words: Colours) -> Words:
    """Odd strides, which do not fall in step with the usual grids."""
    height, width = words.stored.shape
    return words[:: height // _SAMPLED | 1, :: width // _SAMPLED | 1]


def _shares(words: Words) -> Shares:
    """Of the commonest colours, the commonest first."""
    colours, counts = np.unique(words, return_counts=True)
    return {int(colours[at]): counts[at] / words.size for at in np.argsort(-counts)[:32]}


def _flat(bits: Bits) -> Bits:
    """Pixels whose four neighbours are set too."""
    bits = np.pad(bits, 1)
    return bits[1:-1, 1:-1] & bits[:-2, 1:-1] & bits[2:, 1:-1] & bits[1:-1, :-2] & bits[1:-1, 2:]


def _rgb(word: int) -> Rgb:
    return word & 255, word >> 8 & 255, word >> 16 & 255
