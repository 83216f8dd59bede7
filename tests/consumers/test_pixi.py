"""PixiJS, in headless Chromium, loads the JSON atlases with its default loader and plays them."""

import base64
import json
import shutil
from fractions import Fraction

import numpy as np
import pytest

from core.base.files import write_files
from tests.consumers.browser import HERE, needs_chromium, posted_by
from tests.core.exporters.samples import REACH, decoded, exported, in_order, named_document, played, seen

PIXI = HERE / "node_modules/pixi.js/dist/pixi.min.js"
CASES = {
    "plain.json": {},
    "turned.json": {"rotate": True},
    "pages.json": {"max_size": 24},
    "pages-too.json": {"max_size": 24},  # its frames must not take the places of the other's in PixiJS's cache
    "sharp.json": {"more_scales": (2,)},
}
DOCUMENTS = {file: named_document(seed) for seed, file in enumerate(CASES)}
DOCUMENTS |= {"sharp@2x.json": DOCUMENTS["sharp.json"]}
HASH = named_document(9)

pytestmark = [
    needs_chromium,
    pytest.mark.skipif(not PIXI.exists(), reason="PixiJS is not installed: run `npm install` in tests/consumers"),
]


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for file, settings in CASES.items():
        write_files(exported(DOCUMENTS[file], site / file, "pixi", **settings).files.items())
    write_files(exported(HASH, site / "hash.json", "json-hash", trim=True, rotate=True).files.items())
    assert (site / "pages-3.png").exists() and '"rotated": true' in (site / "turned.json").read_text()
    cases = [{"file": file, "updateAnchor": file == "hash.json"} for file in (*DOCUMENTS, "hash.json")]
    (site / "cases.json").write_text(json.dumps({"reach": REACH, "cases": cases}))
    shutil.copy(PIXI, site)
    result = posted_by("pixi.html", site, tmp_path_factory.mktemp("profile"))
    assert "error" not in result
    return result


def assert_shows(document, steps, pictures):
    for step, picture in zip(steps, pictures, strict=True):
        assert np.array_equal(decoded(base64.b64decode(picture)), seen(document, step))


@pytest.mark.parametrize("file", DOCUMENTS)
def test_a_sprite_at_its_defaults_shows_the_right_pixels_at_every_tick(file, watched):
    document = DOCUMENTS[file]
    for animation in document.animations:
        ticks = [step for step in played(animation) for _ in range(int(step.duration / Fraction(1, 60)))]
        assert_shows(document, ticks, watched[file][animation.name])


def test_the_json_hash_has_a_texture_for_each_step_of_a_cycle(watched):
    for animation in HASH.animations:
        assert_shows(HASH, in_order(animation.steps, animation.direction), watched["hash.json"][animation.name])
