from fractions import Fraction
from zipfile import ZipFile

import pytest

from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.layers import add_layer, delete_layers
from core.commands.layout_frames import insert_frame
from core.commands.values import delete_frames, set_animation
from core.exporters.pipeline import export_job
from core.importers.layered.openraster_schema import FRAMES_MEMBER
from core.model.export_job import ExportJob
from core.sources.comparison import compare
from core.sources.reload import find_update, read_source, with_source_seen
from core.sources.write_back import plan_write_back
from tests.core.importers.samples import ase_cel, ase_layer, assert_frames, frames_of, opened
from tests.core.sources.test_merge import art, cels_of, drawn, merged, save

FORMATS = {".aseprite": "aseprite", ".ora": "openraster"}


def saved_elsewhere(document, path):
    job = ExportJob(output=path, format=FORMATS[path.suffix])
    path.write_bytes(export_job(document, job, Progress()).files[path])
    return path


def written_back(document):
    """The warnings, and a function that brings any undo state's record up to date."""
    plan = plan_write_back(document, Progress())
    theirs = plan.write(Progress())
    return plan.warnings, lambda state: plan.recorded(state, theirs)


@pytest.fixture
def document(tmp_path):
    frames = [[ase_cel(0, art(n)), ase_cel(1, art(n + 10)[:2])] for n in range(3)]
    frames[0][:0] = map(ase_layer, "ab")
    return opened(save(tmp_path / "a.aseprite", frames)).document


EDITS = {
    "paint": lambda d: drawn(d, 0, 1, art(50)),
    "add a layer": lambda d: drawn(add_layer(d, 1), 1, 0, art(50)),
    "delete a layer": lambda d: delete_layers(d, [1]),
    "insert a frame": lambda d: drawn(insert_frame(d, 0, 0, 1, copy=False), 0, 1, art(50)),
    "copy a frame": lambda d: insert_frame(d, 0, 0, 1, copy=True),
    "delete a frame": lambda d: delete_frames(d, [1]),
}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("edit", EDITS)
def test_the_whole_document_is_written_and_the_link_goes_on(document, tmp_path, edit, suffix):
    path = saved_elsewhere(document, tmp_path / f"b{suffix}")
    edited = EDITS[edit](opened(path).document)
    warnings, recorded = written_back(edited)
    assert not warnings or suffix == ".ora"
    assert cels_of(opened(path).document) == cels_of(edited)
    edited = recorded(edited)
    assert find_update(edited, Progress()) is None
    assert not compare(edited, read_source(edited.source, Progress())).here
    saved_elsewhere(drawn(opened(path).document, 0, -1, art(60)), path)
    assert cels_of(merged(drawn(edited, 0, 0, art(61)))) == cels_of(drawn(drawn(edited, 0, 0, art(61)), 0, -1, art(60)))


def test_an_edit_that_is_undone_after_writing_counts_as_a_change_here(document):
    _, recorded = written_back(EDITS["insert a frame"](drawn(document, 0, 0, art(50))))
    path = document.source.path
    saved_elsewhere(drawn(opened(path).document, 0, 3, art(60)), path)
    assert cels_of(merged(recorded(document))) == cels_of(drawn(document, 0, 2, art(60)))


def test_what_the_format_cannot_hold_is_said_and_stays_here(document):
    steps = tuple(step.but(duration=Fraction(1, 60)) for step in document.animations[0].steps)
    edited, path = set_animation(document, 0, steps=(*steps, steps[0])), document.source.path
    warnings, recorded = written_back(edited)
    assert any("ms" in warning or "millisecond" in warning for warning in warnings)
    saved_elsewhere(drawn(opened(path).document, 0, 0, art(60)), path)
    after = merged(recorded(edited))
    assert after.animations == edited.animations and cels_of(after) == cels_of(drawn(edited, 0, 0, art(60)))


def test_changes_on_disk_are_not_overwritten_unasked(document):
    path, edited = document.source.path, drawn(document, 0, 0, art(50))
    before = saved_elsewhere(drawn(document, 0, 1, art(60)), path).read_bytes()
    with pytest.raises(UserError, match="take those changes in first"):
        plan_write_back(edited, Progress())
    declined = with_source_seen(edited, read_source(edited.source, Progress()))
    assert "will be lost" in plan_write_back(declined, Progress()).warnings[0]
    assert path.read_bytes() == before
    assert not written_back(merged(edited))[0]
    assert cels_of(opened(path).document) == cels_of(drawn(edited, 0, 1, art(60)))


def test_frames_stay_when_a_program_that_knows_none_saves_the_file(document, tmp_path):
    edited = drawn(opened(path := saved_elsewhere(document, tmp_path / "b.ora")).document, 0, 0, art(50))
    with ZipFile(saved_elsewhere(drawn(document, 0, 1, art(60)), tmp_path / "c.ora")) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            if name != FRAMES_MEMBER:
                new.writestr(name, old.read(name))
    after = merged(edited)
    assert_frames(after, frames_of(drawn(edited, 0, 1, art(60))))
    assert after.animations == edited.animations
