"""Rotated, paged and shared atlases, read back by the readers that are checked against other packers' files."""

import numpy as np
import pytest

from core.base.files import write_files
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.importers import atlas
from core.importers.registry import BY_NAME, WRITABLE, Family
from tests.core.exporters.samples import exported, in_order, named_document, on_stage, seen

READ_BACK = "json-hash", "json-array", "pixi", "phaser", "sparrow", "libgdx"


@pytest.mark.parametrize("max_size", [0, 30])
@pytest.mark.parametrize("format", READ_BACK)
def test_every_animation_comes_back_under_its_name(format, max_size, tmp_path):
    document, path = named_document(5), tmp_path / f"all{BY_NAME[format].suffixes[0]}"
    document = document.but(animations=tuple(each.but(repeat=0) for each in document.animations))
    write_files(exported(document, path, format, trim=True, rotate=True, extrude=1, max_size=max_size).files.items())
    descriptors = sorted(tmp_path.glob(f"*{path.suffix}")) if format == "sparrow" else [path]
    turns = {entry.region.turns for each in descriptors for entry in atlas.describe(each).entries}
    assert len(turns) == (1 if format == "phaser" else 2)
    shown = {}
    for each in sorted(descriptors, key=lambda each: (len(each.name), each.name)):
        back = atlas.read(each, Progress()).document
        for animation in back.animations:
            frames = [back.frames[step.frame] for step in in_order(animation.steps, animation.direction)]
            pictures = [on_stage(cut_out(back, f.rect).keyed, -f.pivot.x, -f.pivot.y) for f in frames]
            shown.setdefault(animation.name, []).extend(pictures)
    for animation in document.animations:
        wanted = [seen(document, step) for step in in_order(animation.steps, animation.direction)]
        assert np.array_equal(shown[animation.name], wanted)


@pytest.mark.parametrize("format", [each for each in WRITABLE if each.family is Family.ATLAS], ids=lambda f: f.name)
def test_a_slash_in_an_animations_name_makes_no_folder(format, tmp_path):
    files = exported(named_document(0), tmp_path / f"{{animation}}{format.suffixes[0]}", format.name).files
    assert {path.parent for path in files} == {tmp_path}
    assert {"knight_walk.png", "bat_walk.png"} <= {path.name for path in files}
