import zipfile

import numpy as np
import pyora
import pytest

from core.base.progress import Progress
from core.exporters.pipeline import export_files
from core.imaging.pixels import visibly_different
from core.model.effects import Effects, Outline
from core.model.export_job import ExportJob
from core.model.layer import BlendMode, UserData
from tests.core.importers.layered.samples import A, B, every_ora_feature, look, ora, pxo
from tests.core.importers.samples import opened
from tests.core.sheets import layered


def exported(document, folder):
    path = folder / "out.ora"
    output = export_files(document, [ExportJob(output=path, format="openraster")], "out", Progress())
    path.write_bytes(output.files[path])
    return path, " ".join(output.notes)


def with_layer(document, number, **changes):
    return document.but(sheet=document.sheet.with_layer(number, document.sheet.layers[number].but(**changes)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("rule", ["alpha", "key", "outside", "mask"])
def test_it_looks_the_same_and_the_frames_return(tmp_path, seed, indexed, rule):
    document = layered(seed, indexed, rule)
    back = opened(exported(document, tmp_path)[0]).document
    assert not visibly_different(look(back), look(document), 2).any()
    assert (back.frames, back.animations, back.grid) == (document.frames, document.animations, document.grid)
    assert [path for path in back.sheet.paths if path != "Corrections"] == document.sheet.paths


@pytest.mark.parametrize("blend", [mode for mode in BlendMode if mode is not BlendMode.PASS_THROUGH])
def test_layers_return_as_they_were(tmp_path, blend):
    stack = '<stack isolation="auto" opacity="0.3"><layer src="b.png"/></stack><layer src="a.png"/>'
    document = opened(ora(tmp_path / "a.ora", stack), whole=True, key="none").document
    document = with_layer(document, 2, blend=blend, opacity=77, name='<a b="&amp;">\n\té', locked=True)
    document = with_layer(document, 0, alpha_locked=True, user_data=UserData("\x01</", (1, 2, 3, 255)))
    path, notes = exported(document, tmp_path)
    assert opened(path).document.sheet == document.sheet
    assert bool(notes) == (blend in ("exclusion", "subtract", "divide"))


def test_a_reference_layer_is_hidden_elsewhere_and_returns(tmp_path):
    document = opened(ora(tmp_path / "a.ora", '<layer src="b.png"/><layer src="a.png"/>'), key="none").document
    path, _ = exported(with_layer(document, 1, reference=True, name="a\0"), tmp_path)
    top = opened(path).document.sheet.layers[1]
    assert top.reference and top.visible and np.array_equal(top.plane.read(), B)
    assert np.array_equal(pyora.Project.load(path).get_image_data(use_original=False), A)


def test_an_independent_reader_agrees(tmp_path):
    document = opened(every_ora_feature(tmp_path / "a.ora"), whole=True, key="none").document
    path, notes = exported(document, tmp_path)
    project = pyora.Project.load(path)
    paint = project.get_by_path("/open/body/paint")
    assert (tuple(paint.offsets), paint.get_image_data(raw=True).size) == ((4, 1), (2, 2))
    assert not project.get_by_path("/sketch").visible
    for stored in (True, False):
        assert not visibly_different(np.array(project.get_image_data(use_original=stored)), look(document), 1).any()
    assert "clipping" in notes and "Corrections" not in notes
    assert path.read_bytes()[30:54] == b"mimetypeimage/openraster"
    with zipfile.ZipFile(path) as archive:
        assert "Thumbnails/thumbnail.png" in archive.namelist()


@pytest.mark.parametrize(("number", "corrected"), [(2, False), (1, True)])  # a layer, and its group
def test_live_effects_are_drawn_in(tmp_path, number, corrected):
    document = with_layer(opened(pxo(tmp_path / "a.pxo")).document, number, effects=Effects(outline=Outline()))
    path, notes = exported(document, tmp_path)
    assert np.array_equal(look(opened(path).document), look(document)) and ("Corrections" in notes) == corrected


def test_art_off_the_canvas_returns_but_not_art_over_a_neighbour(tmp_path):
    document = opened(ora(tmp_path / "a.ora", '<layer src="a.png" x="-2" y="1"/>'), whole=True, key="none").document
    path, notes = exported(document, tmp_path)
    assert document.sheet.layers[0].overflows and opened(path).document.sheet == document.sheet and not notes
    frame = document.frames[0]
    moved = document.but(frames={0: frame.but(rect=frame.rect.moved(1, 0))})
    assert "art outside the frames" in exported(moved, tmp_path)[1]


def test_only_a_z_index_that_shows_needs_corrections(tmp_path):
    document = opened(pxo(tmp_path / "a.pxo")).document
    arm = document.sheet.layers[2]
    for frame, corrected in ((1, False), (2, True)):  # the arm's cel in frame 1 has no opacity
        sunk = with_layer(document, 2, cels=arm.cels | {frame: arm.cel(frame).but(z_index=-9)})
        path, notes = exported(sunk, tmp_path)
        assert ("show 4 pixels differently" in notes) == corrected
        assert np.array_equal(look(opened(path).document), look(sunk))
