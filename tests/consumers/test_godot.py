"""Godot 4 imports the SpriteFrames and the scene with its default settings, and plays them."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from scipy.ndimage import binary_fill_holes

from core.base.files import write_files
from tests.core.exporters.game_samples import box_of, covered, game_document, point_of, same_point, steps_by_tick
from tests.core.exporters.samples import REACH, exported, on_stage, seen

GODOT = os.environ.get("GODOT") or shutil.which("godot")
pytestmark = pytest.mark.skipif(not GODOT, reason="Godot 4 is not installed: put godot on the PATH, or set GODOT")

TICKS = 90
EXPORTS = {
    "frames": ("art/deep/hero é.tres", "godot", {}),
    "paged frames": ("hero.tres", "godot", {"trim": True, "max_size": 32}),
    "scene": ("art/my hero.v2.tscn", "godot-scene", {"tolerance": 0}),
    "paged scene": ("b/hero.tscn", "godot-scene", {"trim": True, "max_size": 32, "tolerance": 0, "convex": True}),
    "simplified scene": ("c/hero.tscn", "godot-scene", {}),
}
DOCUMENTS = {name: game_document(seed) for seed, name in enumerate(EXPORTS)}


@pytest.fixture(scope="module")
def played(tmp_path_factory, request):
    """By export, a record of each animation."""
    project, home = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("home")
    cases = []
    for name, (path, format, settings) in EXPORTS.items():
        output = exported(DOCUMENTS[name], project / path, format, **settings)
        write_files(output.files.items())
        offset = [int(n) for pair in re.findall(r"Offset to \((-?\d+), (-?\d+)\)", str(output.notes)) for n in pair]
        for animation in DOCUMENTS[name].animations:
            called = re.sub(r"[/:,\[]", "_", animation.name) if "scene" in name else animation.name
            cases.append({"path": f"res://{path}", "animation": called, "ticks": TICKS, "offset": offset})
    (project / "cases.json").write_text(json.dumps(cases))
    (project / "project.godot").write_text("config_version=5\n")
    shutil.copy(request.path.with_name("play.gd"), project)
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "CACHE")}
    for arguments in (["--import"], ["--fixed-fps", "1920", "--quit-after", "40000", "--script", "play.gd"]):
        command = [GODOT, "--headless", "--path", project, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=180, env=os.environ | folders)
    assert not re.search("ERROR|WARNING", done.stderr), done.stderr
    records = iter(json.loads((project / "played.json").read_text("utf-8")))
    return {name: [(each, next(records)) for each in DOCUMENTS[name].animations] for name in EXPORTS}


def moments(played, name):
    for animation, record in played[name]:
        yield from zip(steps_by_tick(animation, TICKS)[0], record["ticks"], strict=True)


@pytest.mark.parametrize("name", EXPORTS)
def test_the_right_frame_shows_at_the_right_time_and_place(played, name):
    for step, tick in moments(played, name):
        x, y, width, data = tick["picture"]
        pixels = np.frombuffer(bytes.fromhex(data), np.uint8).reshape(-1, width, 4)
        assert x == int(x) and y == int(y)
        assert np.array_equal(on_stage(pixels, int(x), int(y)), seen(DOCUMENTS[name], step))


@pytest.mark.parametrize("name", ["scene", "paged scene"])
def test_boxes_points_and_polygons_follow_the_frames(played, name):
    document, checked = DOCUMENTS[name], set()
    for step, tick in moments(played, name):
        assert tick["box"] == box_of(document, step)
        assert same_point(tick["point"], point_of(document, step))
        if (key := (step, str(tick["rings"]))) not in checked:
            checked.add(key)
            figure, solid = seen(document, step)[..., 3] > 0, covered(tick["rings"], REACH)
            most = figure if name == "paged scene" else binary_fill_holes(figure)  # only convex pieces keep holes
            assert (figure <= solid).all() and (solid <= most).all()


@pytest.mark.parametrize("name", ["scene", "paged scene"])
def test_a_scene_signals_each_event_once_and_is_not_blurred(played, name):
    for animation, record in played[name]:
        assert list(map(tuple, record["events"])) == steps_by_tick(animation, TICKS)[1]
        assert record["nearest"]
