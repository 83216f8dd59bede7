import random

import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.commands.cels import link_cels
from core.commands.pixels import with_layers, with_plane
from core.imaging.placement import Placement
from core.imaging.region import Region
from core.model.layer import Layer
from core.model.plane import Plane
from core.tools import floating
from core.tools.target import with_other_cels
from core.tools.tracked_part import FramePictures, track_part
from tests.core.sheets import in_frame, picture
from tests.core.walkers import HEAD, walk

HAT = Region.of(Rect(12, 4, 6, 3))
BOBS = [(0, 0), (1, -2), (-2, 1), (0, 2)]


def tracked(document, marked=HAT, **fields):
    target = in_frame(document, 0, others=list(document.frames)[1:], **fields)
    part = track_part(FramePictures(document), target, marked, Progress())
    return part, part.aim(target)


def test_placements_compose_and_invert_as_their_pixels_do():
    rng = random.Random(0)
    for _ in range(200):
        a, b = (Placement(Point(rng.randint(-9, 9), rng.randint(-9, 9)), rng.random() < 0.5) for _ in "ab")
        pixel, rect = Point(rng.randint(-9, 9), 3), Rect(rng.randint(-9, 9), 1, rng.randint(1, 5), 2)
        assert a.pixel(pixel) == (a.shift.x + (-1 - pixel.x if a.flipped else pixel.x), a.shift.y + 3)
        assert a.then(b).pixel(pixel) == b.pixel(a.pixel(pixel))
        assert a.inverse.pixel(a.pixel(pixel)) == pixel
        assert a.turned_about(rect).rect(rect) == a.rect(rect) and a.turned_about(rect).flipped != a.flipped


@pytest.mark.parametrize("ground", ["clear", "flat", "scenery"])
def test_the_part_is_followed_over_any_ground(ground):
    document, true = walk(1, BOBS, flipped=[2])
    art = picture(document)
    if ground == "flat":
        document = with_plane(document, 0, Plane(np.where(art[..., 3:] > 0, art, np.uint8(255))))
    if ground == "scenery":
        scenery = np.tile(np.random.default_rng(0).integers(0, 256, (32, 32, 4), np.uint8), (1, 4, 1))
        scenery[..., 3] = 255
        document = with_layers(document, [Layer("Scenery", Plane(scenery)), Layer("Figure", Plane(art))])
    assert [placement for placement, _ in tracked(document)[1].places()] == true


def test_a_frame_with_no_match_is_left_out_until_it_is_placed():
    document, true = walk(1, BOBS, blank=[2])
    part, target = tracked(document)
    assert [frame.id for frame in target.unplaced] == [2]
    assert [region.rect for region in target.spread([HAT])] == [true[id].rect(HAT.rect) for id in (0, 1, 3)]
    assert part.placed(0, 2, true[2]).aim(target).spread([HAT])[-1].rect == true[2].rect(HAT.rect)


def test_with_nothing_to_follow_the_pivot_serves():
    for blank in ([0], [1, 2, 3]):
        target = tracked(walk(1, BOBS, blank=blank)[0])[1]
        assert [placement for placement, _ in target.places()] == [Placement(Point(32 * n, 0)) for n in range(4)]


def test_a_part_is_known_again_from_any_frame_but_not_from_another_part():
    document, true = walk(1, BOBS, flipped=[2])
    part, target = tracked(document)
    from_flipped = in_frame(document, 2, others=[0, 1])
    assert part.holds(from_flipped, true[2].region(HAT.moved(1, -2)))
    assert part.aim(from_flipped).spread([true[2].region(HAT)])[2].rect == true[1].rect(HAT.rect)
    assert not part.holds(target, Region.of(Rect(12, 28, 6, 2)))


def test_a_lifted_part_moves_and_turns_the_other_way_in_a_flipped_frame():
    document, _ = walk(1, [(0, 0), (0, 0)])
    art = picture(document)[:, :32]
    document = with_plane(document, 0, Plane(np.hstack([art, art[:, ::-1]])))
    target = tracked(document, Region.of(HEAD), selection=Region.of(HEAD))[1]
    after = picture(floating.lift(document, target).moved(3, -2).rotated(True).stamped(document))
    assert not np.array_equal(after[:, :32], art) and np.array_equal(after[:, 32:], after[:, 31::-1])


def test_each_linked_cel_is_reached_once():
    document = link_cels(link_cels(walk(1, [*BOBS, (0, 0)])[0], [0], [0, 3]), [0], [1, 2])
    first, *others = document.frames.values()
    assert [frame.id for frame in with_other_cels(document, [0], first, others)] == [1, 4]
