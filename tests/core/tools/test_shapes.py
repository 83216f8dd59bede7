"""The curve, polygon, contour and spray, and fills that wrap."""

from random import Random

import numpy as np
import pytest
from scipy import ndimage
from scipy.interpolate import BPoly
from scipy.spatial import KDTree

from core.base.geometry import Point, Rect
from core.imaging.region import Region
from core.model.document import Document
from core.model.sheet import Sheet
from core.tools import raster
from core.tools.flood import FloodOptions, fill
from core.tools.paint import Paint
from core.tools.strokes import Spray
from tests.core.sheets import BLUE, RED, anywhere, blank, drawn, inked, picture, text_of
from tests.core.tools.marks import THIN, at, draw, mark_of

PAINT = Paint.of(RED)


@pytest.mark.parametrize("seed", range(30))
def test_a_curve_follows_its_bezier_with_no_gaps_or_doubled_corners(seed):
    controls = np.random.default_rng(seed).integers(0, 60, (4, 2))
    path = raster.curve(*(Point(*point) for point in controls.tolist()))
    exact = BPoly(controls[:, None].astype(float), [0, 1])(np.linspace(0, 1, 2000))
    assert (path[[0, -1]] == controls[[0, -1]]).all()
    assert (np.abs(np.diff(path, axis=0)).max(1) == 1).all()
    assert not (np.abs(path[2:] - path[:-2]) == 1).all(1).any()
    assert KDTree(exact).query(path)[0].max() < 0.72
    assert KDTree(path).query(exact)[0].max() < 1.5


def test_a_curve_takes_two_ends_and_two_pulls():
    document = blank(9, 4)
    mark = mark_of("curve", document, anywhere(document), PAINT, [(0, 3), (8, 3)])
    assert inked(mark.document) == {(x, 3) for x in range(9)}
    assert not mark.release(at(0, -1))
    assert mark.release(at(8, -1))
    assert text_of(mark.document) == "..rrrrr.. .r.....r. r.......r r.......r"


@pytest.mark.parametrize("tool", ["polygon", "contour"])
@pytest.mark.parametrize("seed", range(12))
def test_a_closed_shape_is_its_sides_and_all_that_they_enclose(tool, seed):
    random = np.random.default_rng(seed)
    angles, radii = (np.arange(6) + random.random(6) * 0.6) * np.pi / 3, random.uniform(6, 19, 6)
    corners = (20 + radii * [np.cos(angles), np.sin(angles)]).astype(int).T.tolist()[:: 1 if seed % 2 else -1]
    document = blank()
    sides = picture(draw("pencil", document, anywhere(document), PAINT, [*corners, corners[0]]))[..., 3]
    expected, part = ndimage.binary_fill_holes(sides), Rect(9, 12, 17, 14)
    assert ((picture(draw(tool, document, anywhere(document), PAINT, corners))[..., 3] > 0) == expected).all()
    clipped = draw(tool, document, anywhere(document, bounds=part), PAINT, corners)
    assert ((picture(clipped, part)[..., 3] > 0) == expected[part.slices]).all()


@pytest.mark.parametrize("last_click", [(0, 0), (0, 3)])
def test_a_polygon_ends_on_its_first_corner_or_its_last(last_click):
    document = blank(4, 4)
    mark = mark_of("polygon", document, anywhere(document), PAINT, [(0, 0), (3, 0)])
    assert not mark.release(at(0, 3))
    mark.move_to(at(3, 3))
    assert mark.release(at(*last_click))
    assert text_of(mark.document) == "rrrr rrr. rr.. r..."


def test_a_polygon_too_large_to_fill_live_is_filled_at_the_end():
    document = blank(900, 900)
    mark = mark_of("polygon", document, anywhere(document), PAINT, [(0, 0), (899, 0), (899, 899), (0, 899)])
    assert mark.area_left
    assert picture(mark.finished(document))[..., 3].all()


@pytest.mark.parametrize("stride", [1, 20])
def test_the_spray_keeps_to_its_width_and_its_density_at_any_speed(stride):
    document = blank(440, 40)
    mark = Spray(document, anywhere(document), PAINT, THIN, width=15, density=10, seed=stride)
    for x in range(20, 421, stride):
        mark.move_to(at(x, 20))
    dots = inked(mark.document)
    assert {y for _, y in dots} == set(range(13, 28))
    assert len(dots) / (400 * 15) == pytest.approx(0.1, rel=0.15)


@pytest.mark.parametrize("wraps", [(True, False), (False, True), (True, True)])
@pytest.mark.parametrize("seed", range(6))
def test_a_fill_wraps_as_a_walk_on_the_tile_does(seed, wraps):
    walls = np.random.default_rng(seed).random((7, 9)) < 0.45
    document = Document(Sheet.of(walls[..., None] * np.array(BLUE.colour, np.uint8)))
    x, y = Random(seed).randrange(9), Random(seed).randrange(7)
    reached, waiting = set(), [(x, y)]
    while waiting:
        u, v = waiting.pop()
        u, v = u % 9 if wraps[0] else u, v % 7 if wraps[1] else v
        if 0 <= u < 9 and 0 <= v < 7 and (u, v) not in reached and walls[v, u] == walls[y, x]:
            reached.add((u, v))
            waiting += [(u + 1, v), (u - 1, v), (u, v + 1), (u, v - 1)]
    target, on_a_copy = anywhere(document, wrap_x=wraps[0], wrap_y=wraps[1]), Point(x - 9 * wraps[0], y + 7 * wraps[1])
    red = picture(fill(document, target, on_a_copy, FloodOptions(), PAINT))[..., 0] == 200
    assert {(u, v) for v, u in np.argwhere(red).tolist()} == reached


def test_a_fill_wraps_at_the_edges_of_the_tile_and_not_of_the_selection():
    document = drawn("..b..")
    target = anywhere(document, wrap_x=True, selection=Region.of(Rect(1, 0, 3, 1)))
    assert text_of(fill(document, target, Point(1, 0), FloodOptions(), PAINT)) == ".rb.."
