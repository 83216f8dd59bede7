import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import resources
from core.analysis.slicing.annotations import AnnotatedSheet
from core.analysis.slicing.cut_notes import stray_note
from core.base.geometry import Rect, Size
from core.commands.slicing import cut_as_suggested, cut_automatically, cut_by_grid, cut_by_islands
from core.model.document import Document
from core.model.grid import Grid
from core.model.sheet import Sheet
from core.model.transparency import Key
from tests.core.analysis.slicing import annotated, drawings, layouts, samples
from tests.core.analysis.slicing.sketches import steps_of

GRID, MAGENTA = Grid(Size(48, 48)), (255, 0, 255)


def sample():
    return Image.open(resources.FOLDER / "samples" / "pip.png").convert("RGBA")


def cut(image):
    return cut_as_suggested(Document(Sheet.of(np.array(image)), Key.of(MAGENTA)), GRID)


def lengths(document):
    return [len(animation.steps) for animation in document.animations]


def test_words_beside_the_rows_are_frames_but_not_steps_and_do_not_outlive_another_cut():
    pen = ImageDraw.Draw(image := sample())
    pen.fontmode = "1"
    for top, word in ((14, "IDLE"), (110, "HIT LEFT")):
        pen.text((294, top), word, "white", ImageFont.load_default(18))
    document = cut(image)
    assert lengths(document) == [6, 8, 6, 8]
    assert len(document.frames) > 28
    assert lengths(cut_by_grid(document, Grid(Size(96, 48)))) == [4, 4, 4, 4]


@pytest.mark.parametrize("edging", [[(1, 1)], [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]])
def test_words_with_a_shadow_or_an_outline_are_not_steps(edging):
    pen = ImageDraw.Draw(image := sample())
    pen.fontmode = "1"
    for (x, y), colour in [*((shift, "black") for shift in edging), ((0, 0), "white")]:
        pen.text((296 + x, 14 + y), "IDLE", colour, ImageFont.load_default(18))
    assert lengths(cut(image)) == [6, 8, 6, 8]


def test_white_flashes_are_not_words():
    pixels = np.array(sample())
    row = pixels[48:96]
    row[(row[..., :3] != MAGENTA).any(2)] = 255
    assert lengths(cut(pixels)) == [6, 8, 6, 8]


def walkers(rng):
    return drawings.walker(rng, 32, 32, 24)


@pytest.mark.parametrize("kind", annotated.KINDS)
def test_only_the_cells_play_whatever_else_is_on_the_sheet(kind):
    cases = [kind(rng, walkers(rng)) for rng in map(np.random.default_rng, range(5))]
    assert sum(case.plays_right(cut_automatically(case.document(), "")) for case in cases) >= 4


@pytest.mark.parametrize("style", annotated.LETTERINGS)
@pytest.mark.parametrize("keyed", [False, True])
def test_a_credit_in_any_lettering_is_found_whole(style, keyed):
    rng = np.random.default_rng(1)
    pixels, credit = layouts.on_grid(walkers(rng), [8] * 3).pixels, annotated.lettering(rng, "Drawn by Kim", style)
    pixels, area = np.pad(pixels, [(0, 30), (0, 0), (0, 0)]), Rect(9, 101, *credit.shape[1::-1])
    pixels[area.slices] = credit
    document = Document(Sheet.of(pixels))
    if keyed:
        flat = Image.alpha_composite(Image.new("RGBA", (256, 126), MAGENTA), Image.fromarray(pixels))
        document = Document(Sheet.of(np.array(flat)), Key.of(MAGENTA))
    assert Rect.around(label.rect for label in AnnotatedSheet.of(document).labels) == area


def test_no_art_is_taken_for_an_annotation():
    for case in samples.generated(seed=78, count=80):
        sheet = AnnotatedSheet.of(case.document())
        assert not (case.ink & sheet.marked & ~sheet.picture.art).any()


def test_a_font_is_art():
    pen = ImageDraw.Draw(image := Image.new("RGBA", (200, 60)))
    pen.fontmode = "1"
    pen.multiline_text((1, 1), "ABCDEFGHIJKLMNOP\nQRSTUVWXYZ abcdef\n0 1 2 3 4 5 6 7 8 9", "white", font_size=14)
    assert AnnotatedSheet.of(Document(Sheet.of(np.array(image)))).labels == []


def test_buttons_with_words_on_them_play():
    pen = ImageDraw.Draw(image := Image.new("RGBA", (256, 64)))
    pen.fontmode = "1"
    for left, word in zip(range(0, 256, 64), ("START", "OPTIONS", "SCORES", "ABOUT"), strict=True):
        pen.rectangle((left + 2, 6, left + 61, 25), "navy")
        pen.text((left + 6, 10), word, "white")
        pen.ellipse((left + 20, 36, left + 44, 60), "red")
    assert AnnotatedSheet.of(Document(Sheet.of(np.array(image)))).labels == []


def test_boxes_of_different_sizes_are_the_frames():
    rng = np.random.default_rng(0)
    case = layouts.loose(rng, drawings.walker(rng, 32, 32, 6), box=2)
    pen = ImageDraw.Draw(image := Image.fromarray(case.pixels).copy())
    for x, y, w, h in case.rects:
        pen.rectangle((x - 1, y - 1, x + w, y + h), outline="red")
    document = Document(Sheet.of(np.array(image)))
    for result in cut_automatically(document, ""), cut_by_islands(document):
        assert [rect for row in steps_of(result).values() for rect in row] == case.rects
        assert stray_note(result) == ""


def test_a_banner_outside_the_grid_is_said_to_be_in_no_frame():
    image = Image.new("RGBA", (384, 192 + 21), "black")
    ImageDraw.Draw(image).text((4, 4), "Pip, by the Spriteloom project", "yellow")
    image.paste(sample(), (0, 21))
    document = cut_automatically(Document(Sheet.of(np.array(image)), Key.of(MAGENTA)), "")
    assert (document.grid.cell, document.grid.offset, lengths(document)) == ((48, 48), (0, 21), [6, 8, 6, 8])
    assert stray_note(document) == "The lettering at 0, 0 lies in no frame."
