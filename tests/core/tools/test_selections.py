from random import Random

import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.commands.inks import CLEAR
from core.imaging.region import Region
from core.model.document import Document
from core.model.sheet import Sheet
from core.tools import copying, floating, raster
from core.tools.copying import CopiedPixels
from core.tools.selection import Combine, PixelSelection, combined
from tests.core.sheets import (
    COLOURS,
    KEY,
    KINDS,
    anywhere,
    blank,
    drawn,
    in_frame,
    picture,
    stored,
    text_of,
    varied,
)


def members(region):
    found = [] if region is None else np.argwhere(region.bits).tolist()
    return {(x + region.rect.x, y + region.rect.y) for y, x in found}


def lifted(document, *rect):
    return floating.lift(document, anywhere(document, selection=Region.of(Rect(*rect))))


@pytest.mark.parametrize("seed", range(10))
def test_selections_combine_as_sets_do(seed):
    random, region, expected = Random(seed), None, set()
    for _ in range(30):
        rect = Rect(random.randrange(12), random.randrange(12), random.randint(1, 9), random.randint(1, 9))
        new, how = raster.solid(rect, random.random() < 0.5, rect), random.choice(list(Combine))
        ours = members(new)
        expected = dict(zip(Combine, (ours, expected | ours, expected - ours, expected & ours), strict=True))[how]
        region = combined(region, new, how)
        assert members(region) == expected
        assert (region is None) == (not expected)


def test_a_lasso_holds_its_path_and_what_that_encloses():
    corners = [Point(0, 0), Point(4, 0), Point(0, 4)]
    assert members(raster.polygon(corners, Rect(0, 0, 9, 9))) == {(x, y) for x in range(5) for y in range(5 - x)}


def test_moving_harms_nothing_that_is_passed_over_and_clear_pixels_hide_nothing():
    document = drawn("r.gbg..")
    held = lifted(document, 0, 0, 2, 1).moved(2, 0)
    assert text_of(held.stamped(document)) == "..rbg.."
    assert text_of(held.moved(3, 0).stamped(document)) == "..gbgr."
    assert text_of(held.moved(50, 0).moved(-52, 0).stamped(document)) == "r.gbg.."


def test_moving_on_a_keyed_sheet_leaves_the_key_behind():
    document = drawn("rmg", KEY)
    moved = lifted(document, 0, 0, 2, 1).moved(1, 0).stamped(document)
    assert (stored(moved) == stored(drawn("mrg"))).all()


def test_flips_and_quarter_turns():
    document = drawn("... rgb ...")
    held = lifted(document, 0, 1, 3, 1)
    assert text_of(held.flipped(True).stamped(document)) == "... bgr ..."
    assert text_of(held.rotated(True).stamped(document)) == ".r. .g. .b."
    assert text_of(held.rotated(False).flipped(False).stamped(document)) == ".r. .g. .b."


def test_four_turns_of_any_shape_come_home():
    document = varied(0, False, "alpha", layers=1)
    held = lifted(document, 2, 3, 7, 4)
    for _ in range(4):
        held = held.rotated(True)
    assert (picture(held.stamped(document)) == picture(document)).all()


def test_a_frames_art_moves_within_it_in_every_linked_frame():
    document = blank(2, 1, columns=3).but(sheet=drawn("rgbrgb").sheet)
    held = floating.lift(document, in_frame(document, 0, others=[2]))
    assert text_of(held.moved(1, 0).stamped(document)) == ".rbr.g"


@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] != "outside"])
def test_cut_then_paste_gives_the_picture_back(indexed, rule):
    document = varied(3, indexed, rule, layers=1)
    target = in_frame(document, 4)
    clip, cut = copying.copy(document, target), floating.paint_selected(document, target, CLEAR)
    assert not picture(cut, target.bounds).any()
    pasted = copying.paste(cut, target, clip).stamped(cut)
    assert (picture(pasted) == picture(document)).all()
    shown = picture(document)[..., 3] > 0
    assert (stored(pasted)[shown] == stored(document)[shown]).all()  # twin entries too


def test_a_paste_across_frames_lands_as_far_from_each_pivot():
    document = varied(4, False, "alpha", layers=1)
    clip = CopiedPixels(np.full((1, 1, 4), 255, np.uint8), from_pivot=Point(-2, 1))
    pasted = copying.paste(document, in_frame(document, 0, others=[1, 5]), clip).stamped(document)
    frames = [document.frames[id] for id in (0, 1, 5)]
    assert np.argwhere((picture(pasted) == 255).all(2)).tolist() == sorted(
        [f.rect.y + f.pivot.y + 1, f.rect.x + f.pivot.x - 2] for f in frames
    )


def test_a_paste_into_an_indexed_sheet_adds_its_colours_and_keeps_its_alpha():
    document = Document(Sheet.of(np.zeros((1, 3), np.uint8), (COLOURS["r"],)))
    clip = CopiedPixels(stored(drawn("g.b")), foreign=True)
    assert text_of(copying.paste(document, anywhere(document), clip).stamped(document)) == "grb"


def test_faint_pixels_blend_with_the_art_and_stay_as_they_are_over_the_key():
    document, veil = drawn("rm", KEY), CopiedPixels(np.full((1, 2, 4), (0, 0, 250, 51), np.uint8))
    pasted = copying.paste(document, anywhere(document), veil).stamped(document)
    assert picture(pasted)[0].tolist() == [[160, 24, 74, 255], [0, 0, 250, 51]]


def test_a_picture_larger_than_the_sheet_grows_it():
    document = blank(2, 1)
    pasted = copying.paste(document, in_frame(document, 0), CopiedPixels(stored(drawn("rgb bgr")))).stamped(document)
    assert text_of(pasted) == "rgb bgr"


def test_undoing_a_move_takes_the_outline_back_and_another_edit_puts_it_down():
    before, selection = drawn("r.."), PixelSelection()
    selection.select(Region.of(Rect(0, 0, 1, 1)))
    held = lifted(before, 0, 0, 1, 1).moved(2, 0)
    selection.hold(before, after := held.stamped(before), held, outlined=True, continued=False)
    selection.follow(before, resized=False)
    assert (selection.region.rect.x, selection.floating) == (0, None)
    selection.follow(after, resized=False)
    assert (selection.region.rect.x, selection.floating) == (2, held)
    selection.follow(drawn("g.r"), resized=False)
    assert (selection.region.rect.x, selection.floating) == (2, None)
