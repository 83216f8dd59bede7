"""Packs that are drawn for a test, and what a document plays."""

import numpy as np
from PIL import Image

from core.base.geometry import Size
from core.base.progress import Progress
from core.commands.layout import new_sheet
from core.compositor.cutout import cut_out
from core.exporters.pipeline import export_job
from core.importers.registry import WRITABLE, format_for
from core.model.export_job import ExportJob
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from tests.core.importers.samples import shown

MAGENTA, GREEN = (255, 0, 255), (0, 255, 0)


def figures(seed, count, cell=(16, 16), margin=1, colours=None):
    """Frames that all differ: a head on a body, standing `margin` rows above the cell's bottom."""
    rng, (w, h) = np.random.default_rng(seed), cell
    colours = rng.integers(20, 230, (6, 3)) if colours is None else np.array(colours)
    frames = np.zeros((count, h, w, 4), np.uint8)
    for frame in frames:
        left, right, top = w // 4 + rng.integers(2), w - w // 4 - rng.integers(2), h // 3 + rng.integers(2)
        frame[top : h - margin, left:right, 3] = frame[top - 3 : top, w // 2 - 1 : w // 2 + 2, 3] = 255
        frame[..., :3] = colours[rng.integers(len(colours), size=(h, w))]
    return list(shown(frames))


def save_strip(path, frames, ground=None, indexed=False):
    pixels = np.hstack(frames)
    if ground:
        pixels = np.where(pixels[..., 3:], pixels[..., :3], np.array(ground, np.uint8))
    image = Image.fromarray(pixels)
    if indexed:
        colours, indices = np.unique(pixels.reshape(-1, 3), axis=0, return_inverse=True)
        image = Image.fromarray(indices.reshape(pixels.shape[:2]).astype(np.uint8))
        image.putpalette(colours.ravel().tolist())
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def save_document(document, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    for file, content in export_job(
        document, ExportJob(output=path, format=format_for(path, WRITABLE).name), Progress()
    ).files.items():
        file.write_bytes(content)
    return path


def played(document):
    """Each animation's pictures, by its name."""
    return {
        each.name: [shown(cut_out(document, document.frames[step.frame].rect).keyed) for step in each.steps]
        for each in document.animations
    }


def assert_plays(document, expected):
    got = played(document)
    assert {name: len(frames) for name, frames in got.items()} == {n: len(frames) for n, frames in expected.items()}
    for name, frames in expected.items():
        for ours, theirs in zip(got[name], frames, strict=True):
            np.testing.assert_array_equal(ours, theirs, name)


def layered_sprite(seed, names, count=3, **settings):
    """A document with a figure on each named layer. `settings` are those of the top one."""

    layers = [Layer(name, Plane(np.hstack(figures(seed + n, count, margin=1 + 3 * n)))) for n, name in enumerate(names)]
    return new_sheet(Size(16, 16), count, 1).but(sheet=Sheet((*layers[:-1], layers[-1].but(**settings))))
