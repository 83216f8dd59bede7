"""Where the borders between enlarged pixels lie along one axis. An enlarged pixel is called a cell.

A profile has a value for each border between two of the picture's pixels, its two ends included: how much the picture
changes there.
"""

from dataclasses import dataclass

import numpy as np

from core.analysis.restoration.arrays import Floats, Ints, weighted_median

SMALLEST_SCALE = 1.45
_FEWEST_BORDERS = 5
_LEAST_END_CELL = 0.4  # of a cell, for one that the picture's edge cuts to be kept


@dataclass(frozen=True)
class Lattice:
    borders: Floats  # one more than there are cells; the first and last may lie outside the picture
    even: bool = True

    @classmethod
    def regular(cls, scale: float, offset: float, extent: int) -> "Lattice":
        first = int(np.ceil((_LEAST_END_CELL * scale - offset) / scale)) - 1
        last = int(np.floor((extent - _LEAST_END_CELL * scale - offset) / scale)) + 1
        return cls(offset + scale * np.arange(first, max(last, first + 1) + 1))

    @property
    def count(self) -> int:
        return len(self.borders) - 1

    @property
    def scale(self) -> float:
        return float(self.borders[-1] - self.borders[0]) / self.count

    @property
    def centres(self) -> Floats:
        return (self.borders[1:] + self.borders[:-1]) / 2

    def border_near(self, place: float) -> int:
        """The number of the border nearest to a place in the picture. Past the picture's ends they go on evenly."""
        inside = min(max(place, self.borders[0]), self.borders[-1])
        return round(float(np.interp(inside, self.borders, np.arange(self.count + 1)) + (place - inside) / self.scale))

    def places_of(self, cells: Floats) -> Floats:
        """Where positions that are counted in cells lie in the picture."""
        return np.asarray(np.interp(cells, np.arange(self.count + 1), self.borders))


def exact_lattice(changes: Ints, extent: int) -> Lattice | None:
    """The coarsest even lattice that has a border of its own at each of `changes`, to the nearest pixel."""
    gaps = np.diff(changes)
    if len(changes) < _FEWEST_BORDERS or np.mean(gaps == 1) > 0.6:
        return None
    frequencies, waves = _spectrum(np.bincount(changes, minlength=extent + 1).astype(float))
    strength = np.abs(waves) / len(changes)
    likely = _is_peak(strength) & (strength > 0.6 * np.sinc(frequencies))
    likely &= (frequencies > 1 / (gaps.min() + 1)) & (frequencies < 1 / SMALLEST_SCALE)
    numberings = [_numbered(changes * frequency) for frequency in frequencies[likely][:40]]
    if gaps.min() == 1:  # at 1.5 every other border falls midway between two, and may go either way: it has no period
        numberings.append(np.rint(changes / 1.5))
    fits = []
    for numbers in numberings:
        steps = np.diff(numbers)
        if steps.min() >= 1 and np.mean(steps == 1) >= 0.3:  # art has detail of one pixel; a drawing of boxes has none
            scale, offset = np.polyfit(numbers, changes, 1)
            # Rounding moves a border by up to half a pixel either way, and tilts the fitted line a little.
            if (error := np.ptp(changes - scale * numbers)) < (1.25 if scale < 2.2 else 1.6):
                cropped = any(abs((end / scale + 0.5) % 1 - 0.5) * scale > 0.5 for end in (offset, extent - offset))
                fits.append((error > 0.01, cropped, error, scale, offset))
    if not fits:
        return None
    # Scales that are nearly alike fit the sprites equally well, and differ in the gaps between them. One under 2 may
    # be only an alias of one over 2.
    coarsest = fits[0][3]
    *_, scale, offset = min(fit for fit in fits if fit[3] > 0.85 * coarsest and (fit[3] > 1.999 or coarsest < 1.999))
    borders = Lattice.regular(scale, offset, extent).borders
    borders[np.rint((changes - borders[0]) / scale).astype(int).clip(0, len(borders) - 1)] = changes
    return Lattice(np.rint(borders))


def _numbered(places: Floats) -> Floats:
    """Whole numbers for places that lie near them but for a common offset."""
    parts = np.sort(places % 1)
    spaces = np.diff(parts, append=parts[0] + 1)
    return np.asarray(np.floor(places - parts[spaces.argmax()] - spaces.max() / 2))


def even_lattice(profile: Floats, scale: float | None = None, shift: float = 0) -> Lattice | None:
    """The even lattice that has the profile's period, moved by `shift` cells. `scale` is taken as nearly right."""
    frequencies, waves = _spectrum(profile)
    if scale:
        allowed = np.abs(frequencies * scale - 1) < 0.02
    else:
        places, heights = _peaks(profile)
        if len(places) < _FEWEST_BORDERS:
            return None
        # Slower waves come of the layout of the sprites, not of their pixels.
        allowed = (frequencies > 1 / (1.5 * _usual_gap(places, heights))) & (frequencies <= 0.5)
    strength = np.abs(waves) * allowed
    at = int(strength.argmax())
    if not strength[at]:
        return Lattice.regular(scale, 0, len(profile) - 1) if scale else None
    # Sharp borders show as strongly at each multiple of their frequency.
    for divisor in range(at // int(allowed.argmax()), 1, -1):
        near = slice(max(0, at // divisor - 1), at // divisor + 3)
        if strength[near].max() > 0.7 * strength[at]:
            at = near.start + int(strength[near].argmax())
            break
    before, top, after = np.abs(waves[[at - 1, at, (at + 1) % len(waves)]])
    frequency = frequencies[at] + frequencies[1] * np.clip(_vertex(before, top, after), -0.5, 0.5)
    phase = np.angle(profile @ np.exp(2j * np.pi * frequency * np.arange(len(profile)))) / (2 * np.pi)
    return Lattice.regular(1 / frequency, (phase + shift) / frequency, len(profile) - 1)


def uneven_lattice(profile: Floats, scale: float | None = None) -> Lattice | None:
    """A border at each peak of the profile, and evenly between peaks that are several cells apart."""
    places, heights = _peaks(profile)
    if len(places) < _FEWEST_BORDERS:
        return None
    scale = scale or _usual_gap(places, heights)
    for _ in range(2):
        kept = _highest_within(places, heights, 0.6 * scale)
        gaps = np.diff(places[kept])
        single = np.abs(gaps / scale - 1) < 0.35
        if single.sum() < _FEWEST_BORDERS - 1 or single.mean() < 0.5 or scale < 3:
            return None
        scale = float(gaps[single].mean())
    places = places[kept]
    numbers = np.concatenate([[0], np.cumsum(np.maximum(np.rint(gaps / scale), 1))])
    before = Lattice.regular(scale, places[0], len(profile) - 1).borders
    after = Lattice.regular(scale, places[-1], len(profile) - 1).borders
    between = np.interp(np.arange(numbers[-1] + 1), numbers, places)
    ends = before[before < places[0] - scale / 2], after[after > places[-1] + scale / 2]
    return Lattice(np.concatenate([ends[0], between, ends[1]]), even=False)


def plain_peaks(profile: Floats) -> Floats:
    """The places of the profile's peaks that are too high to be ripples on a slope."""
    places, heights = _peaks(profile)
    return np.asarray(places[heights > 0.25 * profile[np.rint(places).astype(int)]])


def share_on_borders(profile: Floats, lattice: Lattice) -> float:
    """How many of the profile's peaks, by their heights, lie on the lattice's borders."""
    places, heights = _peaks(profile)
    off = (places - lattice.borders[0]) / lattice.scale
    near = np.abs(off - np.rint(off)) * lattice.scale < 0.5 + 0.07 * lattice.scale
    return float(heights[near].sum() / max(heights.sum(), 1e-9))


def _spectrum(profile: Floats) -> tuple[Floats, np.ndarray]:
    """Cycles per pixel from 0 to 1, finely spaced, and the profile's Fourier transform at each."""
    size = 4 << len(profile).bit_length()
    half = np.fft.rfft(profile, size)
    return np.arange(size) / size, np.concatenate([half, half[-2:0:-1].conj()])


def _is_peak(values: Floats) -> np.ndarray:
    return np.concatenate([[False], (values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:]), [False]])


def _vertex(before: Floats, top: Floats, after: Floats) -> Floats:
    """How far from the middle one of three values the parabola through them peaks."""
    return (after - before) / np.maximum(2 * (2 * top - before - after), 1e-9)


def _peaks(profile: Floats) -> tuple[Floats, Floats]:
    """The places of the peaks that stand out, and how far each rises above the higher of the dips beside it."""
    at = np.flatnonzero(_is_peak(profile))
    if not len(at):
        return np.zeros(0), np.zeros(0)
    dips = np.minimum.reduceat(profile, np.concatenate([[0], at]))
    heights = profile[at] - np.maximum(dips[:-1], dips[1:])
    rises = profile[at] - np.minimum(dips[:-1], dips[1:])
    heights = np.sqrt(heights * rises)  # a peak with a notch in its top is still a peak
    kept = (heights > 0.1 * weighted_median(heights, heights)) & (heights > 0.08 * profile[at])
    at = at[kept]
    return at + _vertex(profile[at - 1], profile[at], profile[at + 1]), heights[kept]


def _usual_gap(places: Floats, heights: Floats) -> float:
    """Between neighbouring peaks, leaving out the low ones that ringing puts beside a border."""
    around = np.maximum(np.append(heights[1:], 0), np.append(0, heights[:-1]))
    kept = (heights > 0.25 * around) & (heights > 0.25 * weighted_median(heights, heights))
    if kept.sum() > 1:
        places, heights = places[kept], heights[kept]
    return weighted_median(np.diff(places), np.minimum(heights[1:], heights[:-1]))


def _highest_within(places: Floats, heights: Floats, distance: float) -> list[int]:
    """The numbers of the peaks that are left when, of two nearer than `distance`, the lower is dropped."""
    kept = [0]
    for number in range(1, len(places)):
        if places[number] - places[kept[-1]] >= distance:
            kept.append(number)
        elif heights[number] > heights[kept[-1]]:
            kept[-1] = number
    return kept
