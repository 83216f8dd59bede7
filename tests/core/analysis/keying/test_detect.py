import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.analysis.keying.detect import guess_key
from core.analysis.slicing.sheet_colours import SheetColours, ink_of
from core.base.geometry import Rect, Size
from core.commands.slicing import cut_automatically, cut_by_grid
from core.compositor.cutout import cut_out
from core.model.document import Document
from core.model.grid import Grid
from core.model.layer import Layer
from core.model.sheet import Sheet
from core.model.transparency import Key
from tests.core.analysis.slicing import drawings, layouts

TEAL = (0, 128, 128)


def walkers(seed=0, count=8):
    frames = drawings.walker(np.random.default_rng(seed), 32, 32, count)
    return layouts.on_grid(frames, [count // 2] * 2)


def filled(size, colour, *patches):
    pixels = np.full((size[1], size[0], 4), (*colour, 255), np.uint8)
    for rect, paint in patches:
        pixels[Rect(*rect).slices] = (*paint, 255)
    return pixels


@pytest.mark.parametrize("colour", layouts.KEYS)
def test_the_colour_round_the_art_is_the_key(colour):
    assert guess_key(Sheet.of(layouts.keyed(walkers(), colour).pixels)) == Key.of(colour)


def test_pictures_with_no_evident_background_are_not_keyed():
    rng = np.random.default_rng(0)
    noise = np.dstack([rng.integers(0, 256, (60, 90, 3), np.uint8), np.full((60, 90), 255, np.uint8)])
    landscape, framed = noise.copy(), noise.copy()
    landscape[:36] = (120, 180, 255, 255)
    framed[[0, -1]] = framed[:, [0, -1]] = (0, 0, 0, 255)
    haze = filled((90, 60), TEAL, *[((20 + n, 15 + n, 50 - 2 * n, 30 - 2 * n), (n, 128, 128)) for n in range(15)])
    for pixels in (noise, landscape, framed, haze, filled((20, 20), TEAL), walkers().pixels):
        assert guess_key(Sheet.of(pixels)) is None


def test_magenta_among_tiles_is_the_key_though_the_border_is_not():
    pixels = filled((64, 64), (30, 30, 30), ((1, 1, 62, 62), (90, 70, 50)), ((16, 16, 16, 32), (255, 0, 255)))
    assert guess_key(Sheet.of(pixels)) == Key.of((255, 0, 255))


@pytest.mark.parametrize("seed", range(6))
def test_a_ripped_sheet_has_two_keys_and_a_frame_for_each_box(seed):
    rng = np.random.default_rng(seed)
    case = layouts.ripped(rng, drawings.walker(rng, 40, 40, 9))
    document = cut_automatically(case.document(), "")
    assert np.array_equal(cut_out(document).ink, case.ink)
    assert [frame.rect for frame in document.frames.values()] == case.rects


@pytest.mark.parametrize("marks", [[TEAL], [(0, 0, 0)], [(0, 0, 0), (255, 255, 255), (200, 0, 0)]])
def test_blocky_art_is_not_taken_for_boxes(marks):
    crates = [((x, 4, 16, 16), (250, 220, 0)) for x in range(4, 96, 24)]
    planks = [((x + 3, 7 + 3 * n, 10, 3), mark) for x in range(4, 96, 24) for n, mark in enumerate(marks)]
    assert guess_key(Sheet.of(filled((96, 24), TEAL, *crates, *planks))) == Key.of(TEAL)


def test_a_plain_slab_with_a_round_top_is_art_and_not_a_box():
    pen = ImageDraw.Draw(image := Image.new("RGBA", (96, 32), "white"))
    pen.fontmode = "1"
    for left, ink in ((4, "red"), (36, "blue"), (68, "green")):
        pen.rounded_rectangle((left, 2, left + 23, 29), 9, "grey", corners=(True, True, False, False))
        pen.text((left + 4, 8), "RIP", ink)
        pen.text((left + 4, 16), "xo", ink)
    assert guess_key(Sheet.of(np.array(image))) == Key.of((255, 255, 255))


def test_a_background_with_a_twin_in_the_palette_is_keyed_by_index():
    indices = np.zeros((20, 20), np.uint8)
    indices[4:16, 4:16], indices[5:15, 5:15] = 2, 1
    assert guess_key(Sheet.of(indices, ((0, 0, 0, 255), (255, 0, 0, 255), (0, 0, 0, 255)))) == Key(index=0)


def test_a_jpeg_is_keyed_by_a_range_and_still_cut():
    case, file = layouts.keyed(walkers(), (255, 255, 255)), io.BytesIO()
    Image.fromarray(case.pixels).convert("RGB").save(file, "JPEG", quality=85)
    sheet = Sheet.of(np.array(Image.open(file).convert("RGBA")))
    document = cut_automatically(Document(sheet, guess_key(sheet, lossy=True)), "")
    assert np.mean(cut_out(document).ink == case.ink) > 0.97
    assert document.grid == Grid(Size(32, 32))


def test_an_outside_only_key_spares_what_the_figure_encloses():
    ring, cup = [((2, 2, 9, 9), (9, 9, 9)), ((4, 4, 5, 5), TEAL)], [((18, 2, 9, 9), (9, 9, 9)), ((20, 2, 5, 7), TEAL)]
    key = Key.of(TEAL).but(outside_only=True)
    document = cut_by_grid(Document(Sheet.of(filled((32, 16), TEAL, *ring, *cup)), key), Grid(Size(16, 16)))
    ink = cut_out(document).ink
    assert (ink[:, :16].sum(), ink[:, 16:].sum()) == (81, 81 - 35)
    assert np.array_equal(cut_out(document, Rect(5, 5, 20, 3)).ink, ink[5:8, 5:25])


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize("key", [Key.of((1, 1, 1)), Key.of((1, 1, 1), (2, 2, 2)), Key()])
def test_the_detector_sees_what_is_drawn(indexed, layers, key):
    rng, palette = np.random.default_rng(0), np.array([(n, n, n, 255 * (n != 3)) for n in range(5)], np.uint8)
    planes = [rng.integers(0, 5, (300, 500), np.uint8) for _ in range(layers)]
    stack = tuple(Layer("", Sheet.of(each if indexed else palette[each]).layers[0].plane) for each in planes)
    document = Document(Sheet(stack, tuple(map(tuple, palette.tolist())) if indexed else None), key)
    assert np.array_equal(ink_of(document), cut_out(document).ink)
    assert SheetColours.of(document)[:].tobytes() == cut_out(document).stored.tobytes()


GROUNDS = (147, 187, 236), (200, 160, 200), (90, 160, 90), (240, 220, 130)


def on_grounds(case, ground_at, between):
    """With the colour `ground_at(rect)` behind each cell."""
    pixels = filled(case.ink.shape[::-1], between)
    for rect in case.rects:
        pixels[rect.slices] = (*ground_at(rect), 255)
    pixels[case.ink] = case.pixels[case.ink]
    return pixels


def roomy_walkers():
    frames = drawings.walker(np.random.default_rng(0), 32, 32, 24)
    return [np.pad(frame, [(2, 2), (2, 2), (0, 0)]) for frame in frames]


@pytest.mark.parametrize("spacing", [0, 3])
@pytest.mark.parametrize("by_row", [False, True])
def test_a_ripped_sheet_with_many_grounds_is_keyed_and_cut_in_one_go(spacing, by_row):
    case = layouts.on_grid(roomy_walkers(), [6] * 4, 5, spacing)
    pixels = on_grounds(case, lambda rect: GROUNDS[(rect.y // 36 + rect.x // 36 * (not by_row)) % 4], TEAL)
    document = cut_automatically(replace(case, pixels=pixels).document(), "")
    assert np.array_equal(cut_out(document).ink, case.ink)
    assert case.plays_right(document)


def test_rows_on_their_own_grounds_need_no_margin():
    case = layouts.on_grid(roomy_walkers(), [6] * 4)
    document = replace(case, pixels=on_grounds(case, lambda rect: GROUNDS[rect.y // 36], TEAL)).document()
    assert np.array_equal(cut_out(document).ink, case.ink)
    assert case.plays_right(cut_automatically(document, ""))


def test_tiles_with_a_drawing_on_each_keep_their_colours():
    case = layouts.on_grid(roomy_walkers(), [6] * 4)
    pixels = on_grounds(case, lambda rect: GROUNDS[(rect.y // 36 + rect.x // 36) % 4], TEAL)
    assert guess_key(Sheet.of(pixels)) is None
