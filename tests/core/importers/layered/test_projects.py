"""OpenRaster, Pixelorama and Piskel."""

import json
from fractions import Fraction

import numpy as np
import pytest

from core.base.errors import FileError
from core.model.layer import BlendMode
from tests.core.importers.layered.samples import (
    A,
    B,
    C,
    data_url,
    every_ora_feature,
    flat,
    look,
    near,
    ora,
    over,
    piskel,
    placed,
    png,
    pxo,
    unzipped,
    zipped,
)
from tests.core.importers.samples import opened

ARM = placed(B[:2, :2], 1, 1)


def whole(path):
    return opened(path, whole=True, key="none")


def test_openraster_stacks(tmp_path):
    imported = whole(every_ora_feature(tmp_path / "a.ora"))
    sheet = imported.document.sheet
    assert sheet.paths == ["ground", "open", "open/body", "open/body/arm", "open/body/paint", "sketch"]
    _, outer, body, arm, paint, sketch = sheet.layers
    assert (outer.blend, body.blend, body.locked) == (BlendMode.PASS_THROUGH, BlendMode.NORMAL, True)
    assert (sketch.visible, sketch.opacity, sketch.blend) == (False, 128, BlendMode.COLOUR_DODGE)
    assert paint.clipped and arm.overflows[0].origin == (6, 1) and not imported.notes
    assert near(look(imported.document), over(A, placed(C[1:3, 4:], 4, 1)), 0)


def test_inherited_alpha_is_clipping_where_that_is_the_same(tmp_path):
    shade = '<layer name="shade" src="k.png" composite-op="svg:multiply" alpha-preserve="true"/>'
    document = whole(ora(tmp_path / "a.ora", shade + '<layer src="m.png"/>', m=ARM, k=flat((0, 0, 0)))).document
    assert document.sheet.layers[1].clipped and near(look(document), ARM * np.uint8([0, 0, 0, 1]), 0)


def test_a_newer_stack_has_no_offset(tmp_path):
    path = ora(tmp_path / "a.ora", '<stack x="2"><layer src="a.png"/></stack>', version="0.0.6")
    assert near(look(whole(path).document), A, 0)


@pytest.mark.parametrize(("op", "kept"), [("dst-in", ARM[..., 3:] > 0), ("dst-out", ARM[..., 3:] == 0)])
def test_a_masking_layer_is_merged_within_its_stack(tmp_path, op, kept):
    stack = f'<stack name="g"><layer name="m" src="m.png" composite-op="svg:{op}"/><layer src="a.png"/></stack>'
    imported = whole(ora(tmp_path / "a.ora", stack + '<layer name="ground" src="c.png"/>', m=ARM))
    assert imported.document.sheet.paths == ["ground", "g", "g/Merged layers"] and "merged" in imported.notes[0]
    assert near(look(imported.document), over(C, A * kept), 0)


def test_an_unknown_mode_takes_its_look_from_the_merged_image(tmp_path):
    stack = '<layer name="top" src="m.png"/><layer src="b.png" composite-op="krita:glow"/><layer src="a.png"/>'
    document = whole(ora(tmp_path / "a.ora", stack, m=ARM, mergedimage=over(C, ARM))).document
    assert document.sheet.paths == ["Merged layers", "top"] and near(look(document), over(C, ARM), 0)


def test_layers_cost_their_ink(tmp_path):
    path = ora(tmp_path / "a.ora", '<layer src="big.png"/>' * 9, (512, 512), big=placed(A, 300, 300, 512, 512))
    planes = [layer.plane for layer in whole(path).document.sheet.layers]
    assert sum(pixels.nbytes for plane in planes for _, pixels in plane.pieces(plane.rect)) == 9 * A.nbytes


@pytest.mark.parametrize("kind", ["zip", "compressed", "plain"])
def test_pixelorama(tmp_path, kind):
    imported = opened(pxo(tmp_path / "a.pxo", kind))
    document = imported.document
    assert document.sheet.paths == ["ground", "body", "body/arm"] and not imported.notes
    ground, body, _ = document.sheet.layers
    assert ground.locked and list(ground.links.values()) == [[0, 1]] and body.collapsed
    played = {each.name: [(step.frame, step.duration) for step in each.steps] for each in document.animations}
    assert played == {"walk": [(0, Fraction(1, 10)), (1, Fraction(1, 4))], "untagged": [(2, Fraction(1, 10))]}
    assert all(near(look(document, n), wanted, 0) for n, wanted in enumerate([over(A, ARM), A, over(C, ARM)]))


@pytest.mark.parametrize(("number", "version"), [(3, 4), (2, 3)])
def test_pixeloramas_modes_were_renumbered(tmp_path, number, version):
    document = opened(pxo(tmp_path / "a.pxo", mode=number, version=version)).document
    assert document.sheet.layers[-1].blend is BlendMode.MULTIPLY


def test_erase_and_linear_burn_keep_their_look(tmp_path):
    erased, burnt = (opened(pxo(tmp_path / "a.pxo", mode=mode)).document for mode in (1, 5))
    assert near(look(erased, 2), C * (ARM[..., 3:] == 0), 0) and near(look(erased, 1), A, 0)
    assert near(look(burnt, 0), np.where(ARM[..., 3:] > 0, (A.astype(int) + ARM - 255).clip(0), A))


@pytest.mark.parametrize(("hidden", "played"), [([""], [[0, 1, 2]]), (["1"], [[0, 2], [1]]), ([0], [[1, 2], [0]])])
def test_piskel(tmp_path, hidden, played):
    document = opened(piskel(tmp_path / "a.piskel", fps=24, hiddenFrames=hidden)).document
    assert [(layer.name, layer.opacity) for layer in document.sheet.layers] == [("ground", 255), ("veil", 51)]
    assert [[step.frame for step in animation.steps] for animation in document.animations] == played
    assert document.animations[0].steps[0].duration == Fraction(1, 24)
    veiled = over(A, np.dstack([B[..., :3], np.full(B.shape[:2], 51, np.uint8)]))
    assert all(near(look(document, n), wanted) for n, wanted in enumerate([veiled, B, C]))


def test_piskels_first_model_lists_colours_by_column(tmp_path):
    frame = json.dumps([["#ff0000"], ["TRANSPARENT"], ["rgba(0, 0, 0, 0)"]])
    document = opened(piskel(tmp_path / "a.piskel", [{"name": "a", "frames": [frame] * 2}], 1, (3, 1))).document
    assert near(look(document, 1), placed(flat((255, 0, 0), 1, 1), 0, 0, 3, 1), 0)


def ora_with(name, content):
    return lambda path: path.write_bytes(zipped(unzipped(every_ora_feature(path).read_bytes()) | {name: content}))


def huge_pxo(path):
    project = {"size_x": 8192, "size_y": 8192, "layers": [{}] * 99, "frames": [{"cels": [{}] * 99}]}
    path.write_bytes(zipped({"data.json": json.dumps(project)}))


REFUSED = [
    ("ora", ora_with("stack.xml", '<!DOCTYPE a [<!ENTITY b "c">]><image/>'), "entities"),
    ("ora", ora_with("stack.xml", bytes(2**26 + 1)), "unpacks to more than"),
    ("ora", ora_with("a.png", png(A) + bytes(2**25)), "unpacks to more than"),
    ("ora", lambda path: ora(path, "<stack>" * 5000 + "</stack>" * 5000), "nested deeper"),
    ("ora", lambda path: ora(path, '<layer src="a.png"/>' * 5000), "5,000 layers"),
    ("ora", lambda path: ora(path, '<layer src="../gone.png"/>'), "gone.png' is missing"),
    ("ora", lambda path: ora(path, "", (70_000, 1)), "past the limit"),
    ("ora", lambda path: path.write_bytes(every_ora_feature(path).read_bytes()[:-30]), "cut short"),
    ("pxo", huge_pxo, "far more than the limit"),
    ("pxo", lambda path: path.write_bytes(b"v0.7\n1"), "before 0.8"),
    ("pxo", lambda path: path.write_bytes(pxo(path, "compressed").read_bytes()[:-30]), "cut short"),
    ("piskel", lambda path: path.write_text("[" * 10**5), "damaged"),
    ("piskel", lambda path: piskel(path, [{"frameCount": 10**9, "base64PNG": data_url(A)}]), "frames are past"),
    ("piskel", lambda path: piskel(path, model=3), "newer Piskel"),
]


@pytest.mark.parametrize(("suffix", "make", "cause"), REFUSED)
def test_refusals(tmp_path, suffix, make, cause):
    make(path := tmp_path / f"a.{suffix}")
    with pytest.raises(FileError, match=rf"a\.{suffix}: .*{cause}"):
        opened(path)
