"""Finds the edge pixels that smoothing or compression has mixed with the key colour."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.compositor.cutout import Cutout

Positions = tuple[NDArray[np.intp], NDArray[np.intp]]  # rows, columns

DEFAULT_TOLERANCE = 24
REACH = 2  # how far away an edge pixel's true colour is looked for
_LEAST_SHARE = 0.12  # less of the key than this is shading, not fringe
_LEAST_SHIFT = 24  # and so is a step towards the key of fewer levels than this
_NEIGHBOURS = sorted(product(range(-REACH, REACH + 1), repeat=2), key=lambda step: step[0] ** 2 + step[1] ** 2)[1:]


class Fringe(NamedTuple):
    at: Positions
    replacement: Positions  # the pixel that each should become: art, or the key beside it


def find_fringe(cutout: Cutout, tolerance: int = DEFAULT_TOLERANCE) -> Fringe:
    """An edge pixel is fringe if it is within `tolerance` of the key, or of a mix of the key and a neighbour."""
    ink, cleared = np.pad(cutout.ink, REACH), np.pad(cutout.cleared, REACH)
    width = ink.shape[1]
    beside = cleared[1:-1, :-2] | cleared[1:-1, 2:] | cleared[:-2, 1:-1] | cleared[2:, 1:-1]
    rows, columns = np.nonzero(ink[1:-1, 1:-1] & beside)
    edge = (rows + 1) * width + columns + 1
    around = edge[:, None] + np.array([dy * width + dx for dy, dx in _NEIGHBOURS])
    each = np.arange(len(edge))
    ground = around[each, cleared.ravel()[around[:, :4]].argmax(1)]

    def position(flat: NDArray[np.intp]) -> Positions:
        return flat // width - REACH, flat % width - REACH

    colours = np.pad(cutout.stored, ((REACH, REACH), (REACH, REACH), (0, 0))).reshape(-1, 4)[:, :3]
    key = colours[ground].astype(np.float32)
    own, art = colours[edge] - key, colours[around] - key[:, None]  # both measured from the key
    own_squared, art_squared = (own**2).sum(1), np.maximum(np.einsum("pnc,pnc->pn", art, art), 1)
    art_share = np.einsum("pnc,pc->pn", art, own) / art_squared
    miss_squared = own_squared[:, None] - art_share**2 * art_squared
    mixed = ink.ravel()[around] & (miss_squared <= tolerance**2) & (art_share > 0) & (art_share <= 1 - _LEAST_SHARE)
    mixed &= (1 - art_share) ** 2 * art_squared >= _LEAST_SHIFT**2
    purest = np.where(mixed, art_share, 2).argmin(1)
    near_key = own_squared <= (2 * tolerance) ** 2
    replacement = np.where(near_key | (art_share[each, purest] < 0.5), ground, around[each, purest])
    found = near_key | mixed.any(1)
    return Fringe(position(edge[found]), position(replacement[found]))
