"""GameMaker is not run. By its manual, name_stripN.png is cut into N equal cells and becomes the sprite `name`."""

import re
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from random import Random

import numpy as np
import pytest

from core.base.errors import UserError
from core.exporters.writers.gamemaker import cell_counts
from tests.core.exporters.game_samples import TICK, game_document, steps_by_tick
from tests.core.exporters.samples import decoded, exported, on_stage, seen, strip_of


def sprites_of(files):
    """For each strip, its cells, origin and frames a second."""
    script = next(content.decode("ascii") for path, content in files.items() if path.suffix == ".gml")
    for path in (path for path in files if path.suffix == ".png"):
        name, cells = re.fullmatch(r"([A-Za-z_]\w*)_strip(\d+)", path.stem, re.ASCII).groups()
        origin = re.search(rf"sprite_set_offset\({name}, (-?\d+), (-?\d+)\);", script).groups()
        speed = re.search(rf"sprite_set_speed\({name}, ([\d.]+), spritespeed_framespersecond\);", script)[1]
        yield np.hsplit(decoded(files[path]), int(cells)), tuple(map(int, origin)), float(speed)


@pytest.mark.parametrize("seed", range(6))
def test_strips_play_what_the_preview_shows_on_one_origin(seed):
    document = game_document(seed)
    output = exported(document, "3 héro.gml", "gamemaker", trim=bool(seed % 2))
    sprites = list(sprites_of(output.files))
    assert len({(cells[0].shape, origin) for cells, origin, _ in sprites}) == 1
    for animation, (cells, (x, y), speed) in zip(document.animations, sprites, strict=True):
        for tick, step in enumerate(steps_by_tick(animation.but(repeat=0), 90)[0]):
            cell = cells[int((tick + 0.5) * TICK * speed) % len(cells)]
            assert np.array_equal(on_stage(cell, -x, -y), seen(document, step))
    assert all(words in " ".join(output.notes) for words in ("repeated", "repeat counts", "boxes", "events"))


def test_even_frames_are_a_cell_each_and_need_no_note():
    output = exported(strip_of([np.full((2, 3, 4), 255, np.uint8)] * 5, Fraction(83, 1000)), "hero.gml", "gamemaker")
    assert set(output.files) == {Path("hero.gml"), Path("hero_run_strip5.png")} and not output.notes


@pytest.mark.parametrize(("ms", "counts"), [((100, 150), [2, 3]), ((83, 84, 83), [1, 1, 1]), ((100, 300), [1, 3])])
def test_a_strip_is_no_longer_than_it_needs_to_be(ms, counts):
    assert cell_counts([Fraction(each, 1000) for each in ms]) == counts


def test_any_timing_is_kept_to_half_a_tick():
    random = Random(0)
    for _ in range(200):
        durations = [Fraction(random.randint(1, 400), 1000) for _ in range(random.randint(2, 9))]
        counts = cell_counts(durations)
        beat = sum(durations) / sum(counts)
        for cells, end in zip(accumulate(counts), accumulate(durations), strict=True):
            assert abs(cells * beat - end) <= TICK / 2
        assert all(cells or duration <= TICK for cells, duration in zip(counts, durations, strict=True))


def test_a_strip_that_is_too_long_is_refused_by_name():
    document = strip_of([np.full((2, 30, 4), 255, np.uint8)] * 2)
    document = document.but(animations=(document.animations[0].retimed({0: Fraction(600)}),))
    with pytest.raises(UserError, match="'run'"):
        exported(document, "hero.gml", "gamemaker")
