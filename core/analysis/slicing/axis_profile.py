"""Measurements along one axis of a sheet. Written for columns; a transposed sheet gives its rows."""

import math
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.analysis.slicing.sheet_ink import SheetInk
from core.analysis.slicing.weights import Features
from core.imaging.pixels import Words, as_rgba

Floats: TypeAlias = NDArray[np.floating]
Ints: TypeAlias = NDArray[np.integer]

_SAMPLED_PIXELS = 2**16
_FEWEST_SAMPLED_ROWS = 32
_FULL_EDGE = 0.25  # a change of colour this large, of the full range, is as much an edge as any


class AxisProfile:
    """Arrays named for a boundary are indexed by the column to its right."""

    def __init__(self, picture: SheetInk, mass: Ints, row_mass: Ints) -> None:
        self.picture = picture
        self.length = len(mass)
        self.mass = mass  # ink in each column
        self.lines = picture.lines[0]
        inked = np.flatnonzero(mass)
        self.start, self.stop = int(inked[0]), int(inked[-1]) + 1

        colours = _sample(picture, np.flatnonzero(row_mass))
        alpha = colours[3]
        change = np.abs(np.diff(colours)).max(0)
        step = np.minimum(change / _FULL_EDGE, 1)
        shared = np.minimum(alpha[:, 1:], alpha[:, :-1])
        self.edge = np.pad(step.sum(0), 1)  # at each boundary, how much the picture changes
        self.contact = np.pad(shared.sum(0), 1)  # how much ink meets ink
        self.continuity = np.pad((shared * (1 - 0.8 * step)).sum(0), 1)  # and carries on in the same colour
        self.contrast = np.pad((shared * change).sum(0), 1) / (self.contact + 1)  # or how sharply it does not
        self.sorted_continuity = np.sort(self.continuity[self.start + 1 : self.stop])
        self.sorted_contrast = np.sort(self.contrast)
        self.zoom = _zoom(self.edge)

        # Unequal weights, so that hues of one brightness differ too.
        tone = np.tensordot(np.array([0.5, 0.9, 0.2, 0.5], np.float32), colours[..., self.start : self.stop], 1)
        self.shape_correlation = _autocorrelation(tone - tone.mean(1, keepdims=True), self.length)
        self.detail_correlation = _autocorrelation(np.diff(tone, prepend=tone[:, :1]), self.length)
        self.correlation = self.shape_correlation + self.detail_correlation
        outline = np.sqrt(mass[None, self.start : self.stop])
        self.mass_correlation = _autocorrelation(outline - outline.mean(), self.length)

    @cached_property
    def context(self) -> Features:
        """Features of the picture itself. The same for every guess, so they count only together with others."""
        width, height = self.picture.size
        solid = self.mass.sum() / (width * height)
        return {"solid": solid, "opaque": float(solid > 0.97), "large sheet": min(2, math.log2(width * height) / 10)}


def profiles_of(picture: SheetInk) -> tuple[AxisProfile, AxisProfile]:
    """Along x and along y. The picture must have shapes."""
    bits = picture.shapes.view(np.uint8)
    columns, rows = bits.sum(0, np.uint16).astype(int), bits.sum(1, np.uint16).astype(int)
    return AxisProfile(picture, columns, rows), AxisProfile(picture.transposed(), rows, columns)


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


def _autocorrelation(rows: Floats, length: int) -> Floats:
    """For each shift up to twice `length`, the correlation of the rows with themselves."""
    width = rows.shape[1]
    padded = 1 << (2 * width - 1).bit_length()
    spectrum = np.fft.rfft(rows, padded)
    products = np.fft.irfft((spectrum.real**2 + spectrum.imag**2).sum(0, np.float64), padded)[:width]
    energy = (rows**2).sum(0, np.float64)
    left, right = energy.cumsum()[::-1], energy[::-1].cumsum()[::-1]
    # The floor keeps a chance match of the two far ends from counting as much as a match of the whole.
    correlation = products / (np.maximum(np.sqrt(left * right), 0.3 * energy.sum()) + 1e-6)
    return np.pad(correlation, (0, 2 * length + 2 - width))
