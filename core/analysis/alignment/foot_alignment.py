"""Tells a figure that is out of place from one that is only in another pose, or in the air.

Jitter moves every part of a figure alike. A stride moves the legs and not the head, and a crouch does the opposite.
"""

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.float64]  # along one axis: a row for each frame, and a column each for the feet and the head
Shifts = NDArray[np.int64]

_MOST_MISPLACED = 1 / 3  # with more of the frames misplaced, the others are near their place only by chance
_LEAST_JUMP = 1 / 8  # of the figure's height


def misplacements(across: Positions, down: Positions) -> tuple[Shifts, Shifts]:
    """How far right of its place each frame is, and how far below. The frames are in the order in which they play."""
    xs, ys = _offsets(across), _offsets(down)
    drift = np.diff(xs)
    if np.mean(xs != 0) > _MOST_MISPLACED and drift.min() < 0 < drift.max():  # what shakes sideways is not jumping
        return xs, ys
    feet, head = down.T
    height = float(np.mean(feet - head))
    for ground in (feet[0], feet[-1], _median(feet)):  # most of a jump's frames may be in the air
        grounded = ~_jump_frames(ground - feet, height)
        landed = np.zeros_like(ys)
        landed[grounded] = _offsets(down[grounded])
        ys = min(ys, landed, key=np.count_nonzero)
    return _offsets(across, may_have_stayed=ys == 0), ys


def _median(places: Positions) -> Positions:
    return np.asarray(np.sort(places, 0)[len(places) // 2])


def _mean_deviation(away: Positions) -> float:
    """The mean distance of a part from its median place, leaving out the furthest frame, which may be jitter."""
    return float(np.abs(away).sum() - np.abs(away).max()) / max(1, len(away) - 1)


def _offsets(positions: Positions, may_have_stayed: NDArray[np.bool_] | bool = True) -> Shifts:
    """Each frame's offset at the steadier of feet and head; 0 if the other shows that the figure has not moved."""
    steadier, other = sorted((positions - _median(positions)).T, key=_mean_deviation)
    slack = _median(np.abs(steadier - other))  # how much the poses differ, which jitter does not change
    stayed = (np.abs(other) + _mean_deviation(other) <= np.abs(steadier) / 2) & may_have_stayed
    misplaced = (np.abs(steadier) > 0.5 + slack) & ~stayed
    return np.where(misplaced | (misplaced.mean() > _MOST_MISPLACED), np.rint(steadier), 0).astype(np.int64)


def _jump_frames(lift: Positions, height: float) -> NDArray[np.bool_]:
    """The runs of frames that are off the ground in one arc."""
    jumping = np.zeros(len(lift), bool)
    for start, stop in np.flatnonzero(np.diff(lift > 0, prepend=False, append=False)).reshape(-1, 2):
        arc = lift[start:stop]
        climbs = np.sign(np.diff(arc))
        one_arc = len(arc) > 1 and (np.diff(climbs) <= 0).all() and np.count_nonzero(climbs == 0) <= 1
        jumping[start:stop] = one_arc and arc.max() >= _LEAST_JUMP * height
    return jumping
