"""A browser plays the GIF, APNG and WebP files, whose containers are Spriteloom's own work."""

import base64
import json

import numpy as np

from core.base.files import write_files
from core.model.animation import Direction
from tests.consumers.browser import needs_chromium, posted_by
from tests.core.exporters.samples import decoded, exported, in_order, keyed_document, seen_trimmed


@needs_chromium
def test_chromium_shows_each_step_for_its_time_and_repeats_as_often_as_asked(tmp_path):
    document = keyed_document(6)
    jump = document.animations[1].but(repeat=3, direction=Direction.FORWARD)
    files = [f"jump.{format}" for format in ("gif", "apng", "webp")]
    for file in files:
        output = exported(document.but(animations=(jump,)), tmp_path / file, file.partition(".")[2], trim=True)
        write_files(output.files.items())
    (tmp_path / "files.json").write_text(json.dumps(files))
    results = posted_by("decode.html", tmp_path, tmp_path / "profile")

    steps = in_order(jump.steps, jump.direction)
    ends = np.cumsum([float(step.duration * 1000) for step in steps])
    assert list(results) == files, results.get("error")
    for result in results.values():
        assert result["plays"] == 3
        assert np.abs(np.cumsum([frame["ms"] for frame in result["frames"]]) - ends).max() <= 5
        pictures = [decoded(base64.b64decode(frame["picture"])) for frame in result["frames"]]
        assert np.array_equal(pictures, seen_trimmed(document, steps))
