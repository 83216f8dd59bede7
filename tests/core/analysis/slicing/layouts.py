"""Lays frames out in the ways that artists and tools do, and knows the right answer."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw

from core.analysis.keying.detect import guess_key
from core.analysis.slicing.sheet_colours import ink_of
from core.base.geometry import Rect
from core.imaging.pixels import ink_bounds
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import OwnAlpha

KEYS = ((255, 0, 255), (0, 255, 0), (0, 128, 128), (255, 255, 255), (1, 1, 1), (147, 187, 236), (0, 64, 128))


@dataclass(frozen=True)
class Case:
    style: str
    pixels: np.ndarray
    ink: np.ndarray  # of the sprites alone: no background, lines or captions
    rects: list
    aligned: bool = True  # on a grid, so every frame must be cut at the same place
    name: str = "sheet.png"

    def document(self):
        sheet = Sheet.of(self.pixels)
        return Document(sheet, guess_key(sheet) or OwnAlpha())

    def judge(self):
        """Tells whether rectangles hold every sprite whole and alone, and in step. Of loose ones, nine in ten."""
        true = [rect for rect in self.rects if self.ink[rect.slices].any()]
        owner = np.zeros(self.ink.shape, np.uint16)
        for number, rect in enumerate(true, 1):
            owner[rect.slices][self.ink[rect.slices]] = number
        least = np.bincount(owner.ravel(), minlength=len(true) + 1) * (1 if self.aligned else 0.99)
        needed = len(true) if self.aligned else 0.9 * len(true)

        def right(found):
            if not needed <= len(found) <= (1 if self.style == "single" else 4 * len(true) + 40):
                return False
            shifts = {}
            for x, y, w, h in found:
                held = owner[max(y, 0) : y + h, max(x, 0) : x + w]
                held = held[held > 0]
                if len(held) and held.min() == held.max() and len(held) >= least[held[0]]:
                    shifts[held[0]] = x - true[held[0] - 1].x, y - true[held[0] - 1].y
                elif len(held) and self.aligned:
                    return False
            return len(shifts) >= needed and (not self.aligned or len(set(shifts.values())) == 1)

        return right

    def plays_right(self, document):
        """Whether the steps pass `judge`; and, on a grid, are no smaller than its cells and show nothing else."""
        steps = {document.frames[step.frame].rect for each in document.animations for step in each.steps}
        if not self.judge()(steps):
            return False
        foreign, (w, h) = ink_of(document), self.rects[0].size
        for rect in self.rects:
            foreign[rect.grown(2 * (self.style == "extruded")).slices] = False
        return not self.aligned or all(
            step.w >= w and step.h >= h and not foreign[step.intersection(document.sheet.rect).slices].any()
            for step in steps
        )


def any_layout(rng, frames):
    """`frames` are RGBA arrays of one size, none empty."""
    style = rng.choice(list(STYLES), p=np.array([share for _, share in STYLES.values()]) / 100)
    case = STYLES[style][0](rng, frames)
    if (
        style != "ripped"
        and case.ink.mean() < 0.7
        and case.pixels[..., 3][case.ink].mean() > 240
        and rng.random() < 0.2
    ):
        case = keyed(case, KEYS[rng.integers(len(KEYS))])
    if max(case.ink.shape) < 260 and rng.random() < 0.12:
        case = scaled(case, int(rng.integers(2, 5)))
    return replace(case, style=str(style))


def on_grid(frames, counts, offset=0, spacing=0, far=None, extruded=0):
    """`counts` says how many frames each row holds; None in `frames` leaves a cell empty."""
    h, w = next(frame for frame in frames if frame is not None).shape[:2]
    far_x, far_y = far or (offset, offset)
    size = (
        offset + len(counts) * (h + spacing) - spacing + far_y,
        offset + max(counts) * (w + spacing) - spacing + far_x,
    )
    places = [(column, row) for row, count in enumerate(counts) for column in range(count)]
    rects = [Rect(offset + column * (w + spacing), offset + row * (h + spacing), w, h) for column, row in places]
    pixels = np.zeros((*size, 4), np.uint8)
    for frame, rect in zip(frames, rects, strict=False):
        if frame is not None:
            pixels[rect.grown(extruded).slices] = np.pad(frame, [(extruded,), (extruded,), (0,)], "edge")
    return Case("grid", pixels, pixels[..., 3] > 0, rects)


def keyed(case, colour):
    pixels = case.pixels.copy()
    clear = pixels[..., 3] < 128
    pixels[clear, :3], pixels[..., 3] = colour, 255
    return replace(case, pixels=pixels, ink=case.ink & (pixels[..., :3] != colour).any(2))


def scaled(case, by):
    pixels, ink = (array.repeat(by, 0).repeat(by, 1) for array in (case.pixels, case.ink))
    return replace(case, pixels=pixels, ink=ink, rects=[Rect(*(by * side for side in rect)) for rect in case.rects])


def on_round_canvas(rng, case):
    """Of a size that many grids would fit, as atlases and ripped sheets mostly are."""
    step = int(rng.choice([8, 16, 32, 64, 128]))
    margins = [(0, -side % step) for side in case.ink.shape]
    return replace(case, pixels=np.pad(case.pixels, [*margins, (0, 0)]), ink=np.pad(case.ink, margins))


def plain(rng, frames):
    frames, counts = arranged(rng, frames)
    return on_grid(frames, counts)


def strip(rng, frames):
    frames = _recelled(rng, _some(rng, frames, rng.integers(2, 16)))
    return on_grid(frames, [len(frames)] if rng.random() < 0.75 else [1] * len(frames))


def spaced(rng, frames):
    spacing = int(rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 5, 8, 10]))
    offset = int(rng.choice([0, spacing, spacing, spacing // 2, rng.integers(1, 12)]))
    far = int(rng.choice([offset, offset, offset, spacing, 0]))
    return on_grid(*arranged(rng, frames), offset, spacing, (far, far))


def roomy(rng, frames):
    """On a canvas larger than the grid: a power of two, or whatever it happened to be."""
    frames, counts = arranged(rng, frames)
    h, w = on_grid(frames, counts).ink.shape
    far = [(1 << (side - 1).bit_length()) - side for side in (w, h)] if rng.random() < 0.7 else rng.integers(0, 40, 2)
    return on_grid(frames, counts, far=tuple(map(int, far)))


def extruded(rng, frames):
    by = int(rng.choice([1, 1, 2]))
    return on_grid(*arranged(rng, frames), by, 2 * by, extruded=by)


def lined(rng, frames):
    thickness = int(rng.choice([1, 1, 1, 2]))
    frames, counts = arranged(rng, frames)
    case = on_grid(frames, counts, thickness * int(rng.random() < 0.7), thickness)
    lines = np.ones(case.ink.shape, bool)
    for rect in on_grid(frames, [max(counts)] * len(counts), case.rects[0].x, thickness).rects:
        lines[rect.slices] = False
    case.pixels[lines] = (*rng.integers(0, 256, 3), 255)
    return case


def captioned(rng, frames):
    """With words in empty cells, or a credit underneath."""
    frames, counts = arranged(rng, frames)
    if rng.random() < 0.5:
        case = on_grid(frames, counts, far=(0, int(rng.integers(13, 33))))
        return _written(case, [(2, case.rects[-1].bottom + 1, "by Ann, free to use")])
    case = on_grid(frames, counts, far=(math.ceil(36 / frames[0].shape[1]) * frames[0].shape[1], 0))
    ends = [case.rects[end - 1] for end in np.cumsum(counts)]
    return _written(case, [(end.right + 2, end.y + end.h // 2 - 6, rng.choice(["IDLE", "run", "HIT"])) for end in ends])


def single(rng, frames):
    frame = frames[rng.integers(len(frames))]
    return on_grid([trimmed(frame) if rng.random() < 0.4 else frame], [1])


def loose(rng, frames, box=None):
    """Trimmed, and set down by eye in rows."""
    sprites = [np.pad(trimmed(frame), [(box or 0,), (box or 0,), (0,)]) for frame in _some(rng, frames * 2, 40)]
    gap, columns = int(rng.integers(2, 9)), int(rng.integers(4, 11))
    rects, y = [], gap
    for start in range(0, len(sprites), columns):
        x, row = gap, sprites[start : start + columns]
        y += max(len(sprite) for sprite in row)
        for sprite in row:
            rects.append(Rect(x, y - len(sprite), sprite.shape[1], len(sprite)))
            x = rects[-1].right + gap + int(rng.integers(0, 7))
        y += gap + int(rng.integers(0, 9))
    return placed(sprites, rects, gap)


def ripped(rng, frames):
    """Each sprite in a box of a second background colour."""
    case = loose(rng, frames, int(rng.integers(1, 5)))
    outer, inner = rng.permutation(KEYS)[:2]
    for rect in case.rects:
        box = case.pixels[rect.slices]
        box[box[..., 3] < 128] = (*inner, 255)
    return keyed(replace(case, ink=case.ink & (case.pixels[..., :3] != inner).any(2)), outer)


def packed(rng, frames):
    """Trimmed, and put on shelves by a packer."""
    sprites = [trimmed(frame) for frame in _some(rng, frames * 2, 60)]
    turned, padding = rng.random() < 0.5, int(rng.choice([0, 1, 1, 2, 2]))
    sprites = sorted((sprite.swapaxes(0, 1) if turned else sprite for sprite in sprites), key=len, reverse=True)
    width = math.sqrt(sum(sprite[..., 0].size for sprite in sprites)) * rng.uniform(1, 1.6)
    rects, x, y = [], 0, 0
    for sprite in sprites:
        if x and x + sprite.shape[1] > width:
            x, y = 0, Rect.around(rects).bottom + padding
        rects.append(Rect(x, y, sprite.shape[1], len(sprite)))
        x = rects[-1].right + padding
    if turned:
        sprites, rects = [sprite.swapaxes(0, 1) for sprite in sprites], [Rect(y, x, h, w) for x, y, w, h in rects]
    return placed(sprites, rects, int(rng.choice([0, padding, rng.integers(40)])))


STYLES = {
    layout.__name__: (layout, share)
    for layout, share in [
        *[(plain, 22), (strip, 24), (spaced, 10), (roomy, 7), (extruded, 3), (lined, 4), (captioned, 5)],
        *[(single, 8), (loose, 6), (ripped, 3), (packed, 8)],
    ]
}


def _some(rng, frames, count):
    start = rng.integers(max(1, len(frames) - count + 1))
    return frames[start : start + count]


def trimmed(frame):
    return frame[ink_bounds(frame[..., 3] > 0).slices]


def _recelled(rng, frames):
    """In their own cell, one that just holds them all, or a larger one."""
    choice = rng.random()
    if choice < 0.55 or np.mean([frame[..., 3] > 0 for frame in frames]) > 0.85:
        return frames
    bounds = ink_bounds(np.any([frame[..., 3] > 0 for frame in frames], 0))
    w, h = max(bounds.w, 6), max(bounds.h, 6)
    if choice > 0.85:
        w = h = math.ceil(max(w, h) * rng.choice([1, 1, 1.5, 2]) / 8) * 8
    elif choice > 0.7:
        w, h = w + int(rng.integers(12)), h + int(rng.integers(12))
    left, top = (w - bounds.w) // 2, (h - bounds.h) // int(rng.integers(1, 3))
    margins = (top, h - bounds.h - top), (left, w - bounds.w - left), (0, 0)
    return [np.pad(frame[bounds.slices], margins) for frame in frames]


def arranged(rng, frames):
    """Rows that are full, or that each end where their animation does; sometimes with holes."""
    frames = _recelled(rng, _some(rng, frames, rng.integers(6, 80)))
    columns, ragged = int(rng.integers(2, max(3, min(13, len(frames) // 2 + 2)))), rng.random() < 0.35
    counts = []
    while (left := len(frames) - sum(counts)) > 0:
        counts.append(min(left, int(rng.integers(1, columns + 1)) if ragged and counts else columns))
    if rng.random() < 0.12:
        frames = [None if number > 1 and rng.random() < 0.15 else frame for number, frame in enumerate(frames)]
    return frames, counts


def placed(sprites, rects, margin):
    bounds = Rect.around(rects)
    pixels = np.zeros((bounds.bottom + margin, bounds.right + margin, 4), np.uint8)
    for sprite, rect in zip(sprites, rects, strict=True):
        pixels[rect.slices] = sprite
    return Case("loose", pixels, pixels[..., 3] > 0, rects, aligned=False)


def _written(case, words):
    image = Image.fromarray(case.pixels).copy()
    pen = ImageDraw.Draw(image)
    pen.fontmode = "1"
    for x, y, text in words:
        pen.text((x, y), str(text), (30, 30, 40, 255))
    pixels = np.array(image)
    for rect in case.rects:
        pixels[rect.slices] = case.pixels[rect.slices]
    return replace(case, pixels=pixels)
