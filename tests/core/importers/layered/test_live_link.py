import numpy as np
import pytest

from core.base.errors import UserError
from core.base.progress import Progress
from core.importers.loom import ProjectEncoder
from core.sources.write_back import plan_write_back
from tests.core.importers.layered.samples import (
    A,
    B,
    C,
    flat,
    look,
    near,
    ora,
    over,
    piskel,
    placed,
    psd,
    psd_group,
    psd_layer,
    pxo,
)
from tests.core.importers.samples import opened

PAPER, KEY = flat((255, 255, 255)), flat((255, 0, 255))


def overhanging(path, art):
    if path.suffix == ".ora":
        stack = '<stack><layer name="t" src="t.png" x="-1"/></stack><layer name="k" src="k.png"/><layer src="p.png"/>'
        return ora(path, stack, t=art[:2, :3], k=KEY, p=PAPER)
    layers = psd_layer("p", PAPER) + psd_layer("k", KEY) + psd_group("g", psd_layer("t", art[:2, :3], (-1, 0)))
    return psd(path, layers, over(KEY, placed(art[:2, :3], -1, 0)))


@pytest.mark.parametrize("suffix", [".psd", ".ora"])
def test_a_reload_brings_art_off_the_canvas_and_leaves_covered_layers_hidden(tmp_path, suffix):
    path, project = overhanging(tmp_path / f"a{suffix}", B), tmp_path / "a.loom"
    project.write_bytes(ProjectEncoder().encode(opened(path, whole=True).document, project, Progress()))
    overhanging(path, C)
    document = opened(project).document
    assert near(look(document), placed(C[:2, :3], -1, 0), 0)
    assert np.array_equal(document.sheet.layers[-1].overflows[0].pixels.read(), C[:2, :1])


def test_writing_back_to_openraster_keeps_art_off_the_canvas(tmp_path):
    document = opened(path := overhanging(tmp_path / "a.ora", B), whole=True, key="none").document
    plan = plan_write_back(document, Progress())
    plan.write(Progress())
    assert not plan.warnings and opened(path).document.sheet == document.sheet


def test_writing_back_warns_of_what_was_merged(tmp_path):
    path = ora(tmp_path / "a.ora", '<layer name="mask" src="b.png" composite-op="svg:dst-in"/><layer src="a.png"/>')
    assert "“mask” were merged" in plan_write_back(opened(path).document, Progress()).warnings[-1]


@pytest.mark.parametrize(("suffix", "make"), [("pxo", pxo), ("piskel", piskel), ("psd", lambda p: overhanging(p, A))])
def test_the_others_are_never_written_back(tmp_path, suffix, make):
    with pytest.raises(UserError, match="export the sheet instead"):
        plan_write_back(opened(make(tmp_path / f"a.{suffix}")).document, Progress())
