from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands.inks import CLEAR, Ink
from core.commands.layers import add_layer, set_layer
from core.commands.layout import new_sheet
from core.commands.pixels import MASK
from core.commands.values import put_frames
from core.imaging.region import Region
from core.model.document import Document
from core.model.history import History
from core.model.sheet import Sheet
from core.tools.brush import Brush
from core.tools.flood import FloodOptions, fill
from core.tools.mark import LIVE_FRAMES
from core.tools.paint import Paint
from core.tools.picker import pick
from core.tools.pointer import Pointer
from core.tools.shapes import Shape, ShapeKind
from core.tools.strokes import Stroke
from core.tools.target import place_at
from tests.core.sheets import (
    BLUE,
    COLOURS,
    GREEN,
    KEY,
    KINDS,
    RED,
    anywhere,
    blank,
    drawn,
    in_frame,
    inked,
    picture,
    stored,
    text_of,
    varied,
)
from tests.core.tools.marks import THIN, finish


def stroke(document, points, target=None, ink=RED, brush=THIN):
    mark = Stroke(document, target or anywhere(document), Paint.of(ink), brush, Point(*points[0][:2]))
    for x, y, *pressure in points:
        mark.move_to(Pointer(x + 0.5, y + 0.5, pressure=pressure[0] if pressure else 1))
    return finish(mark, document)


def shape(document, form, start, end, filled=False, **keys):
    mark = Shape(document, anywhere(document), Paint.of(RED), THIN, Point(*start), form, filled)
    mark.move_to(Pointer(30, 3))  # a shape leaves nothing of where it has been
    mark.move_to(Pointer(*end, **keys))
    return finish(mark, document)


def pieces(document):
    return ndimage.label(picture(document)[..., 3], np.ones((3, 3)))[1]


@pytest.mark.parametrize("seed", range(20))
def test_a_fast_stroke_has_no_gaps(seed):
    random = Random(seed)
    points = [(random.randrange(200), random.randrange(150)) for _ in range(5)]
    document = stroke(blank(200, 150), points, brush=Brush(random.choice([1, 1, 2, 5]), seed % 2 == 0))
    assert pieces(document) == 1
    assert set(points) <= inked(document)


def test_a_line_is_one_pixel_a_step_and_never_strays():
    for dx, dy in product(range(-9, 10), repeat=2):
        pixels = inked(shape(blank(), ShapeKind.LINE, (20, 20), (20 + dx, 20 + dy)))
        assert len(pixels) == max(abs(dx), abs(dy)) + 1
        assert {(20, 20), (20 + dx, 20 + dy)} <= pixels
        assert all(abs((x - 20) * dy - (y - 20) * dx) <= max(abs(dx), abs(dy)) for x, y in pixels)


def test_pixel_perfect_leaves_out_the_corners_of_a_staircase():
    stairs = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (3, 2)]
    assert text_of(stroke(blank(4, 3), stairs)) == "rr.. .rr. ..rr"
    assert text_of(stroke(blank(4, 3), stairs, brush=Brush(pixel_perfect=True))) == "r... .r.. ..rr"


def test_pixel_perfect_gives_back_what_was_under_a_corner():
    document = stroke(drawn("gg gg"), [(0, 0), (1, 0), (1, 1)], brush=Brush(pixel_perfect=True))
    assert text_of(document) == "rg gr"


def test_brush_shapes():
    assert text_of(stroke(blank(4, 4), [(2, 2)], brush=Brush(4))) == ".rr. rrrr rrrr .rr."
    assert text_of(stroke(blank(4, 4), [(1, 1)], brush=Brush(3, round=False))) == "rrr. rrr. rrr. ...."


def test_pressure_sets_the_width_unless_it_is_switched_off():
    points = [(5, 20, 0.1), (34, 20, 1.0)]
    widths = (picture(stroke(blank(), points, brush=Brush(9)))[..., 3] > 0).sum(0)[5:35]
    assert widths[0] <= 2
    assert widths[-1] == 9
    assert all(a <= b for a, b in pairwise(widths))
    assert (picture(stroke(blank(), points, brush=Brush(9, pressure=False)))[:, 5, 3] > 0).sum() == 9


def test_rectangles_and_their_keys():
    assert text_of(shape(blank(5, 3), ShapeKind.RECTANGLE, (3, 2), (0, 0))) == "rrrr. r..r. rrrr."
    assert (
        text_of(shape(blank(5, 3), ShapeKind.RECTANGLE, (0, 0), (2, 1), filled=True, shift=True)) == "rrr.. rrr.. rrr.."
    )
    assert text_of(shape(blank(5, 3), ShapeKind.RECTANGLE, (2, 1), (4, 2), ctrl=True)) == "rrrrr r...r rrrrr"
    assert text_of(shape(blank(6, 3), ShapeKind.LINE, (0, 0), (5, 2), shift=True)) == "rr.... ..rr.. ....rr"


def test_an_ellipse_is_closed_symmetric_and_touches_its_box():
    for w, h in product((1, 2, 3, 4, 7, 12, 25), repeat=2):
        rim, solid = (
            picture(shape(blank(w, h), ShapeKind.ELLIPSE, (0, 0), (w - 1, h - 1), f))[..., 3] > 0 for f in (0, 1)
        )
        assert (rim == rim[::-1]).all()
        assert (rim == rim[:, ::-1]).all()
        assert rim.any(0).all()
        assert rim.any(1).all()
        assert (ndimage.binary_fill_holes(rim) == solid).all()
    assert solid.sum() == pytest.approx(np.pi * 25 * 25 / 4, rel=0.03)


def test_a_large_filled_shape_is_whole_after_release():
    assert picture(shape(blank(1100, 900), ShapeKind.RECTANGLE, (0, 0), (1099, 899), filled=True))[..., 3].all()


def test_a_stroke_stays_in_its_frame_and_mirrors_about_it():
    document = blank(4, 2, columns=3)
    assert text_of(stroke(document, [(5, 0), (11, 0)], in_frame(document, 1))) == ".....rrr.... ............"
    mirrored = in_frame(document, 1, mirror_x=True, mirror_y=True)
    assert text_of(stroke(document, [(4, 0)], mirrored)) == "....r..r.... ....r..r...."


def test_a_stroke_keeps_to_the_selection():
    document = blank(5, 1)
    assert text_of(stroke(document, [(0, 0), (4, 0)], anywhere(document, selection=Region.of(Rect(1, 0, 2, 1))))) == (
        ".rr.."
    )


def test_an_edit_across_frames_keeps_its_place_from_each_pivot():
    document = blank(4, 3, columns=3)
    document = put_frames(document, [document.frames[2].but(pivot=Point(3, 2))])
    painted = stroke(document, [(2, 1), (3, 1)], in_frame(document, 0, others=[2]))
    assert text_of(painted) == "...........r ..rr........ ............"


def test_an_edit_across_more_frames_than_show_live_reaches_them_all():
    document = blank(3, 3, columns=LIVE_FRAMES + 9)
    painted = stroke(document, [(0, 0), (1, 1), (2, 1)], in_frame(document, 0, others=range(1, LIVE_FRAMES + 9)))
    assert {text_of(painted, frame.rect) for frame in document.frames.values()} == {"r.. .rr ..."}


def test_painting_where_a_frame_hangs_off_the_sheet_grows_it():
    document = blank(4, 1)
    document = put_frames(document, [document.frames[0].but(rect=Rect(2, 0, 4, 1))])
    assert text_of(stroke(document, [(3, 0), (9, 0)], in_frame(document, 0))) == "...rrr"


def test_a_stroke_that_begins_off_the_sheet_or_in_a_gutter_finds_its_frame():
    document = blank(8, 8, columns=2)
    assert place_at(document, Point(12, -5)) == (document.frames[1], Rect(8, 0, 8, 8))
    loose = put_frames(document.but(grid=None), [document.frames[1].but(rect=Rect(12, 0, 4, 8))])
    assert place_at(loose, Point(10, 3)) == (None, loose.sheet.rect)
    assert place_at(loose, Point(11, 3), reach=1)[0] is loose.frames[1]


def test_erasing_an_opaque_image_with_no_key_gives_transparency_not_black():
    assert stored(stroke(drawn("rr"), [(0, 0)], ink=CLEAR))[0, 0, 3] == 0
    indexed = Document(Sheet.of(np.zeros((1, 2), np.uint8), (COLOURS["r"], (0, 0, 0, 255))))
    assert text_of(stroke(indexed, [(0, 0)], ink=CLEAR)) == ".r"


def test_erasing_a_keyed_sheet_paints_the_key():
    assert tuple(stored(stroke(drawn("rr", KEY), [(0, 0)], ink=CLEAR))[0, 0]) == COLOURS["m"]


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_paint_shows_and_erasing_clears_on_every_kind_of_sheet(indexed, rule):
    document, ink = varied(1, indexed, rule, layers=1), Ink((9, 8, 7, 255))
    expected = picture(document)
    expected[5] = ink.colour
    assert (picture(stroke(document, [(0, 5), (35, 5)], ink=ink)) == expected).all()
    expected[5] = 0
    erased = picture(stroke(document, [(0, 5), (35, 5)], ink=CLEAR))
    assert not erased[5].any()
    assert rule == "outside" or (erased == expected).all()  # there a cut lets the outside in


def test_two_equal_palette_entries_stay_distinct():
    document = Document(Sheet.of(np.array([[0, 0, 1]], np.uint8), (COLOURS["r"], COLOURS["r"], COLOURS["b"])))
    twin = pick(document, 0, Point(2, 0))
    assert twin == Ink(COLOURS["r"], 1)
    assert stored(stroke(document, [(0, 0)], ink=twin)).tolist() == [[1, 0, 1]]
    assert stored(fill(document, anywhere(document), Point(0, 0), FloodOptions(), Paint.of(BLUE))).tolist() == [
        [2, 2, 1]
    ]


@pytest.mark.parametrize(("fields", "word"), [({"locked": True}, "locked"), ({"visible": False}, "hidden")])
def test_painting_a_locked_or_hidden_layer_says_why_not(fields, word):
    with pytest.raises(UserError, match=f"Layer 1.* is {word}"):
        stroke(set_layer(blank(), 0, **fields), [(1, 1)])


def test_the_same_tools_paint_the_mask_and_leave_the_art():
    document = varied(2, False, "mask")
    target = anywhere(document, layer=MASK)
    painted = stroke(stroke(document, [(0, 0), (35, 0)], target), [(0, 5), (35, 5)], target, CLEAR)
    assert painted.sheet is document.sheet
    assert (stored(painted, MASK)[0] == 255).all()
    assert not stored(painted, MASK)[5].any()
    assert pick(painted, MASK, Point(0, 5)) == CLEAR != pick(painted, MASK, Point(0, 0))


def test_undo_memory_follows_the_stroke_and_not_the_sheet():
    costs = []
    for cells in (4, 64):
        history = History(document := new_sheet(Size(64, 64), cells, cells))
        history.record("Pencil", stroke(document, [(3, 3), (100, 40)]))
        costs.append(history.nbytes)
    assert costs[0] == costs[1] < 40_000


def flood_by_hand(levels, seed, tolerance):
    reached, waiting = set(), [seed]
    while waiting:
        x, y = at = waiting.pop()
        inside = 0 <= y < levels.shape[0] and 0 <= x < levels.shape[1]
        if inside and at not in reached and abs(int(levels[y, x]) - int(levels[seed[::-1]])) <= tolerance:
            reached.add(at)
            waiting += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    return reached


@pytest.mark.parametrize("seed", range(8))
def test_a_fill_reaches_what_a_plain_flood_does(seed):
    random = np.random.default_rng(seed)
    levels = random.choice(np.uint8([100, 104, 130]), (14, 400), p=[0.75, 0.2, 0.05])
    document = Document(Sheet.of(np.dstack([levels] * 3 + [np.full_like(levels, 255)])))
    at, tolerance = Point(int(random.integers(400)), 7), seed % 2 * 4
    for contiguous in (True, False):
        filled = (
            picture(fill(document, anywhere(document), at, FloodOptions(tolerance, contiguous), Paint.of(RED)))[..., 0]
            == 200
        )
        alike = {(x, y) for y, x in np.argwhere(abs(levels.astype(int) - levels[at[::-1]]) <= tolerance).tolist()}
        expected = flood_by_hand(levels, at, tolerance) if contiguous else alike
        assert {(x, y) for y, x in np.argwhere(filled).tolist()} == expected


def test_a_fill_across_frames_finds_the_shape_where_it_has_moved():
    document = blank(5, 1, columns=2).but(sheet=drawn("ggg...ggg.").sheet)
    assert (
        text_of(fill(document, in_frame(document, 0, others=[1]), Point(0, 0), FloodOptions(), Paint.of(RED)))
        == "rrr...rrr."
    )


def test_colouring_line_art_across_frames_never_floods_the_ground():
    frames = ["bbbb.. b..b.. bbbb.. ......", ".bbbb. .b..b. .bbbb. ......", "...... ...... ...... ......"]
    sheet = drawn(" ".join(map("".join, zip(*(frame.split() for frame in frames), strict=True)))).sheet
    document = blank(6, 4, columns=3).but(sheet=sheet)
    filled = fill(document, in_frame(document, 0, others=[1, 2]), Point(1, 1), FloodOptions(), Paint.of(RED))
    assert [text_of(filled, frame.rect) for frame in filled.frames.values()] == [
        frame.replace("b..b", "brrb") for frame in frames
    ]


def test_a_fill_can_colour_under_line_art_on_another_layer():
    document = add_layer(drawn("..b.."), 0)
    assert (
        text_of(fill(document, anywhere(document), Point(0, 0), FloodOptions(all_layers=True), Paint.of(GREEN)))
        == "ggb.."
    )
    assert text_of(fill(document, anywhere(document), Point(0, 0), FloodOptions(), Paint.of(GREEN))) == "ggbgg"
