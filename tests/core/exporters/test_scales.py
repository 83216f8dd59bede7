"""Scales that are no whole number, and several scales at once."""

import json
from fractions import Fraction
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.imaging.area_average import area_average
from core.model.animation import Animation, AttachmentPoint, Box, Frame, Step
from core.model.document import Document
from core.model.export_job import ExportLayout
from core.model.grid import Grid
from core.model.sheet import Sheet
from tests.core.exporters.engines import read_json
from tests.core.exporters.samples import decoded, exported, keyed_document, on_stage, strip_of
from tests.core.sheets import layered


def noise(seed, width, height):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)


def premultiplied(pixels):
    return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])


@pytest.mark.parametrize("factor", ["1/2", "1/3", "3/4", "2/7", "3/2"])
def test_a_pixel_is_the_average_of_its_area(factor):
    up, down = Fraction(factor).as_integer_ratio()
    art = noise(down, 3 * down, 2 * down)
    wanted = premultiplied(art).repeat(up, 0).repeat(up, 1).reshape(2 * up, down, 3 * up, down, 4).mean((1, 3))
    assert np.abs(premultiplied(area_average(art, up / down, Size(3 * up, 2 * up))) - wanted).max() <= 1


@pytest.mark.parametrize("scale", [0.5, 0.333, 0.7, 1.5])
def test_art_that_stands_still_does_not_shimmer_however_its_frames_are_cut(scale):
    art, random = noise(1, 9, 11), np.random.default_rng(2)
    pixels, frames = np.zeros((20, 160, 4), np.uint8), {}
    for id in range(8):
        x, y, right, below = random.integers(0, 5, 4).tolist()
        pixels[y : y + 11, 20 * id + x :][:, :9] = art
        rect, box = Rect(20 * id, 0, x + 9 + right, y + 11 + below), Box("hit", Rect(x + 1, y + 2, 6, 6))
        frames[id] = Frame(id, rect, Point(x + 4, y + 11), "", (box,), (AttachmentPoint("hand", Point(x + 7, y)),))
    steps = tuple(Step(id, Fraction(1, 10)) for id in frames)
    document = Document(Sheet.of(pixels), frames=frames, animations=(Animation("idle", steps),))
    files = exported(document, "a.json", "json-hash", scale=scale, trim=True).files
    first, *others = (on_stage(art, -x, -y) for art, (x, y), _ in read_json(files)["idle"])
    assert all(np.abs(premultiplied(each) - premultiplied(first)).max() <= 1 for each in others)
    assert first[..., 3].sum() == pytest.approx(art[..., 3].sum() * scale**2, rel=0.02)
    slices = json.loads(files[Path("a.json")])["meta"]["slices"]
    assert len(slices) == 3

    def key_at(slice, frame):
        return [key for key in slice["keys"] if key["frame"] <= frame][-1]

    for slice, (x, y) in zip(slices[1:], [(-3, -9), (3, -11)], strict=True):
        pairs = [(key_at(slice, n)["bounds"], key_at(slices[0], n)["pivot"]) for n in frames]
        ((dx, dy),) = {(bounds["x"] - pivot["x"], bounds["y"] - pivot["y"]) for bounds, pivot in pairs}
        assert abs(dx - x * scale) <= 1 and abs(dy - y * scale) <= 1


def test_enlarged_art_comes_back_exactly_whatever_its_pivot():
    art = noise(3, 5, 7) | np.uint8([0, 0, 0, 255])
    document = strip_of([art.repeat(3, 0).repeat(3, 1)] * 2)
    for content in exported(document, "out", "frames", scale=0.333).files.values():
        assert np.array_equal(decoded(content), art)


def test_the_key_colour_does_not_tint_the_edges():
    for content in exported(keyed_document(1), "out", "frames", scale=0.5).files.values():
        assert decoded(content)[..., [0, 2]].max() < 250


def test_a_grid_whose_cells_would_fall_between_pixels_is_laid_out_anew():
    red, blue = (np.full((4, 5, 4), colour, np.uint8) for colour in ((255, 0, 0, 255), (0, 0, 255, 255)))
    document = strip_of([red, blue]).but(grid=Grid(Size(5, 4)))
    (sheet,) = map(decoded, exported(document, "a.png", "png", scale=0.5).files.values())
    assert sheet.shape == (2, 6, 4) and not (sheet[..., 0] & sheet[..., 2]).any()
    kept = exported(document, "a.png", "png", scale=0.5, layout=ExportLayout.SHEET)
    assert decoded(kept.files[Path("a.png")]).shape == (2, 5, 4) and "between pixels" in kept.notes[0]


def test_an_animated_picture_is_reduced_too():
    art = noise(4, 8, 6)
    picture = Image.open(BytesIO(exported(strip_of([art, ~art]), "a.apng", "apng", scale=0.5).files[Path("a.apng")]))
    wanted = premultiplied(art).reshape(3, 2, 4, 2, 4).mean((1, 3))
    assert picture.n_frames == 2 and np.abs(premultiplied(np.array(picture.convert("RGBA"))) - wanted).max() <= 1


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.json", ["a.json", "a@2x.json", "a@0.5x.json"]),
        ("x{scale}/a.json", ["x1/a.json", "x2/a.json", "x0.5/a.json"]),
    ],
)
def test_several_scales_are_named_and_say_what_they_are(name, written):
    files = exported(strip_of([noise(5, 8, 8)]), name, "pixi", more_scales=(2, 0.5, 2)).files
    assert [path.as_posix() for path in files if path.suffix == ".json"] == written
    for path, scale in zip(map(Path, written), (1, 2, 0.5), strict=True):
        meta = json.loads(files[path])["meta"]
        assert float(meta["scale"]) == scale and len(decoded(files[path.with_name(meta["image"])])) == 8 * scale


def test_one_scale_by_itself_changes_the_size_in_the_game():
    files = exported(strip_of([noise(5, 8, 8)]), "a.json", "pixi", scale=0.5).files
    assert json.loads(files[Path("a.json")])["meta"]["scale"] == "1"


def test_layers_share_a_layout_at_each_scale():
    files = exported(
        layered(0, False, "key"), "{layer}@{scale}x.json", "json-hash", trim=True, more_scales=(0.5,)
    ).files
    for ending in ("@1x.json", "@0.5x.json"):
        atlases = [json.loads(files[path])["frames"] for path in files if path.name.endswith(ending)]
        assert len(atlases) > 1 and all(each == atlases[0] for each in atlases)


def test_a_palette_strip_is_not_reduced():
    with pytest.raises(UserError, match="mixes colours"):
        exported(keyed_document(1), "a.png", "png", scale=0.5, palette_strip=True)
