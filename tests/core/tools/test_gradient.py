import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from core.base.geometry import Rect, Size
from core.commands.inks import CLEAR, Ink
from core.commands.layout import new_sheet
from core.commands.pixels import MASK
from core.imaging.region import Region
from core.tools.mark import LIVE_FRAMES
from core.tools.paint import InkMode, Paint
from tests.core.sheets import (
    BLUE,
    GREEN,
    KINDS,
    RED,
    anywhere,
    blank,
    drawn,
    in_frame,
    picture,
    stored,
    text_of,
    varied,
)
from tests.core.tools.marks import gradient

TWO = Paint((RED, BLUE))


def threshold(x, y, side):
    """Bayer's matrix, from interleaving the bits of x ^ y and y."""
    bits = "".join(f"{(x ^ y) >> bit & 1}{y >> bit & 1}" for bit in range(side.bit_length() - 1))
    return (int(bits, 2) + 0.5) / side**2


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
@pytest.mark.parametrize("side", [2, 4, 8])
@pytest.mark.parametrize("radial", [False, True])
def test_a_dithered_gradient_over_a_selection_across_frames(indexed, rule, side, radial):
    random, document = Random(f"{indexed}{rule}{side}"), varied(side, indexed, rule, layers=1)
    target = in_frame(document, 0, [4], selection=Region.of(area := Rect(1, 2, 9, 7)))
    (x0, y0), dx, dy = (
        (start := (random.randrange(5), random.randrange(9))),
        random.randint(3, 9),
        random.randint(-6, 6),
    )
    after = picture(gradient(document, target, TWO, start, (x0 + dx, y0 + dy), dither=side, radial=radial))
    expected, (px, py) = picture(document), target.frame.pivot
    for frame in (target.frame, *target.others):
        for y, x in np.argwhere(np.ones((area.h, area.w))) + area.origin[::-1]:
            along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)
            share = math.hypot(x - x0, y - y0) / math.hypot(dx, dy) if radial else along
            u, v = frame.rect.x + frame.pivot.x + x - px, frame.rect.y + frame.pivot.y + y - py
            past = share + threshold(x - px, y - py, side) - 1
            if frame.rect.overlaps(Rect(u, v, 1, 1)):
                too_close = abs(past) <= 1 / 256
                expected[v, u] = after[v, u] if too_close else (BLUE if past > 0 else RED).colour
    assert (after == expected).all()


def test_with_no_dither_the_colours_are_mixed_evenly():
    document = blank(41, 1)
    after = picture(gradient(document, anywhere(document), TWO, (0, 0), (40, 0), dither=0))[0]
    assert np.abs(after - np.linspace(RED.colour, BLUE.colour, 41)).max() <= 1


def test_a_fade_keeps_its_colour_as_it_loses_alpha():
    document = blank(5, 1)
    after = picture(gradient(document, anywhere(document), Paint((RED, CLEAR)), (0, 0), (4, 0), dither=0))[0]
    assert (after[:4, :3] == RED.colour[:3]).all()
    assert np.abs(after[:, 3] - np.linspace(255, 0, 5)).max() <= 1


def test_on_an_indexed_sheet_mixes_come_from_the_palette():
    greys = [(level, level, level, 255) for level in (0, 255, 128)]
    document = new_sheet(Size(6, 1), 1, 1, greys, indexed=True)
    after = gradient(document, anywhere(document), Paint((Ink(greys[0]), Ink(greys[1]))), (0, 0), (5, 0), dither=0)
    assert (stored(after).tolist(), after.sheet.palette) == ([[1, 1, 3, 3, 2, 2]], document.sheet.palette)


def test_with_no_selection_it_keeps_to_the_area_that_a_fill_would_reach_in_each_frame():
    document = blank(6, 1, columns=2).but(sheet=drawn("gggg.g.gggg.").sheet)
    assert text_of(gradient(document, in_frame(document, 0, [1]), TWO, (1, 0), (2, 0))) == "rrbb.g.rbbb."


@pytest.mark.parametrize(("start", "end"), [(0, 2), (4, 2)])
def test_a_mirror_repeats_the_side_on_which_it_starts(start, end):
    document = blank(5, 1)
    target, ramp = in_frame(document, 0, mirror_x=True), Paint((RED, GREEN, BLUE))
    assert text_of(gradient(document, target, ramp, (start, 0), (end, 0), dither=0)) == "rgbgr"


def test_it_shades_and_paints_the_mask():
    document = drawn("rrrr")
    shadow = Paint((RED, CLEAR), InkMode.SHADE, ramp=(BLUE, RED))
    assert text_of(gradient(document, anywhere(document), shadow, (0, 0), (3, 0), dither=0)) == "bbrr"
    document = varied(1, False, "mask")
    target = replace(in_frame(document, 0, selection=Region.of(Rect(0, 0, 12, 10))), layer=MASK)
    after = gradient(document, target, Paint((RED, CLEAR)), (0, 0), (11, 0), dither=0)
    assert (stored(after, MASK)[:10, :12] == [255] * 6 + [0] * 6).all()


def test_it_reaches_more_frames_than_show_live_and_a_click_paints_nothing():
    document = blank(2, 1, columns=LIVE_FRAMES + 5)
    target = in_frame(document, 0, range(1, LIVE_FRAMES + 5))
    assert text_of(gradient(document, target, TWO, (0, 0), (1, 0))) == "rb" * (LIVE_FRAMES + 5)
    assert gradient(document, target, TWO, (0, 0), (0, 0)) is document
