import math

import numpy as np
import pytest
from PIL import Image

from core.analysis.tracking import SURE, Figure, track
from core.base.geometry import ORIGIN, Point, Rect
from core.imaging.placement import Placement
from core.imaging.region import Region
from tests.core.walkers import pose

HAT = Rect(12, 3, 7, 4)


def found(source, marked, pictures):
    return track(Figure(source).part_at(Region.of(marked)), pictures, [ORIGIN] * len(pictures))


@pytest.mark.parametrize("scale", [1, 3, 7])
def test_a_hat_follows_a_head_that_bobs_and_turns_while_the_limbs_swing(scale):
    random = np.random.default_rng(scale)

    def enlarged(picture, by=(0, 0)):
        return np.roll(picture.repeat(scale, 0).repeat(scale, 1), by, (1, 0))

    poses = [pose(random, random.integers(-3, 4, 2).tolist(), random.random() < 0.4) for _ in range(30)]
    slips = random.integers(0, scale, (30, 2)).tolist()
    pictures = [enlarged(picture, slip) for (picture, _), slip in zip(poses, slips, strict=True)]
    matches = found(enlarged(pose(random)[0]), HAT.scaled(scale), pictures)
    for match, (_, true), slip in zip(matches, poses, slips, strict=True):
        shift = Point(true.shift.x * scale, true.shift.y * scale)
        assert match.placement == Placement(shift, true.flipped).moved(*slip)
        assert match.confidence >= SURE


def test_a_sword_across_the_face_does_not_lose_it():
    random = np.random.default_rng(0)
    picture, true = pose(random, (2, 1))
    picture[10:12, 4:30] = 255
    (match,) = found(pose(random)[0], HAT, [picture])
    assert match.placement == true and match.confidence >= SURE


def test_a_picture_without_the_part_is_a_poor_match():
    random = np.random.default_rng(0)
    noise = random.integers(0, 256, (32, 32, 4), np.uint8)
    burst = np.zeros((20, 40, 4), np.uint8)
    burst[5:15, 10:22] = 255, 240, 60, 255
    matches = found(pose(random)[0], HAT, [noise, burst, np.zeros((1, 1, 4), np.uint8)])
    assert all(match.confidence < SURE for match in matches)


def test_a_symmetric_part_is_not_flipped():
    half = np.random.default_rng(0).integers(1, 256, (10, 5, 4), np.uint8)
    face = np.pad(np.hstack([half, half[:, ::-1]]), ((8, 8), (8, 8), (0, 0)))
    (match,) = found(face, Rect(10, 6, 6, 2), [np.roll(face, (2, -3), (0, 1))])
    assert match.placement == Placement(Point(-3, 2))


def test_a_mark_far_from_any_art_is_on_no_part():
    picture = pose(np.random.default_rng(0), side=96)[0]
    assert Figure(picture).part_at(Region.of(Rect(80, 80, 4, 4))) is None
    assert Figure(picture * 0).part_at(Region.of(HAT)) is None


@pytest.mark.parametrize("degrees", [-16, 16])
def test_a_finely_drawn_head_is_followed_when_it_nods(degrees):
    head = np.random.default_rng(1).integers(0, 2, (14, 14, 4), np.uint8).repeat(2, 0).repeat(2, 1) * 255
    head[..., 3] = 255
    source = np.pad(head, ((18, 18), (18, 18), (0, 0)))
    nodding = np.array(Image.fromarray(source).rotate(degrees, translate=(3, -2)))
    (match,) = found(source, Rect(30, 30, 4, 4), [nodding])
    assert match.confidence >= SURE and not match.placement.flipped
    assert math.dist(match.placement.shift, (3, -2)) <= 1
