"""Sheets with more on them than frames, or with less than fills them. The weights are not fitted on these."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.base.geometry import Rect
from core.imaging.pixels import ink_bounds
from tests.core.analysis.slicing import layouts

_CREDITS = "art by Ann Lee", "CC BY-SA 4.0", "Made for the jam", "AUTHOR: KIM", "free to use, 2019", "Version 1.2 final"
_HEADINGS = "IDLE", "Walk", "attack", "JUMP", "Hurt", "DEATH", "climb", "SHOOT"
_PAINTS = (255, 255, 255), (255, 220, 40), (90, 255, 120), (120, 200, 255), (255, 140, 130)
_DARKS = (0, 0, 0), (30, 30, 90), (70, 20, 20)
LETTERINGS = "flat", "smooth", "motley", "shaded", "outlined", "shadowed"


def lettering(rng, text, style=None):
    """The text as a trimmed RGBA array."""
    style = style or rng.choice(LETTERINGS)
    font, paints = ImageFont.load_default(int(rng.integers(10, 17))), rng.permutation(_PAINTS)
    pen = ImageDraw.Draw(image := Image.new("RGBA", (20 * len(text), 30)))
    pen.fontmode = "L" if style == "smooth" else "1"
    around = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    for x, y in {"outlined": around, "shadowed": [(1, 1)]}.get(style, []):
        pen.text((3 + x, 3 + y), text, "black", font)
    pen.text((3, 3), text, tuple(paints[0]), font)
    pixels = np.array(image)
    fill = (pixels[..., :3] == paints[0]).all(2)
    ys, xs = np.nonzero(fill)
    if style == "shaded":
        pixels[fill, :3] = paints[0] * (1 - ys[:, None] / 30)
    elif style in ("motley", "outlined"):
        pixels[fill, :3] = paints[np.cumsum(~fill.any(0))[xs] // 3 % len(paints)]
    return pixels[ink_bounds(pixels[..., 3] > 0).slices]


def credited(rng, frames):
    """With a line or two of credits above or below the grid."""
    return _beside(rng, _grid(rng, frames), _lines(rng), gap=int(rng.integers(2, 9)))


def bannered(rng, frames):
    """With credits on a band of colour right across the sheet."""
    case, lines = _grid(rng, frames), _lines(rng, rng.choice(LETTERINGS[:4]))
    width = max(case.ink.shape[1], lines.shape[1] + 4)
    return _beside(rng, case, _on_panel(lines, width, int(rng.integers(1, 6)), _DARKS[rng.integers(3)]), gap=0)


def plaqued(rng, frames):
    """With credits in a box, plain or hollow."""
    lines, colour = _lines(rng, rng.choice(LETTERINGS[:4])), _DARKS[rng.integers(3)]
    panel = _on_panel(lines, lines.shape[1] + 8, 4, colour)
    if rng.random() < 0.5:
        panel[1:-1, 1:-1] = np.pad(lines, [(3,), (3,), (0,)])
    return _beside(rng, _grid(rng, frames), panel, gap=int(rng.integers(0, 5)))


def headed(rng, frames):
    """With a word over each row."""
    frames, counts = layouts.arranged(rng, frames)
    style, seed, room = rng.choice(LETTERINGS), rng.integers(99), 22
    tall = [None if frame is None else np.pad(frame, [(room, 0), (0, 0), (0, 0)]) for frame in frames]
    case = layouts.on_grid(tall, counts)
    case = _padded(case, 0, 0, max(0, 60 - case.ink.shape[1]))
    for top, word in zip(
        sorted({rect.y for rect in case.rects}), np.resize(rng.permutation(_HEADINGS), 99), strict=False
    ):
        letters = lettering(np.random.default_rng(seed), str(word), style)
        case.pixels[top + 2 : top + 2 + len(letters), 1 : 1 + letters.shape[1]] = letters
    return replace(case, rects=[Rect(x, y + room, w, h - room) for x, y, w, h in case.rects])


def guided(rng, frames):
    """With a thin box round each cell, and round some empty ones."""
    frames, counts = layouts.arranged(rng, frames)
    spacing, offset = int(rng.choice([1, 2, 3, 3, 4, 6])), int(rng.integers(1, 5))
    far = tuple(rng.integers(1, 60, 2).tolist())
    case = layouts.on_grid([*frames, None], [*counts[:-1], counts[-1] + 1], offset, spacing, far)
    colour = (*rng.integers(0, 256, 3), 255)
    for rect in case.rects:
        held = case.pixels[rect.slices].copy()
        case.pixels[rect.grown(1).slices] = colour
        case.pixels[rect.slices] = held
    return case


def tailed(rng, frames):
    """Cells that just hold the art, on a canvas of a power of two that they fall well short of."""
    bounds = ink_bounds(np.any([frame[..., 3] > 0 for frame in frames], 0))
    frames = [frame[bounds.slices] for frame in frames[: rng.integers(4, 22)]]
    rows = int(rng.choice([1, 1, 1, 2, 3]))
    case = layouts.on_grid(frames * rows, [len(frames)] * rows)
    below, right = ((1 << (side - 1).bit_length()) - side for side in case.ink.shape)
    return _padded(case, 0, below, right)


def roomy_cells(rng, frames):
    """Small figures in large cells of a size just over a round one."""
    h, w = frames[0].shape[:2]
    side = (max(w, h) // 16 + 2) * 16 + int(rng.choice([2, 4]))
    margins = [((side - each) // 2, (side - each + 1) // 2) for each in (h, w)]
    frames = [np.pad(frame, [*margins, (0, 0)]) for frame in frames[:12]]
    return layouts.on_grid(frames, [len(frames)] if rng.random() < 0.5 else [(len(frames) + 1) // 2] * 2)


KINDS = credited, bannered, plaqued, headed, guided, tailed, roomy_cells


def _grid(rng, frames):
    return (layouts.plain if rng.random() < 0.7 else layouts.strip)(rng, frames)


def _lines(rng, style=None):
    style, seed = style or rng.choice(LETTERINGS), rng.integers(99)
    texts = rng.permutation(_CREDITS)[: rng.integers(1, 3)]
    lines = [lettering(np.random.default_rng(seed), str(text), style) for text in texts]
    width = max(line.shape[1] for line in lines)
    return np.vstack([np.pad(line, [(0, 2), (0, width - line.shape[1]), (0, 0)]) for line in lines])[:-2]


def _on_panel(lines, width, margin, colour):
    panel = Image.new("RGBA", (width, len(lines) + 2 * margin), (*colour, 255))
    panel.alpha_composite(Image.fromarray(lines), ((width - lines.shape[1]) // 2, margin))
    return np.array(panel)


def _beside(rng, case, label, gap):
    """With the label above or below."""
    h, w = label.shape[:2]
    above, right = rng.random() < 0.4, max(0, w - case.ink.shape[1])
    case = _padded(case, (h + gap) * above, (h + gap) * (not above), right)
    left = int(rng.integers(case.ink.shape[1] - w + 1))
    case.pixels[np.s_[:h] if above else np.s_[-h:], left : left + w] = label
    return case


def _padded(case, above, below, right):
    margins = [(above, below), (0, right)]
    pixels, ink = np.pad(case.pixels, [*margins, (0, 0)]), np.pad(case.ink, margins)
    return replace(case, pixels=pixels, ink=ink, rects=[rect.moved(0, above) for rect in case.rects])
