"""Phaser, in headless Chromium, loads the JSON and XML atlases and plays them."""

import base64
import json
import shutil

import numpy as np
import pytest

from core.base.files import write_files
from core.model.export_job import ExportLayout, Naming
from core.timing.step_timing import Direction
from tests.consumers.browser import HERE, needs_chromium, posted_by
from tests.core.exporters.samples import (
    REACH,
    decoded,
    exported,
    in_order,
    keyed_document,
    named_document,
    played,
    seen,
)

PHASERS = {name: HERE / f"node_modules/{name}/dist/phaser.min.js" for name in ("phaser", "phaser3")}
PHASERS_DIRECTIONS = Direction.FORWARD, Direction.REVERSE, Direction.PINGPONG
CASES = {
    "hash.json": ("json-hash", PHASERS_DIRECTIONS, {"trim": True, "extrude": 1}),
    "array.json": ("json-array", PHASERS_DIRECTIONS, {"trim": True, "padding": 2, "power_of_two": True}),
    "rows.json": ("json-hash", PHASERS_DIRECTIONS, {"layout": ExportLayout.ROWS}),
    "packed.xml": ("sparrow", tuple(Direction), {"trim": True, "extrude": 1}),
    "whole.xml": ("sparrow", tuple(Direction), {}),
    "grid.xml": ("sparrow", tuple(Direction), {"layout": ExportLayout.GRID}),
}
DOCUMENTS = {file: keyed_document(seed, directions=case[1]) for seed, (file, case) in enumerate(CASES.items())}
OWN_CASES = {  # in the format that is made for Phaser: how it is loaded, and its settings
    "one.json": ("aseprite", {"names": Naming.OWN}),
    "pages.json": ("multiatlas", {"max_size": 30}),
    "anims.json": ("animation", {}),
    "anims-pages.json": ("animation", {"max_size": 30, "names": Naming.OWN}),
}
DOCUMENTS |= {file: named_document(seed) for seed, file in enumerate(OWN_CASES)}

pytestmark = needs_chromium


@pytest.fixture(scope="module", params=PHASERS)
def watched(request, tmp_path_factory):
    if not PHASERS[request.param].exists():
        pytest.skip("Phaser is not installed: run `npm install` in tests/consumers")
    site = tmp_path_factory.mktemp("site")
    for file, (format, _, settings) in CASES.items():
        write_files(exported(DOCUMENTS[file], site / file, format, **settings).files.items())
    for file, (_, settings) in OWN_CASES.items():
        write_files(exported(DOCUMENTS[file], site / file, "phaser", **settings).files.items())
    assert (site / "pages-2.png").exists()
    cases = [
        {"file": file, "animations": [a.name for a in document.animations], "loader": OWN_CASES.get(file, [""])[0]}
        for file, document in DOCUMENTS.items()
    ]
    (site / "cases.json").write_text(json.dumps({"reach": REACH, "cases": cases}))
    shutil.copy(PHASERS[request.param], site)
    result = posted_by("play.html", site, tmp_path_factory.mktemp("profile"))
    assert "error" not in result
    return result


@pytest.mark.parametrize("file", CASES)
def test_phaser_draws_the_right_pixels_for_the_right_time(file, watched):
    document = DOCUMENTS[file]
    for animation in document.animations:
        steps = in_order(animation.steps, animation.direction)
        shown = watched[file][animation.name]
        if file.endswith(".json") and animation.direction is Direction.PINGPONG:
            shown = shown[: len(steps)]  # Phaser's yoyo ends by showing the first frame again
        for step, frame in zip(steps, shown, strict=True):
            assert np.array_equal(decoded(base64.b64decode(frame["picture"])), seen(document, step))
            assert abs(frame["ms"] - step.duration * 1000) <= 1


@pytest.mark.parametrize("file", OWN_CASES)
def test_the_phaser_format_plays_named_frames_with_their_directions_and_repeats(file, watched):
    document = DOCUMENTS[file]
    for animation in document.animations:
        steps, shown = played(animation), watched[file][animation.name]
        if not animation.repeat and OWN_CASES[file][0] == "animation":  # createFromAseprite never loops
            assert sum(frame["ms"] for frame in shown) == 4000
            steps, shown = steps * 2, shown[: 2 * len(steps)]
        for step, frame in zip(steps, shown, strict=True):
            assert np.array_equal(decoded(base64.b64decode(frame["picture"])), seen(document, step))
            assert abs(frame["ms"] - step.duration * 1000) <= 1
