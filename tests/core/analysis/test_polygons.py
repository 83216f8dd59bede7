import numpy as np
import pytest
import shapely
from scipy import ndimage

from core.analysis.polygons import Polygon, trace_polygons


def figures(count):
    """Noise, which is full of diagonal touches, holes and lone pixels; and blobs."""
    for seed in range(count):
        random = np.random.default_rng(seed)
        field = random.random(random.integers(1, 26, 2))
        yield field < random.uniform(0.2, 0.9) if seed % 2 else ndimage.gaussian_filter(field, 1.2) < 0.51


def winding(polygons, shape):
    """How many times the rings go round each pixel's centre."""
    y, x = np.indices(shape) + np.array([0.5, 0.5001])[:, None, None]
    turns = np.zeros(shape, int)
    for ring in (ring for polygon in polygons for ring in (polygon.points, *polygon.holes)):
        for (x0, y0), (x1, y1) in zip(ring, ring[1:] + ring[:1], strict=True):
            if y0 != y1:
                turns += np.sign(y1 - y0) * (((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)))
    return turns


def as_shape(polygons):
    return shapely.MultiPolygon([(polygon.points, polygon.holes) for polygon in polygons])


def test_with_no_tolerance_they_are_the_mask_exactly():
    for figure in figures(150):
        polygons = trace_polygons(figure)
        assert np.array_equal(winding(polygons, figure.shape), figure)
        assert len(polygons) == ndimage.label(figure)[1] and as_shape(polygons).is_valid


@pytest.mark.parametrize("tolerance", [0.5, 1, 1.5, 4])
def test_simplified_ones_stay_within_the_tolerance_and_keep_islands_and_holes(tolerance):
    for figure in figures(100):
        exact, simple = trace_polygons(figure), trace_polygons(figure, tolerance)
        assert sorted(len(each.holes) for each in simple) == sorted(len(each.holes) for each in exact)
        assert as_shape(simple).is_valid
        if exact:
            distance = shapely.hausdorff_distance(as_shape(exact).boundary, as_shape(simple).boundary, 0.25)
            assert distance <= tolerance + 1e-9


@pytest.mark.parametrize("tolerance", [0, 1, 3])
def test_convex_pieces_cover_the_same_area_once(tolerance):
    for figure in figures(100):
        pieces = trace_polygons(figure, tolerance, convex=True)
        assert np.array_equal(winding(pieces, figure.shape), winding(trace_polygons(figure, tolerance), figure.shape))
        for piece in pieces:
            (dx, dy) = (np.roll(piece.points, -1, 0) - piece.points).T
            assert 3 <= len(piece.points) <= 8 and not piece.holes
            assert (dx * np.roll(dy, -1) - dy * np.roll(dx, -1) > 0).all()


def test_holes_that_defeat_the_triangulation_are_still_cut_into_pieces(monkeypatch):
    random = np.random.default_rng(1245)
    figure = random.random(random.integers(3, 22, 2)) < random.uniform(0.55, 0.92)
    wanted = winding(trace_polygons(figure, 2), figure.shape)
    assert np.array_equal(winding(trace_polygons(figure, 2, convex=True), figure.shape), wanted)

    def fail(shape):
        raise shapely.errors.GEOSException

    monkeypatch.setattr(shapely, "constrained_delaunay_triangles", fail)
    assert np.array_equal(winding(trace_polygons(figure, 2, convex=True), figure.shape), figure)


def test_a_disc_needs_few_vertices_and_few_pieces():
    disc = np.hypot(*(np.indices((64, 64)) - 31.5)) < 30
    assert len(trace_polygons(disc, 1)[0].points) <= 28 and len(trace_polygons(disc)[0].points) > 100
    assert len(trace_polygons(disc, 2, convex=True)) <= 5


def test_nothing_a_pixel_and_a_diagonal_touch():
    assert trace_polygons(np.zeros((3, 3), bool), 1, convex=True) == []
    assert trace_polygons(np.eye(2, dtype=bool), 2) == [
        Polygon(((0, 0), (1, 0), (1, 1), (0, 1))),
        Polygon(((1, 1), (2, 1), (2, 2), (1, 2))),
    ]
