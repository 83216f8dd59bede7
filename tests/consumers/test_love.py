"""LÖVE 11 requires the module, with no other library, and draws its animations."""

import os
import shutil
import subprocess
from collections import defaultdict

import numpy as np
import pytest

from core.base.files import write_files
from tests.core.exporters.game_samples import AWKWARD, axes, box_of, game_document, point_of, same_point, steps_by_tick
from tests.core.exporters.samples import REACH, exported, seen, visible

pytestmark = pytest.mark.skipif(
    not (shutil.which("love") and shutil.which("xvfb-run")), reason="LÖVE or Xvfb is not installed"
)

TICKS = 90
EXPORTS = {"hero": {}, "art.deep.my héro": {"trim": True, "max_size": 32}, "art/slashed": {"extrude": 1}}
CASES = [
    (module, document, each)
    for seed, module in enumerate(EXPORTS)
    for document in [game_document(seed)]
    for each in document.animations
]


@pytest.fixture(scope="module")
def played(tmp_path_factory, request):
    """For each case, its pictures and the printed lines of each kind."""
    game = tmp_path_factory.mktemp("game")
    for module, document, _ in CASES[::3]:
        write_files(
            exported(document, game / f"{module.replace('.', '/')}.lua", "love", **EXPORTS[module]).files.items()
        )
    cases = (
        f"{{module = '{module}', animation = [=[{each.name}]=], point = [=[{AWKWARD}]=], ticks = {TICKS}}}"
        for module, _, each in CASES
    )
    (game / "cases.lua").write_text(f"return {{{', '.join(cases)}}}", "utf-8")
    (game / "conf.lua").write_text("function love.conf(t) t.modules.audio = false end")
    shutil.copy(request.path.with_name("play.lua"), game / "main.lua")
    environment = os.environ | {"XDG_DATA_HOME": str(game)}
    command = ["xvfb-run", "-a", "love", game]
    done = subprocess.run(command, cwd=game, capture_output=True, encoding="utf-8", timeout=120, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    printed = [defaultdict(list) for _ in CASES]
    for number, kind, *values in (line.split("\t") for line in done.stdout.splitlines() if "\t" in line):
        printed[int(number) - 1][kind].append(values)
    shape = 2 * REACH, TICKS, 2 * REACH, 4
    pictures = [np.fromfile(game / f"{n + 1}.rgba", np.uint8).reshape(shape).swapaxes(0, 1) for n in range(len(CASES))]
    return list(zip(CASES, pictures, printed, strict=True))


def test_the_right_frame_shows_at_the_right_time_and_place(played):
    for (_, document, animation), pictures, printed in played:
        for step, picture in zip(steps_by_tick(animation, TICKS)[0], pictures, strict=True):
            assert np.array_equal(visible(picture), seen(document, step))
        over = animation.repeat and animation.repeat * sum(step.duration for step in animation.steps) * 60 < TICKS
        assert printed["end"] == [["true" if over else "false", "nearest"]]


def test_boxes_points_and_events_follow_the_frames(played):
    for (_, document, animation), _, printed in played:
        steps, events = steps_by_tick(animation, TICKS)
        assert [(int(tick), name) for tick, name in printed["event"]] == events
        for step, box, point in zip(steps, printed["box"], printed["point"], strict=True):
            assert (list(map(int, box)) or None) == box_of(document, step)
            found = axes(*map(float, point[:3]), point[3] == "true") if point else None
            assert same_point(found, point_of(document, step))
