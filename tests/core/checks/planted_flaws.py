"""Plants one flaw in one frame of a flat RGBA document. Each gives None if that frame has no place for it."""

from fractions import Fraction

import numpy as np
from scipy import ndimage

from core.checks.finding import FindingKind
from core.commands.pixels import MASK, plane_of, with_plane
from core.commands.values import set_animation
from core.compositor.cutout import cut_out
from core.imaging.pixels import ink_bounds
from core.model.transparency import Key, Mask

ROUND = np.ones((3, 3), bool)


def ground(document):
    rule = document.transparency
    return (*rule.ranges[0].low, 255) if isinstance(rule, Key) else (0, 0, 0, 255 * isinstance(rule, Mask))


def painted(document, rect, where, colour, layer=0):
    pixels = plane_of(document, layer).read(rect).copy()
    pixels[where] = colour
    return with_plane(document, layer, plane_of(document, layer).written(rect.origin, pixels))


def _blot(rng, room, side):
    """A square of pixels somewhere in `room`."""
    corners = np.argwhere(ndimage.binary_erosion(room, np.ones((2 * side - 1,) * 2)))
    if not len(corners):
        return None
    y, x = corners[rng.integers(len(corners))]
    return slice(y, y + side), slice(x, x + side)


def _inside(rng, ink):
    return _blot(rng, ndimage.binary_erosion(ink, ROUND, 2), int(rng.integers(1, 3)))


def _away(rng, ink):
    return _blot(rng, ndimage.binary_erosion(~ndimage.binary_dilation(ink, ROUND, 2), ROUND), int(rng.integers(1, 3)))


def _moved(document, frame, dx, dy):
    cutout = cut_out(document, frame.rect)
    document = painted(document, frame.rect, ..., ground(document))
    return painted(document, frame.rect.moved(dx, dy), cutout.ink, cutout.stored[cutout.ink])


def hole(rng, document, frame, ink):
    at = _inside(rng, ink)
    return at and painted(document, frame.rect, at, ground(document))


def near_key(rng, document, frame, ink):
    ring = ndimage.binary_dilation(ink) & ~ink & (rng.random(ink.shape) < rng.choice([0.1, 1]))
    key = np.array(ground(document))
    colour = key + np.where(key > 127, -1, 1) * [*rng.integers(1, 20, 3), 0]
    return painted(document, frame.rect, ring, colour) if ring.any() else None


def smoothed(rng, document, frame, ink):
    ring = ndimage.binary_dilation(ink) & ~ink
    nearest = ndimage.distance_transform_edt(~ink, return_distances=False, return_indices=True)
    art, share = cut_out(document, frame.rect).stored[tuple(nearest)][ring], rng.uniform(0.3, 0.7, (ring.sum(), 1))
    return (
        painted(document, frame.rect, ring, (art * share + (1 - share) * ground(document)).round())
        if ring.any()
        else None
    )


def stray(rng, document, frame, ink):
    at = _away(rng, ink)
    return at and painted(
        document, frame.rect, at, rng.choice(cut_out(document, frame.rect).stored[ink]) | [0, 0, 0, 255]
    )


def pushed_out(rng, document, frame, ink):
    """Two pixels over the right edge, where there is room."""
    box = ink_bounds(ink)
    dx = frame.rect.w - box.right + 2
    reach = box.moved(frame.rect.x + dx, frame.rect.y).grown(1)
    beyond = reach._replace(x=frame.rect.right, w=3)
    if box.w < 8 or beyond.right > document.sheet.size.w or cut_out(document, beyond).ink.any():
        return None
    return _moved(document, frame, dx, 0)


def jolt(rng, document, frame, ink):
    by = int(rng.choice([-3, -2, 2, 3]))
    dx, dy = (by, 0) if rng.random() < 0.5 else (0, by)
    box = ink_bounds(ink).moved(frame.rect.x + dx, frame.rect.y + dy)
    steps = next((len(a.steps) for a in document.animations if any(s.frame == frame.id for s in a.steps)), 0)
    return _moved(document, frame, dx, dy) if steps >= 3 and box.intersection(frame.rect) == box else None


def _place(document, frame):
    places = (
        (a, i)
        for a, each in enumerate(document.animations)
        for i, step in enumerate(each.steps)
        if step.frame == frame.id
    )
    return next(places, (0, 0))


def repeat(rng, document, frame, ink):
    animation, step = _place(document, frame)
    before = document.frames[document.animations[animation].steps[step - 1].frame] if step else None
    if before is None or (before.rect.size, before.pivot) != (frame.rect.size, frame.pivot):
        return None
    copied = painted(document, frame.rect, ..., plane_of(document, 0).read(before.rect))
    return None if copied is document else copied


def blank(rng, document, frame, ink):
    return painted(document, frame.rect, ..., ground(document))


def orphan(rng, document, frame, ink):
    animation, _ = _place(document, frame)
    steps = tuple(step for step in document.animations[animation].steps if step.frame != frame.id)
    return set_animation(document, animation, steps=steps)


def hurried(rng, document, frame, ink):
    animation, step = _place(document, frame)
    steps = list(document.animations[animation].steps)
    steps[step] = steps[step].but(duration=Fraction(int(rng.choice([5, 10, 25, 40])), 1000))
    return set_animation(document, animation, steps=tuple(steps)) if len(steps) > 1 else None


def mask_hole(rng, document, frame, ink):
    at = _inside(rng, ink & cut_out(document, frame.rect).stored[..., :3].any(2))
    return at and painted(document, frame.rect, at, 0, MASK)


def mask_patch(rng, document, frame, ink):
    at = _away(rng, ink)
    return at and painted(document, frame.rect, at, 255, MASK)


def mask_shift(rng, document, frame, ink):
    shifted = np.roll(ink, 1, int(rng.integers(2)))
    return None if (shifted == ink).all() else painted(document, frame.rect, ..., shifted * 255, MASK)


def ghost(rng, document, frame, ink):
    at = _away(rng, ink)
    return at and painted(document, frame.rect, at, (*rng.integers(1, 256, 3), 255))


# The rule that each needs, and what should be found.
PLANTS = {
    hole: ("key", FindingKind.KEY_INSIDE),
    near_key: ("key", FindingKind.FRINGE),
    smoothed: ("key", FindingKind.FRINGE),
    stray: ("alpha", FindingKind.STRAY),
    pushed_out: ("alpha", FindingKind.CUT),
    jolt: ("alpha", FindingKind.JITTER),
    repeat: ("alpha", FindingKind.DUPLICATE),
    blank: ("alpha", FindingKind.EMPTY),
    orphan: ("alpha", FindingKind.UNUSED),
    hurried: ("alpha", FindingKind.TIMING),
    mask_hole: ("mask", FindingKind.MASK_MISMATCH),
    mask_patch: ("mask", FindingKind.MASK_MISMATCH),
    mask_shift: ("mask", FindingKind.MASK_MISMATCH),
    ghost: ("mask", FindingKind.OUTSIDE_MASK),
}


def planted(plant, rng, document):
    """The document with the flaw, and the frame that has it; None if a few tries find no place."""
    frames = list(document.frames.values())
    for _ in range(12):
        frame = frames[rng.integers(len(frames))]
        ink = cut_out(document, frame.rect).ink
        if ink.sum() >= 24 and (flawed := plant(rng, document, frame, ink)):
            return flawed, frame
    return None
