from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.codecs.aseprite.decoder import decode
from core.commands.layers import add_layer, rename_layer
from core.commands.palette_modes import to_rgba
from core.exporters.writers.aseprite import encode_document
from core.importers import loom
from core.importers.aseprite import document_of
from core.importers.loom.validation import validate_document
from core.model.animation import Animation, Box, Step
from core.model.effects import Effects, Outline
from core.model.layer import BlendMode, Cel
from core.model.plane import Plane
from core.model.transparency import Mask
from core.tools.floating import lift
from tests.core.codecs.aseprite_samples import CLEAR_INDEX, LAYERS, PALETTE, PROPERTIES, chunks_of, every_chunk
from tests.core.commands.test_every_command import COMMANDS, attempt
from tests.core.exporters.samples import keyed_document
from tests.core.importers.samples import ase_cel, ase_layer, aseprite, noise
from tests.core.sheets import KINDS, in_frame, layered, picture


def opened(content):
    return document_of(decode(content, Progress()), "hero", Progress())


def written(document):
    content, notes = encode_document(document, Progress())
    return decode(content, Progress()), " ".join(notes)


def with_layer(document, number, **fields):
    return document.but(sheet=document.sheet.with_layer(number, document.sheet.layers[number].but(**fields)))


def with_steps(document, **changes):
    """Each change is a function of an animation's steps."""
    animations = (a.but(steps=tuple(changes.get(a.name, tuple)(a.steps))) for a in document.animations)
    return document.but(animations=tuple(animations))


def painted(document, number, frame=0, at=(6, 1), colour=(1, 2, 3, 255)):
    at, plane = document.frames[frame].rect.moved(*at).origin, document.sheet.layers[number].plane
    return with_layer(document, number, plane=plane.written(at, np.array([[colour]], np.uint8)))


def spans(sprite):
    return [(tag.name, tag.first, tag.last, tag.direction, tag.passes) for tag in sprite.tags]


def shown(document, step):
    """Every pixel that shows and every box, from where the actor stands."""
    frame = document.frames[step.frame]
    pixels = picture(document, frame.rect)[:: -1 if step.flip_y else 1, :: -1 if step.flip_x else 1]
    places = np.argwhere(pixels[..., 3]) + step.place(frame).origin[::-1]
    boxes = {(box.name, step.place(frame, box.rect)) for box in frame.boxes if not box.rect.empty}
    return places.tolist(), pixels[pixels[..., 3] > 0].tolist(), boxes, step.event


def assert_plays_the_same(document, back):
    theirs = {animation.name: animation for animation in back.animations}
    for ours in (each for each in document.animations if each.steps and each.name != "untagged"):
        other = theirs[ours.name]
        assert (ours.direction, ours.repeat) == (other.direction, other.repeat)
        for step, again in zip(ours.steps, other.steps, strict=True):
            assert shown(document, step) == shown(back, again)
            assert abs(step.duration - again.duration) <= Fraction(1, 1000)


@pytest.mark.parametrize("palette_changes", [False, True])
@pytest.mark.parametrize("ratio", [(1, 1), (2, 1), (8, 7)])
@pytest.mark.parametrize("bits", [8, 16, 32])
def test_a_file_comes_back_byte_for_byte_through_a_project(bits, ratio, palette_changes, tmp_path):
    content, path = every_chunk(bits, ratio, palette_changes), tmp_path / "a.loom"
    path.write_bytes(loom.ProjectEncoder().encode(opened(content), path, Progress()))
    again, notes = encode_document(loom.read(path, Progress()).document, Progress())
    assert chunks_of(again) == chunks_of(content)
    assert (again, notes) == (content, ())


@pytest.mark.parametrize("seed", range(45))
def test_it_plays_the_same_after_any_commands(seed, tmp_path):
    random = Random(seed)
    if seed % 3:
        document = opened(every_chunk(random.choice([8, 16, 32]), random.choice([(1, 1), (1, 2)]), seed % 4 == 0))
    else:
        document = layered(seed, *random.choice(list(KINDS)))
    for name in random.choices(sorted(COMMANDS), k=8):
        document = attempt(name, document, random, tmp_path) or document
    if document.frames:
        content, notes = encode_document(document, Progress())
        validate_document(back := opened(content))
        if not any("differently" in note or "or tall pixel" in note or "part of a pixel" in note for note in notes):
            assert_plays_the_same(document, back)
        assert encode_document(back, Progress())[1] == ()


def test_one_stroke_changes_one_cel():
    content = every_chunk()
    again, notes = encode_document(painted(opened(content), 3, frame=1), Progress())
    assert [(frame, kind) for frame, kind, _ in set(chunks_of(again)) - set(chunks_of(content))] == [(1, 0x2005)]
    assert not notes


def test_tags_stay_nested_when_both_are_retimed():
    def slower(steps):
        return (step.but(duration=Fraction(1, 2)) if step.frame == 1 else step for step in steps)

    sprite, notes = written(with_steps(opened(every_chunk()), all=slower, walk=slower))
    assert spans(sprite) == [("all", 0, 4, 0, 0), ("walk", 0, 1, 1, 2), ("hit", 2, 4, 2, 3)]
    assert ([frame.duration for frame in sprite.frames], notes) == ([10, 500, 30, 40, 50, 60], "")


def test_a_reordered_tag_takes_its_frames_and_what_they_carry_along():
    document = opened(every_chunk())
    document = document.but(animations=document.animations[1:])
    sprite, notes = written(with_steps(document, walk=lambda steps: (steps[1], steps[0], steps[1])))
    assert spans(sprite) == [("walk", 0, 2, 1, 2), ("hit", 3, 5, 2, 3)]
    assert [frame.duration for frame in sprite.frames] == [20, 10, 20, 30, 40, 50, 60]
    assert (sprite.frames[1].cels[2].user_data.tail, sprite.frames[2].cels[3].link) == (PROPERTIES, 0)
    assert [bool(frame.unknown) for frame in sprite.frames].index(True) == 4
    assert [key.frame for key in sprite.slices[0].keys if key.rect.empty] == [3]
    assert (sprite.tags[0].user_data.text, notes) == ("on foot", "")


def test_tags_that_now_differ_get_linked_frames_of_their_own():
    document = with_steps(opened(every_chunk()), hit=lambda steps: (step.but(duration=Fraction(1)) for step in steps))
    content, notes = encode_document(document, Progress())
    assert_plays_the_same(document, opened(content))
    assert "separate frames" in notes[0] and "'hit'" in notes[0]


def test_what_was_renamed_keeps_what_it_carries():
    document = rename_layer(opened(every_chunk()), 2, "torso")
    frames = {id: f.but(boxes=tuple(b.but(name="card") for b in f.boxes)) for id, f in document.frames.items()}
    animations = tuple(a.but(name="run") if a.name == "walk" else a for a in document.animations)
    sprite, notes = written(document.but(frames=frames, animations=animations))
    renamed = sprite.layers[2], sprite.tags[1], sprite.slices[0]
    assert [(each.name, each.user_data.text) for each in renamed] == [
        ("torso", "skin"),
        ("run", "on foot"),
        ("card", "stretch me"),
    ]
    assert (sprite.layers[2].uuid, notes) == (bytes([3] * 16), "")


def test_a_new_layer_inherits_nothing_from_a_deleted_one():
    document = opened(every_chunk())
    sprite, _ = written(add_layer(document.but(sheet=document.sheet.but(layers=document.sheet.layers[:-1])), 4))
    assert len({layer.uuid for layer in sprite.layers} - {bytes([6] * 16), bytes(16)}) == len(LAYERS)


def test_a_nine_patch_keeps_its_borders():
    document = opened(every_chunk())
    frames = document.frames | {1: document.frames[1].but(boxes=(Box("panel", Rect(0, 0, 8, 6)),))}
    assert written(document.but(frames=frames))[0].slices[0].keys[1] == (1, (0, 0, 8, 6), (1, 1, 6, 4), (3, 4))


def test_paint_turns_a_tilemap_and_a_reference_into_plain_pixels():
    sprite, notes = written(painted(painted(opened(every_chunk()), 4), 5, at=(2, 2)))
    assert (sprite.layers[4].kind, sprite.frames[0].cels[5].image.size, len(sprite.tilesets)) == (0, (3, 3), 1)
    assert "plain layers: 'map'" in notes and "resolution: 'photo'" in notes


def test_palette_edits_keep_names_tiles_and_the_clear_index():
    document = opened(every_chunk(8))
    sheet = document.sheet
    sprite, notes = written(
        document.but(sheet=sheet.but(palette=(sheet.palette[0], (1, 1, 1, 255), *sheet.palette[2:])))
    )
    palette = sprite.frames[0].palette
    assert (palette.colours, palette.names) == ((PALETTE[0], (1, 1, 1, 255), *PALETTE[2:]), {1: "blood"})
    assert (sprite.clear_index, sprite.layers[4].kind, notes) == (CLEAR_INDEX, 2, "")
    order = np.array([5, 3, 0, 1, 4, 2, 6], np.uint8)  # each entry's new place
    layers = tuple(layer.mapped(order.__getitem__) for layer in sheet.layers)
    document = document.but(sheet=sheet.but(layers=layers, palette=tuple(sheet.palette[n] for n in order.argsort())))
    content, notes = encode_document(document, Progress())
    sprite = decode(content, Progress())
    assert (sprite.clear_index, sprite.layers[4].kind, sprite.frames[0].palette.names, notes) == (
        0,
        2,
        {3: "blood"},
        (),
    )
    assert_plays_the_same(document, opened(content))


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (every_chunk(16), "no longer all grey"),
        (every_chunk(8, palette_changes=True), "does not fit its palette"),
        (every_chunk(32, (2, 1)), "no longer fits pixels of 2:1"),
    ],
    ids=["grey", "palettes", "ratio"],
)
def test_paint_that_does_not_fit_the_mode_is_kept(content, note):
    document = painted(opened(content), 3, frame=1)
    again, notes = encode_document(document, Progress())
    assert note in " ".join(notes)
    assert_plays_the_same(document, opened(again))


def test_a_sprite_that_was_converted_to_rgba_stays_so():
    sprite, notes = written(to_rgba(opened(every_chunk(8))))
    assert sprite.depth == 4 and "without its 1 tileset" in notes


def test_a_frame_that_an_animation_skips_follows_its_tag():
    document = opened(every_chunk()).but(carried=None)
    document = document.but(animations=(Animation("a", (Step(0, Fraction(1)), Step(2, Fraction(2)))),))
    sprite, notes = written(document)
    assert (spans(sprite), len(sprite.frames)) == ([("a", 0, 1, 0, 0)], 6)
    assert notes == "A tag is a run of frames with no gaps, so the frames are numbered in another order."


def test_a_pivot_inside_a_wide_pixel_moves_to_its_edge():
    document = opened(every_chunk(32, (2, 1)))
    sprite, notes = written(document.but(frames=document.frames | {0: document.frames[0].but(pivot=Point(5, 1))}))
    assert (sprite.pixel_ratio, sprite.slices[0].keys[0].pivot) == ((2, 1), (1, 0))
    assert notes == "A pivot cannot lie inside a wide or tall pixel, so it was moved in 1 frame."


def test_a_tilemap_that_was_moved_stays_one():
    document = opened(every_chunk())
    art = lift(document, replace(in_frame(document, 0), layer=4)).moved(0, 2)
    sprite, notes = written(art.stamped(document))
    assert (sprite.layers[4].kind, sprite.frames[0].cels[4].at, notes) == (2, (5, 2), "")


def test_hidden_art_that_lies_within_its_frame_stays_unseen():
    document = opened(every_chunk())
    cels = {
        id: cel.but(overflow=cel.overflow.but(origin=Point(4, 0))) for id, cel in document.sheet.layers[2].cels.items()
    }
    content, notes = encode_document(document := with_layer(document, 2, cels=cels), Progress())
    assert_plays_the_same(document, opened(content))
    assert notes == ("Art outside its frame would have come into view, so that part was left out of 'body'.",)


@pytest.mark.parametrize("z_index", range(-4, 5))
def test_a_z_index_reaches_past_a_baked_layer(z_index):
    rows = [ase_layer(name) for name in "abcd"] + [ase_cel(n, noise(n, 5 - n, 1 + n)) for n in range(4)]
    document = with_layer(opened(aseprite((5, 5), [rows])), 2, clipped=True)
    for number in (0, 1, 3):
        moved = with_layer(document, number, cels={0: Cel(z_index=z_index)})
        assert_plays_the_same(moved, opened(encode_document(moved, Progress())[0]))


def test_a_mask_that_hides_one_of_two_linked_cels_unlinks_them():
    document = opened(every_chunk())
    mask = np.full(document.sheet.size[::-1], 255, np.uint8)
    mask[document.frames[2].rect.slices] = 0
    content, notes = encode_document(document := document.but(transparency=Mask(Plane(mask))), Progress())
    assert_plays_the_same(document, opened(content))
    assert "unlinked in 'ground' and 'body'" in notes[0] and "no mask" in notes[-1]


def test_sixtieths_of_a_second_do_not_drift():
    document = keyed_document(1, posed=False)
    sprite, notes = written(
        document.but(animations=(Animation("a", (Step(next(iter(document.frames)), Fraction(1, 60)),) * 6),))
    )
    assert [frame.duration for frame in sprite.frames[:6]] == [17, 16, 17, 17, 16, 17]
    assert [frame.cels[0].link for frame in sprite.frames[:6]] == [None, 0, 0, 0, 0, 0]
    assert "rounded in 'a'" in notes


@pytest.mark.parametrize("offset", [Point(1, 0), Point(40, 0)])
def test_an_offset_never_changes_a_sprites_canvas(offset):
    document = with_steps(opened(every_chunk()), untagged=lambda steps: [steps[0].but(offset=offset, flip_x=True)])
    content, notes = encode_document(document, Progress())
    back = opened(content)
    assert shown(back, back.animations[-1].steps[0]) == shown(document, document.animations[-1].steps[0])
    assert back.frames[0].rect.size == (8, 6) and "offsets or flips" in notes[0]


def test_an_event_replaces_no_note_and_breaks_no_link():
    document = opened(every_chunk())
    document = with_layer(document, 3, plane=document.sheet.layers[1].plane, cels={})
    sprite, notes = written(with_steps(document, untagged=lambda steps: [steps[0].but(event="end")]))
    assert (sprite.layers[-1].name, sprite.frames[5].cels[6].user_data.text) == ("Events", "event:end")
    assert (sprite.frames[5].cels[0].link, notes) == (0, "")


@pytest.mark.parametrize(
    ("number", "fields", "note"),
    [
        (3, {"alpha_locked": True}, "Aseprite has no alpha lock, so it was left off 'glow'."),
        (
            3,
            {"clipped": True},
            "Aseprite has no clipping, so it was drawn into a new layer, and these were hidden: 'glow'.",
        ),
        (3, {"effects": Effects(outline=Outline())}, "no live effects"),
        (1, {"blend": BlendMode.PASS_THROUGH}, "no longer pass through: 'figure'. Aseprite draws"),
        (0, {"opacity": 9}, "plain layers: 'ground'"),
    ],
)
def test_what_layers_lose_is_said(number, fields, note):
    document = with_layer(with_layer(opened(every_chunk()), 2, cels={}), number, **fields)
    content, notes = encode_document(document, Progress())
    assert note in " ".join(notes)
    if "draws" not in note:
        assert len(notes) == 1
        assert_plays_the_same(document, opened(content))


def test_what_is_past_the_format_or_damaged_is_refused():
    document = opened(every_chunk())
    with pytest.raises(UserError, match="limit of 65,535"):
        written(with_steps(document, untagged=lambda steps: steps * 66_000))
    with pytest.raises(UserError, match="keeps of its Aseprite file"):
        written(document.but(carried=document.carried.but(content=b"x")))
