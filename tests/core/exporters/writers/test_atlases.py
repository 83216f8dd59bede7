import json
import re
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point
from core.model.export_job import ExportLayout, Naming
from core.timing.step_timing import Direction
from tests.core.exporters.engines import ENGINES, godot_animations
from tests.core.exporters.samples import decoded, exported, in_order, keyed_document, on_stage, seen, strip_of
from tests.core.importers.samples import noise, opened, saved


def atlas(document, format, **settings):
    suffix, read = ENGINES[format]
    output = exported(document, f"hero{suffix}", format, **settings)
    return read(output.files), output


def described(document, **settings):
    return json.loads(exported(document, "hero.json", "json-array", **settings).files[Path("hero.json")])


@pytest.mark.parametrize("format", ENGINES)
@pytest.mark.parametrize("layout", ExportLayout)
def test_an_engine_plays_what_the_preview_shows(format, layout):
    for seed in range(6):
        random = np.random.default_rng(seed)
        document = keyed_document(seed, posed=layout is not ExportLayout.SHEET)
        switches = dict(zip(("trim", "power_of_two", "merge"), (random.random(3) < 0.5).tolist(), strict=True))
        numbers = {"padding": seed % 3, "extrude": seed % 2, "scale": 1 + seed // 4, "max_size": 128 * (seed % 2)}
        played, output = atlas(document, format, layout=layout, **switches, **numbers)
        scale, stated = numbers["scale"], re.search(r"Offset to \((-?\d+), (-?\d+)\)", " ".join(output.notes))
        for animation in document.animations:
            steps = in_order(animation.steps, animation.direction)
            for step, frame in zip(steps, played[animation.name], strict=True):
                x, y = frame.pivot or (-int(stated[1]), -int(stated[2]))
                pixels = frame.pixels[::scale, ::scale]
                assert np.array_equal(pixels.repeat(scale, 0).repeat(scale, 1), frame.pixels)
                assert np.array_equal(on_stage(pixels, -x // scale, -y // scale), seen(document, step))
                assert abs(frame.ms - step.duration * 1000) <= 1
        for page in (decoded(content) for path, content in output.files.items() if path.suffix == ".png"):
            assert layout is ExportLayout.SHEET or max(page.shape) <= (numbers["max_size"] or 9999)
            assert not switches["power_of_two"] or all(side.bit_count() == 1 for side in page.shape[:2])


@pytest.mark.parametrize("format", ["sparrow", "libgdx", "godot"])
def test_with_no_pivots_all_frames_have_one_canvas(format):
    document = keyed_document(1)
    for align, alike in ((True, True), (False, False)):
        played, _ = atlas(document, format, trim=True, align=align)
        canvases = {(f.pixels.shape, f.pivot) for each in document.animations for f in played[each.name]}
        assert (len(canvases) == 1) == alike


@pytest.mark.parametrize("format", ENGINES)
def test_names_stay_text_and_stay_apart(format):
    document = keyed_document(2, directions=[Direction.FORWARD])
    names = ['a"<b>&\\ é歩', "x:\n]y\0", "x_ ]y"]
    animations = tuple(each.but(name=name) for each, name in zip(document.animations, names, strict=True))
    played, _ = atlas(document.but(animations=animations), format)
    assert len(played[names[0]]) == 4
    assert sorted(len(frames) for name, frames in played.items() if name[0] == "x") == [1, 5]


def test_frames_that_differ_only_under_clear_pixels_are_stored_once():
    picture = np.zeros((8, 8, 4), np.uint8)
    picture[2:5, 2:5] = 200
    hidden = picture.copy()
    hidden[0, 0, :3] = 99
    for merge, places in ((None, 1), (False, 2)):
        frames = described(strip_of([picture, hidden]), merge=merge)["frames"]
        assert len({tuple(frame["frame"].values()) for frame in frames}) == places


def test_extrusion_repeats_edges_and_padding_stays_clear():
    pictures = list(np.random.default_rng(0).integers(1, 256, (2, 4, 5, 4), np.uint8))
    output = exported(
        strip_of(pictures), "hero.json", "json-hash", layout=ExportLayout.HORIZONTAL, extrude=2, padding=3
    )
    first, second = (np.pad(picture, ((2, 2), (2, 2), (0, 0)), "edge") for picture in pictures)
    assert np.array_equal(decoded(output.files[Path("hero.png")]), np.hstack([first, np.zeros((8, 3, 4)), second]))


def test_json_holds_events_boxes_and_repeats_of_the_chosen_animation():
    document = keyed_document(3, directions=[Direction.PINGPONG])
    jump = document.animations[1].but(repeat=2)
    data = described(document.but(animations=(document.animations[0], jump)), animations=("jump",), trim=True)
    (tag,) = data["meta"]["frameTags"]
    assert (tag["from"], tag["to"], tag["direction"], tag["repeat"]) == (0, 4, "pingpong", "4")
    assert [frame.get("event", "") for frame in data["frames"]] == [step.event for step in jump.steps]
    keys = next(each["keys"] for each in data["meta"]["slices"] if each["name"] == "hit")
    for number, step in enumerate(jump.steps):
        frame, held = document.frames[step.frame], [key["bounds"] for key in keys if key["frame"] <= number]
        x, y, w, h = frame.boxes[0].rect if frame.boxes else (0, 0, 0, 0)
        if frame.boxes:
            x, y = frame.rect.w - x - w if step.flip_x else x, frame.rect.h - y - h if step.flip_y else y
        assert (tuple(held[-1].values()) if held else (0, 0, 0, 0)) == (x, y, w, h)


def test_rounding_to_milliseconds_is_carried():
    frames = described(strip_of([np.full((2, 2, 4), 255, np.uint8)] * 60, Fraction(1, 60)))["frames"]
    assert sum(frame["duration"] for frame in frames) == 1000


def test_own_names_are_kept_and_repeats_are_numbered():
    document = strip_of([np.full((2, 2, 4), 255, np.uint8)] * 3)
    document = document.but(frames={id: frame.but(name="tile") for id, frame in document.frames.items()})
    assert [frame["filename"] for frame in described(document)["frames"]] == ["tile", "tile-2", "tile-3"]
    assert [frame["filename"] for frame in described(document, names=Naming.NUMBER)["frames"]] == ["0", "1", "2"]
    assert list(atlas(document, "sparrow")[0]) == ["run"]  # its own names would lose the animation


@pytest.mark.parametrize("format", ["sparrow", "libgdx"])
def test_a_frame_taken_out_of_its_animation_is_not_played(format):
    document = strip_of([np.full((2, 2, 4), (n, 0, 0, 255), np.uint8) for n in range(3)])
    (run,) = document.animations
    frames = {id: frame.but(name=f"run_{id}") for id, frame in document.frames.items()}
    played, _ = atlas(document.but(frames=frames, animations=(run.but(steps=run.steps[::2]),)), format)
    assert [frame.pixels[0, 0, 0] for frame in played["run"]] == [0, 2]


def test_sparrow_names_play_in_order_when_sorted_as_text():
    document = strip_of([np.full((2, 2, 4), (n, 0, 0, 255), np.uint8) for n in range(11)])
    document = document.but(frames={id: frame.but(name=f"run_{id}") for id, frame in document.frames.items()})
    assert [frame.pixels[0, 0, 0] for frame in atlas(document, "sparrow")[0]["run"]] == list(range(11))


def test_an_animation_of_one_frame_keeps_its_name_and_its_place_but_a_tile_is_left_alone():
    document = keyed_document(1)
    walk, jump, idle = document.animations
    frames = {id: frame.but(name=f"hero {id}.aseprite") for id, frame in document.frames.items()}
    played, _ = atlas(document.but(frames=frames), "libgdx")
    assert played["idle"][0].pixels.shape == played["walk"][0].pixels.shape
    tile = frames[idle.steps[0].frame] = frames[idle.steps[0].frame].but(name="crate 8.png")
    played, _ = atlas(document.but(frames=frames, animations=(walk, jump, idle.but(name="crate 8"))), "libgdx")
    assert played[tile.name][0].pixels.shape[1::-1] == tile.rect.size


def test_godot_writes_out_a_repeat_count():
    document = strip_of([np.full((2, 2, 4), 255, np.uint8)] * 2, Fraction(1, 12), repeat=3)
    (run,) = godot_animations(exported(document, "a.tres", "godot").files[Path("a.tres")].decode())
    assert (len(run["frames"]), run["loop"], run["speed"]) == (6, False, 12)


def test_only_what_is_really_lost_is_mentioned():
    assert "cannot hold boxes or events" in " ".join(atlas(keyed_document(3), "sparrow")[1].notes)
    even = strip_of([np.full((2, 2, 4), 255, np.uint8)] * 2, Fraction(1, 12))
    assert atlas(even, "libgdx")[1].notes == ("A libGDX atlas has no timing: play it at 12 frames a second.",)
    assert atlas(keyed_document(3), "json-hash")[1].notes == ()


def test_impossible_atlases_are_refused():
    with pytest.raises(UserError, match="more than a page of 6x6"):
        atlas(keyed_document(0), "json-hash", max_size=6)
    with pytest.raises(UserError, match=r"a\.png is a name for png"):
        exported(keyed_document(0), "a.png", "json-hash")
    with pytest.raises(UserError, match="no animation named 'swim'; there are: walk, jump, idle"):
        atlas(keyed_document(0), "godot", animations=("swim",))


@pytest.mark.parametrize("trim", [False, True])
def test_sparrow_stores_the_frames_that_play_at_one_size(trim):
    """Phaser 3 places a frame by the middle of what is stored."""
    root = ElementTree.fromstring(exported(keyed_document(4), "a.xml", "sparrow", trim=trim).files[Path("a.xml")])
    assert len({(each.get("width"), each.get("height")) for each in root if each.get("animation")}) == 1


@pytest.mark.parametrize("trim", [False, True])
def test_a_sparrow_atlas_that_is_written_again_does_not_shift(tmp_path, trim):
    saved(noise(1, 8, 8), tmp_path / "a.png")
    frames = {
        "a_0": (2, 3, 1, 2, 6, 6),
        "a_1": (4, 4, 0, 1, 6, 6),
        "b_0": (8, 8, 3, 0, 15, 9),
        "b_1": (1, 1, 5, 5, 15, 9),
    }
    fields = 'x="0" y="0" width="{}" height="{}" frameX="-{}" frameY="-{}" frameWidth="{}" frameHeight="{}"'
    elements = "".join(f'<SubTexture name="{name}" {fields.format(*numbers)}/>' for name, numbers in frames.items())
    (tmp_path / "a.xml").write_text(f"<TextureAtlas>{elements}</TextureAtlas>")
    document = opened(tmp_path / "a.xml").document
    played, _ = atlas(document, "sparrow", trim=trim)
    for frame, (w, h, x, y, width, height) in zip(played["a"] + played["b"], frames.values(), strict=True):
        original = np.pad(noise(1, 8, 8)[:h, :w], ((y, height - h - y), (x, width - w - x), (0, 0)))
        assert np.array_equal(frame.pixels, original)
    moved = document.but(frames=document.frames | {0: document.frames[0].but(pivot=Point(0, 0))})
    played, _ = atlas(moved, "sparrow", trim=trim)
    assert played["a"][0].pivot == played["b"][0].pivot
