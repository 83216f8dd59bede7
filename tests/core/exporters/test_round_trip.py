"""For every format that is both written and read, what comes back plays the same pictures at the same times."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest

from core.base.files import write_files
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.importers.reading import read_files
from core.importers.registry import READABLE, WRITABLE, Family, Holds
from core.model.export_job import Depth, ExportLayout, Naming
from core.model.sheet import Sheet
from tests.core.exporters.samples import exported, in_order, keyed_document, on_stage, seen, seen_trimmed, visible

BOTH_WAYS = [  # a mask or an engine's picture has a suffix that is read as something else
    each for each in WRITABLE if any(each.family is read.family and each.suffixes == read.suffixes for read in READABLE)
]
NAMES = [
    "walk",
    "walk_left",
    "hit 1",
    "hit 2",
    "idle_0",
    "7",
    "a.",
    "a",
    "é歩 <&\"'>",
    "x.png",
    "run (2)",
    "b #a",
    "W/k",
]
FRAME_NAMES = ["walk_{}", "hit {}", "{}", "a", "tile{}.png", "hero #walk {}.aseprite", "walk_left_{}"]
SEEDS = range(40)


def formats(wanted):
    return pytest.mark.parametrize("format", [f for f in BOTH_WAYS if wanted(f)], ids=lambda f: f.name)


def random_document(seed, posed=True):
    chance = random.Random(seed)
    document = keyed_document(seed, posed=posed)
    ids, (walk, jump, idle) = list(document.frames), document.animations
    animations = [walk, jump, idle, idle.but(steps=walk.steps[3:]), walk.but(steps=walk.steps[1:3])]
    if chance.random() < 0.3:  # all are runs of the sheet's frames, and some lie inside others
        del animations[1]
    named = zip(animations, chance.sample(NAMES, len(animations)), strict=True)
    animations = [each.but(name=name, repeat=chance.choice([0, 0, 1, 3])) for each, name in named]
    if chance.random() < 0.6:
        pattern, numbers = chance.choice(FRAME_NAMES), chance.choice([ids, ids[::-1], range(len(ids))])
        names = {id: pattern.format(number) for id, number in zip(ids, numbers, strict=True)}
        if chance.random() < 0.5:
            names |= {each.steps[0].frame: each.name for each in animations if len(each.steps) == 1}
        document = document.but(frames={id: frame.but(name=names[id]) for id, frame in document.frames.items()})
    return document.but(animations=tuple(animations))


def sometimes_indexed(document, seed):
    pixels = document.sheet.layers[0].plane.read()
    colours, indices = np.unique(pixels.reshape(-1, 4), axis=0, return_inverse=True)
    sheet = Sheet.of(indices.reshape(pixels.shape[:2]).astype(np.uint8), tuple(map(tuple, colours.tolist())))
    return document if seed % 3 else document.but(sheet=sheet)


def reopened(document, folder, format, **settings):
    """A document for each file of this format that the export makes: a Sparrow atlas has one a page."""
    output = folder / f"out{format.suffixes[0]}"
    files = exported(document, output, format.name, **settings).files
    write_files(files.items())
    paths = [path for path in files if path.suffix == output.suffix]
    first = read_files(paths[:1], Progress())
    return [
        first.document,
        *(read_files([path], Progress()).document for path in paths[1:] if path not in first.inputs),
    ]


def whole_play(animation, repeats=True):
    """Its steps until it ends, or for one cycle."""
    cycle = in_order(animation.steps, animation.direction)
    if animation.repeat and animation.direction.startswith("pingpong") and len(cycle) > 1:
        return cycle * animation.repeat + cycle[:1]
    return cycle * (animation.repeat if repeats and animation.repeat else 1)


def drawn(document, step):
    frame = document.frames[step.frame]
    stage = on_stage(cut_out(document, frame.rect).keyed, -frame.pivot.x, -frame.pivot.y)
    return np.roll(stage[:: -1 if step.flip_y else 1, :: -1 if step.flip_x else 1], step.offset[::-1], (0, 1))


def assert_plays_the_same(document, parts, whole, seed):
    """`whole`: the format holds repeat counts and events."""
    for animation in document.animations:
        same = [(part, each) for part in parts for each in part.animations if each.name == animation.name]
        assert same, (seed, animation.name)
        got = [(drawn(part, step), step) for part, each in same for step in whole_play(each, whole)]
        wanted = whole_play(animation, whole)
        assert len(got) == len(wanted), (seed, animation.name)
        for (picture, step), original in zip(got, wanted, strict=True):
            assert np.array_equal(picture, seen(document, original)), (seed, animation.name)
            assert abs(step.duration - original.duration) <= Fraction(1, 1000)
            assert not whole or (step.event == original.event and bool(same[0][1].repeat) == bool(animation.repeat))


def test_every_format_is_covered():
    assert {each.family for each in BOTH_WAYS} <= {Family.PROJECT, Family.ATLAS, Family.ANIMATION, Family.SHEET}


@formats(lambda format: Holds.ANIMATIONS in format.holds)
def test_animations_come_back_by_name(format, tmp_path):
    for seed in SEEDS:
        chance = random.Random(seed)
        settings = {
            "layout": chance.choice([None, None, *ExportLayout]),
            "trim": chance.random() < 0.5,
            "padding": chance.randrange(3),
            "extrude": chance.randrange(2),
            "max_size": chance.choice([0, 44, 64]),
            "merge": chance.choice([None, True, False]),
            "align": chance.random() < 0.7,
            "depth": chance.choice([None, Depth.INDEXED]),
            # A libGDX animation is nothing but its regions' name.
            "names": chance.choice([None, Naming.ANIMATION] if format.name == "libgdx" else [None, *Naming]),
        }
        document = random_document(seed, posed=settings["layout"] is not ExportLayout.SHEET)
        parts = reopened(sometimes_indexed(document, seed), tmp_path / str(seed), format, **settings)
        assert_plays_the_same(document, parts, format.name not in ("sparrow", "libgdx"), seed)
        if len(parts) == 1:  # and once more, from the file itself
            again = reopened(parts[0], tmp_path / f"{seed} again", format, trim=True)
            assert_plays_the_same(document, again, format.name not in ("sparrow", "libgdx"), seed)


def test_our_json_survives_a_formatter_that_sorts_its_keys(tmp_path):
    for seed in SEEDS[:15]:
        document, path = random_document(seed), tmp_path / f"{seed}.json"
        write_files(exported(document, path, "json-hash").files.items())
        path.write_text(json.dumps(json.loads(path.read_bytes()), sort_keys=True))
        assert_plays_the_same(document, [read_files([path], Progress()).document], True, seed)


def merged(pictures, durations):
    """Each picture that differs from the one before it, and when it ends."""
    shown, time = [], 0
    for picture, duration in zip(pictures, durations, strict=True):
        time += duration
        if shown and np.array_equal(shown[-1][0], picture):
            shown.pop()
        shown.append((picture, time))
    return shown


# A video is lossy: see writers/test_video.py.
@formats(lambda f: f.family is Family.ANIMATION and Holds.ANIMATIONS not in f.holds and not f.video)
def test_a_clip_comes_back(format, tmp_path):
    for seed in SEEDS[:20]:
        document = random_document(seed)
        animation = document.animations[seed % 2]
        settings = {"animations": (animation.name,), "trim": True}
        (again,) = reopened(sometimes_indexed(document, seed), tmp_path / str(seed), format, **settings)
        steps = whole_play(animation)
        wanted = merged(seen_trimmed(document, steps), [step.duration for step in steps])
        if not again.animations:  # one picture
            assert len(wanted) == 1 and np.array_equal(visible(cut_out(again).keyed), wanted[0][0])
            continue
        back = whole_play(again.animations[0])
        pictures = [visible(cut_out(again, again.frames[step.frame].rect).keyed) for step in back]
        got = merged(pictures, [step.duration for step in back])
        assert len(got) == len(wanted) and bool(again.animations[0].repeat) == bool(animation.repeat), seed
        for (picture, end), (original, true_end) in zip(got, wanted, strict=True):
            assert np.array_equal(picture, original), seed
            assert abs(end - true_end) <= Fraction(max(animation.repeat, 1), 200), seed  # a GIF counts hundredths


@formats(lambda format: format.family is Family.SHEET)
def test_a_sheet_comes_back(format, tmp_path):
    for seed in SEEDS[:6]:
        document = random_document(seed)
        (again,) = reopened(sometimes_indexed(document, seed), tmp_path / str(seed), format)
        again = again.but(transparency=document.transparency, frames=document.frames, animations=document.animations)
        assert_plays_the_same(document, [again], True, seed)
