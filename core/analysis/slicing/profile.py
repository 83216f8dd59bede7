"""What can be measured along one side of a picture. Written for columns; a turned picture gives its rows."""

import math
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.analysis.slicing.picture import SheetInk
from core.analysis.slicing.weights import Clues
from core.imaging.pixels import Words, as_rgba

Floats: TypeAlias = NDArray[np.floating]
Ints: TypeAlias = NDArray[np.integer]

_SAMPLED_PIXELS = 2**16
_FEWEST_SAMPLED_ROWS = 32
_PLAIN_STEP = 0.25  # a change of colour this large, of the full range, is as much an edge as any


class Profile:
    """Arrays named for a boundary are indexed by the column to its right."""

    def __init__(self, picture: SheetInk, mass: Ints, inked_rows: Ints) -> None:
        self.picture = picture
        self.length = len(mass)
        self.mass = mass  # ink in each column
        self.lines = picture.lines[0]
        inked = np.flatnonzero(mass)
        self.start, self.stop = int(inked[0]), int(inked[-1]) + 1

        colours = _sample(picture, inked_rows)
        alpha = colours[3]
        change = np.abs(np.diff(colours)).max(0)
        step = np.minimum(change / _PLAIN_STEP, 1)
        shared = np.minimum(alpha[:, 1:], alpha[:, :-1])
        self.edge = np.pad(step.sum(0), 1)  # at each boundary, how much the picture changes
        self.contact = np.pad(shared.sum(0), 1)  # how much ink meets ink
        self.flow = np.pad((shared * (1 - 0.8 * step)).sum(0), 1)  # and carries on in the same colour
        self.jolt = np.pad((shared * change).sum(0), 1) / (self.contact + 1)  # or how sharply it does not
        self.flows, self.jolts = np.sort(self.flow[self.start + 1 : self.stop]), np.sort(self.jolt)
        self.zoom = _zoom(self.edge)

        # Unequal weights, so that hues of one brightness differ too.
        tone = np.tensordot(np.array([0.5, 0.9, 0.2, 0.5], np.float32), colours[..., self.start : self.stop], 1)
        self.shape_likeness = _likeness(tone - tone.mean(1, keepdims=True), self.length)
        self.detail_likeness = _likeness(np.diff(tone, prepend=tone[:, :1]), self.length)
        self.likeness = self.shape_likeness + self.detail_likeness
        outline = np.sqrt(mass[None, self.start : self.stop])
        self.mass_likeness = _likeness(outline - outline.mean(), self.length)

    @cached_property
    def context(self) -> Clues:
        """What kind of picture this is. The same for every guess, so it counts only together with other clues."""
        width, height = self.picture.size
        solid = self.mass.sum() / (width * height)
        return {"solid": solid, "opaque": float(solid > 0.97), "large sheet": min(2, math.log2(width * height) / 10)}


def profiles_of(picture: SheetInk) -> tuple[Profile, Profile]:
    """Along x and along y. The picture must have shapes."""
    bits = picture.shapes.view(np.uint8)
    columns, rows = bits.sum(0, np.uint16).astype(int), bits.sum(1, np.uint16).astype(int)
    return Profile(picture, columns, np.flatnonzero(rows)), Profile(picture.turned(), rows, np.flatnonzero(columns))


def _sample(picture: SheetInk, rows: Ints) -> Floats:
    """Some rows, drawn at random: a stride could fall in step with the grid."""
    most = max(_FEWEST_SAMPLED_ROWS, _SAMPLED_PIXELS // picture.size.w)
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    return premultiplied(picture.words[rows] * picture.shapes[rows])


def premultiplied(words: Words) -> Floats:
    """Red, green, blue and alpha planes, from 0 to 1."""
    colours = np.moveaxis(as_rgba(np.ascontiguousarray(words)), 2, 0).astype(np.float32, order="C") / 255
    colours[:3] *= colours[3]
    return colours


def _zoom(edge: Floats) -> int:
    """How many times the art was enlarged."""
    changes = np.flatnonzero(edge)
    return int(np.gcd.reduce(np.diff(changes))) if len(changes) > 6 else 1


def _likeness(rows: Floats, length: int) -> Floats:
    """For each shift up to twice `length`, the correlation of the rows with themselves."""
    width = rows.shape[1]
    padded = 1 << (2 * width - 1).bit_length()
    spectrum = np.fft.rfft(rows, padded)
    products = np.fft.irfft((spectrum.real**2 + spectrum.imag**2).sum(0, np.float64), padded)[:width]
    energy = (rows**2).sum(0, np.float64)
    left, right = energy.cumsum()[::-1], energy[::-1].cumsum()[::-1]
    # The floor keeps a chance match of the two far ends from counting as much as a match of the whole.
    likeness = products / (np.maximum(np.sqrt(left * right), 0.3 * energy.sum()) + 1e-6)
    return np.pad(likeness, (0, 2 * length + 2 - width))
