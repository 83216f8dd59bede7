from pathlib import Path

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Size
from core.commands import layers, palette
from core.commands.inks import CLEAR, Ink
from core.commands.layer_merge import merge_down
from core.commands.layout import new_sheet
from core.commands.layout_cells import Cells, lay_out, places_in_columns
from core.commands.palette_modes import to_indexed, to_rgba
from core.commands.scope import Scope
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.sheet import Sheet
from core.model.transparency import Key
from core.tools.picker import pick
from tests.core.sheets import (
    BLUE,
    COLOURS,
    GREEN,
    KEY,
    KINDS,
    RED,
    blank,
    drawn,
    picture,
    poses,
    stored,
    text_of,
    varied,
)

HARMLESS = {
    "add a layer on top": lambda document: layers.add_layer(document, 2),
    "add a layer below": lambda document: layers.add_layer(document, 0),
    "duplicate": lambda document: layers.duplicate_layers(document, [1]),
    "merge down": lambda document: merge_down(document, 1),
    "sort": palette.sort_colours,
    "to RGBA": to_rgba,
    "to indexed": to_indexed,
    "there and back": lambda document: to_rgba(to_indexed(document)),
    "move a colour": lambda document: palette.move_colour(to_indexed(document), 0, 2),
    "remove unused": lambda document: palette.remove_unused_entries(to_indexed(document)),
}


@pytest.mark.parametrize("name", HARMLESS)
@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_these_never_change_the_picture(name, indexed, rule):
    for seed in range(4):
        document = varied(seed, indexed, rule)
        assert (picture(HARMLESS[name](document)) == picture(document)).all()


@pytest.mark.parametrize("indexed", [False, True])
def test_merging_keeps_the_look_of_opacity(indexed):
    document = layers.set_layer(layers.set_layer(varied(0, indexed, "key"), 1, opacity=100), 0, opacity=200)
    merged = merge_down(document, 1)
    assert len(merged.sheet.layers) == 1
    assert (picture(merged) == picture(document)).all()


def test_order_and_hiding_decide_what_shows():
    document = layers.add_sheet_as_layer(drawn("rr."), drawn("mgg", KEY), "hair")
    assert text_of(document) == "rgg"
    assert text_of(layers.move_layers(document, [1], None, 0)) == "rrg"
    assert text_of(layers.set_layer(document, 1, visible=False)) == "rr."
    assert text_of(layers.delete_layers(document, [0])) == ".gg"


def test_a_sheet_laid_out_differently_is_added_frame_by_frame():
    other = varied(5, True, "key", layers=1)
    empty = other.but(sheet=new_sheet(Size(12, 10), 3, 2).sheet, transparency=KEY)
    strip = lay_out(other, places_in_columns(other, 6), Cells(Size(12, 10)))
    assert poses(layers.add_sheet_as_layer(empty, strip, "armour")) == poses(other)


def test_what_cannot_be_done_to_layers_is_refused():
    two = layers.add_layer(blank(), 1)
    for reason, attempt in {
        "needs one layer": lambda: layers.delete_layers(blank(), [0]),
        "no layer below": lambda: merge_down(two, 0),
        "hidden": lambda: merge_down(layers.set_layer(two, 1, visible=False), 1),
        "locked": lambda: layers.delete_layers(layers.set_layer(two, 1, locked=True), [1]),
        "needs a name": lambda: layers.rename_layer(two, 0, "  "),
        "already a layer": lambda: layers.rename_layer(two, 0, "Layer 2"),
    }.items():
        with pytest.raises(UserError, match=reason):
            attempt()


def test_export_jobs_follow_a_renamed_layer():
    document = blank().but(jobs=(ExportJob(Path("a.png"), "png", layers=("Layer 1",)),))
    assert layers.rename_layer(document, 0, "body").jobs[0].layers == ("body",)


def test_colours_in_use_leave_out_what_is_clear():
    assert set(palette.in_shade_order(palette.colours_in_use(drawn("rm.gr", KEY)))) == {RED.colour, GREEN.colour}


def test_recolouring_one_of_two_equal_entries_leaves_the_other():
    document = Document(Sheet.of(np.array([[0, 1]], np.uint8), (RED.colour, RED.colour)))
    assert text_of(palette.recolour(document, Ink(RED.colour, 1), BLUE.colour)) == "rb"
    assert stored(palette.move_colour(document, 0, 1)).tolist() == [[1, 0]]


@pytest.mark.parametrize("convert", [to_rgba, to_indexed])
def test_recolouring_art_to_the_key_makes_no_holes(convert):
    document = convert(drawn("rm", KEY)).but(transparency=KEY)
    recoloured = palette.recolour(document, Ink(RED.colour, 1 if document.sheet.palette else None), COLOURS["m"])
    assert picture(recoloured)[0, :, 3].tolist() == [255, 0]


def test_replacing_keeps_to_its_frames_and_spares_locked_layers():
    document = blank(2, 1, columns=2).but(sheet=drawn("rgrg").sheet)
    assert text_of(palette.replace_colour(document, RED, BLUE, Scope(frames=[1]))) == "rgbg"
    assert text_of(palette.replace_colour(document, RED, CLEAR)) == ".g.g"
    locked = layers.set_layer(layers.add_layer(document, 1), 0, locked=True)
    assert palette.replace_colour(locked, RED, BLUE) is locked


@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] != "outside"])
def test_replacing_a_colour_with_none_erases_it(indexed, rule):
    document = varied(0, indexed, rule, layers=1)
    expected = picture(document)
    expected[(expected == GREEN.colour).all(2)] = 0
    assert (picture(palette.replace_colour(document, GREEN, CLEAR)) == expected).all()


@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] != "outside"])
def test_replacing_clear_fills_what_shows_nothing_and_covers_no_art(indexed, rule):
    document = varied(0, indexed, rule)
    expected = picture(document)
    expected[expected[..., 3] == 0] = BLUE.colour
    assert (picture(palette.replace_colour(document, CLEAR, BLUE)) == expected).all()


def test_replacing_clear_finds_pixels_that_hide_a_colour():
    document = Document(Sheet.of(np.uint8([[(9, 8, 7, 0), RED.colour, (0, 0, 0, 0)]])))
    assert text_of(palette.replace_colour(document, CLEAR, BLUE)) == "brb"
    assert palette.replace_colour(document, CLEAR, CLEAR) is document


def test_an_entry_in_use_cannot_be_removed():
    document = Document(Sheet.of(np.array([[0, 2]], np.uint8), (RED.colour, GREEN.colour, BLUE.colour)))
    assert text_of(palette.remove_colour(document, 1)) == "rb"
    with pytest.raises(UserError, match="use this entry"):
        palette.remove_colour(document, 2)


def test_a_palette_swap_keeps_the_same_entry_clear():
    document = Document(Sheet.of(np.array([[0, 1]], np.uint8), (COLOURS["m"], RED.colour)), KEY)
    swapped = palette.swap_palette(document, [GREEN.colour, BLUE.colour])
    assert (text_of(swapped), swapped.transparency) == (".b", Key(index=0))


def test_many_colours_are_reduced_to_near_ones():
    ramp = np.dstack([*np.mgrid[0:256:4, 0:256:4], np.full((64, 64), 90), np.full((64, 64), 255)]).astype(np.uint8)
    indexed = to_indexed(Document(Sheet.of(ramp)), most=65)
    assert len(indexed.sheet.palette) <= 65
    assert abs(picture(indexed).astype(int) - ramp).max() <= 32


def test_matching_a_given_palette_takes_the_nearest_colours():
    matched = to_indexed(drawn("r.b"), colours=[(0, 0, 255, 255), (255, 0, 0, 255)])
    assert picture(matched)[0].tolist() == [[255, 0, 0, 255], [0, 0, 0, 0], [0, 0, 255, 255]]


@pytest.mark.parametrize(("text", "rule"), [("r.b", None), ("rmb", KEY)])
def test_matching_a_full_palette_keeps_its_order_and_clears_an_entry_that_is_not_needed(text, rule):
    colours = [COLOURS["r"], *((grey, grey, grey, 255) for grey in range(254)), COLOURS["b"]]
    matched = to_indexed(drawn(text, rule), colours=colours)
    assert matched.sheet.layers[0].plane.read().tolist() == [[0, 1, 255]]
    assert [colour[:3] for colour in matched.sheet.palette] == [colour[:3] for colour in colours]
    assert (picture(matched) == picture(drawn("r.b"))).all()


def test_a_colour_picked_before_the_palette_was_reordered_is_still_the_one_replaced():
    document = to_indexed(drawn("rgb"))
    picked = pick(document, 0, Point(0, 0))
    reordered = palette.move_colour(document, picked.entry, 0)
    assert text_of(palette.replace_colour(reordered, picked, BLUE)) == "bgb"
