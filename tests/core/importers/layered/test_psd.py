import numpy as np
import pytest

from core.base import limits
from core.model.layer import BlendMode
from tests.core.importers.layered.samples import (
    A,
    B,
    C,
    every_psd_feature,
    flat,
    look,
    near,
    over,
    placed,
    psd,
    psd_group,
    psd_layer,
)
from tests.core.importers.samples import opened

DOT = placed(C[:2, :2], 1, 1)
INVERTED = np.dstack([~A[..., :3], A[..., 3]])


def whole(path):
    return opened(path, whole=True, key="none")


def test_layers_come_in_with_their_settings(tmp_path):
    imported = whole(every_psd_feature(tmp_path / "a.psd"))
    sheet = imported.document.sheet
    assert (sheet.paths, imported.notes) == (["ground", "body", "body/arm", "body/tint", "sketch", "eyes"], ())
    ground, body, arm, tint, sketch, eyes = sheet.layers
    assert ground.locked and ground.user_data.colour and eyes.alpha_locked and not eyes.locked
    assert (body.blend, body.collapsed) == (BlendMode.PASS_THROUGH, True)
    assert (tint.blend, tint.clipped) == (BlendMode.MULTIPLY, True)
    assert (sketch.visible, sketch.opacity) == (False, 64) and np.array_equal(sketch.plane.read(), C)
    assert np.count_nonzero(eyes.plane.read()[..., 3]) == 2
    (overflow,) = arm.overflows.values()
    assert overflow.origin == (-1, 1) and np.array_equal(overflow.pixels.read(), B[:2, :1])


def test_an_adjustment_merges_only_what_is_below_it(tmp_path):
    members = psd_layer("old", B, shown=False) + psd_layer("invert", nvrt=b"") + psd_layer("dot", DOT)
    imported = whole(psd(tmp_path / "a.psd", psd_layer("ground", A) + psd_group("g", members), over(INVERTED, DOT)))
    sheet = imported.document.sheet
    assert sheet.paths == ["Merged layers", "g", "g/old", "g/dot"] and not sheet.layers[2].visible
    assert near(sheet.layers[0].plane.read(), INVERTED) and near(look(imported.document), over(INVERTED, DOT))
    (note,) = imported.notes
    assert "“ground” and “invert” were merged" in note


def test_an_adjustment_in_an_isolated_group_merges_only_that_group(tmp_path):
    group = psd_group("g", psd_layer("art", A[:2]) + psd_layer("invert", nvrt=b""), b"norm")
    picture = over(B, placed(INVERTED[:2], 0, 0))
    document = whole(psd(tmp_path / "a.psd", psd_layer("ground", B) + group, picture)).document
    assert document.sheet.paths == ["ground", "g"] and near(look(document), picture)


@pytest.mark.parametrize("mode", [b"lbrn", b"norm"])
def test_the_stored_picture_decides_whatever_the_layers_claim(tmp_path, mode):
    layers = psd_layer("ground", A) + psd_layer("odd", B, mode=mode) + psd_layer("dot", DOT)
    picture = over(flat((9, 99, 9)), DOT)
    document = whole(psd(tmp_path / "a.psd", layers, picture)).document
    assert document.sheet.paths == ["Merged layers", "dot"] and near(look(document), picture)


def test_a_mode_that_changes_nothing_merges_nothing(tmp_path):
    imported = whole(psd(tmp_path / "a.psd", psd_layer("art", A, mode=b"lbrn"), A))
    assert imported.document.sheet.paths == ["art"] and "left off “art”" in imported.notes[0]


def test_with_too_many_layers_it_opens_flat(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LAYERS", 2)
    imported = whole(psd(tmp_path / "a.psd", psd_layer("art", A) * 3, A))
    assert near(look(imported.document), A) and "3 layers are past the limit" in imported.notes[0]
