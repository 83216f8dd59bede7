"""Takes art with soft edges off its ground.

An edge pixel is a mix of the ground and a colour of the art, so it lies on the line between the two. Of the solid
colours near it, the one whose line passes closest gives its alpha.
"""

import numpy as np

from core.analysis.restoration.arrays import TO_RGB, TO_YCC, Floats, Ints, as_levels, length, squared_length
from core.analysis.restoration.clearing import clear_of_checks, clear_of_flat, could_be_paint, outside_only
from core.analysis.restoration.ground import Ground
from core.base.geometry import Rect, bands
from core.base.progress import Progress
from core.imaging.morphology import grown
from core.imaging.pixels import COLOUR_BITS, Bits, Pixels, as_rgba, as_words, distinct_colours
from core.model.restoration import Gaps

_MOSTLY_LUMA = TO_YCC[:3, :3] * np.array([1.7, 0.6, 0.6], np.float32)
_FAR_STEPS = np.array([-4, 0, 4])
_WIDEST_EDGE = 12
_JPEG_NOISE = 5  # beside an edge
_COMMON_COLOURS = 48
_AT_ONCE = 4096
# What counts against a colour, in levels by which its line misses the pixel. Each pixel of distance counts one.
_COMMON_COST, _EDGE_COST, _SHORTFALL_COST = 4, 12, 60


def soft_matte(picture: Pixels, ground: Ground, gaps: Gaps, lossy: bool, progress: Progress) -> Pixels:
    """The picture with the ground clear, and its edges partly so."""
    matches = _matches(picture, ground, lossy)
    clear = _clear(picture, ground, matches, gaps)
    noise = max(ground.noise if ground.noise > 0.5 else 0, _JPEG_NOISE * lossy)  # less is only rounding
    depth = _depths(picture, ground, clear, 3 if lossy else 1, progress)
    width = int(depth.max(initial=0, where=depth < 255))
    common = _common_colours(picture, ground, depth > width) if width and not noise else np.zeros((0, 3), np.float32)
    if len(common) and ground.plain and not could_be_paint(ground):
        depth[_pinholes(picture, ground, depth > width, common[:4])] = 1
    result = picture.copy()
    as_words(result)[clear] = 0
    alphas = np.zeros_like(depth)
    for ring in range(1, width + 1):
        all_ys, all_xs = np.nonzero(depth == ring)
        for start in range(0, len(all_ys), _AT_ONCE):
            progress.report(ring - 1 + start / len(all_ys), width)
            ys, xs = all_ys[start : start + _AT_ONCE], all_xs[start : start + _AT_ONCE]
            behind = ground.at(ys, xs)
            offset = picture[ys, xs, :3] - behind
            alpha, solid = _alphas(picture, ys, xs, behind, depth, width, common, noise)
            # An edge only grows more solid inwards, so pale art behind an outline is no part of it.
            near = _around(picture.shape, ys, xs, np.arange(-1, 2))
            outer = (alphas[near] * (depth[near] < ring))[:, 1::2].max(1) / 255
            alpha = np.maximum(alpha, outer)
            # What the solid colour leaves unexplained is the pixel's own colour if the picture is exact, else noise.
            rest = offset - alpha[:, None] * solid
            trust = alpha if noise else 1 / np.maximum(alpha, 1 / 255)
            alphas[ys, xs] = as_levels(alpha * 255)
            colours = behind + solid + rest * trust[:, None]
            if lossy and not could_be_paint(ground):
                colours = _without_spill(colours, ground, picture, _around(picture.shape, ys, xs, _FAR_STEPS), depth)
            result[ys, xs, :3] = as_levels(colours)
            result[ys, xs, 3] = as_levels(alpha * picture[ys, xs, 3])
    return result


def has_soft_edges(picture: Pixels, ground: Ground) -> bool:
    """Whether much of the art's rim fades into a plain ground. If it does not, a key clears the ground exactly."""
    clear = as_words(picture) == as_words(np.append(as_levels(ground.colour), np.uint8(255)))
    ys, xs = np.nonzero(grown(clear, 1) & ~clear)
    ys, xs = ys[:: len(ys) // _AT_ONCE + 1], xs[:: len(ys) // _AT_ONCE + 1]
    fading = _fading(picture, ground, ys, xs)
    # Hand-drawn outlines may lie on such a line too, but they have one or two colours.
    return len(ys) > 16 and fading.mean() > 0.3 and len(np.unique(as_words(picture)[ys[fading], xs[fading]])) >= 8


def _matches(picture: Pixels, ground: Ground, lossy: bool) -> Bits:
    height, width = picture.shape[:2]
    away = np.empty((height, width), np.float32)
    for band in bands(Rect(0, 0, width, height)):
        behind = ground.at(np.arange(band.y, band.bottom)[:, None], np.arange(width))
        away[band.slices] = length(picture[band.slices][..., :3] - behind)
    reach = 4.5 * ground.noise + (0.5 if ground.plain else 3)
    matches = away < reach + (5 * _JPEG_NOISE if lossy and not could_be_paint(ground) else 0)
    if lossy or not ground.plain:  # specks of noise, and ringing that fills a block, with nothing solid near
        spread, strength = (8, 7 * _JPEG_NOISE) if lossy else (2, 8)
        matches |= ~grown(away > reach + strength, 1) & grown(matches, spread)
    return matches


def _clear(picture: Pixels, ground: Ground, matches: Bits, gaps: Gaps) -> Bits:
    if gaps is not Gaps.AUTO:
        return outside_only(matches) if gaps is Gaps.KEEP else matches
    if checks := ground.checks:
        shades = np.zeros(matches.shape, np.float32)
        for side in (1, -1):
            shades[length(picture[..., :3] - (ground.colour + side * checks.contrast)) < 3 * ground.noise + 2] = side
        return clear_of_checks(matches, np.outer(checks.rows, checks.columns), shades)
    return clear_of_flat(matches, picture[..., :3], ground, rim=1) if could_be_paint(ground) else matches


def _depths(picture: Pixels, ground: Ground, clear: Bits, least: int, progress: Progress) -> Pixels:
    """How many pixels from the clear ones each lies, as far as edges are soft and at `least`. Solid pixels have 255."""
    depth, reached = np.where(clear, np.uint8(0), np.uint8(255)), clear
    for step in range(1, _WIDEST_EDGE + 1):
        progress.report(0, 0)
        ring = grown(reached, 1) & ~reached
        ys, xs = (each[:: len(each) // _AT_ONCE + 1] for each in np.nonzero(ring))
        if not len(ys) or (
            step > least and _fading(picture, ground, ys, xs).mean() < (0.7 if step < least + 3 else 0.4)
        ):
            break
        depth[ring], reached = step, reached | ring
    return depth


def _around(shape: tuple[int, ...], ys: Ints, xs: Ints, steps: Ints) -> tuple[Ints, Ints]:
    """For each pixel, the places at every pair of `steps` down and across from it."""
    down, across = np.repeat(steps, len(steps)), np.tile(steps, len(steps))
    return (ys[:, None] + down).clip(0, shape[0] - 1), (xs[:, None] + across).clip(0, shape[1] - 1)


def _colours(picture: Pixels, places: tuple[Ints, Ints]) -> Pixels:
    return as_rgba(as_words(picture)[places])[..., :3]


def _projected(offset: Floats, others: Floats) -> tuple[Floats, Floats]:
    """How far along each of `others` an offset from the ground lies, and how far to the side of it."""
    alpha = np.einsum("nkc,nc->nk", others, offset) / np.maximum(squared_length(others), 1)
    return alpha, length(offset[:, None] - alpha.clip(0, 1)[..., None] * others)


def _fading(picture: Pixels, ground: Ground, ys: Ints, xs: Ints) -> Bits:
    """Which of the pixels are a mix of the ground and one of their neighbours."""
    behind = ground.at(ys, xs)
    offset = picture[ys, xs, :3] - behind
    others = _colours(picture, _around(picture.shape, ys, xs, np.arange(-1, 2))) - behind[:, None]
    alpha, aside = _projected(offset, others)
    return np.asarray(
        ((alpha > 0) & (alpha < 0.95) & (aside < 2 + 2 * ground.noise + 0.03 * length(offset)[:, None])).any(1)
    )


def _without_spill(colours: Floats, ground: Ground, picture: Pixels, near: tuple[Ints, Ints], depth: Pixels) -> Floats:
    """The colours with no more of the ground's hue than the solid art near them has. JPEG smears it into edges."""
    hue = (ground.colour @ TO_YCC[:3, 1:3]) / length(ground.colour @ TO_YCC[:3, 1:3])
    measure = TO_YCC[:3, 1:3] @ hue
    own = ((_colours(picture, near) @ measure) * (depth[near] == 255)).max(1).clip(0)
    return np.asarray(colours - (colours @ measure - own).clip(0)[:, None] * (hue @ TO_RGB[1:3, :3]))


def _common_colours(picture: Pixels, ground: Ground, solid: Bits) -> Floats:
    """Colours that fill some of the art, without those that are only a far commoner one fading into the ground."""
    words = as_words(picture)[solid]
    words, counts = np.unique(words[:: len(words) // 2**16 + 1], return_counts=True)
    order = np.argsort(-counts)[: min(4 * _COMMON_COLOURS, np.count_nonzero(counts > 2))]
    colours, counts = as_rgba(words[order])[:, :3].astype(np.float32), counts[order]
    offsets = colours - ground.colour
    alpha, aside = _projected(offsets, np.broadcast_to(offsets, (len(offsets), *offsets.shape)))
    faded = ((alpha < 0.99) & (aside < 1) & (counts > 8 * counts[:, None])).any(1)
    return colours[~faded][:_COMMON_COLOURS]


def _pinholes(picture: Pixels, ground: Ground, solid: Bits, common: Floats) -> Bits:
    """Where a flat ground shows through a hole or a crack that is too small to have a clear pixel.

    Such a pixel is exactly a mix of the ground and a common colour that lies near it.
    """
    words, holes = as_words(picture), np.zeros_like(solid)
    colours = distinct_colours(words[solid])
    if len(colours) > 8 * _AT_ONCE:  # among so many, some would be such a mix by chance
        return holes
    offsets = as_rgba(colours)[:, :3] - ground.colour
    for colour in common:
        alpha, aside = (
            each[:, 0] for each in _projected(offsets, np.broadcast_to(colour - ground.colour, (len(offsets), 1, 3)))
        )
        mixes = (aside < 1) & (alpha < 0.98) & ~np.isin(colours & COLOUR_BITS, common @ (1, 2**8, 2**16))
        if (plain := mixes & (alpha < 0.7)).any():
            near = grown(words & COLOUR_BITS == colour @ (1, 2**8, 2**16), 2)
            seeds = np.isin(words, colours[plain]) & near & solid
            holes |= grown(seeds, 1) & np.isin(words, colours[mixes]) & solid
    return holes


def _alphas(
    picture: Pixels, ys: Ints, xs: Ints, behind: Floats, depth: Pixels, width: int, common: Floats, noise: float
) -> tuple[Floats, Floats]:
    """Each pixel's alpha, and the offset from the ground of the solid colour that gives it."""
    offset = picture[ys, xs, :3] - behind
    spread = np.array([-1, -0.3, 0, 0.3, 1]) * max(width, 3) if noise else np.arange(-2, 3) * (width + 1) / 2
    steps = np.rint(spread).astype(int)
    near = _around(picture.shape, ys, xs, steps)
    colours = np.concatenate([_colours(picture, near), np.broadcast_to(common, (len(ys), *common.shape))], 1)
    others = colours - behind[:, None]
    # JPEG smears chroma, so in a noisy picture luma has the most say.
    alpha, aside = _projected(offset @ _MOSTLY_LUMA, others @ _MOSTLY_LUMA) if noise else _projected(offset, others)
    distance = np.hypot(near[0] - ys[:, None], near[1] - xs[:, None]) / width
    # Another edge pixel is on the line too, but short of its end: it serves only for want of a solid one.
    reach = length(others[:, : len(steps) ** 2])
    shortfall = 1 - reach / np.maximum(reach.max(1, keepdims=True), 1)
    cost = distance + _SHORTFALL_COST / 3 * shortfall  # in a noisy picture no pixel can be told to be solid
    if not noise:
        cost = np.where(depth[near] > width, distance, _EDGE_COST + _SHORTFALL_COST * shortfall)
    cost = np.concatenate([cost, _COMMON_COST * (length(others[:, len(steps) ** 2 :] - offset[:, None]) > 0.5)], 1)
    unfit = length(others) < 7 * noise if noise else alpha <= 0
    best = (aside / (1 + noise / 3) + cost + 1000 * unfit).argmin(1)
    # No colour lies outside the RGB cube, which sets the least alpha that can explain the pixel, rounding aside.
    least = ((np.abs(offset) - 0.5) / np.maximum(np.where(offset > 0, 255 - behind, behind), 1)).max(1)
    chosen = np.arange(len(ys)), best
    if noise:  # it would leave solid art a little clear, and the ground a little solid
        margin = np.minimum(3 * noise / np.maximum(length(others[chosen]), 1), 0.15)
        return ((alpha[chosen] - margin) / (1 - 2 * margin)).clip(0, 1), others[chosen]
    return np.maximum(alpha[chosen], least).clip(0, 1), others[chosen]
