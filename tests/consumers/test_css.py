"""Chromium plays the CSS that the example template writes."""

import base64
import json
from itertools import accumulate

import numpy as np

from core.base.files import write_files
from tests.consumers.browser import needs_chromium, posted_by
from tests.core.exporters.samples import REACH, decoded, exported, named_document, played, seen


@needs_chromium
def test_each_step_shows_in_its_place_and_the_last_stays(tmp_path_factory):
    document, site = named_document(5), tmp_path_factory.mktemp("site")
    write_files(exported(document, site / "hero.css", "jinja", trim=True, rotate=True, max_size=24).files.items())
    assert "rotate(" in (site / "hero.css").read_text() and (site / "hero-2.png").exists()
    times, wanted = {}, {}
    for animation in document.animations:
        steps = played(animation)
        ends = list(accumulate(step.duration for step in steps))
        middles = [end - step.duration / 2 for end, step in zip(ends, steps, strict=True)]
        times[animation.name] = [float(time * 1000) for time in (*middles, ends[-1] + middles[0])]
        wanted[animation.name] = [*steps, steps[-1 if animation.repeat else 0]]
    (site / "cases.json").write_text(json.dumps({"reach": REACH, "times": times}))
    shown = posted_by("css.html", site, tmp_path_factory.mktemp("profile"))
    for name, steps in wanted.items():
        for step, picture in zip(steps, shown[name], strict=True):
            assert np.array_equal(decoded(base64.b64decode(picture)), seen(document, step))
