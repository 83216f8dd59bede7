import numpy as np

from core.commands.layers import add_layer
from core.compositor.cutout import cut_out
from core.model.animation import Frame
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Mask
from tests.core.sheets import COLOURS, KEY, drawn, text_of


def test_under_a_blank_layer_the_key_colour_is_still_stored_and_cleared():
    cutout = cut_out(add_layer(drawn("mr", KEY), 1))
    assert cutout.stored.tolist() == [[list(COLOURS["m"]), list(COLOURS["r"])]]
    assert cutout.cleared.tolist() == [[True, False]]


def test_an_outside_only_key_reaches_in_through_pixels_with_no_alpha():
    document = drawn("rrrrr .mrmr rrrrr", KEY.but(outside_only=True))
    assert text_of(document.but(frames={0: Frame.standing(0, document.sheet.rect)})) == "rrrrr ..rmr rrrrr"


def test_a_mask_alone_decides_the_figure_however_faint_the_art():
    art = np.array([[(9, 9, 9, 0), (9, 9, 9, 40), (9, 9, 9, 255)]], np.uint8)
    document = Document(Sheet.of(art), Mask(Plane(np.array([[255, 255, 0]], np.uint8))))
    assert cut_out(document).figure.tolist() == [[True, True, False]]
