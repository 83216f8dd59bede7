import pytest

from core.base.errors import UserError
from core.commands.cel_links import linked_frames
from core.commands.cel_ranges import (
    CelRange,
    copy_range,
    insert_linked_frame,
    link_range,
    move_range,
    unlink_range,
    unlink_steps,
)
from core.commands.cels import CelPlace, set_cel_notes, set_cels
from core.commands.layers import set_layer
from core.commands.overflow import cel_art
from core.model.layer import UserData
from tests.core.sheets import KINDS, layered, picture, varied


def art(document, layer, step, animation=0):
    """Each pixel's place and colour, in and outside the frame."""
    cel = cel_art(document, layer, document.frames[document.animations[animation].steps[step].frame])
    ys, xs = cel.region.bits.nonzero()
    colours = document.sheet.colours_of(cel.pixels)[ys, xs].tolist()
    colours = [[255, 0, 255, 255] if each == [254, 0, 255, 255] else each for each in colours]  # just off the key
    return list(zip((xs + cel.region.rect.x).tolist(), (ys + cel.region.rect.y).tolist(), colours, strict=True))


def frames(document, animation=0):
    return [step.frame for step in document.animations[animation].steps]


@pytest.mark.parametrize("source", KINDS)
@pytest.mark.parametrize("target", KINDS)
def test_cels_keep_their_colours_in_a_sheet_of_any_other_kind(source, target):
    origin, document = layered(1, *source), varied(2, *target)
    pasted = copy_range(document, CelRange(0, [3, 2], [0, 1]), CelRange(1, [1, 0], [2, 3]), origin)
    assert origin.sheet.layers[2].cel(1).overflow
    for layer, step in ((1, 0), (1, 1), (0, 0), (0, 1)):
        assert art(pasted, layer, step + 2, animation=1) == art(origin, layer + 2, step)
    assert art(pasted, 0, 0) == art(document, 0, 0)


def test_a_move_past_the_end_adds_blank_frames():
    document = varied(1, False, "alpha")
    moved = move_range(document, CelRange(1, [1], [0, 2]), CelRange(1, [0], [2, 4]))
    assert [art(moved, 0, step, 1) for step in (2, 3, 4)] == [art(document, 1, 0, 1), [], art(document, 1, 2, 1)]
    assert [art(moved, 1, step, 1) for step in range(5)] == [[], art(document, 1, 1, 1), [], [], []]
    with pytest.raises(UserError, match="locked"):
        move_range(set_layer(document, 0, locked=True), CelRange(1, [1], [0]), CelRange(1, [0], [0]))


def test_linked_duplicates_pair_off_with_their_originals():
    document = link_range(varied(1, True, "key"), CelRange(1, [0], [0, 1]), [2, 3])
    a, b, c, d = frames(document, 1)
    assert [sorted(linked_frames(document, 0, id)) for id in (a, b)] == [[a, c], [b, d]]
    assert not document.sheet.layers[1].links


def test_a_linked_frame_copies_a_locked_layer():
    document = insert_linked_frame(set_layer(varied(1, False, "alpha"), 1, locked=True), 1, 0)
    assert [len(layer.links) for layer in document.sheet.layers] == [1, 0]
    assert art(document, 1, 0, 1) == art(document, 1, 1, 1) != []


@pytest.mark.parametrize("kind", KINDS)
def test_unlinking_a_shared_step_changes_no_picture(kind):
    document = varied(1, *kind)
    assert frames(document) == [0, 1, 2, 1]
    whole, one = unlink_steps(document, 0, range(4)), unlink_range(document, CelRange(0, [1], [3]))
    for unlinked, links in ((whole, [0, 0]), (one, [1, 0])):
        assert frames(unlinked) == [0, 1, 2, 6]
        assert [len(layer.links) for layer in unlinked.sheet.layers] == links
        assert (picture(unlinked, unlinked.frames[6].rect) == picture(document, document.frames[1].rect)).all()


def test_a_colour_label_leaves_each_cel_its_own_note():
    places = [CelPlace(0, 0), CelPlace(0, 1)]
    document = set_cels(varied(1, False, "alpha"), places[:1], user_data=UserData("blink"))
    layer = set_cel_notes(document, places, colour=(1, 2, 3, 255)).sheet.layers[0]
    assert [layer.cel(id).user_data for id in (0, 1)] == [UserData(text, (1, 2, 3, 255)) for text in ("blink", "")]
