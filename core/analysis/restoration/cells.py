"""Reads the art out of pictures with a pixel grid: each cell's colour, and whether it is ground."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.restoration.arrays import TO_RGB, TO_YCC, Floats, as_levels, beside, is_opaque, length, premultiplied
from core.analysis.restoration.clearing import clear_of_checks, clear_of_flat, could_be_paint, outside_only
from core.analysis.restoration.filters import BOXES, Filter, Reducer, reduced
from core.analysis.restoration.ground import Ground
from core.analysis.restoration.palette import find_palette, nearest
from core.analysis.restoration.pixel_grid import PixelGrid
from core.base.progress import Progress
from core.imaging.pixels import Bits, Pixels
from core.model.restoration import Gaps

_NEAREST_ART, _FARTHEST_GROUND = 13, 30  # levels from the ground's true colour, for a cell beside other art
_FEWEST_OF_A_COLOUR = 12
_LEAST_NOISE = 0.7
_MOST_NOISE = 2.6, 4.5  # of luma and chroma: colours that are plainly different are never merged


@dataclass(frozen=True)
class CellColours:
    colours: Floats  # premultiplied luma, chromas and alpha
    clear: Bits
    noise: Floats  # of each channel


class CellReader:
    """For pictures of one size and grid."""

    def __init__(self, grid: PixelGrid, shape: tuple[int, ...]) -> None:
        self._grid, self._shape = grid, shape
        self._reducers: dict[tuple[int, Filter], Reducer] = {}

    def read(self, picture: Pixels, ground: Ground | None, gaps: Gaps, progress: Progress) -> CellColours:
        rows, columns = self._grid.rows, self._grid.columns
        colours: Floats
        if self._grid.exact:
            colours = premultiplied(self.centres(picture)) @ TO_YCC
        else:
            colours = self._reduced(picture, rows.luma_filter, columns.luma_filter, progress)
            if (rows.chroma_filter, columns.chroma_filter) != (rows.luma_filter, columns.luma_filter):
                colours[..., 1:3] = self._reduced(picture, rows.chroma_filter, columns.chroma_filter, progress)[
                    ..., 1:3
                ]
            colours = (colours @ TO_RGB).clip(0, 255) @ TO_YCC  # undoing a blur can overshoot
        noise = self._noise()
        if ground is None:
            return CellColours(colours, colours[..., 3] < (0.5 if self._grid.exact else 24), noise)
        if ground.checks:
            return CellColours(colours, self._checks(picture, colours, ground, noise, gaps, progress), noise)
        shade = ground.shade(rows.lattice.centres[:, None], columns.lattice.centres)
        offsets = colours[..., :3] - shade @ TO_YCC[:3, :3]
        if self._grid.exact:
            matches = length(offsets) < 0.3 + 4 * ground.noise
        else:
            matches, noise = _matches(offsets, noise)
        if gaps is Gaps.KEEP:
            matches = outside_only(matches)
        elif gaps is Gaps.AUTO and could_be_paint(ground):
            matches = clear_of_flat(matches, colours @ TO_RGB[:, :3], ground)
        return CellColours(colours, matches, noise)

    def centres(self, picture: Pixels) -> Pixels:
        """The pixel in the middle of each cell."""
        ys, xs = (axis.lattice.centres.astype(int) for axis in (self._grid.rows, self._grid.columns))
        return picture.take(ys, 0, mode="clip").take(xs, 1, mode="clip")

    def _reducer(self, axis: int, filter: Filter) -> Reducer:
        if (axis, filter) not in self._reducers:
            lattice = (self._grid.columns if axis else self._grid.rows).lattice
            self._reducers[axis, filter] = Reducer(lattice, filter, self._shape[axis], sparing=not axis)
        return self._reducers[axis, filter]

    def _reduced(self, picture: Pixels, down: Filter, across: Filter, progress: Progress) -> Floats:
        opaque = is_opaque(picture)

        def read(rows: slice) -> Floats:
            progress.report(rows.start, len(picture))
            return picture[rows].astype(np.float32) if opaque else premultiplied(picture[rows])

        return reduced(read, self._reducer(0, down), self._reducer(1, across)) @ TO_YCC

    def _noise(self) -> Floats:
        """How far a cell's colour is likely to be off: by less than a pixel's, as a cell averages many."""
        rows, columns = self._grid.rows, self._grid.columns
        averaged = (rows.lattice.scale * columns.lattice.scale) ** 0.25
        luma, chroma = (np.minimum(rows.noise, columns.noise) / averaged).clip(_LEAST_NOISE, _MOST_NOISE)
        return np.array([luma, chroma, chroma, 2 * luma], np.float32)

    def _checks(
        self, picture: Pixels, colours: Floats, ground: Ground, noise: Floats, gaps: Gaps, progress: Progress
    ) -> Bits:
        checks = ground.checks
        assert checks
        rows, columns = self._grid.rows, self._grid.columns
        down, across = self._reducer(0, rows.luma_filter), self._reducer(1, columns.luma_filter)
        pattern = np.outer(down(checks.rows.__getitem__), across(checks.columns.__getitem__))
        contrast = checks.contrast @ TO_YCC[:3, :3]
        offsets = colours[..., :3] - ground.colour @ TO_YCC[:3, :3]
        reach = 4 * noise[:3] + 0.06 * length(contrast)
        matches = length((offsets - pattern[..., None] * contrast) / reach) < 1 + 0.5 * (np.abs(pattern) < 0.9)
        # Art of a shade between the squares' matches where a cell lies across both, but the ground varies there.
        down, across = self._reducer(0, BOXES[0]), self._reducer(1, BOXES[0])
        mean, square = (
            np.outer(down((checks.rows**n).__getitem__), across((checks.columns**n).__getitem__)) for n in (1, 2)
        )
        along = np.append(checks.contrast / (checks.contrast @ checks.contrast), 0).astype(np.float32)

        def read(part: slice) -> Floats:
            progress.report(part.start, len(picture))
            shade = picture[part] @ along
            return np.stack([shade, shade * checks.rows[part, None] * checks.columns], -1)

        shade, product = np.moveaxis(reduced(read, down, across), -1, 0)
        variance = square - mean**2
        matches &= (variance < 0.15) | (product - shade * mean > 0.4 * variance)
        if gaps is not Gaps.AUTO:
            return outside_only(matches) if gaps is Gaps.KEEP else matches
        light, dark = (length((offsets - side * contrast) / reach) < 1.4 for side in (1, -1))
        return clear_of_checks(matches, pattern, light.astype(np.float32) - dark)


def _matches(offsets: Floats, noise: Floats) -> tuple[Bits, Floats]:
    """Which cells are the ground's colour, given how far each is from it; and the noise, as the ground shows it.

    Ringing and bleeding reach only the cells beside the art, so those may be further off than the rest.
    """
    distance = length(offsets)
    far = (distance > _FARTHEST_GROUND) | _own_colours(offsets, distance, noise)
    rim = ~far & np.any(beside(far), 0)
    if rim.sum() > 20:
        luma, blue, red = np.quantile(np.abs(offsets[rim]), 0.6, 0) / 0.84
        luma, chroma = np.clip([luma, np.hypot(blue, red) / 1.2], noise[:2], _MOST_NOISE)
        noise = np.array([luma, chroma, chroma, noise[3]], np.float32)
    away = length(offsets / noise[:3])
    contrast = np.max(beside(distance), 0)
    bled = ((away < 10) & (distance < 0.25 * contrast)) | (distance < _NEAREST_ART / 2)
    matches = ((away < 4.5) | bled) & ~(far & (distance <= _FARTHEST_GROUND))
    return matches | _specks(~matches & ~far, matches), noise


def _specks(faint: Bits, matches: Bits) -> Bits:
    """Those of the `faint` cells that lie out in the ground. JPEG leaves a few, far beyond its usual error."""
    return faint & (np.sum(beside(matches, True), 0, np.uint8) >= 2) & (np.sum(beside(faint), 0, np.uint8) <= 1)


def _own_colours(offsets: Floats, distance: Floats, noise: Floats) -> Bits:
    """The cells near the ground's colour that are art: many share their colour, and few lie on the way to it."""
    own = np.zeros(distance.shape, bool)
    near = (distance > 2 * noise[0]) & (distance <= _FARTHEST_GROUND)
    points = offsets[near]
    doubtful = points[(length(points / noise[:3]) > 7) & (length(points) > _NEAREST_ART)]
    if len(doubtful) < _FEWEST_OF_A_COLOUR:
        return own
    boxes = np.rint(doubtful / 6).astype(int) @ (1, 16, 256)
    names, sizes = np.unique(boxes, return_counts=True)
    for name in names[np.argsort(-sizes)[:4]]:
        colour = doubtful[boxes == name].mean(0)
        at, between = (length(points - share * colour) < length(colour) / 4 for share in (1, 0.5))
        if at.sum() > 4 * between.sum() + _FEWEST_OF_A_COLOUR:
            own[near] |= length(points - colour) < length(points)
    return own


def with_one_palette(pictures: Sequence[CellColours], count: int | None) -> list[Pixels]:
    """The cells as RGBA, each given the nearest colour of a palette that is found from them all."""
    noise = np.max([cells.noise for cells in pictures], 0)
    results = [np.zeros((*cells.clear.shape, 4), np.uint8) for cells in pictures]
    points = [_solid_if_nearly(cells.colours[~cells.clear]) / noise for cells in pictures]
    if not any(map(len, points)):
        return results
    palette = find_palette(np.concatenate(points), noise, count)
    rgba = (palette * noise) @ TO_RGB
    rgba[:, :3] *= 255 / np.maximum(rgba[:, 3:], 1)
    for result, cells, colours in zip(results, pictures, points, strict=True):
        result[~cells.clear] = as_levels(rgba)[nearest(colours, palette)]
    return results


def _solid_if_nearly(colours: Floats) -> Floats:
    alpha = colours[:, 3:]
    return np.asarray(colours * np.where(alpha > 228, 255 / np.maximum(alpha, 1), 1), np.float32)
