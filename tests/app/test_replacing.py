"""An export replaces only what the call names, or what it wrote itself and nobody has changed since."""

import os
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from PIL import Image

from core.commands.animations import rename_animation
from core.model.export_job import ExportJob
from tests.app.test_export_command import folder, names_in, run, save_project  # noqa: F401 (a fixture)
from tests.core.exporters.samples import keyed_document
from tests.links import make_link

CAT = "cat.png --grid 16x16"
ATLASES = ["a.json", "a.xml", "a.atlas", "a.tres"]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(command, name, capsys):
    before = contents()
    capsys.readouterr()
    return run(command) == 1 and name in capsys.readouterr().err and contents() == before


def forget_records():
    for path in Path().rglob(".*.spriteloom"):
        path.unlink()


def paint_on(name):
    picture = Image.open(name).convert("RGBA")
    picture.putpixel((0, 0), (1, 2, 3, 255))
    picture.save(name)


@pytest.mark.parametrize(
    ("call", "in_the_way"),
    [
        (f"export {CAT} -o a.json", "a.png"),
        (f"export {CAT} -o a.json", "A.PNG"),
        (f"export {CAT} -o é.xml", unicodedata.normalize("NFD", "é.png")),
        (f"export {CAT} -o a.json --max-size 32", "a-2.json"),
        (f"export {CAT} -o a.png --with-mask", "a-mask.png"),
        (f"export {CAT} -o {{name}}.gif", "cat.gif"),
        ("export hero.loom -o {animation}.gif", "walk.gif"),
        ("export hero.loom -o {animation}/a.gif", "Walk/a.gif"),
        (f"export {CAT} -o f --format frames", "f/0001.png"),
        (f"mask {CAT} -o m.png --arrangement frames", "m_0000.png"),
        ("export hero.loom", "saved.gif"),
    ],
)
def test_a_file_that_the_call_does_not_name_is_replaced_only_on_request(call, in_the_way, capsys):
    save_project(ExportJob(Path("saved.gif"), "gif"))
    Path(in_the_way).parent.mkdir(exist_ok=True)
    Path(in_the_way).write_text("other work")
    assert refused(call, Path(in_the_way).name, capsys)
    assert run(f"{call} --replace") == 0 and b"other work" not in contents().values()
    assert run(f"{call} --key none") == 0


def test_files_that_the_call_names_are_replaced_and_need_no_record():
    for name in ("a.gif", "m.png", "s.png"):
        Path(name).write_text("other work")
    assert run(f"export {CAT} -o a.gif") == run("mask cat.png -o m.png --sprite s.png") == 0
    assert b"other work" not in contents().values() and not list(Path().glob(".*"))


def test_an_input_in_another_letter_case_is_never_replaced(capsys):
    assert refused(f"export {CAT} -o CAT.json --replace", "input", capsys)


@pytest.mark.parametrize("name", ATLASES)
def test_a_picture_that_was_painted_on_is_kept(name, capsys):
    assert run(f"export {CAT} -o {name}") == run(f"export dog.png --grid 16x16 -o {name}") == 0
    paint_on("a.png")
    assert refused(f"export {CAT} -o {name}", "a.png has been changed", capsys)


@pytest.mark.parametrize("name", ATLASES)
def test_an_atlas_with_no_record_is_known_by_its_descriptor(name):
    assert run(f"export {CAT} -o {name} --with-mask") == 0
    forget_records()
    Path(name).write_bytes(Path(name).read_bytes().replace(b"\n", b"\r\n"))
    assert run(f"export {CAT} -o {name} --with-mask --scale 2") == 0


def test_with_no_record_a_painted_mask_and_another_programs_atlas_are_kept(capsys):
    assert run(f"export {CAT} -o a.json --with-mask") == 0
    forget_records()
    paint_on("a-mask.png")
    assert refused(f"export {CAT} -o a.json --with-mask --scale 2", "a-mask.png", capsys)
    Path("a.json").write_text('{"frames": {}, "meta": {"image": "a.png"}}')
    assert refused(f"export {CAT} -o a.json --scale 2", "a.png", capsys)


@pytest.mark.parametrize("name", [*ATLASES, "a.png"])
def test_pages_and_masks_that_are_no_longer_needed_go(name):
    assert run(f"export {CAT} -o out/{name} --max-size 32 --with-mask") == 0 and "a-2.png" in names_in("out")
    Path("out/a-99.png").write_text("other work")
    assert run(f"export {CAT} -o out/{name}") == 0
    assert names_in("out") == sorted({name, "a.png", "a-99.png"})


@pytest.mark.parametrize("name", ["a.json", "a.atlas", "a.tres"])
def test_stale_pages_go_even_with_no_record(name):
    assert run(f"export {CAT} -o out/{name} --max-size 32") == 0
    forget_records()
    assert run(f"export {CAT} -o out/{name}") == 0 and names_in("out") == sorted([name, "a.png"])


def test_stale_frames_go_unless_they_were_edited_or_are_the_input(capsys):
    assert run(f"export {CAT} --format frames -o f") == 0
    paint_on("f/0002.png")
    assert run("export f/0003.png --whole --format frames -o f") == 0
    assert names_in("f") == ["0000.png", "0002.png", "0003.png"] and "0002.png" in capsys.readouterr().err


def test_an_animation_renamed_onto_a_neighbours_file(capsys):
    job = ExportJob(Path("{animation}.gif"), "gif")
    save_project(job)
    assert run("export hero.loom") == run(f"export {CAT} -o {{name}}.gif") == 0
    save_project(job, document=rename_animation(keyed_document(0), 0, "Cat"))
    assert refused("export hero.loom", "cat.gif was not written by this export", capsys)


def test_a_project_keeps_its_files_when_they_move_together_but_a_copy_does_not_take_them(capsys):
    job = ExportJob(Path("out/a.gif"), "gif")
    save_project(job)
    assert run("export hero.loom") == 0
    save_project(job.but(scale=2))
    shutil.copytree(".", "../moved")
    assert (
        run("export ../moved/hero.loom") == 0
        and Image.open("../moved/out/a.gif").width == 2 * Image.open("out/a.gif").width
    )
    assert run("export hero.loom -o copy.loom") == 0
    assert refused("export copy.loom", "a.gif", capsys)


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_an_export_or_build_that_is_killed_at_any_rename_can_be_run_again(tmp_path_factory):
    command = [sys.executable, "-m", "tests.app.kill_trial", tmp_path_factory.mktemp("trial")]
    trial = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert trial.returncode == 0, trial.stderr
    assert int(trial.stdout) > 50


def test_a_record_cannot_reach_other_files(capsys):
    assert run(f"export {CAT} -o out/a.json --max-size 32") == 0
    record = Path("out/.a.json.spriteloom")
    Path("out/a-2.png").rename("a-2.png")
    record.write_text(record.read_text().replace('"a-2.png"', '"../a-2.png"'))
    assert run(f"export {CAT} -o out/a.json") == 0 and Path("a-2.png").exists()
    record.unlink()
    make_link(record, "../dog.png")
    assert refused(f"export {CAT} -o out/a.json", "link", capsys)
