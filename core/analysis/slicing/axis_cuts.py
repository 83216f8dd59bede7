"""Evenly spaced cuts along one axis of a sheet, and the features by which each set of them is scored."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis.slicing.axis_profile import AxisProfile, Floats, Ints
from core.analysis.slicing.weights import Features, score
from core.imaging.pixels import Bits

SMALLEST_PITCH = 4
_PEAKS = 4
_FEW_BANDS = 4
_MOST_DOUBLINGS = 4.5
_WIDEST_SPACING = 8


@dataclass(frozen=True, eq=False)
class AxisCuts:
    pitch: int
    phase: int  # where the first cell's share begins: a little before the sheet, if gutters lie only between cells
    features: Features

    @cached_property
    def score(self) -> float:
        return score(self.features)

    @property
    def single(self) -> bool:
        """Whether it leaves all the ink in one piece."""
        return "cuts" not in self.features


def likely_pitches(profile: AxisProfile) -> set[int]:
    """Cell pitches to try: divisors of the side, distances at which the picture repeats, and those between gutters."""
    length = profile.length
    pitches = {length // count for count in range(2, length // SMALLEST_PITCH + 1) if length % count == 0}
    for correlation in (profile.shape_correlation, profile.detail_correlation, profile.mass_correlation):
        lags = np.arange(SMALLEST_PITCH, length * 3 // 4)
        peaks = lags[(correlation[lags] > correlation[lags - 1]) & (correlation[lags] >= correlation[lags + 1])]
        # A multiple of the pitch repeats nearly as well as the pitch, so the near ones are favoured.
        best = peaks[np.argsort(-correlation[peaks] * (1 - peaks / length))[:_PEAKS]].tolist()
        pitches.update(best, (lag + nudge for lag in best[:2] for nudge in (-1, 1)))
    for bands in (profile.mass > 0, profile.lines, profile.contrast > 0.6 * profile.contrast.max()):
        edges = np.flatnonzero(np.diff(bands, prepend=False, append=False)).reshape(-1, 2)
        if len(edges) > 1:
            steps = np.median(np.diff([*edges.T, edges.mean(1)]), 1).round().astype(int).tolist()
            pitches.update(steps)
            if len(edges) <= _FEW_BANDS:  # too few to measure the pitch exactly
                pitches.update(range(steps[2] - 3, steps[2] + 4))
    return pitches


def cuts_along(profile: AxisProfile, pitches: Iterable[int]) -> list[AxisCuts]:
    """The sets of cuts to try at these pitches. The first has no cuts."""
    pitches = sorted(pitch for pitch in pitches if SMALLEST_PITCH <= pitch < profile.length)
    places = [(pitch, phase) for pitch in pitches for phase in _phases(profile, pitch)]
    return [AxisCuts(profile.length, 0, {}), *(AxisCuts(*place, _features(profile, *place)) for place in places)]


def folded(values: Floats | Ints | Bits, pitch: int, phase: int = 0) -> Floats:
    """The sum of the values at each place within the pitch."""
    return np.bincount((np.arange(len(values)) - phase) % pitch, values, pitch).astype(float, copy=False)


def roundness(side: int) -> float:
    """From 0 to 1, how usual a cell size is: artists choose 16, 32 and 48 far more often than 17 or 31."""
    return 1 if side % 8 == 0 else 0.5 if side % 4 == 0 or side % 5 == 0 else 0.25 if side % 2 == 0 else 0


def _phases(profile: AxisProfile, pitch: int) -> list[int]:
    """Where the cuts might start: at the corner, centred on the sheet, or in the middle of the emptiest stretch."""
    spare = profile.length % pitch
    mass = folded(profile.mass, pitch)
    busy = np.flatnonzero(mass > mass.min())
    phases = [0, spare // 2, (spare - pitch) // 2]
    if len(busy):
        gaps = np.diff(busy, append=busy[0] + pitch)
        phases.append(int(busy[gaps.argmax()] + (gaps.max() + 1) // 2))
    if profile.lines.any():
        phases = [0, int(folded(profile.lines, pitch).argmax())]
    elif mass.min() > 0 and spare:
        phases.append(int(folded(profile.contrast, pitch).argmax()))
    # Cells begin at the last cut before the ink, unless it is far outside the sheet.
    phases = [phase % pitch for phase in phases]
    return sorted({p - pitch if p > profile.start and pitch - p <= pitch / 3 else p for p in phases})


def _features(profile: AxisProfile, pitch: int, phase: int) -> Features:
    cuts = np.arange(phase % pitch, profile.length, pitch)
    cuts = cuts[(cuts > profile.start) & (cuts < profile.stop)]
    features = _fit_features(profile, pitch, phase)
    if not len(cuts):
        return features | {"idle": 1}
    many = min(_MOST_DOUBLINGS, math.log2(1 + len(cuts)))
    graded = {"cuts": 1} | _cut_features(profile, cuts, pitch) | _repetition_features(profile, pitch)
    # A cut through ink needs a reason: a seam, or a picture that repeats.
    reason = max(graded["same detail"], 2 * graded["alike"], graded["seam"])
    graded["blind"] = graded["severed"] * max(0, 1 - 2 * reason)
    graded["clean and alike"] = graded["clean"] * max(0, graded["same mass"])
    # The more cuts agree, the less likely it is chance.
    often = {f"{name} often": value * many for name, value in graded.items()}
    return {name: float(value) for name, value in (features | graded | often | _mass_features(profile, cuts)).items()}


def _fit_features(profile: AxisProfile, pitch: int, phase: int) -> Features:
    """How the cells sit on the sheet."""
    length = profile.length
    overhang = phase + math.ceil((profile.stop - phase) / pitch) * pitch - length
    exact = phase == 0 and length % pitch == 0
    centred = not exact and (length - 2 * phase) % pitch <= 1 and abs(phase) <= max(_WIDEST_SPACING, pitch / 4)
    return {
        "exact": exact,
        "centred": centred,
        "from corner": phase == 0 and not exact,
        "overhang": not centred and (overhang > 0 or phase < 0),
        "ink left out": phase > profile.start,
        "round": roundness(pitch),
        "splits pixels": pitch % profile.zoom != 0,
        "tiny": max(0, math.log2(12 * min(profile.zoom, 4) / pitch)),
    }


def _cut_features(profile: AxisProfile, cuts: Ints, pitch: int) -> Features:
    """What the cuts pass through."""
    continuity, zoom = profile.continuity, min(profile.zoom, pitch // 2)
    starts = np.append(profile.start, cuts + 1).clip(max=profile.stop - 1)
    peaks = np.maximum.reduceat(continuity[: profile.stop], starts)
    severed = np.minimum(1, continuity[cuts] / (np.minimum(peaks[:-1], peaks[1:]) + 1e-3))
    chance = profile.sorted_continuity.searchsorted(continuity[cuts], "right") / len(profile.sorted_continuity)
    rank = profile.sorted_contrast.searchsorted(profile.contrast[cuts]) / (profile.length + 2)
    edge = profile.edge
    beside = np.maximum(edge[np.maximum(cuts - zoom, 0)], edge[np.minimum(cuts + zoom, profile.length)])
    contrast = (edge[cuts] - beside) / (edge[cuts] + beside + 2)
    return {
        "severed": np.sqrt(severed).mean(),
        "clean": not profile.contact[cuts].any(),
        "valley": -np.log(chance).mean(),
        "ruled": (profile.lines[cuts] | profile.lines[cuts - 1]).mean(),
        "touching": (profile.contact[cuts] / (profile.contact.max() + 1e-3)).mean(),
        "sharpest": (-np.log(1 - rank) * (profile.contact[cuts] > 0)).mean() / 3,
        "seam": (contrast * (profile.contact[cuts] > 0)).mean(),
    }


def _repetition_features(profile: AxisProfile, pitch: int) -> Features:
    shape, detail = profile.shape_correlation, profile.detail_correlation
    both = profile.correlation
    parts = [both[round(pitch / n)] - both[round(pitch / n / 2)] for n in (2, 3, 5) if pitch >= n * SMALLEST_PITCH]
    reach = max(profile.zoom, 1 + pitch // 16) if profile.zoom < pitch else 1
    return {
        "alike": shape[pitch] - shape[pitch // 2 : pitch].mean(),
        "same detail": math.sqrt(max(0, detail[pitch])),
        "same mass": profile.mass_correlation[pitch],
        "off peak": math.sqrt(both[pitch - reach : pitch + reach + 1].max() - both[pitch]),
        "half a cell": max(0, both[2 * pitch] - max(0, both[pitch])),
        "several cells": max([0, *parts]),
    }


def _mass_features(profile: AxisProfile, cuts: Ints) -> Features:
    masses = np.add.reduceat(profile.mass, np.append(0, cuts))
    return {"hollow": (masses == 0).mean(), "slivers": ((masses > 0) & (masses < 0.2 * masses.mean())).mean()}
