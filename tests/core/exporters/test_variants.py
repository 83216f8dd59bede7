"""Outputs for each variant and layer, in one layout; and the palette strip."""

import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.commands.effects import set_effects
from core.compositor.variants import in_variant
from core.exporters.pipeline import export_files
from core.model.animation import Frame
from core.model.effects import Outline, Shadow
from core.model.export_job import ExportJob, Naming
from core.model.variant import Variant
from tests.core.sheets import COLOURS, KINDS, drawn, layered, picture, varied

R, G, B = (COLOURS[letter][:3] for letter in "rgb")
VARIANTS = Variant("gold", ((R, (240, 200, 20)), (G, B))), Variant("no/hat", hidden=(2,))


def exported(document, name, format="json-array", **options):
    files = export_files(document, [ExportJob(Path(name), format, **options)], "hero", Progress()).files
    return {path.name: content for path, content in files.items()}


def rgba(content):
    pixels = np.asarray(Image.open(BytesIO(content)).convert("RGBA"))
    return pixels * (pixels[..., 3:] > 0)


def frames_by(descriptor, page):
    for frame in json.loads(descriptor)["frames"]:
        at, place, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
        whole = np.zeros((size["h"], size["w"], 4), np.uint8)
        whole[Rect(**place).slices] = page[Rect(**at).slices]
        yield whole


def numbered(document):
    return document.but(animations=(), variants=VARIANTS)


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_one_descriptor_fits_every_variant(indexed, rule):
    document = numbered(varied(3, indexed, rule))
    files = exported(document, "{variant}.json", trim=True, names=Naming.NUMBER)
    for name, variant in zip(("plain", "gold", "no_hat"), (None, *VARIANTS), strict=True):
        found = frames_by(files["no_hat.json"], rgba(files[f"{name}.png"]))
        for frame, pixels in zip(document.frames.values(), found, strict=True):
            assert np.array_equal(pixels, picture(in_variant(document, variant), frame.rect))


def test_frames_merge_only_if_they_are_equal_in_every_variant():
    frames = {n: Frame(n, Rect(n, 0, 1, 1), Point(0, 0)) for n in range(3)}
    document = drawn("rgr").but(frames=frames, variants=(Variant("green", ((R, G),)),))

    def places(name, **options):
        listed = json.loads(exported(document, name, **options)["green.json"])["frames"]
        return len({str(frame["frame"]) for frame in listed})

    assert places("green.json", variants=("green",)) == 1
    assert places("{variant}.json") == 2


def test_each_layer_gets_a_picture_in_one_layout():
    document = numbered(varied(1, False, "alpha"))
    files = exported(document, "{layer}-{variant}.json", trim=True, variants=("plain", "no/hat"))
    for layer in document.sheet.layers:
        alone = document.but(sheet=document.sheet.but(layers=(layer,)))
        found = frames_by(files["Layer 1-plain.json"], rgba(files[f"{layer.name}-plain.png"]))
        for frame, pixels in zip(document.frames.values(), found, strict=True):
            assert np.array_equal(pixels, picture(alone, frame.rect))
    assert not rgba(files["Layer 2-no_hat.png"]).any()


@pytest.mark.parametrize("format", ["gif", "png"])
def test_trimmed_pictures_have_one_size(format):
    document = varied(2, True, "key").but(variants=VARIANTS)
    files = exported(document, "{variant}." + format, format, trim=True, animations=("jump",))
    assert len(files) == 3
    assert len({rgba(content).shape for content in files.values()}) == 1


@pytest.mark.parametrize("make", [varied, layered])
@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_a_shader_gets_each_variant_from_the_strip(make, indexed, rule):
    document = numbered(make(4, indexed, rule))
    files = exported(document, "a.json", trim=True, palette_strip=True)
    lookup, strip = rgba(files["a.png"]), rgba(files["a-palette.png"])
    assert len(strip) == 3
    for row, variant in enumerate((None, VARIANTS[0])):
        page = np.dstack([strip[row, lookup[..., 0], :3], lookup[..., 3]]) * (lookup[..., 3:] > 0)
        for frame, pixels in zip(document.frames.values(), frames_by(files["a.json"], page), strict=True):
            assert np.array_equal(pixels, picture(in_variant(document, variant), frame.rect))
    if indexed and make is varied:
        assert strip[0, :, :3].tolist() == [list(colour[:3]) for colour in document.sheet.palette]


@pytest.mark.parametrize(
    ("name", "format", "options", "message"),
    [
        ("a.png", "png", {"variants": ("silver",)}, "no variant named 'silver'; there are: plain, gold"),
        ("a.png", "png", {"variants": ("gold", "plain")}, "put {variant} in the name"),
        ("{variant}.png", "png", {"palette_strip": True}, "cannot be split by variant"),
        ("{layer}.loom", "loom", {}, "cannot be split by layer"),
    ],
)
def test_what_cannot_be_done_is_refused(name, format, options, message):
    with pytest.raises(UserError, match=message):
        exported(numbered(varied(0, False, "alpha")), name, format, **options)


@pytest.mark.parametrize("format", ["png", "gif", "apng", "webp"])
@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_a_variants_effects_are_exported_as_drawn(indexed, rule, format):
    document = set_effects(varied(6, indexed, rule), [1], outline=Outline((*R, 255)), shadow=Shadow((7, 7, 7, 255)))
    frame = document.frames[0]
    document = document.but(variants=VARIANTS, frames={0: frame}, animations=())
    (content,) = exported(document, f"a.{format}", format, variants=("gold",), scale=2).values()
    wanted = picture(in_variant(document, VARIANTS[0]), None if format == "png" else frame.rect)
    assert np.array_equal(rgba(content), wanted.repeat(2, 0).repeat(2, 1))
