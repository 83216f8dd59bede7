"""Generated figures whose head, body and limbs move apart, with the true place of the head in each frame."""

import numpy as np

from core.base.geometry import Point, Rect, Size
from core.commands.layout import new_sheet
from core.commands.pixels import with_plane
from core.imaging.placement import Placement
from core.model.plane import Plane

HEAD = Rect(11, 7, 9, 8)  # in the first frame of 32x32
INK, SKIN, HAIR, COAT = (30, 20, 40, 255), (240, 190, 150, 255), (150, 70, 20, 255), (40, 110, 190, 255)


def pose(random, bob=(0, 0), flipped=False, side=32):
    """The picture, and the placement that takes the unmoved head to its head."""
    picture = np.zeros((side, side, 4), np.uint8)
    picture[15:25, 11:20], picture[16:24, 12:19] = INK, COAT
    for top, length in ((17, 5), (25, 6), (25, 5)):
        x = int(random.integers(8, 21))
        picture[top : top + length, x : x + 2] = SKIN if top == 17 else INK
    head = picture[HEAD.moved(*bob).slices]
    head[:], head[1:-1, 1:-1] = INK, SKIN
    head[1:3, 1:-1], head[1:6, 1:4], head[4, 6] = HAIR, HAIR, INK
    head[0, -2:] = 0
    placement = Placement(Point(*bob))
    return (picture[:, ::-1], placement.then(Placement(Point(side, 0), True))) if flipped else (picture, placement)


def walk(seed, bobs, flipped=(), blank=(), side=32):
    """A document of one row, and for each frame the placement of the first frame's head on the sheet."""
    random = np.random.default_rng(seed)
    poses = [pose(random, bob, number in flipped, side) for number, bob in enumerate(bobs)]
    pixels = np.hstack([picture * (number not in blank) for number, (picture, _) in enumerate(poses)])
    document = with_plane(new_sheet(Size(side, side), len(bobs), 1), 0, Plane(pixels.astype(np.uint8)))
    return document, [placement.moved(side * number, 0) for number, (_, placement) in enumerate(poses)]
