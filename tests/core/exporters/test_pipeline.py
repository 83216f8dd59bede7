"""Whatever the settings and however odd the document, an export works or is refused in words."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.exporters.job.options import without_unused_options
from core.exporters.job.settings import SETTINGS
from core.exporters.pipeline import export_files
from core.exporters.preview import preview_file
from core.importers.registry import WRITABLE
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask, OwnAlpha
from core.timing.step_timing import Direction
from tests.core.exporters.samples import decoded, exported, visible

VALUES = {setting.field: list(setting.choices) or [True, False] for setting in SETTINGS} | {
    "animations": [("a0",), ("a1", "a0")],
    "layers": [("l0",)],
    "variants": [()],
    "stage_seconds": [0],
    "scale": [2, 3, 0.5, 0.01, 1.3],
    "template": [None],
    "more_scales": [(2, 0.5)],
    "background": [(0, 0, 0)],
    "key_colour": [(0, 0, 0), (1, 2, 3)],
    "enlarge_to": [1, 50],
    "colours": [1, 2, 9, 255],
    "padding": [1, 5],
    "extrude": [1, 3],
    "max_size": [1, 20, 50],
    "sprite": ["s.bmp"],
    "threshold": [1, 255],
    "grow": [-9, -1, 2],
}
ROUNDS = 60
DURATIONS = Fraction(1, 10), Fraction(1, 60), Fraction(1, 5000), Fraction(700)


def odd_document(random):
    pick, noise = random.choice, np.random.default_rng(random.getrandbits(32))
    shape, colours = (pick([1, 7, 20]), pick([1, 9, 20])), pick([0, 0, 1, 5, 256])
    palette = tuple(map(tuple, noise.choice([0, 90, 255], (colours, 4)).tolist())) or None

    def plane():
        return Plane(
            (noise.integers(0, colours, shape) if colours else noise.choice([0, 90, 255], (*shape, 4))).astype(np.uint8)
        )

    layers = tuple(
        Layer(f"l{n}", plane(), random.random() < 0.9, opacity=pick([255, 255, 99])) for n in range(pick([1, 1, 2]))
    )
    mask = Mask(Plane(noise.choice([0, 255], shape).astype(np.uint8)))
    rule = pick([OwnAlpha(), Key.of((0, 0, 0)), Key(index=0) if palette else OwnAlpha(), mask])
    frames = {
        id: Frame(
            id,
            Rect(pick([0, 0, 3, -2, 30]), pick([0, 2]), pick([1, 6]), pick([1, 8])),
            Point(pick([0, 9]), -1),
            pick(["", "a0"]),
        )
        for id in range(pick([0, 1, 5, 5]))
    }

    def steps():
        ids = random.choices(list(frames), k=pick([0, 1, 4])) if frames else []
        return tuple(Step(id, pick(DURATIONS), Point(pick([0, 5]), 0), pick([True, False])) for id in ids)

    animations = tuple(
        Animation(f"a{n}", steps(), pick(list(Direction)), pick([0, 1, 2])) for n in range(pick([0, 2, 2]))
    )
    return Document(Sheet(layers, palette), rule, frames, animations)


@pytest.mark.parametrize("format", WRITABLE, ids=lambda format: format.name)
def test_no_job_is_a_fault(format):
    random, worked = Random(format.name), 0
    for _ in range(ROUNDS):
        settings = {field: random.choice(values) for field, values in VALUES.items() if random.random() < 0.25}
        document, job = (
            odd_document(random),
            ExportJob(Path("x" + "".join(format.suffixes[:1])), format.name, **settings),
        )
        with suppress(UserError):
            for number, content in enumerate(export_files(document, [job], "x", Progress()).files.values()):
                look = preview_file(document, without_unused_options(job), number, content, Progress())
                assert look.panes or look.text
            worked += 1
    assert worked > ROUNDS / 5


def test_by_default_any_sheet_looks_as_it_does_in_the_editor():
    random = Random(0)
    for _ in range(5 * ROUNDS):
        document = odd_document(random)
        cutout = cut_out(document)
        png, bmp = (decoded(*exported(document, "x", format).files.values()) for format in ("png", "bmp"))
        assert np.array_equal(visible(png), visible(cutout.keyed))
        art, keys = bmp[cutout.solid][:, :3], np.unique(bmp[~cutout.solid][:, :3], axis=0)
        assert np.array_equal(art, cutout.stored[cutout.solid][:, :3]) and len(keys) <= 1
        keyed_by_index = getattr(document.transparency, "index", None) is not None
        assert keyed_by_index or not any((art == key).all(1).any() for key in keys)
