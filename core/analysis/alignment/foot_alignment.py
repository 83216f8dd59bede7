"""Tells a figure that is out of place from one that is only in another pose, or in the air.

Jitter moves every part of a figure alike. A stride moves the legs and not the head, and a crouch does the opposite.
"""

import numpy as np
from numpy.typing import NDArray

Parts = NDArray[np.float64]  # along one axis: a row for each frame, and a column each for the feet and the head
Shifts = NDArray[np.int64]

_SCATTERED = 1 / 3  # with more of the frames astray, the others are near their place only by chance
_LEAST_JUMP = 1 / 8  # of the figure's height


def misplacements(across: Parts, down: Parts) -> tuple[Shifts, Shifts]:
    """How far right of its place each frame is, and how far below. The frames are in the order in which they play."""
    xs, ys = _strays(across), _strays(down)
    drift = np.diff(xs)
    if np.mean(xs != 0) > _SCATTERED and drift.min() < 0 < drift.max():  # what shakes sideways is not jumping
        return xs, ys
    feet, head = down.T
    height = float(np.mean(feet - head))
    for ground in (feet[0], feet[-1], _usual(feet)):  # most of a jump's frames may be in the air
        grounded = ~_jumping(ground - feet, height)
        landed = np.zeros_like(ys)
        landed[grounded] = _strays(down[grounded])
        ys = min(ys, landed, key=np.count_nonzero)
    return _strays(across, may_have_stayed=ys == 0), ys


def _usual(places: Parts) -> Parts:
    return np.asarray(np.sort(places, 0)[len(places) // 2])


def _restlessness(away: Parts) -> float:
    """How far a part is from its usual place, on average. The furthest frame may be jitter, so it does not count."""
    return float(np.abs(away).sum() - np.abs(away).max()) / max(1, len(away) - 1)


def _strays(parts: Parts, may_have_stayed: NDArray[np.bool_] | bool = True) -> Shifts:
    """Measured at the feet or the head, whichever is steadier, unless the other shows that the figure has stayed."""
    lead, other = sorted((parts - _usual(parts)).T, key=_restlessness)
    slack = _usual(np.abs(lead - other))  # how much the poses differ, which jitter does not change
    stayed = (np.abs(other) + _restlessness(other) <= np.abs(lead) / 2) & may_have_stayed
    astray = (np.abs(lead) > 0.5 + slack) & ~stayed
    return np.where(astray | (astray.mean() > _SCATTERED), np.rint(lead), 0).astype(np.int64)


def _jumping(lift: Parts, height: float) -> NDArray[np.bool_]:
    """The runs of frames that are off the ground in one arc."""
    jumping = np.zeros(len(lift), bool)
    for start, stop in np.flatnonzero(np.diff(lift > 0, prepend=False, append=False)).reshape(-1, 2):
        arc = lift[start:stop]
        climbs = np.sign(np.diff(arc))
        one_arc = len(arc) > 1 and (np.diff(climbs) <= 0).all() and np.count_nonzero(climbs == 0) <= 1
        jumping[start:stop] = one_arc and arc.max() >= _LEAST_JUMP * height
    return jumping
