"""Every ink and pattern with every tool, against what is worked out here a pixel at a time."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from PIL import Image

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands.cels import link_cels
from core.commands.inks import CLEAR, Ink
from core.commands.layers import set_layer
from core.commands.layout import new_sheet
from core.commands.pixels import MASK
from core.imaging.placement import Placement
from core.imaging.region import Region
from core.model.document import Document
from core.model.sheet import Sheet
from core.tools.brush import MAX_PICTURE, Brush, picture_from
from core.tools.dither import Pattern
from core.tools.paint import InkMode, InkOptions, Paint, apply_paint
from tests.core.sheets import (
    BLUE,
    CELL,
    COLOURS,
    GREEN,
    KEY,
    KINDS,
    MAGENTA,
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
from tests.core.tools.marks import TOOLS, draw, mark_of

RAMP = (GREEN, BLUE, RED)
PATTERNS = {  # by the distance from the pivot
    Pattern.SOLID: lambda x, y: True,
    Pattern.CHECKER: lambda x, y: (x + y) % 2 == 0,
    Pattern.SPARSE: lambda x, y: x % 2 == y % 2 == 0,
    Pattern.DENSE: lambda x, y: (x % 2, y % 2) != (0, 1),
    Pattern.FAINT: lambda x, y: (x % 4, y % 4) in ((0, 0), (2, 2)),
    Pattern.ROWS: lambda x, y: y % 2 == 0,
    Pattern.COLUMNS: lambda x, y: x % 2 == 0,
    Pattern.DIAGONAL: lambda x, y: (x + y) % 4 == 0,
}


def covered_by(tool, points, brush):
    """The pixels of a plain mark on a blank sheet with room on every side."""
    room, moved = blank(60, 60), [(x + 20, y + 20) for x, y in points]
    return {(x - 20, y - 20) for x, y in inked(draw(tool, room, anywhere(room), Paint.of(RED), moved, brush))}


def landing(covered, target):
    """Each pixel that is painted, with its distance from its frame's pivot. The first frame is at the origin."""
    if target.wrap_x:
        covered = {(x % CELL.w, y % CELL.h) for x, y in covered}
    if target.mirror_x:
        covered = covered | {(CELL.w - 1 - x, y) for x, y in covered}
    for (x, y), frame in product(covered, (target.frame, *target.others)):
        dx, dy = x - target.frame.pivot.x, y - target.frame.pivot.y
        place = Point(frame.rect.x + frame.pivot.x + dx, frame.rect.y + frame.pivot.y + dy)
        if frame.rect.contains(place) and (target.selection is None or target.selection.contains(Point(x, y))):
            yield place, (dx, dy)


@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] != "outside"])
@pytest.mark.parametrize("tool", TOOLS)
def test_any_tool_with_any_ink_pattern_and_switches(tool, indexed, rule):
    random = Random(f"{tool}{indexed}{rule}")
    for mode, locked in product(InkMode, (False, True)):
        document = set_layer(varied(random.randrange(99), indexed, rule, layers=1), 0, alpha_locked=locked)
        wraps, mirror, across, selected, two_colours, secondary = (random.random() < 0.4 for _ in range(6))
        target = in_frame(document, 0, [1, 5] * across, mirror_x=mirror, wrap_x=wraps, wrap_y=wraps)
        target = replace(target, selection=Region.of(Rect(2, 1, 7, 7)) if selected else None)
        points = [(random.randint(-4, 15), random.randint(-4, 13)) for _ in range(4)]
        brush, pattern = Brush(random.randint(1, 3)), random.choice(list(Pattern))
        paint = InkOptions(mode, pattern, two_colours).paint(document, 0, (BLUE, GREEN), RAMP, secondary)

        before, entries = picture(document), stored(document)
        expected, ramp = before.copy(), [ink.colour for ink in RAMP]
        for (x, y), from_pivot in landing(covered_by(tool, points, brush), target):
            on, old = PATTERNS[pattern](*from_pivot), tuple(before[y, x].tolist())
            if mode is InkMode.SHADE:
                if on and old in ramp and not (indexed and entries[y, x] == 4):  # that entry is another red
                    expected[y, x] = ramp[min(max(ramp.index(old) + (1 if secondary else -1), 0), 2)]
            elif (on or two_colours) and (old[3] or not (locked or mode is InkMode.LOCK_ALPHA)):
                expected[y, x] = (BLUE if on != secondary else GREEN).colour
        mark = mark_of(tool, document, target, paint, points, brush)
        assert (picture(mark.finished(document)) == expected).all(), (mode, locked)
        assert mark.area_left or (picture(mark.document) == expected).all()


@pytest.mark.parametrize("tool", TOOLS)
def test_any_tool_paints_the_mask_with_a_pattern_whatever_the_ink(tool):
    document, points = varied(3, True, "mask"), [(1, 1), (10, 8), (2, 8), (9, 1)]
    target = replace(in_frame(document, 0, [2], mirror_x=True), layer=MASK)
    paint = InkOptions(InkMode.SHADE, Pattern.CHECKER, True).paint(document, MASK, (RED, CLEAR), (), False)
    after, expected = draw(tool, document, target, paint, points), stored(document, MASK).copy()
    for (x, y), from_pivot in landing(covered_by(tool, points, Brush()), target):
        expected[y, x] = 255 * PATTERNS[Pattern.CHECKER](*from_pivot)
    assert (stored(after, MASK) == expected).all()
    assert after.sheet is document.sheet


@pytest.mark.parametrize("seed", range(4))
def test_a_stroke_blends_each_pixel_once_as_pillow_would(seed):
    random = np.random.default_rng(seed)
    art = random.integers(0, 256, (8, 8, 4), np.uint8)
    document, colour = Document(Sheet.of(art.copy())), tuple(random.integers(1, 255, 4).tolist())
    paint, scribble = Paint((Ink(colour),), InkMode.BLEND), [(0, 0), (7, 7), (0, 7), (7, 0), (0, 0)]
    after = draw("pencil", document, anywhere(document, mirror_x=True), paint, scribble, Brush(16))
    expected = Image.alpha_composite(Image.fromarray(art), Image.new("RGBA", (8, 8), colour))
    assert np.abs(stored(after).astype(int) - np.asarray(expected)).max() <= 1


def test_blending_on_an_indexed_sheet_takes_the_nearest_entry_and_adds_none():
    greys = [(level, level, level, 255) for level in (0, 90, 130, 255)]
    document = new_sheet(Size(2, 1), 1, 1, greys, indexed=True)
    whole = [Region.of(document.sheet.rect)]
    document = apply_paint(document, 0, whole, Paint.of(Ink(greys[0])))
    after = apply_paint(document, 0, whole, Paint((Ink((255, 255, 255, 128)),), InkMode.BLEND))
    assert (stored(after).tolist(), after.sheet.palette) == ([[3, 3]], document.sheet.palette)


def test_a_blend_never_turns_into_the_key():
    document = Document(Sheet.of(np.array([[[254, 0, 255, 255]]], np.uint8)), KEY)
    after = apply_paint(document, 0, [Region.of(Rect(0, 0, 1, 1))], Paint((Ink((255, 0, 255, 254)),), InkMode.BLEND))
    assert picture(after)[0, 0, 3] == 255


def test_locked_alpha_keeps_each_pixel_s_own_and_never_erases():
    document = Document(Sheet.of(np.array([[[9, 9, 9, alpha] for alpha in (0, 70, 255)]], np.uint8)))
    whole = [Region.of(document.sheet.rect)]
    after = apply_paint(document, 0, whole, Paint((RED,), InkMode.LOCK_ALPHA))
    assert stored(after).tolist() == [[[9, 9, 9, 0], [200, 30, 30, 70], [200, 30, 30, 255]]]
    assert apply_paint(document, 0, whole, Paint((CLEAR,), InkMode.LOCK_ALPHA)) is document


def test_a_patterned_eraser_is_refused_where_alpha_is_locked():
    document = set_layer(drawn("rr"), 0, alpha_locked=True)
    with pytest.raises(UserError, match="alpha locked"):
        apply_paint(document, 0, [Region.of(document.sheet.rect)], Paint((CLEAR,), pattern=Pattern.CHECKER))


def test_linked_cels_under_one_stroke_are_shaded_once():
    document = link_cels(blank(2, 1, columns=3).but(sheet=drawn("rbrbrb").sheet), [0], [0, 1, 2])
    paint = Paint((RED,), InkMode.SHADE, ramp=RAMP)
    assert text_of(draw("pencil", document, anywhere(document), paint, [(0, 0), (1, 0), (3, 0), (0, 0)])) == "bgbgbg"


def test_shading_steps_over_the_key_and_a_pattern_in_the_key_s_colour_erases():
    document = drawn("rrrr", KEY)
    whole = [Region.of(document.sheet.rect)]
    shade = InkOptions(InkMode.SHADE).paint(document, 0, (RED, CLEAR), (BLUE, MAGENTA, RED), False)
    assert text_of(apply_paint(document, 0, whole, shade)) == "bbbb"
    dots = InkOptions(pattern=Pattern.CHECKER, two_colours=True).paint(document, 0, (GREEN, MAGENTA), (), False)
    assert text_of(apply_paint(document, 0, whole, dots)) == "g.g."


def test_paint_that_changes_nothing_adds_nothing_to_the_palette():
    document = new_sheet(Size(4, 4), 1, 1, [COLOURS["r"]], indexed=True)
    assert apply_paint(document, 0, [Region.of(Rect(0, 0, 4, 4))], Paint((BLUE,), InkMode.LOCK_ALPHA)) is document


def brush_of(text, **fields):
    source = drawn(text)
    return Brush(picture=replace(picture_from(source, 0, Region.of(source.sheet.rect)), **fields))


@pytest.mark.parametrize("indexed", [False, True])
def test_a_brush_from_a_selection_is_mirrored_and_flipped_with_its_colours(indexed):
    document = new_sheet(Size(6, 2), 3, 1, [COLOURS["g"]], indexed)
    target = in_frame(document, 0, [1, 2], placements={2: Placement(Point(18, 0), flipped=True)})
    after = draw("pencil", document, target, Paint.of(GREEN), [(1, 1)], brush_of(".... .rb. ..r."))
    assert text_of(after) == "rb....rb........br .r.....r........r."
    target = in_frame(document, 0, mirror_x=True)
    after = draw("pencil", document, target, Paint.of(GREEN), [(1, 1)], brush_of("rb .r"))
    assert text_of(after, target.bounds) == "rb..br .r..r."


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "rrrrbb"),
        ({"own_colours": False}, "gggggg"),
        ({"repeats": True}, "rbbrbb"),
        ({"repeats": True, "own_colours": False}, "gggggg"),
    ],
)
def test_a_brush_from_a_selection_is_stamped_or_repeated(fields, expected):
    document = blank(6, 1)
    after = draw(
        "pencil", document, in_frame(document, 0), Paint.of(GREEN), [(1, 0), (4, 0)], brush_of("rbb", **fields)
    )
    assert text_of(after) == expected


def test_a_texture_holds_still_from_frame_to_frame():
    document, brush = blank(7, 1, columns=2), brush_of("r.b", repeats=True)
    for id in (0, 1):
        document = draw("line", document, in_frame(document, id), Paint.of(RED), [(7 * id, 0), (7 * id + 6, 0)], brush)
    assert text_of(document) == "r.br.br" * 2


def test_a_brush_keeps_equal_palette_entries_apart():
    document = Document(Sheet.of(np.array([[1, 2, 0, 0]], np.uint8), (CLEAR.colour, RED.colour, RED.colour)))
    brush = Brush(picture=picture_from(document, 0, Region.of(Rect(0, 0, 2, 1))))
    assert stored(draw("pencil", document, anywhere(document), Paint.of(BLUE), [(3, 0)], brush)).tolist() == [
        [1, 2] * 2
    ]


@pytest.mark.parametrize(("side", "word"), [(4, "nothing"), (MAX_PICTURE + 1, "at most")])
def test_an_empty_or_huge_brush_is_refused(side, word):
    with pytest.raises(UserError, match=word):
        picture_from(blank(side, side), 0, Region.of(Rect(0, 0, side, side)))
