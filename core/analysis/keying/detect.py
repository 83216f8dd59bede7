"""Finds the background of a sheet that has no transparency."""

from typing import TypeAlias

import numpy as np

from core.analysis.keying.grounds import ground_colours
from core.analysis.slicing.islands import find_islands
from core.analysis.slicing.sheet_colours import SheetColours
from core.base.geometry import Rect
from core.imaging.key_colours import MAGENTA
from core.imaging.pixels import Bits, Rgb, Words, as_rgba, colour_of
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import ColourRange, Key

Shares: TypeAlias = dict[int, float]  # of each colour, as a word

_CORNER_SIZE = 512  # pixels a side, from the top-left corner, where a part of the sheet must do
_SAMPLES_A_SIDE = 256
_LEAST_SHARE = 0.12
_STRAIGHT = 6  # pixels along an edge that make it the side of a box
_LEAST_STRAIGHTNESS = 0.35  # the share of all edges that are straight, on a sheet of boxes
_MOST_GROUNDS = 16
_LARGEST_RIP = 2048  # pixels a side that are searched for them
_VISIBLE_STEP = 10  # between two colours, of 255
_NOISE = 40  # how far JPEG strays from a flat colour beside a sprite


def guess_key(sheet: Sheet, lossy: bool = False) -> Key | None:
    """None if the sheet has transparency of its own or no evident background.

    A `lossy` file has no exact colours, so its key is a range.
    """
    pixels = SheetColours.of(Document(sheet))
    if not pixels.opaque:
        return None
    if lossy:
        return _range_key(pixels)
    shares = _shares(_sampled(pixels))
    if len(shares) == 1 and pixels.stored.min() == pixels.stored.max():
        return None
    border = _shares(np.concatenate(pixels.border))
    if grounds := _several_grounds(pixels, border, shares):
        return Key.of(*(colour_of(word)[:3] for word in sorted(grounds, key=lambda word: -shares.get(word, 0))))
    if (colour := _background(pixels, border, shares)) is None:
        return None
    index = _background_index(sheet, rgb := colour_of(colour)[:3])
    return Key.of(rgb) if index is None else Key(index=index)


def _several_grounds(pixels: SheetColours, border: Shares, shares: Shares) -> list[int]:
    """The colour of a ripped sheet and those behind its cells or rows. Empty for any other sheet."""
    outer, corner = next(iter(border)), pixels[:_CORNER_SIZE, :_CORNER_SIZE]
    edge_pixels, straightness = _straight_edges(corner, corner != outer)
    if straightness < _LEAST_STRAIGHTNESS and border[outer] > 0.9:
        return []
    framed = border[outer] > 0.6
    boxes = _box_colours(corner, outer, edge_pixels, straightness) if framed else []
    candidates = [colour for colour in list(shares)[:_MOST_GROUNDS] if shares[colour] > 0.005]
    more = ground_colours(pixels[:_LARGEST_RIP, :_LARGEST_RIP], candidates)
    if len(more) > max(len(boxes), framed) + 1:  # one colour of box is left to the stricter test
        return more
    return boxes and [outer, *boxes]


def _background(pixels: SheetColours, border: Shares, shares: Shares) -> int | None:
    """The colour that surrounds the art and covers enough of the sheet, or a usual key colour such as magenta."""
    corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
    evidence: Shares = {}
    for colour in {*list(border)[:4], *list(shares)[:8]}:
        border_share, share = border.get(colour, 0), shares.get(colour, 0)
        reached = sum(bool(np.mean(side == colour) > 0.04) for side in pixels.border)
        cornered = np.count_nonzero(corners == colour) >= 3
        enough = {4: 0.25 if cornered else 0.5, 3: 0.4 if cornered else 0.7}.get(reached, 1)
        if is_usual_key(colour) and share > 0.04 and (border_share > 0.1 or colour_of(colour)[:3] == MAGENTA):
            evidence[colour] = 0.3 + border_share * share**0.5
        elif border_share > enough and share > _LEAST_SHARE and not _fades(pixels, colour):
            evidence[colour] = border_share * share**0.5
    return max(evidence, key=evidence.__getitem__, default=None)


def _fades(pixels: SheetColours, colour: int) -> bool:
    """Whether the colour shades off into the rest, as a painted sky does. A background stops at the art."""
    rows = pixels[:: len(pixels.stored) // 64 | 1]
    ys, xs = np.nonzero((rows[:, :-1] == colour) & (rows[:, 1:] != colour))
    beyond = rows[ys[:, None], np.minimum(xs[:, None] + np.arange(1, 6), rows.shape[1] - 1)]
    steps = np.abs(as_rgba(beyond)[..., :3].astype(int) - colour_of(colour)[:3]).max((1, 2), initial=0)
    return bool(len(steps) and np.median(steps) < _VISIBLE_STEP)


def is_usual_key(colour: int) -> bool:
    """Whether it is magenta, green or cyan, which artists choose because nothing is drawn in them."""
    red, green, blue = (0 if channel < 8 else 1 if channel > 247 else None for channel in colour_of(colour)[:3])
    return (red, green, blue) in ((1, 0, 1), (0, 1, 0), (0, 1, 1))


def _box_colours(pixels: Words, outer: int, edge_pixels: Words, straightness: float) -> list[int]:
    """The colours of the boxes that a ripped sheet's sprites sit in, or of the cells between drawn lines.

    Keying away a crate is far worse than leaving a box, so the boxes must be straight, plain to their very edge (an
    outline is not), and hold something that looks like a sprite: ragged, and of several colours.
    """
    inside = pixels != outer
    if straightness < _LEAST_STRAIGHTNESS or (
        straightness < 0.75 and not _mostly_rectangles(inside)
    ):  # boxes may touch
        return []
    edge_shares = _shares(edge_pixels)
    colours = [colour for colour in list(edge_shares)[:2] if edge_shares[colour] > 0.15]
    boxes = np.isin(pixels, colours)
    art = inside & ~boxes
    plain = sum(map(edge_shares.__getitem__, colours)) > 0.8 and _interior(boxes).sum() > 0.06 * inside.sum()
    ruled = inside.mean() > 1 - _LEAST_SHARE and not is_usual_key(outer)
    sprites = art.sum() > 0.08 * inside.sum() and len(_shares(pixels[art])) >= 3
    return colours if plain and art.any() and (ruled or sprites) and _straight_edges(pixels, art)[1] < 0.4 else []


def _mostly_rectangles(inside: Bits) -> bool:
    islands = find_islands(inside)
    full = islands.areas == (islands.edges[:, 2:] - islands.edges[:, :2]).prod(1)
    return bool(2 * islands.areas[full].sum() > islands.areas.sum())


def _straight_edges(pixels: Words, inside: Bits) -> tuple[Words, float]:
    """The pixels along the straight edges of an area, and what share of all its edges those are."""
    edges, straight = 0, []
    for lines, bits in ((pixels, inside), (pixels.T, inside.T)):
        for side, edge in ((lines[1:], bits[1:] & ~bits[:-1]), (lines[:-1], bits[:-1] & ~bits[1:])):
            edges += int(np.count_nonzero(edge))
            for _ in range(_STRAIGHT - 1):
                edge = edge[:, 1:] & edge[:, :-1]
            straight.append(side[:, : edge.shape[1]][edge])
    edge_pixels = np.concatenate(straight)
    return edge_pixels, len(edge_pixels) / max(1, edges)


def _background_index(sheet: Sheet, colour: Rgb) -> int | None:
    """The background's palette entry, if the art has the same colour under another."""
    entries = [index for index, entry in enumerate(sheet.palette or ()) if entry[:3] == colour]
    if len(entries) < 2 or len(sheet.layers) > 1:
        return None
    plane = sheet.layers[0].plane
    border = np.bincount(np.concatenate(SheetColours(plane.read()).border), minlength=256)[entries]
    used = np.isin(entries, plane.read(Rect(0, 0, _CORNER_SIZE, _CORNER_SIZE).intersection(plane.rect)))
    return entries[border.argmax()] if used.sum() > 1 and border.max() > 0.9 * border.sum() else None


def _range_key(pixels: SheetColours) -> Key | None:
    border = as_rgba(np.concatenate(pixels.border))[:, :3].astype(int)
    middle = np.median(border, 0).astype(int)
    if np.mean(np.abs(border - middle).max(1) <= _NOISE // 4) < 0.75:
        return None
    low, high = (tuple((middle + by).clip(0, 255).tolist()) for by in (-_NOISE, _NOISE))
    colours = ColourRange(low, high)
    return Key((colours,)) if _LEAST_SHARE < colours.matches(as_rgba(_sampled(pixels))).mean() < 0.995 else None


def _sampled(pixels: SheetColours) -> Words:
    """An even sample of the sheet. The strides are odd, so that they do not fall in step with the usual grids."""
    height, width = pixels.stored.shape
    return pixels[:: height // _SAMPLES_A_SIDE | 1, :: width // _SAMPLES_A_SIDE | 1]


def _shares(pixels: Words) -> Shares:
    """The share that each of the commonest colours has, the commonest first."""
    colours, counts = np.unique(pixels, return_counts=True)
    return {int(colours[at]): counts[at] / pixels.size for at in np.argsort(-counts)[:32]}


def _interior(bits: Bits) -> Bits:
    """Pixels whose four neighbours are set too."""
    bits = np.pad(bits, 1)
    return bits[1:-1, 1:-1] & bits[:-2, 1:-1] & bits[2:, 1:-1] & bits[1:-1, :-2] & bits[1:-1, 2:]
