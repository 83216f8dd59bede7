import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.base.errors import UserError
from core.base.geometry import Rect
from core.commands import cleanup, mask
from core.commands.layers import set_layer
from core.commands.pixels import MASK
from core.commands.scope import Scope
from core.imaging.region import Region
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key, OwnAlpha
from tests.core.sheets import BLUE, COLOURS, KEY, KINDS, blank, drawn, picture, stored, text_of, varied


def masked(text):
    return mask.make_mask(drawn(text))


def figure(document):
    return " ".join("".join("r" if value else "." for value in row) for row in stored(document, MASK).tolist())


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_a_change_of_rule_never_changes_the_picture(indexed, rule):
    for seed in range(4):
        document = varied(seed, indexed, rule)
        for command in (cleanup.key_to_alpha, cleanup.alpha_to_key, *[mask.make_mask] * (rule != "mask")):
            assert (picture(command(document)) == picture(document)).all(), command
        assert cleanup.key_to_alpha(document).transparency == OwnAlpha()


def test_a_mask_from_an_alpha_threshold():
    document = Document(Sheet.of(np.array([[(9, 9, 9, alpha) for alpha in (0, 99, 100, 255)]], np.uint8)))
    assert figure(mask.make_mask(document, 100)) == "..rr"


def test_invert_grow_shrink_and_fill_holes():
    ring = masked("..... .rrr. .r.r. .rrr. .....")
    assert figure(mask.invert_mask(ring)) == "rrrrr r...r r.r.r r...r rrrrr"
    assert figure(mask.grow_mask(ring)) == " ".join(["rrrrr"] * 5)
    assert figure(mask.fill_mask_holes(ring)) == "..... .rrr. .rrr. .rrr. ....."
    assert figure(mask.shrink_mask(mask.fill_mask_holes(ring))) == "..... ..... ..r.. ..... ....."
    assert figure(mask.invert_mask(masked("r.r."), Scope(selection=Region.of(Rect(0, 0, 2, 1))))) == ".rr."


def test_nothing_grows_from_one_frame_into_the_next():
    document = blank(3, 1, columns=2).but(sheet=drawn("..r...").sheet)
    assert figure(mask.grow_mask(mask.make_mask(document))) == ".rr..."
    assert text_of(cleanup.outline(document, 0, BLUE)) == ".br..."


def test_alpha_to_key_avoids_the_colours_of_the_art():
    keyed = cleanup.alpha_to_key(drawn("m.r"))
    assert keyed.transparency == Key.of((0, 255, 0))
    assert (stored(keyed)[..., 3] == 255).all()
    with pytest.raises(UserError, match="#ff00ff"):
        cleanup.alpha_to_key(drawn("m.r"), (255, 0, 255))


def test_outlines():
    document = drawn("... .r. ...")
    assert text_of(cleanup.outline(document, 0, BLUE)) == ".b. brb .b."
    assert text_of(cleanup.outline(document, 0, BLUE, corners=True)) == "bbb brb bbb"


def test_a_tight_frame_grows_to_hold_its_outline_and_keeps_its_pivot():
    document = blank(3, 3).but(sheet=drawn("... .r. ...").sheet, grid=None)
    tight = document.frames[0].standing(0, Rect(1, 1, 1, 1))
    frame = cleanup.outline(document.but(frames={0: tight}), 0, BLUE).frames[0]
    assert (frame.rect, frame.pivot) == (Rect(0, 0, 3, 3), (1, 2))


def test_bleeding_colours_clear_pixels_and_leaves_them_clear():
    bled = cleanup.bleed_edges(drawn("r....b"), distance=1)
    assert text_of(bled) == "r....b"
    assert stored(bled)[0, :, :3].tolist() == [list(COLOURS[letter][:3]) for letter in "rr..bb"]


@pytest.mark.parametrize("colour", [(20, 160, 60), (250, 240, 200), (30, 30, 40)])
def test_the_fringe_of_a_smoothed_disc_goes(colour):
    image = Image.new("RGB", (256, 256), (255, 0, 255))
    ImageDraw.Draw(image).ellipse((30, 41, 220, 211), colour)
    pixels = np.array(image.reduce(8).convert("RGBA"))
    document = Document(Sheet.of(pixels), KEY)

    def mixed(each):
        shown = picture(each)
        return np.count_nonzero((abs(shown[..., :3].astype(int) - colour).max(2) > 40) & (shown[..., 3] > 0))

    cured = cleanup.remove_fringe(document)
    assert mixed(document) > 40
    assert mixed(cured) <= mixed(document) // 20  # what touches the key only by a corner stays
    assert np.count_nonzero(picture(cured)[..., 3]) == pytest.approx(np.pi * 191 * 171 / 4 / 64, rel=0.03)


def test_crisp_art_has_no_fringe():
    document = varied(0, False, "key")
    assert cleanup.remove_fringe(document) is document


@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] != "mask"])
@pytest.mark.parametrize("layer", [0, 1])
@pytest.mark.parametrize("fields", [{"visible": False}, {"opacity": 60}])
def test_a_mask_keeps_the_art_of_a_hidden_or_faded_layer(indexed, rule, layer, fields):
    document = varied(0, indexed, rule)
    made = mask.make_mask(set_layer(document, layer, **fields))
    assert (picture(set_layer(made, layer, visible=True, opacity=255)) == picture(document)).all()
