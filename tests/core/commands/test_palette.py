import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Size
from core.commands import palette_modes
from core.commands.inks import Ink, erased_pixel
from core.commands.layout import new_sheet
from core.commands.palette import add_colours, recolour, replace_colour, shade_order, sort_colours, swap_palette
from core.commands.palette_modes import to_indexed
from core.model.blit import Blit, Convention
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask, OwnAlpha
from tests.core.sheets import drawn, picture, stored

CLEAR, RED, GREEN, BLUE = (0, 0, 0, 0), (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def indexed(*palette, rule=None):
    """A pixel for each entry."""
    return Document(Sheet.of(np.arange(len(palette), dtype=np.uint8)[None], palette), rule or OwnAlpha())


def greys(count):
    return [(level, level, level, 255) for level in range(count)]


def test_shades_go_clear_first_then_greys_then_round_the_rainbow_each_from_dark_to_light():
    rainbow = [(255, 0, 0), (255, 200, 0), (128, 255, 0), (0, 255, 64), (0, 255, 255), (0, 64, 255), (128, 0, 255)]
    ramps = [(*(part // by for part in hue), 255) for hue in [(200, 200, 200), *rainbow] for by in (4, 2, 1)]
    expected = [(255, 255, 255, 0), *ramps]
    assert sorted(set(expected), key=shade_order) == expected


def test_crimson_stays_with_the_reds_though_its_hue_is_at_the_other_end_of_the_circle():
    crimson, orange = (255, 0, 55, 255), (90, 60, 0, 255)
    assert sorted([orange, crimson, GREEN], key=shade_order) == [crimson, orange, GREEN]


def test_shades_of_one_hue_are_in_order_of_luma():
    reds = np.random.default_rng(0).integers([180, 0, 0], [256, 40, 40], (60, 3)).tolist()
    ordered = sorted([(*red, 255) for red in reds], key=shade_order)
    luma = np.array(ordered)[:, :3] @ [0.299, 0.587, 0.114]  # Rec. 601
    assert np.diff(luma).min() > -0.5


def test_sorting_puts_the_keyed_entry_first_and_keeps_the_picture():
    before = indexed(GREEN, BLUE, RED, rule=Key(index=1))
    after = sort_colours(before)
    assert (after.sheet.palette, after.transparency) == ((BLUE, RED, GREEN), Key(index=0))
    assert np.array_equal(picture(after), picture(before))


def test_recolouring_an_entry_changes_that_entry_alone():
    after = recolour(indexed(CLEAR, RED, RED, GREEN), Ink(RED, 2), BLUE)
    assert after.sheet.palette == (CLEAR, RED, BLUE, GREEN)


def test_replacing_an_entry_spares_its_twin_unless_the_ink_is_out_of_date():
    twins = indexed(CLEAR, RED, RED, GREEN)
    assert stored(replace_colour(twins, Ink(RED, 2), Ink(GREEN))).tolist() == [[0, 1, 3, 3]]
    assert stored(replace_colour(twins, Ink(RED, 0), Ink(GREEN))).tolist() == [[0, 3, 3, 3]]


def test_a_swapped_palette_keeps_clear_entries_clear_and_may_be_longer():
    after = swap_palette(indexed(CLEAR, RED), [GREEN, BLUE, RED])
    assert after.sheet.palette == ((0, 255, 0, 0), BLUE, RED)


def test_colours_are_added_to_the_swatches_once_each_or_to_the_palette_until_it_is_full():
    assert add_colours(drawn("r").but(swatches=(RED,)), [GREEN, RED]).swatches == (RED, GREEN)
    nearly_full = indexed(*greys(254))
    assert add_colours(nearly_full, [RED, GREEN]).sheet.palette == (*greys(254), RED, GREEN)
    with pytest.raises(UserError, match="holds 256 colours, and this one has 254"):
        add_colours(nearly_full, [RED, GREEN, BLUE])


def test_a_new_indexed_sheet_keeps_one_entry_clear():
    assert new_sheet(Size(2, 2), 1, 1, greys(255), indexed=True).sheet.palette == (CLEAR, *greys(255))
    with pytest.raises(UserError, match="room for 255 colours and a clear one, not 256"):
        new_sheet(Size(2, 2), 1, 1, greys(256), indexed=True)


def test_an_erased_pixel_hides_the_colour_that_a_mask_blit_adds_nothing_with():
    masked = drawn("r", Mask(Plane(np.full((1, 1), 255, np.uint8))))
    for convention, level in (Convention.AND_OR, 0), (Convention.OR_AND, 255):
        document = masked.but(stage=masked.stage.but(blit=Blit(convention=convention)))
        assert erased_pixel(document, 0)[1].tolist() == [level, level, level, 0]


@pytest.mark.parametrize("sample_side", [1024, 40])
def test_reducing_opaque_art_spends_the_entries_where_most_of_it_is(sample_side, monkeypatch):
    monkeypatch.setattr(palette_modes, "_SAMPLE_SIDE", sample_side)  # at 40 it is sampled, as a large sheet is
    ramp = np.array([(level, 0, 0, 255) for level in range(100, 116)], np.uint8)
    rare = np.array([(0, level, 0, 255) for level in range(40, 250, 7)], np.uint8)
    art = np.concatenate([ramp.repeat(500, 0), rare])[None]
    error = np.abs(picture(to_indexed(Document(Sheet.of(art)), most=20)).astype(int) - art).max(2)
    assert error[0, : 16 * 500].max() <= 1 and error.max() <= 14
