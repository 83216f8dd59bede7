"""Write Sheet Back into atlases whose pages do not hold a frame just as it looks."""

import json

import numpy as np

from core.base.progress import Progress
from core.model.sheet import Sheet
from core.sources.write_back import plan_write_back
from tests.core.importers.samples import opened, rgba_in, saved


def written_back(path, paint):
    document = opened(path).document
    pixels = document.sheet.layers[0].plane.read().copy()
    paint(pixels)
    plan = plan_write_back(document.but(sheet=Sheet.of(pixels)), Progress())
    plan.write(Progress())
    return plan.warnings


def test_a_premultiplied_page_stays_premultiplied(tmp_path):
    saved(np.array([[(128, 0, 0, 128), (200, 7, 0, 100)]], np.uint8), tmp_path / "a.png")
    (tmp_path / "a.atlas").write_text("a.png\npma:true\nglow\nbounds:0,0,2,1\n")
    written_back(tmp_path / "a.atlas", lambda pixels: np.copyto(pixels[0, 0], np.uint8([0, 255, 100, 51])))
    assert rgba_in(tmp_path / "a.png").tolist() == [[[0, 51, 20, 51], [200, 7, 0, 100]]]


def test_a_polygons_neighbours_are_left_alone(tmp_path):
    saved(np.full((2, 2, 4), 9, np.uint8), tmp_path / "a.png")
    frame = {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "verticesUV": [[0, 0], [2, 0], [0, 2]]}
    (tmp_path / "a.json").write_text(json.dumps({"frames": [frame | {"triangles": [[0, 1, 2]]}]}))
    warnings = written_back(tmp_path / "a.json", lambda pixels: pixels.fill(255))
    assert rgba_in(tmp_path / "a.png")[..., 0].tolist() == [[255, 255], [255, 9]]
    assert "left out (1)" in " ".join(warnings)
