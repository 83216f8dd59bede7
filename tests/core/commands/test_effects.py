import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands import cleanup
from core.commands.effect_room import cramped_frames, make_room_for_effects
from core.commands.effects import set_effects
from core.commands.layers import group_layers
from core.commands.layout import scale_down, scale_up
from core.commands.layout_cells import Cells, lay_out, present_places
from core.commands.palette_modes import to_indexed, to_rgba
from core.model.animation import Frame
from core.model.effects import Outline, Shadow
from tests.core.sheets import BLUE, KINDS, drawn, inked, picture, poses, varied

OUTLINE, SHADOW = Outline((9, 9, 9, 255), 2, corners=True), Shadow(offset=Point(-3, 4))


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_with_room_made_every_frame_looks_as_it_would_in_a_huge_cell(indexed, rule):
    document = group_layers(set_effects(varied(5, indexed, rule), [1], outline=OUTLINE), [0, 1])
    document = set_effects(document, [0], shadow=SHADOW)
    whole = poses(lay_out(document, present_places(document), Cells(Size(40, 40), (1, 1))))
    assert set(cramped_frames(document)) == {id for id, pose in poses(document).items() if pose != whole[id]} != set()
    roomy = make_room_for_effects(document)
    assert poses(roomy) == whole
    assert make_room_for_effects(roomy) is roomy


def test_a_frame_that_has_room_grows_where_it_lies():
    document = drawn("..... ..r.. .....").but(frames={0: Frame(0, Rect(2, 1, 1, 1), Point(0, 1))})
    roomy = make_room_for_effects(set_effects(document, [0], outline=Outline()))
    assert (roomy.frames[0].rect, roomy.frames[0].pivot, roomy.sheet.size) == (Rect(1, 0, 3, 3), (1, 2), (5, 3))


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_effects_survive_scaling_and_a_change_of_colour_mode(indexed, rule):
    document = set_effects(varied(1, indexed, rule), [1], outline=OUTLINE, shadow=SHADOW)
    larger = scale_up(document, 2)
    assert np.array_equal(picture(larger), picture(document).repeat(2, 0).repeat(2, 1))
    for same in (scale_down(larger, 2), to_rgba(document), to_indexed(document)):
        assert np.array_equal(picture(same), picture(document))
    with pytest.raises(UserError, match="bake them first"):
        scale_up(document, 9)


@pytest.mark.parametrize("chosen", [[1], [0, 1]])
def test_add_outline_goes_round_the_chosen_layers(chosen):
    document = varied(2, False, "alpha", layers=3)

    def ink(source, numbers):
        return inked(source.but(sheet=source.sheet.but(layers=tuple(source.sheet.layers[n] for n in numbers))))

    art = ink(document, chosen)
    ring = {(x + dx, y + dy) for x, y in art for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))} - art
    assert ink(cleanup.outline(document, 1, BLUE, around=chosen), [1]) == ink(document, [1]) | ring
