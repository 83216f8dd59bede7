"""ase-parser, an independent reader, finds in our Aseprite files what the document holds."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from core.base.files import write_files
from core.base.progress import Progress
from core.codecs.aseprite.decoder import decode
from core.importers.aseprite import document_of
from tests.consumers.browser import HERE
from tests.consumers.test_gcc import with_a_palette
from tests.core.codecs.aseprite_samples import LAYERS
from tests.core.exporters.samples import exported, keyed_document, on_stage, seen
from tests.core.importers import samples
from tests.core.importers.samples import ase_cel, ase_layer, noise

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (HERE / "node_modules/ase-parser").exists()),
    reason="ase-parser is not installed: run `npm install` in tests/consumers",
)
DIRECTIONS = {
    "forward": "Forward",
    "reverse": "Reverse",
    "pingpong": "Ping-pong",
    "pingpong_reverse": "Ping-pong Reverse",
}


def parsed(document, folder):
    write_files(exported(document, path := folder / "hero.aseprite", "aseprite").files.items())
    return json.loads(subprocess.run(["node", HERE / "read_aseprite.js", path], check=True, capture_output=True).stdout)


def pixels_of(file, cel):
    stored = np.array(cel["rawCelData"]["data"], np.uint8).reshape(cel["h"], cel["w"], -1)
    if file["colorDepth"] == 32:
        return stored
    table = np.array([[c["red"], c["green"], c["blue"], c["alpha"]] for c in file["palette"]["colors"]], np.uint8)
    table[file["paletteIndex"]] = 0
    return table[stored[..., 0]]


@pytest.mark.parametrize("indexed", [False, True])
def test_a_keyed_sheet_plays_as_it_does_here(indexed, tmp_path):
    document = keyed_document(3)
    file = parsed(with_a_palette(document) if indexed else document, tmp_path)
    assert file["colorDepth"] == (8 if indexed else 32)
    (key,) = next(each for each in file["slices"] if each["name"] == "pivot")["keys"]
    x, y = key["x"] + key["pivot"]["x"], key["y"] + key["pivot"]["y"]
    for animation, tag in zip(document.animations, file["tags"], strict=True):
        assert (tag["name"], tag["animDirection"]) == (animation.name, DIRECTIONS[animation.direction])
        for step, frame in zip(animation.steps, file["frames"][tag["from"] : tag["to"] + 1], strict=True):
            stages = [on_stage(pixels_of(file, cel), cel["xpos"] - x, cel["ypos"] - y) for cel in frame["cels"]]
            assert np.all(sum(stages) == seen(document, step))  # there is one cel, or none
            assert abs(frame["frameDuration"] - step.duration * 1000) <= 1


def test_layers_links_and_art_off_the_canvas(tmp_path):
    art = noise(1, 5, 3)
    layers = [ase_layer(LAYERS[0], flags=2), ase_layer(LAYERS[1], kind=1), ase_layer(LAYERS[2], 3, 0, 1, 16, 77)]
    frames = [[*layers, ase_cel(2, art, (-2, 2), z_index=-1)], [samples.ase_link(2, 0, (-2, 2))]]
    file = parsed(document_of(decode(samples.aseprite((4, 4), frames), Progress()), "hero", Progress()), tmp_path)
    found = [(e["name"], e["flags"]["visible"], e["type"], e["layerChildLevel"]) for e in file["layers"]]
    assert found == [("ground", False, 0, 0), ("figure", True, 1, 0), ("body", True, 0, 1)]
    assert (file["layers"][2]["blendMode"], file["layers"][2]["opacity"], file["tags"]) == (16, 77, [])
    (first,), (second,) = (frame["cels"] for frame in file["frames"])
    assert (first["xpos"], first["ypos"], first["zIndex"], second["link"]) == (-2, 2, -1, 0)
    assert np.array_equal(pixels_of(file, first), art)
