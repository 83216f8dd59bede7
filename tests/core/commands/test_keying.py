import numpy as np
import pytest

from core.base.errors import UserError
from core.commands.cleanup import alpha_to_key, bleed_edges, free_key_colour
from core.commands.keying import key_automatically
from core.model.document import Document
from core.model.sheet import Sheet
from tests.core.sheets import KEY, drawn, stored


def row_of(*colours):
    return Document(Sheet.of(np.array([colours], np.uint8)))


def test_the_background_is_keyed_if_there_is_one():
    assert key_automatically(drawn("mmmm mrgm mbrm mmmm"), "a.png").transparency == KEY
    with pytest.raises(UserError, match="no evident background"):
        key_automatically(drawn(".r g."), "a.png")


def test_a_free_key_colour_avoids_even_the_faintest_art():
    assert free_key_colour(row_of((255, 0, 255, 0))) == (255, 0, 255)
    assert free_key_colour(row_of((255, 0, 255, 1))) == (0, 255, 0)


def test_a_pixel_right_at_the_threshold_is_art_so_its_colour_cannot_be_the_key():
    assert alpha_to_key(row_of((255, 0, 255, 99)), (255, 0, 255), 100).transparency == KEY
    with pytest.raises(UserError, match="the art uses #ff00ff"):
        alpha_to_key(row_of((255, 0, 255, 100)), (255, 0, 255), 100)


def test_bleeding_leaves_the_hidden_colours_of_a_blank_sheet():
    document = row_of((1, 2, 3, 0), (4, 5, 6, 0))
    assert np.array_equal(stored(bleed_edges(document)), stored(document))
