"""Finds what opaque art was flattened onto: one colour, a gentle shading, or a painted checkerboard."""

from dataclasses import dataclass

import numpy as np

from core.analysis.restoration.arrays import Floats, is_opaque, length
from core.analysis.restoration.lattice import even_lattice, share_on_borders, uneven_lattice
from core.imaging.pixels import Bits, Pixels, Rgb

_SAMPLES_A_SIDE = 48
_LEAST_SHARE, _LEAST_BORDER_SHARE = 0.12, 0.55
_MOST_NOISE = 9
_MOST_SHADING = 160  # the distance between the two farthest colours of a gentle shading


@dataclass(frozen=True)
class Checkerboard:
    """A checkerboard adds `contrast * rows[y] * columns[x]` to its mean colour."""

    contrast: Floats  # RGB
    rows: Floats  # from -1 to 1
    columns: Floats


@dataclass(frozen=True)
class Ground:
    shape: tuple[int, int]  # of the picture
    shading: Floats  # an RGB row for each of `_terms`; only the first if the ground is flat
    noise: float  # the standard deviation of a channel
    checks: Checkerboard | None = None

    @property
    def colour(self) -> Floats:
        """In the middle of the picture; of a checkerboard, the mean."""
        return np.asarray(self.shading[0])

    @property
    def plain(self) -> bool:
        """Whether it is exactly one colour, wherever it is far from the art."""
        return len(self.shading) == 1 and not self.noise and not self.checks

    def shade(self, ys: np.ndarray, xs: np.ndarray) -> Floats:
        """The RGB at these places, without any checks."""
        if len(self.shading) == 1:
            return np.broadcast_to(self.colour, (*np.broadcast_shapes(ys.shape, xs.shape), 3))
        return _terms(ys, xs, self.shape) @ self.shading

    def at(self, ys: np.ndarray, xs: np.ndarray) -> Floats:
        """The RGB of these pixels."""
        if not self.checks:
            return self.shade(ys, xs)
        pattern = self.checks.rows[ys] * self.checks.columns[xs]
        return np.asarray(self.colour + pattern[..., None] * self.checks.contrast)

    def without_checks(self, rgba: Floats) -> Floats:
        """The colours, moved towards the checkerboard's mean by as much as its shades differ from that."""
        assert self.checks
        contrast = np.append(self.checks.contrast, 0).astype(np.float32)
        along = (rgba @ contrast - self.colour @ contrast[:3]) / (contrast @ contrast)
        return np.asarray(rgba - along.clip(-1, 1)[..., None] * contrast)


def find_ground(picture: Pixels, colour: Rgb | None = None) -> Ground | None:
    """None if the picture has transparency, or no evident ground. Given its `colour`, there is always one."""
    height, width = shape = picture.shape[0], picture.shape[1]
    if colour is None and (min(shape) < 8 or not is_opaque(picture)):
        return None
    ys, xs = np.meshgrid(_spread(height), _spread(width), indexing="ij")
    border = ((ys == 0) | (xs == 0) | (ys == height - 1) | (xs == width - 1)).ravel()
    ys, xs = ys.ravel(), xs.ravel()
    samples = picture[ys, xs, :3].astype(np.float32)
    if colour is not None:
        away = length(samples - np.array(colour, np.float32))
        noise = float(np.median(away[away < 30])) / 1.5 if (away < 30).any() else 0
        return Ground(shape, np.array([colour], np.float32), noise)
    if checkerboard := _checkerboard(picture, samples[border]):
        return checkerboard
    ground, matches = _shaded(samples, _terms(ys, xs, shape), border, shape)
    # Scenery has large areas of much the same colour too, so a ground that varies must go nearly all the way round.
    least = _LEAST_BORDER_SHARE if ground.noise < 1.5 and len(ground.shading) == 1 else 0.75
    evident = matches[border].mean() > least and matches.mean() > _LEAST_SHARE
    gentle = ground.noise < _MOST_NOISE and length(np.ptp(ground.shade(ys, xs), axis=0)) < _MOST_SHADING
    return ground if evident and gentle else None


def _spread(extent: int, count: int = _SAMPLES_A_SIDE) -> np.ndarray:
    return np.linspace(0, extent - 1, min(extent, count)).astype(int)


def _terms(ys: np.ndarray, xs: np.ndarray, shape: tuple[int, int]) -> Floats:
    """Those of a quadratic surface over the picture."""
    y, x = np.broadcast_arrays((2 * ys / shape[0] - 1).astype(np.float32), (2 * xs / shape[1] - 1).astype(np.float32))
    return np.stack([np.ones_like(y), y, x, y * y, x * x, y * x], -1)


def _shaded(samples: Floats, terms: Floats, border: Bits, shape: tuple[int, int]) -> tuple[Ground, Bits]:
    """The surface that fits most of the border, and which of the samples lie on it."""
    flat = np.median(samples[border], 0)
    away = length(samples - flat)
    if np.mean(away[border] == 0) > _LEAST_BORDER_SHARE:
        return Ground(shape, flat[None], 0), away < 3
    flat_noise = usual = float(np.median(away[border]))
    matches = border & (away <= 2.5 * usual + 1)
    for _ in range(6):
        chosen = terms[matches].astype(float)
        # The border alone cannot tell a dome from a level ground, so the fit leans a little to level.
        leaning = np.diag([1e-6, 0, 0, 0.1, 0.1, 0]) + 1e-6 * np.eye(6)
        shading = np.linalg.solve(chosen.T @ chosen + leaning, chosen.T @ samples[matches]).astype(np.float32)
        away = length(samples - terms @ shading)
        usual = float(np.median(away[border]))
        before, matches = matches.sum(), away <= 2.5 * usual + 1.5
        if abs(matches.sum() - before) < 0.02 * before:
            break
    if flat_noise < 1.15 * usual + 0.3:
        shading = samples[matches].mean(0)[None]
    return Ground(shape, shading, max(usual / 1.5, 0.3)), matches


def _checkerboard(picture: Pixels, border: Floats) -> Ground | None:
    order = np.argsort(border.sum(1))
    if length(border[order[-len(order) // 10]] - border[order[len(order) // 10]]) < 6:
        return None
    dark, light = (np.median(border[part], 0) for part in np.array_split(order, 5)[::4])
    if length(light - dark) < 12:
        return None
    mean, contrast = (light + dark) / 2, (light - dark) / 2
    if np.mean(np.abs(_shades(border, mean, contrast)) > 0.6) < _LEAST_BORDER_SHARE:
        return None
    ys, xs = _spread(picture.shape[0], 32), _spread(picture.shape[1], 32)
    across = _shades(picture[ys, :, :3], mean, contrast)
    down = _shades(picture[:, xs, :3].swapaxes(0, 1), mean, contrast)
    columns, rows = _stripes(across), _stripes(down)
    if columns is None or rows is None:
        return None
    agreement = across * rows[ys, None] * columns
    if abs(agreement.sum()) < 0.6 * np.abs(agreement).sum() or np.mean(across != 0) < _LEAST_SHARE:
        return None
    rows *= np.sign(agreement.sum())
    rows, columns = _measured(down, columns[xs], rows), _measured(across, rows[ys], columns)
    pattern = rows[ys, None] * columns
    on_ground = (np.abs(across - pattern) < 0.5) & (np.abs(pattern) > 0.8)
    if on_ground.sum() < 32 or np.ptp(pattern[on_ground]) < 1:
        return None
    terms = np.stack([np.ones(on_ground.sum()), pattern[on_ground]], 1)
    colours = picture[ys, :, :3][on_ground]
    fit = np.linalg.solve(terms.T @ terms, terms.T @ colours).astype(np.float32)
    noise = float(np.median(length(colours - terms @ fit))) / 1.5
    return Ground((picture.shape[0], picture.shape[1]), fit[:1], noise, Checkerboard(fit[1], rows, columns))


def _shades(rgb: np.ndarray, mean: Floats, contrast: Floats) -> Floats:
    """From -1 for the dark squares' colour to 1 for the light squares'; 0 for colours that are neither, nor between."""
    offset = rgb - mean
    along = (offset @ contrast / (contrast @ contrast)).clip(-1, 1)
    return np.asarray(along * (length(offset - along[..., None] * contrast) < 18))


def _stripes(shades: Floats) -> Floats | None:
    """1 or -1 for each place along the lines, changing where the squares do."""
    steps = np.diff(shades) ** 2 * (shades[:, 1:] * shades[:, :-1] != 0)
    steps[:, 2:-2] *= np.abs(shades[:, 5:] - shades[:, :-5]) > 1.4  # grey art has steps too, but few go all the way
    profile = np.pad(steps.sum(0, dtype=float), 1)
    profile = np.maximum(profile - np.median(profile), 0)
    lattice = even_lattice(profile)
    if lattice is None or share_on_borders(profile, lattice) < 0.75:
        lattice = uneven_lattice(profile) or lattice
    if lattice is None:
        return None
    return np.asarray(np.searchsorted(lattice.borders, np.arange(shades.shape[1]) + 0.5) % 2 * 2 - 1, np.float32)


def _measured(shades: Floats, signs: Floats, stripes: Floats) -> Floats:
    """The stripes as the lines show them, blur and all. `signs` has the stripe that each line lies in."""
    fitting = (np.sum(shades * signs[:, None] * stripes, 1) > 0.6 * np.abs(shades).sum(1))[:, None] & (shades != 0)
    seen = np.sort(np.where(fitting, shades * signs[:, None], np.inf), 0)
    counts = fitting.sum(0)
    medians, known = seen[counts // 2, np.arange(len(stripes))], counts > 3
    full = max(float(np.quantile(np.abs(medians[known]), 0.7)), 0.5) if known.any() else 1
    return np.asarray(np.where(known, (medians / full).clip(-1, 1), stripes), np.float32)
