"""Tells the figure in a frame from an opaque ground behind it."""

import numpy as np

from core.base.geometry import Rect
from core.compositor.cutout import Cutout, cut_out
from core.compositor.render_plan import shown_layers
from core.imaging.morphology import enclosed
from core.imaging.pixels import Pixels, Words, as_rgba, as_words
from core.model.document import Document

_SAMPLES_A_SIDE = 32
_GROUND_SHARE = 0.15  # of a frame's edge; the feet of a figure that stands on the edge take less
_FLAT_SHARE = 0.8  # of the edge, in such colours; with less, the ground is scenery
_MOST_ENCLOSED = 256 * 256  # in a larger frame, the ground's colour counts as ground even inside the figure


def has_ground(document: Document, frame: Rect) -> bool:
    """Whether a frame, by a sample of it, is opaque all round its edge."""
    return _is_opaque(_sample(document, frame))


def figure_pixels(document: Document, frame: Rect, part: Rect | None = None, step: int = 1) -> Pixels:
    """Every `step`th pixel of a part of a frame, as straight RGBA that is all zeros wherever the figure is not.

    An opaque frame's ground is the colours that run along its edge, or a bottom layer of scenery.
    """
    part = part or frame
    cutout = cut_out(document, part, step)
    sample = cutout if part == frame else _sample(document, frame)
    keep = cutout.ink
    if _is_opaque(sample):
        colours, counts = np.unique(_edge(as_words(sample.stored)), return_counts=True)
        common = counts >= _GROUND_SHARE * counts.sum()
        ground, flat = colours[common], counts[common].sum() >= _FLAT_SHARE * counts.sum()
        if not flat and (upper := _without_bottom_layer(document)) and _sample(upper, frame).ink.any():
            return figure_pixels(upper, frame, part, step)
        keep &= ~np.isin(as_words(cutout.stored), ground)
        if (room := Rect.around([frame, part])).w * room.h <= _MOST_ENCLOSED:
            inside = np.zeros((room.h, room.w), bool)
            whole = as_words(cut_out(document, frame).stored)
            inside[frame.within(room).slices] = enclosed(np.isin(whole, ground))
            keep |= inside[part.within(room).slices][::step, ::step] & cutout.ink
    if part != frame:
        xs, ys = np.arange(part.x, part.right, step), np.arange(part.y, part.bottom, step)
        keep &= ((ys >= frame.y) & (ys < frame.bottom))[:, None] & (xs >= frame.x) & (xs < frame.right)
    return as_rgba(as_words(cutout.stored) * keep)


def _sample(document: Document, frame: Rect) -> Cutout:
    return cut_out(document, frame, -(-min(frame.size) // _SAMPLES_A_SIDE))


def _is_opaque(cutout: Cutout) -> bool:
    solid = cutout.solid
    return bool(solid[0].all() and solid[-1].all() and solid[:, 0].all() and solid[:, -1].all())


def _edge(words: Words) -> Words:
    return np.concatenate([words[0], words[-1], words[:, 0], words[:, -1]])


def _without_bottom_layer(document: Document) -> Document | None:
    sheet = document.sheet
    if len(shown := shown_layers(sheet)) < 2:
        return None
    return document.but(sheet=sheet.with_layer(shown[0], sheet.layers[shown[0]].but(visible=False)))
