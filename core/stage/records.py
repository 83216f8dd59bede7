"""The arrays in which the simulation keeps its actors. Distances are in fixed point and times in ticks."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point

Records: TypeAlias = NDArray[Any]

FRACTION_BITS = 16
ONE = 1 << FRACTION_BITS  # a pixel

IDLE, WALKING, ATTACKING, DYING, GONE = range(5)

# A body's `facing` is an index here: the way it goes, and the side to which it last went. Odd ones face left.
FACINGS = [(Point(x * side, y), side) for x, y in [(1, 0), (1, -1), (1, 1), (0, -1), (0, 1)] for side in (1, -1)]

BODY = np.dtype(
    [
        ("x", "i8"),
        ("y", "i8"),
        ("age", "i8"),  # of its state
        ("random", "u8"),
        ("vx", "i4"),
        ("vy", "i4"),
        ("aim_x", "i4"),  # a player's goal, a follower's place beside the pointer, or a wanderer's wanted velocity
        ("aim_y", "i4"),
        ("speed", "i4"),  # its top speed
        ("skin", "i4"),
        ("layer", "i2"),  # the rank of its depth
        ("movement", "i1"),
        ("state", "i1"),
        ("facing", "i1"),
    ],
    align=True,
)

# What bodies that look alike share: the area they draw in, from the pivot, and a cycle for each state and facing.
SKIN = np.dtype([("left", "i8"), ("top", "i8"), ("right", "i8"), ("bottom", "i8"), ("cycles", "i4", (GONE, 10))])

# One cycle of an animation: `count` poses from `first`. Their `end`s count parts of a tick, `parts` to the tick.
CYCLE = np.dtype([("first", "i8"), ("count", "i8"), ("parts", "i8"), ("length", "i8"), ("once", "i8")])
POSE = np.dtype([("end", "i8"), ("x", "i4"), ("y", "i4")])
DTYPES = BODY, SKIN, CYCLE, POSE
