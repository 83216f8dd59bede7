"""A ping-pong that ends comes back to its first step in every export."""

import json
import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from core.base.progress import Progress
from core.sources.write_back import plan_write_back
from core.timing.step_timing import Direction
from tests.core.exporters.samples import exported, strip_of
from tests.core.importers.samples import opened

TWICE = [0, 1, 2, 1, 0, 1, 2, 1, 0]


def ping_pong(repeat):
    pictures = [np.full((2, 2, 4), (100 * number, 9, 9, 255), np.uint8) for number in range(3)]
    return strip_of(pictures, direction=Direction.PINGPONG, repeat=repeat)


def content(document, name, format):
    return next(data for path, data in exported(document, name, format).files.items() if path.name == name)


@pytest.mark.parametrize("format", ["gif", "apng", "webp"])
@pytest.mark.parametrize(("repeat", "shown"), [(2, TWICE), (0, [0, 1, 2, 1])])
def test_animated_pictures(format, repeat, shown):
    image = Image.open(BytesIO(content(ping_pong(repeat), f"a.{format}", format)))
    assert image.info.get("loop", 1) == min(repeat, 1)
    assert [frame.convert("RGB").getpixel((0, 0))[0] // 100 for frame in ImageSequence.Iterator(image)] == shown


def test_writing_an_animation_back(tmp_path):
    (tmp_path / "a.gif").write_bytes(content(ping_pong(0), "a.gif", "gif"))
    document = opened(tmp_path / "a.gif").document
    run = document.animations[0]
    document = document.but(animations=(run.but(steps=run.steps[:3], direction=Direction.PINGPONG, repeat=2),))
    image = Image.open(BytesIO(plan_write_back(document, Progress()).files[tmp_path / "a.gif"]))
    assert [frame.convert("RGB").getpixel((0, 0))[0] // 100 for frame in ImageSequence.Iterator(image)] == TWICE


def test_godot():
    text = content(ping_pong(2), "a.tres", "godot").decode()
    assert [int(number) for number in re.findall(r'SubResource\("AtlasTexture_(\d)', text)] == TWICE
    assert '"loop": false' in text


def test_c_header():
    text = content(ping_pong(2), "a.h", "c-header").decode()
    assert [int(number) for number in re.findall(r"\{(\d), 100, 0, 0, 0\}", text)] == TWICE
    assert '{"run", 0, 9, 1}' in text


def test_json_never_puts_a_repeated_tag_inside_another():
    document = ping_pong(2)
    run = document.animations[0]
    document = document.but(animations=(run, run.but(name="part", steps=run.steps[1:])))
    tags = json.loads(content(document, "a.json", "json-hash"))["meta"]["frameTags"]
    assert [(tag["from"], tag["to"], tag["repeat"]) for tag in tags] == [(0, 2, "4"), (3, 4, "4")]
