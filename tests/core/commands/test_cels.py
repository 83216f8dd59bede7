import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.commands import cels, layers
from core.commands.cels import CelPlace
from core.commands.cleanup import outline
from core.commands.frame_rect import set_frame_rect
from core.commands.layer_merge import merge_down, merge_layers
from core.commands.layout import scale_down, scale_up
from core.commands.layout_cells import Cells, lay_out, present_places
from core.commands.layout_frames import insert_frame
from core.commands.palette import sort_colours
from core.commands.palette_modes import to_indexed, to_rgba
from core.commands.pixels import erase, paint
from core.commands.values import delete_frames
from core.imaging.region import Region
from core.model.export_job import ExportJob
from core.model.layer import BlendMode, UserData
from core.tools import copying, floating
from tests.core.sheets import BLUE, GREEN, KINDS, RED, blank, drawn, in_frame, layered, picture, poses, text_of


def strip(text, width=3):
    sheet = drawn(text).sheet
    return blank(width, sheet.size.h, columns=sheet.size.w // width).but(sheet=sheet)


def dot(document, x, ink=RED, layer=0):
    return paint(document, layer, [Region.of(Rect(x, 0, 1, 1))], ink)


def moved(document, frame, by, **target):
    return floating.lift(document, in_frame(document, frame, **target)).moved(by, 0).stamped(document)


def outline_of(document):
    sheet = document.sheet
    return " ".join(path + "/" * layer.group for path, layer in zip(sheet.paths, sheet.layers, strict=True))


def named(*names):
    document = layers.rename_layer(blank(3, 1), 0, names[0])
    for name in names[1:]:
        document = layers.add_layer(document, len(document.sheet.layers), name)
    return document


def test_painting_or_erasing_a_linked_cel_does_it_to_all_until_it_is_unlinked():
    document = cels.link_cels(strip("...rg.b.."), [0], [0, 1])
    assert text_of(document) == "rg.rg.b.."
    assert text_of(dot(document, 5, BLUE)) == "rgbrgbb.."
    assert text_of(erase(document, 0, [Region.of(Rect(0, 0, 1, 1))])) == ".g..g.b.."
    assert text_of(paint(document, 0, [Region.of(Rect(2, 0, 2, 1))], BLUE)) == "bgbbgbb.."
    apart = cels.unlink_cels(document, [CelPlace(0, 1)])
    assert text_of(dot(apart, 5, BLUE)) == "rg.rgbb.." and not apart.sheet.layers[0].cels


def test_an_outline_is_drawn_once_round_linked_cels():
    document = cels.link_cels(strip("..r.......", 5), [0], [0, 1])
    assert text_of(outline(document, 0, GREEN)) == ".grg..grg."


def test_linked_cels_share_all_but_their_z_index():
    document = cels.link_cels(strip("r........"), [0], [0, 2])
    document = cels.set_cels(document, [CelPlace(0, 2)], opacity=51, z_index=3, user_data=UserData("hi"))
    records = [document.sheet.layers[0].cel(id) for id in range(3)]
    assert [(c.opacity, c.z_index, c.user_data.text) for c in records] == [(51, 0, "hi"), (255, 0, ""), (51, 3, "hi")]
    assert picture(document)[0, ::3, 3].tolist() == [51, 0, 51]


def test_cels_are_copied_moved_cleared_and_reversed():
    document = strip("r...g...b")
    at = [CelPlace(0, id) for id in range(3)]
    assert text_of(cels.copy_cels(document, {at[1]: at[0], at[2]: at[1]})) == "r..r...g."
    assert text_of(cels.move_cels(document, {at[1]: at[0], at[2]: at[1]})) == "...r...g."
    assert text_of(cels.clear_cels(document, at[:2])) == "........b"
    assert text_of(cels.reverse_cels(document, [0], [0, 1, 2])) == "..b.g.r.."


def test_a_moved_cel_keeps_its_link_and_a_copied_or_cleared_one_leaves_it():
    document = cels.link_cels(strip("r........"), [0], [0, 1])
    at = [CelPlace(0, id) for id in range(3)]
    assert text_of(dot(cels.move_cels(document, {at[2]: at[1]}), 1, GREEN)) == "rg....rg."
    assert text_of(dot(cels.copy_cels(document, {at[2]: at[1]}), 1, GREEN)) == "rg.rg.r.."
    assert text_of(cels.clear_cels(document, [at[0]])) == "...r....."
    assert text_of(dot(cels.reverse_cels(document, [0], [0, 1, 2]), 4, GREEN)) == "...rg.rg."


def test_frames_of_different_sizes_are_not_linked_and_a_locked_layer_is_not_changed():
    with pytest.raises(UserError, match="one size"):
        cels.link_cels(set_frame_rect(strip("r....."), 1, Rect(3, 0, 2, 1)), [0], [0, 1])
    with pytest.raises(UserError, match="locked"):
        cels.clear_cels(layers.set_layer(strip("r....."), 0, locked=True), [CelPlace(0, 0)])


def test_art_moved_past_the_edge_shows_in_no_neighbour_and_comes_back():
    out = moved(strip("...rgb..."), 1, 2)
    assert text_of(out) == ".....r..."
    gone = moved(out, 1, 5)
    assert text_of(gone) == "........."
    back = moved(gone, 1, -7)
    assert text_of(back) == "...rgb..." and not back.sheet.layers[0].cels


def test_a_selection_moved_or_pasted_past_the_edge_is_kept_too():
    document = strip("rgb...")
    out = moved(document, 0, 1, selection=Region.of(Rect(1, 0, 2, 1)), in_frame=True)
    assert text_of(out) == "r.g..." and text_of(moved(out, 0, -1)) == ".gb..."
    wide = copying.CopiedPixels(picture(drawn("rgbrg")))
    pasted = copying.paste(document, in_frame(document, 1, in_frame=True), wide).stamped(document)
    assert text_of(pasted) == "rgbrgb" and text_of(moved(pasted, 1, -2)) == "rgbbrg"


def test_a_selection_moved_off_a_sheet_of_one_frame_is_kept():
    out = moved(strip("rgb"), 0, -2, selection=Region.of(Rect(0, 0, 3, 1)))
    assert text_of(out) == "b.." and text_of(moved(out, 0, 2)) == "rgb"


def test_flipping_a_cel_flips_what_is_outside_it():
    out = moved(strip("rgb..."), 0, 2)
    flipped = floating.lift(out, in_frame(out, 0)).flipped(True).moved(2, 0).stamped(out)
    assert text_of(flipped) == "bgr..."


def test_overflow_comes_back_when_the_cell_grows_and_a_smaller_cell_loses_nothing():
    out = moved(strip("rgb..."), 0, 2)
    assert text_of(lay_out(out, present_places(out), Cells(Size(5, 1), (0, 0)))) == "..rgb....."
    assert text_of(set_frame_rect(delete_frames(out, [1]), 0, Rect(0, 0, 5, 1))) == "..rgb."
    over_neighbour = set_frame_rect(out, 0, Rect(0, 0, 5, 1))
    assert text_of(over_neighbour) == "..r..."
    assert text_of(moved(over_neighbour, 0, -2)) == "rgb..."
    small = lay_out(whole := strip("rgbbgr"), present_places(whole), Cells(Size(1, 1), (1, 0)))
    assert text_of(small) == "gg"
    assert text_of(lay_out(small, present_places(small), Cells(Size(3, 1), (1, 0)))) == "rgbbgr"


@pytest.mark.parametrize(
    "change",
    [
        to_indexed,
        lambda d: to_rgba(sort_colours(to_indexed(d))),
        lambda d: scale_down(scale_up(d, 3), 3),
        lambda d: merge_down(layers.add_layer(d, 0), 1),
        lambda d: merge_down(layers.duplicate_layers(d, [0]), 1),
        lambda d: cels.move_cels(cels.move_cels(d, {CelPlace(0, 1): CelPlace(0, 0)}), {CelPlace(0, 0): CelPlace(0, 1)}),
    ],
)
def test_overflow_goes_through_other_commands(change):
    assert text_of(moved(change(moved(strip("rgb..."), 0, 2)), 0, -2)) == "rgb..."


def test_a_copied_frame_has_its_own_overflow_and_linked_cels_share_theirs():
    out = moved(strip("rgb..."), 0, 2)
    assert text_of(moved(insert_frame(out, 0, 0, 1, copy=True), 2, -2)) == "..rrgb..."
    assert text_of(moved(cels.link_cels(out, [0], [0, 1]), 1, -2)) == "rgbrgb"


def test_alpha_lock_keeps_the_shape_and_the_alpha():
    document = paint(strip("r.."), 0, [Region.of(Rect(1, 0, 1, 1))], RED._replace(colour=(1, 2, 3, 90)))
    locked = layers.set_layer(document, 0, alpha_locked=True)
    painted = paint(locked, 0, [Region.of(locked.sheet.rect)], BLUE)
    assert picture(painted)[0].tolist() == [[*BLUE.colour[:3], 255], [*BLUE.colour[:3], 90], [0, 0, 0, 0]]
    with pytest.raises(UserError, match="alpha locked"):
        erase(locked, 0, [Region.of(locked.sheet.rect)])


def test_layers_are_grouped_moved_copied_and_deleted_with_their_members(tmp_path):
    document = named("a", "b", "c", "d").but(jobs=(ExportJob(tmp_path, "png", layers=("a", "d")),))
    grouped = layers.rename_layer(layers.group_layers(document, [0, 2]), 1, "g")
    assert outline_of(grouped) == "b g/ g/a g/c d" and grouped.jobs[0].layers == ("g/a", "d")
    assert outline_of(layers.move_layers(grouped, [0, 4], 1, 1)) == "g/ g/a g/b g/d g/c"
    assert outline_of(layers.shift_layers(grouped, [1], up=True)) == "b d g/ g/a g/c"
    assert outline_of(layers.shift_layers(grouped, [3], up=True)) == "b g/ g/a c d"
    assert outline_of(layers.shift_layers(grouped, [2], up=False)) == "b a g/ g/c d"
    assert outline_of(layers.duplicate_layers(grouped, [1, 2])) == "b g/ g/a g/c g copy/ g copy/a g copy/c d"
    assert outline_of(layers.add_layer_above(grouped, 1)) == "b g/ g/a g/c g/Layer 5 d"
    assert outline_of(layers.delete_layers(grouped, [1])) == "b d"
    assert outline_of(layers.ungroup_layers(grouped, [1])) == "b a c d"
    assert outline_of(merge_layers(grouped, [1])) == "b g d"
    assert {layer.id for layer in document.sheet.layers} < {layer.id for layer in grouped.sheet.layers}
    for refused, cause in [
        (lambda: layers.move_layers(grouped, [1], 1, 0), "inside itself"),
        (lambda: layers.delete_layers(grouped, [0, 1, 4]), "needs one layer"),
        (lambda: dot(grouped, 0, layer=1), "is a group"),
        (lambda: dot(layers.set_layer(grouped, 1, locked=True), 0, layer=2), "“g” is locked"),
        (lambda: dot(layers.set_layer(grouped, 1, visible=False), 0, layer=2), "“g” is hidden"),
    ]:
        with pytest.raises(UserError, match=cause):
            refused()


@pytest.mark.parametrize("kind", KINDS)
def test_merging_everything_keeps_the_look_and_grouping_everything_does_too(kind):
    document = layered(3, *kind)
    everything = range(len(document.sheet.layers))
    assert poses(layers.group_layers(document, everything)) == poses(document)
    merged = merge_layers(document, everything)
    assert len(merged.sheet.layers) == 1 and merged.sheet.layers[0].blend is BlendMode.NORMAL
    assert np.array_equal(picture(merged), picture(document))


def test_merged_cels_stay_linked_only_where_every_layer_was_alike():
    document = cels.link_cels(layers.add_layer(strip("r........"), 1), [0], [0, 1, 2])
    merged = merge_down(dot(document, 8, BLUE, layer=1), 1)
    assert text_of(dot(merged, 1, GREEN)) == "rg.rg.r.b"
