import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import resources
from core.base.geometry import Size
from core.commands.slicing import cut_as_suggested, cut_by_grid
from core.model.document import Document
from core.model.grid import Grid
from core.model.sheet import Sheet
from core.model.transparency import Key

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
