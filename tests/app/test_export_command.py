import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.cli.main import main
from app.folders import state_folder
from core.commands.animations import rename_animation
from core.commands.layers import rename_layer
from core.exporters.disk.allowed_folders import AllowedFolders
from core.exporters.job.settings import SETTINGS
from core.model.export_job import ExportJob
from core.model.variant import Variant
from tests.core.exporters.samples import exported, keyed_document
from tests.core.sheets import drawn
from tests.links import make_link


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "art").mkdir()
    monkeypatch.chdir(tmp_path / "art")
    for name in ("cat", "dog"):
        Image.fromarray(keyed_document(len(name)).sheet.layers[0].plane.read()).save(f"{name}.png")
    return tmp_path.resolve()


def run(command):
    try:
        return main(command.split())
    except SystemExit as exit:
        return exit.code


def save_project(*jobs, document=None):
    document = (document or keyed_document(0)).but(jobs=tuple(job.but(output=job.output.absolute()) for job in jobs))
    Path("hero.loom").write_bytes(*exported(document, "hero.loom", "loom").files.values())


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir() if path.suffix != ".spriteloom")


def test_every_setting_of_a_job_is_offered():
    assert {setting.field for setting in SETTINGS} == set(ExportJob.__struct_fields__) - {"output", "format", "on_save"}


def test_a_batch_goes_on_past_a_bad_file(capsys):
    Path("bad.png").write_text("no picture")
    assert run("export cat.png bad.png dog.png --grid 16x16 -o out/{name}/{animation}.gif --scale 2") == 1
    assert names_in("out") == ["cat", "dog"] and Image.open(next(Path("out/dog").glob("*.gif"))).size == (32, 32)
    (message,) = capsys.readouterr().err.splitlines()
    assert "bad.png" in message


def test_no_input_is_replaced_and_no_two_inputs_share_an_output(capsys):
    before = Path("dog.png").read_bytes()
    assert run("export cat.png dog.png --grid 16x16 -o dog.json") == 1
    assert Path("dog.png").read_bytes() == before and not Path("dog.json").exists()
    shutil.copy("dog.png", "cat.apng")
    assert run("mask cat.png cat.apng -o masks/{name}.png") == 1
    assert "also the output of cat.png" in capsys.readouterr().err


def test_the_mask_of_a_pack_fits_its_sheet():
    assert run("export cat.png dog.png -o pets.loom") == run("mask pets.loom -o saved.png") == 0
    assert run("mask cat.png dog.png -o direct.png") == 0
    assert Path("direct.png").read_bytes() == Path("saved.png").read_bytes()


def test_a_refusal_says_what_would_help(capsys):
    Image.open("cat.png").save("cat.bmp")
    assert run("export cat.png -o cat.json") == run("export cat.png cat.bmp -o {name}.gif") == 1
    atlas, namesake = capsys.readouterr().err.splitlines()
    assert "the image that goes with cat.json would replace cat.png" in atlas and "another folder" in namesake


def test_a_mask_with_nothing_clear_is_pointed_out(capsys):
    assert run("mask cat.png -o m.png --key #ff00ff") == 0 and not capsys.readouterr().err
    assert run("mask cat.png -o m.png --key none") == 0 and "Nothing is clear" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
@pytest.mark.parametrize("names", [["h\udce9ro.gif"], ["h\udce9ro_1.png", "h\udce9ro_2.png"]])
def test_files_named_in_an_old_encoding_make_a_project(names):
    cat = Image.open("cat.png")
    for name in names:
        cat.save(name, save_all=len(names) == 1, append_images=[cat.rotate(180)] * (len(names) == 1))
    assert main(["export", *names, "--whole", "-o", "hero.loom"]) == run("export hero.loom -o {animation}.webp") == 0
    assert Image.open("h_ro.webp").size == cat.size


def test_a_mask_and_a_sprite_for_each_file():
    assert run("mask cat.png dog.png --key #ff00ff -o m/{name}.pbm --sprite s/{name}.bmp --grow -1 --grid 16x16") == 0
    assert (names_in("m"), names_in("s")) == (["cat.pbm", "dog.pbm"], ["cat.bmp", "dog.bmp"])


@pytest.mark.parametrize(
    "options",
    [
        "-o a.xyz",
        "-o a.gif --scale 0",
        "-o a.gif --stage nan",
        "-o a.bmp --depth rgba",
        "--trim",
        "-o a.loom --format gif",
        "-o a.bmp --format png",
        "-o a.png --format frames",
        "-o a.aseprite --format json-hash",
        "-o {colour}.gif",
        "-o {Name}/a.gif",
        "-o {}.gif",
        "-o a.png --format mask --sprite {animation}.png",
        "-o a.gif -o b.gif",
        "-o a.gif --grid 8x8 --grid 16x16",
        "-o a.gif --key none --key #ff00ff",
        "-o a.json --layout heap",
    ],
)
def test_wrong_calls(options, capsys):
    assert run(f"export cat.png {options}") == 2
    assert len(capsys.readouterr().err.splitlines()) == 1 and names_in(".") == ["cat.png", "dog.png"]


def test_an_option_that_does_nothing_is_mentioned(capsys):
    assert run("export cat.png --grid 16x16 -o a.gif --padding 2") == 0
    assert "makes no use of --padding" in capsys.readouterr().err


@pytest.mark.parametrize(
    "options", ["-o a.png --format apng", "-o a.txt --format libgdx", "-o {old}/a.gif --fps 5 --fps 5"]
)
def test_unusual_calls_that_lose_nothing(options):
    Path("{old}").mkdir()
    assert run(f"export cat.png --grid 16x16 {options}") == 0 and Path(options.split()[1]).is_file()


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("#010101 #020202", [1, 0, 0, 1, 0]),
        ("index:0 index:1", [0, 0, 1, 1, 1]),
        ("index:2 index:1", [1, 0, 0, 1, 1]),
        ("corner #030303..#040404", [0, 1, 1, 0, 1]),
    ],
)
def test_every_key_clears(keys, shown):
    picture = Image.fromarray(np.arange(5, dtype=np.uint8)[None], "P")
    picture.putpalette([level for level in (0, 1, 2, 3, 2) for _ in "rgb"])
    picture.save("a.png")
    assert run("mask a.png -o m.png --convention or-and " + " ".join(f"--key {key}" for key in keys.split())) == 0
    assert np.array(Image.open("m.png"))[0].tolist() == shown


def test_saved_jobs_run_beside_their_project_wherever_it_goes(folder, monkeypatch):
    save_project(ExportJob(Path("out/{animation}.gif"), "gif"), ExportJob(Path("out/{name}.xml"), "sparrow"))
    monkeypatch.chdir(folder)
    Path("art").rename("moved")
    assert run("export moved/hero.loom") == 0
    assert names_in("moved/out") == ["hero.png", "hero.xml", "idle.gif", "jump.gif", "walk.gif"]
    assert run("export moved/cat.png") == 1


@pytest.mark.parametrize(
    "job",
    [
        ExportJob(Path("../game/a.gif"), "gif"),
        ExportJob(Path("m.png"), "mask", sprite="../game/s.png"),
        ExportJob(Path("link/a.gif"), "gif"),
        ExportJob(Path("linked.json"), "json-hash"),
    ],
)
def test_a_saved_job_leaves_its_folder_only_with_consent(job, folder, capsys):
    (folder / "game").mkdir()
    if "link" in str(job.output):
        make_link("link", folder / "game")
        make_link("linked.png", folder / "game/a.png")
    save_project(job)
    before = names_in(".")
    assert run("export hero.loom") == 1 and "--allow-outside" in capsys.readouterr().err
    assert (names_in("."), names_in("../game")) == (before, [])
    assert run("export hero.loom --allow-outside") == 0 and len(names_in("../game")) == 1
    AllowedFolders(state_folder()).allow(Path("other.loom"), [folder / "game"])
    assert run("export hero.loom") == 1
    AllowedFolders(state_folder()).allow(Path("hero.loom"), [folder / "game"])
    assert run("export hero.loom") == 0


def test_a_job_follows_what_it_names_through_a_renaming():
    job = ExportJob(Path("a.gif"), "gif", animations=("jump",), layers=("Layer 1",))
    document = rename_layer(rename_animation(keyed_document(0).but(jobs=(job,)), 1, "leap"), 0, "ink")
    assert document.jobs == (job.but(animations=("leap",), layers=("ink",)),)


def test_an_export_loads_no_heavy_library():
    script = """
import shutil
import sys
from app.cli.main import main
for command in ("mask cat.png -o m.png", "export cat.png --grid 16x16 -o a.gif", "export cat.png --whole -o a.json"):
    assert main(command.split()) == 0
print(*{"PySide6", "numba", "scipy"} & sys.modules.keys())
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    assert np.array(Image.open("m.png")).shape == (16, 144)


def test_a_name_that_the_terminal_cannot_spell_is_escaped():
    save_project(document=rename_animation(keyed_document(0), 0, "歩く"))
    command = [sys.executable, "-c", "from app.cli.main import main; main(['info', 'hero.loom'])"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert rb"\u6b69\u304f: 4 steps" in done.stdout


def test_the_version_is_the_packages(capsys):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert run("--version") == 0 and capsys.readouterr().out == f"spriteloom {project['version']}\n"


def test_variants_are_listed_and_exported(capsys):
    document = drawn("rg").but(variants=(Variant("blue", (((200, 30, 30), (0, 0, 255)),), shown=(1,)),))
    save_project(document=document)
    assert run("info hero.loom --json") == 0
    listed = {"name": "blue", "colours": {"#c81e1e": "#0000ff"}, "shown": ["Layer 1"], "hidden": []}
    assert json.loads(capsys.readouterr().out)["variants"] == [listed]
    assert run("export hero.loom -o one.png --variant blue") == run("export hero.loom -o {variant}.png") == 0
    reds = [Image.open(f"{name}.png").convert("RGB").getpixel((0, 0)) for name in ("plain", "blue", "one")]
    assert reds == [(200, 30, 30), (0, 0, 255), (0, 0, 255)]
