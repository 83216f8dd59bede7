"""Sheets exported by the rules of Aseprite's DocExporter. Each frame's duration says which source frame it is."""

import json
import random
from typing import NamedTuple

import numpy as np
import pytest

from tests.core.importers.samples import assert_frames, noise, opened, runs_of, saved

APP = {"app": "https://www.aseprite.org/", "version": "1.3.7", "image": "a.png"}
CELL = {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}


class Sprite(NamedTuple):
    title: str
    frames: int
    tags: list  # of name, first and last
    empty: frozenset = frozenset()
    id: int = 0


def mark(sprite, frame, layer=0):
    return 1 + frame + 100 * layer + 1000 * sprite.id


def export(sprites, format=None, tag=None, split_tags=False, layers=()):
    frames = []
    for sprite in sprites:
        for chosen in [each for each in sprite.tags if split_tags or each[0] == tag] or [None]:
            span = range(chosen[1], chosen[2] + 1) if chosen else range(sprite.frames)
            default = "{title}" + " ({layer})" * bool(layers) + " #{tag}" * bool(chosen) + " {frame}" * (len(span) > 1)
            for place, layer in enumerate(layers or [""]):
                for number, frame in enumerate(span):
                    holding = [each for each in sprite.tags if each[1] <= frame <= each[2]]
                    inner = chosen or min(holding, key=lambda each: each[2] - each[1], default=("", frame - number))
                    words = {"title": sprite.title, "layer": layer, "tag": inner[0], "tagframe": frame - inner[1]}
                    name = (format or default + ".aseprite").format(frame=number, frame1=number + 1, **words)
                    if frame not in sprite.empty:
                        frames.append(CELL | {"filename": name, "duration": mark(sprite, frame, place)})
    tags = [{"name": name, "from": first, "to": last} for sprite in sprites for name, first, last in sprite.tags]
    return {"frames": frames, "meta": APP | {"frameTags": tags, "layers": [{"name": name} for name in layers]}}


def expected(sprites, layers=()):
    return {
        f"{name} ({layer})" if layer else name: marks
        for sprite in sprites
        for name, first, last in sprite.tags
        for place, layer in enumerate(layers or [""])
        if (marks := [mark(sprite, frame, place) for frame in range(first, last + 1) if frame not in sprite.empty])
    }


def played(document):
    return {each.name: [step.duration * 1000 for step in each.steps] for each in document.animations}


def sorted_hash(data):
    return json.dumps(data | {"frames": {frame["filename"]: frame for frame in data["frames"]}}, sort_keys=True)


@pytest.fixture
def read(tmp_path):
    saved(noise(1, 8, 8), tmp_path / "a.png")

    def read(data):
        (tmp_path / "a.json").write_text(data if isinstance(data, str) else json.dumps(data))
        return opened(tmp_path / "a.json")

    return read


def random_sprites(chance, count, empties):
    sprites = []
    for id, title in enumerate(chance.sample(["cat", "dog", "big ant", "bee2", "owl_b"], count)):
        tags, frames = [], 0
        for name in chance.sample(["idle", "run", "run fast", "hit 2", "die"], chance.randint(1, 4)):
            tags.append((f"{name}{'abcde'[id]}" if count > 1 else name, frames, frames + chance.randint(0, 6)))
            frames = tags[-1][2] + 1
        inner = [frame for _, first, last in tags for frame in range(first + 1, last)]
        sprites.append(Sprite(title, frames, tags, frozenset(chance.sample(inner, min(empties, len(inner)))), id))
    return sprites


@pytest.mark.parametrize("format", [None, "{title}_{frame}", "{title}-{frame1}", "{title}/{tag}/{tagframe}"])
@pytest.mark.parametrize("files", [1, 3])
@pytest.mark.parametrize("empties", [0, 2])
def test_tags_play_their_own_frames(read, format, files, empties):
    for seed in range(25):
        chance = random.Random(seed)
        sprites = random_sprites(chance, files, empties)
        split = (format is None or "{tag}" in format) and chance.random() < 0.5
        layers = ("body", "hat 1") if format is None and chance.random() < 0.5 else ()
        data = export(sprites, format, split_tags=split, layers=layers)
        assert played(read(data).document) == expected(sprites, layers), seed
        if len({sprite.frames for sprite in sprites}) == files:  # else nothing tells sorted files apart
            assert played(read(sorted_hash(data)).document) == expected(sprites, layers), seed


NESTED = Sprite("hero", 9, [("idle", 0, 1), ("attack", 3, 8), ("spin", 4, 6)])


@pytest.mark.parametrize("format", [None, "{frame}", "{tag}", "{tag}:{frame}", "{tag}_{tagframe}", "{frame}_{tag}"])
@pytest.mark.parametrize("split", [False, True])
def test_tags_inside_tags_and_frames_in_none(read, format, split):
    document = read(export([NESTED], format, split_tags=split)).document
    assert played(document).items() >= expected([NESTED]).items()
    assert runs_of(document)["spin"] == ([8, 9, 10] if split else [4, 5, 6])


@pytest.mark.parametrize("format", [None, "{frame}", "{tag}_{tagframe}"])
def test_one_tag_is_exported_and_all_are_listed(read, format):
    imported = read(export([NESTED], format, tag="spin"))
    assert played(imported.document) == {"spin": [5, 6, 7]}
    assert bool(imported.notes) == (format == "{frame}")  # only its length tells which it is


def test_a_range_of_frames_cannot_be_placed_and_says_so(read):
    data = export([NESTED])
    assert "only 5 were exported" in read(data | {"frames": data["frames"][:5]}).notes[0]


def test_tags_of_one_name_are_told_apart_by_their_files(read):
    sprites = [
        Sprite("cat", 2, [("idle", 0, 1)]),
        Sprite("logo", 1, [], id=1),
        Sprite("dog", 3, [("idle", 0, 2)], id=2),
    ]
    for split in (False, True):
        document = read(export(sprites, split_tags=split)).document
        assert runs_of(document) == {"cat/idle": [0, 1], "dog/idle": [3, 4, 5], "logo": [2]}


@pytest.mark.parametrize("format", [None, "{tag}", "{tag}:{frame}", "{tag}_{tagframe}"])
@pytest.mark.parametrize("split", [False, True])
def test_two_tags_of_one_name_in_one_file(read, format, split):
    data = export(
        [Sprite("hero", 6, [("idle", 0, 0), ("fall", 1, 1), ("duck", 2, 3), ("fall", 4, 5)])], format, None, split
    )
    assert list(runs_of(read(data).document).values()) == [[0], [1], [2, 3], [4, 5]]


def test_another_tools_tags_count_the_list(read):
    frames = [CELL | {"filename": f"shot{number}.png"} for number in (0, 5, 10)]
    data = {"frames": frames, "meta": {"frameTags": [{"name": "a", "from": 0, "to": 2}]}}
    assert runs_of(read(data).document) == {"a": [0, 1, 2]}


def test_a_hash_in_any_order(read):
    data = export([NESTED])
    random.Random(1).shuffle(data["frames"])
    data["frames"] = {frame["filename"]: frame for frame in data["frames"]}
    assert played(read(data).document).items() >= expected([NESTED]).items()


def test_version_1_2_moved_its_tags_up_over_empty_frames(read):
    data = export([Sprite("hero", 5, [("a", 0, 1), ("b", 2, 3)], frozenset({1}))])
    data["meta"]["version"] = "1.2.25-x64"
    assert runs_of(read(data).document) == {"a": [0, 1], "b": [2, 3]}


def test_tags_that_a_script_numbered_through_the_list(read):
    data = export([Sprite("cat", 2, [("a", 0, 1)]), Sprite("dog", 3, [("b", 2, 4)])])
    assert runs_of(read(data).document) == {"a": [0, 1], "b": [2, 3, 4]}


@pytest.mark.parametrize("shuffled", [False, True])
def test_slices_and_events_follow_their_frames(read, shuffled):
    sprites = [Sprite("cat", 12, [("a", 0, 11)], frozenset({1})), Sprite("dog", 3, [("b", 0, 2)], id=1)]
    data = export(sprites)
    keys = [{"frame": frame, "bounds": {"x": frame, "y": 0, "w": 1, "h": 1}} for frame in (1, 3)]
    data["meta"]["slices"] = [{"name": "hit", "keys": keys}, {"name": "hit", "keys": keys[:1]}]
    data["meta"]["layers"] = [{"name": "L", "cels": [{"frame": 2, "data": f"event:{name}"}]} for name in ("mew", "yap")]
    document = read(sorted_hash(data) if shuffled else data).document
    steps = [step for each in document.animations for step in each.steps]
    assert [step.event for step in steps] == ["", "mew", *[""] * 11, "yap"]
    boxes = [[box.rect.x for box in document.frames[step.frame].boxes] for step in steps]
    assert boxes == [[], [1], *[[3]] * 9, [], [1], [1]]


def test_a_tag_repeats_inside_a_tag_with_split_tags_too(read):
    data = export([NESTED], split_tags=True)
    data["meta"]["frameTags"][2]["repeat"] = "2"
    assert played(read(data).document)["attack"] == [4, 5, 6, 7, 5, 6, 7, 8, 9]


def test_line_breaks_and_tabs_in_user_data(read):
    data = export([NESTED])
    data["meta"]["layers"] = [{"name": "body", "data": "one\r\n\ttwo"}]
    text = json.dumps(data).replace("\\r\\n\\t", "\r\n\t")
    assert played(read(text).document).items() >= expected([NESTED]).items()


def test_inner_padding_is_not_part_of_the_frame(read):
    frame = {"frame": {"x": 1, "y": 1, "w": 7, "h": 6}, "sourceSize": {"w": 4, "h": 4}}
    frame["spriteSourceSize"] = {"x": 1, "y": 2, "w": 3, "h": 2}
    document = read({"frames": [frame], "meta": APP}).document
    assert_frames(document, [np.pad(noise(1, 8, 8)[3:5, 3:6], ((2, 0), (1, 0), (0, 0)))])
