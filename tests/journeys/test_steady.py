"""Taking the jitter out of a walk: in the Frame panel, in a pack's recipe and on the command line."""

import json

import numpy as np
import pytest
from PIL import Image

from app.cli.main import main
from core.base.geometry import Size
from core.importers.opening import OpenOptions
from core.model.grid import Grid
from tests.core.jittery_walkers import HEIGHT, WIDTH, noise, walker_pixels
from tests.journeys.test_pack import choose_file

SHIFTS = noise(0, 8)
GRID = OpenOptions(grid=Grid(Size(WIDTH, HEIGHT)))


@pytest.fixture
def walk(tmp_path):
    (tmp_path / "hero").mkdir()
    Image.fromarray(walker_pixels(1, [(0, 0)] * 4)).save(tmp_path / "hero/idle.png")
    Image.fromarray(walker_pixels(0, SHIFTS, bob=0)).save(path := tmp_path / "hero/walk.png")
    return path


def is_steady(pivots):
    return not np.ptp(pivots - SHIFTS, axis=0).any()


def walk_pivots(document):
    return [document.frames[step.frame].pivot for step in document.animations[-1].steps]


def test_steady_is_one_undo_step_and_says_what_it_did(artist, walk):
    artist.window.documents.open([walk], GRID)
    artist.settle()
    before = walk_pivots(artist.document)
    artist.panel("Frame")
    artist.click("Steady")
    artist.settle()
    after = walk_pivots(artist.document)
    assert is_steady(after)
    assert f"Steadied: {np.not_equal(before, after).any(1).sum()} of 8 frames moved." in artist.notices
    artist.click("Steady")
    artist.settle()
    assert "steady already" in artist.notices
    artist.keys("Ctrl+Z")
    assert walk_pivots(artist.document) == before


def test_one_file_of_a_pack_is_steadied_by_its_recipe(artist, walk):
    artist.window.documents.open([walk.parent], GRID)
    artist.settle()
    assert not is_steady(walk_pivots(artist.document))
    choose_file(artist, "walk.png")
    artist.click("Steady file")
    artist.wait(lambda: is_steady(walk_pivots(artist.document)))


@pytest.mark.parametrize("pack", [False, True])
def test_the_option(walk, pack, capsys):
    assert not main(["info", str(walk.parent if pack else walk), "--grid", f"{WIDTH}x{HEIGHT}", "--steady", "--json"])
    assert is_steady([frame["pivot"] for frame in json.loads(capsys.readouterr().out)["frames"]][-8:])
