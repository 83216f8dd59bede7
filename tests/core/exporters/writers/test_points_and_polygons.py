import json
import re

import numpy as np
import pytest

from core.analysis.polygons import Polygon
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.commands.points import put_points
from core.commands.values import put_frames
from core.importers.opening import OpenOptions, open_document
from core.model.animation import AttachmentPoint, Box
from tests.core.analysis.test_polygons import winding
from tests.core.exporters.samples import REACH, exported, keyed_document, seen


def with_points(seed):
    document, random = keyed_document(seed), np.random.default_rng(seed)
    for name in ("hand", "a@5", "銃 口"):
        angles = {id: float(random.choice([0, 0, 22.5, -90, 180])) for id in document.frames if random.random() < 0.8}
        points = {
            id: AttachmentPoint(
                name, Point(*random.integers(-2, 12, 2).tolist()), angle, *(random.random(2) < 0.2).tolist()
            )
            for id, angle in angles.items()
        }
        document = put_points(document, points)
    return put_frames(document, [document.frames[0].but(boxes=(Box("point:no", Rect(0, 0, 2, 2)),))])


def played(document):
    """Each animation's points and boxes, round the actor."""
    return {
        animation.name: [
            ({step.place_point(frame, p) for p in frame.points}, {box.name for box in frame.boxes})
            for step in animation.steps
            for frame in [document.frames[step.frame]]
        ]
        for animation in document.animations
        if animation.name in ("walk", "jump", "idle")
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "format"), [("a.json", "json-hash"), ("a.aseprite", "aseprite"), ("a.ora", "openraster")]
)
def test_points_come_back_from_our_own_files(tmp_path, seed, name, format):
    document = with_points(seed)
    output = exported(document, tmp_path / name, format)
    for path, content in output.files.items():
        path.write_bytes(content)
    assert played(open_document([tmp_path / name], OpenOptions(), Progress()).document) == played(document)
    assert not any("boxes changed" in note or "points" in note for note in output.notes)


@pytest.mark.parametrize("seed", range(3))
def test_a_json_atlas_has_points_and_polygons_where_the_frame_is_drawn(seed):
    document = with_points(seed)
    files = exported(document, "a.json", "json-array", scale=2, trim=True, polygons=True, tolerance=0).files
    atlas = json.loads(next(content for path, content in files.items() if path.suffix == ".json"))
    for animation, tag in zip(document.animations, atlas["meta"]["frameTags"], strict=True):
        for step, entry in zip(animation.steps, atlas["frames"][tag["from"] :], strict=False):
            (w, h), frame = entry["sourceSize"].values(), document.frames[step.frame]
            x, y = round(entry["pivot"]["x"] * w), round(entry["pivot"]["y"] * h)
            covered = winding([Polygon(**each) for each in entry["polygons"]], (h, w))
            wanted = seen(document, step)[..., 3].repeat(2, 0).repeat(2, 1)
            assert np.array_equal(np.argwhere(covered == 1) - (y, x), np.argwhere(wanted) - 2 * REACH)
            assert {
                name: (p["x"] - x, p["y"] - y, p["angle"], p["mirrored"]) for name, p in entry.get("points", {}).items()
            } == {
                p.name: (2 * p.at.x, 2 * p.at.y, p.angle, p.mirrored)
                for p in (step.place_point(frame, each) for each in frame.points)
            }


def test_the_polygons_file_has_every_frame_even_an_empty_one():
    document = keyed_document(1)
    [content] = exported(document, "a.json", "polygons", tolerance=0, convex=True).files.values()
    records = json.loads(content)["frames"]
    assert records[2]["polygons"] == []
    for frame, record in zip(document.frames.values(), records, strict=True):
        figure = (document.sheet.layers[0].plane.read()[frame.rect.slices][..., :3] != (255, 0, 255)).any(2)
        assert np.array_equal(winding([Polygon(**each) for each in record["polygons"]], figure.shape), figure)


def test_the_c_header_lists_points_and_says_which_were_not_found():
    document = keyed_document(1, posed=False)
    x, y = document.frames[2].pivot
    document = put_points(document, {2: AttachmentPoint('a"b', Point(x + 3, y - 1), -22.5, True, True)})
    output = exported(document, "a.h", "c-header", scale=2)
    [content] = output.files.values()
    assert re.search(r"a_points\[\] = \{\s*(.*)", content.decode())[1] == r'{"a\042b", 1, 6, -2, -2250, 1},'
    assert any("not found by tracking in 1 frame" in note for note in output.notes)
    assert any("points" in note for note in exported(document, "a.xml", "sparrow").notes)
