import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.cli.main import main
from core.builds import targets
from core.builds.saved_exports import add_saved_exports
from core.exporters.job.settings import SETTINGS
from core.model.export_job import Depth, ExportJob, ExportLayout
from tests.core.exporters.samples import keyed_document
from tests.links import make_link

COMMAND = [sys.executable, "-c", "import sys; from app.cli.main import main; sys.exit(main())"]
ROOT = str(Path(__file__).parents[2])
EACH = '[[output]]\nto = "game/{name}.json"\nfrom = ["art/*.png"]\n'


def draw(path, seed):
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Image.fromarray(keyed_document(seed).sheet.layers[0].plane.read()).save(path)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr("app.cli.batch.CORES", 1)
    draw("art/cat.png", 1)
    draw("art/dog.png", 2)
    return tmp_path.resolve()


@pytest.fixture
def build(capsys):
    """Saves the build file, if given one, and returns the JSON report of a build."""

    def run(text=None, *flags):
        if text is not None:
            Path("spriteloom.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        capsys.readouterr()
        code = main(["build", "--json", *flags])
        report = json.loads(capsys.readouterr().out)
        assert code == (0 if report["ok"] else 1)
        return report

    return run


def with_status(report, status):
    return [output["to"] for output in report["outputs"] if output["status"] == status]


def contents(folder="."):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def stamps():
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in Path().rglob("*") if path.is_file()}


def output(to, source="art/cat.png", more=""):
    return f'[[output]]\nto = "{to}"\nfrom = "{source}"\n{more}\n'


def test_several_processes_build_what_one_does(build, monkeypatch):
    build(EACH)
    alone = contents("game")
    shutil.rmtree("game")
    monkeypatch.setattr("app.cli.batch.CORES", 2)
    assert len(with_status(build(), "built")) == 2
    assert contents("game") == alone


def test_it_writes_what_export_writes(build):
    options = 'trim = true\nmax_size = 512\nmerge = false\nkey = ["auto", "#010203"]\nscale = 2\ngrid = [8, 8]'
    assert build(output("game/cat.json", more=options))["ok"]
    flags = "--trim --max-size 512 --no-merge --key auto --key #010203 --scale 2 --grid 8x8"
    assert main(f"export art/cat.png -o other/cat.json {flags}".split()) == 0
    assert contents("game") == contents("other")


def test_only_what_changed_is_built_and_only_changed_files_are_written(build):
    assert with_status(build(EACH), "built") == ["game/cat.json", "game/dog.json"]
    for path in Path("art").iterdir():
        os.utime(path, (1, 1))
    before = stamps()
    assert len(with_status(build(), "fresh")) == 2 and stamps() == before
    draw("art/dog.png", 3)
    before = stamps()
    assert with_status(build(None, "--check"), "stale") == ["game/dog.json"] and stamps() == before
    assert with_status(build(), "built") == ["game/dog.json"]
    assert [each["written"] for each in build(EACH + "fps = 5")["outputs"]] == [["game/cat.json"], ["game/dog.json"]]


def test_each_kind_of_change_makes_its_own_output_stale(build, monkeypatch):
    draw("pack/walk_1.png", 1)
    draw("source.png", 1)
    Image.open("art/cat.png").convert("1").save("holes.png")
    assert main(["export", "source.png", "-o", "hero.loom"]) == main(["export", "art/cat.png", "-o", "in.json"]) == 0
    text = output("g/pack.json", "pack") + output("g/project.json", "hero.loom") + output("g/atlas.xml", "in.json")
    Path("list.j2").write_text("{{ frames | length }}")
    text += output("g/list.txt", more='template = "LIST.j2"')
    assert build(text + output("g/masked.png", more='mask = "holes.png"') + EACH)["ok"]
    for change, stale in [
        (lambda: draw("pack/walk_2.png", 2), "g/pack.json"),
        (lambda: Path("pack/walk_2.png").rename("pack/walk_3.png"), "g/pack.json"),
        (lambda: draw("source.png", 5), "g/project.json"),
        (lambda: Image.open("in.png").rotate(180).save("in.png"), "g/atlas.xml"),
        (lambda: Image.open("holes.png").rotate(180).save("holes.png"), "g/masked.png"),
        (lambda: Path("list.j2").write_text("{{ animations | length }}"), "g/list.txt"),
        (lambda: draw("art/eel.png", 4), "game/eel.json"),
        (lambda: Path("game/dog.png").unlink(), "game/dog.json"),
    ]:
        change()
        assert with_status(build(None, "--check"), "stale") == [stale]
        assert with_status(build(), "built") == [stale]
    monkeypatch.setattr(targets, "program_version", lambda: "99")
    assert not with_status(build(None, "--check"), "fresh")


@pytest.mark.parametrize("lost", ["", "*.lock", ".*.spriteloom"])
def test_a_fresh_checkout_is_up_to_date_and_can_be_built_on(build, folder, monkeypatch, lost):
    build(EACH + output("game/cat.gif"))
    shutil.copytree(".", folder / "checkout", copy_function=shutil.copy, ignore=shutil.ignore_patterns(lost))
    monkeypatch.chdir(folder / "checkout")
    for path in [*Path("game").glob("*.json"), Path("spriteloom.toml")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert build(None, "--check")["ok"]
    draw("art/cat.png", 7)
    assert not build(None, "--check")["ok"] and build()["ok"]


def test_the_same_inputs_give_the_same_bytes_anywhere(folder):
    Path("spriteloom.toml").write_text(
        EACH + "trim = true\n" + output("game/all.tres", "art") + output("game/a.gif", more='outline = "#102030"')
    )
    draw(folder / "b é" / "art/dog.png", 2)
    draw(folder / "b é" / "art/cat.png", 1)
    shutil.copy("spriteloom.toml", folder / "b é")
    for seed, place in (("1", "work"), ("2", "b é")):
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": ROOT}
        subprocess.run([*COMMAND, "build", folder / place], check=True, env=environment, cwd=folder)
    assert contents(folder / "work") == contents(folder / "b é")


def test_with_nothing_stale_it_loads_no_picture_library(build):
    build(EACH)
    script = "import sys; from app.cli.main import main; main(['build']); print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": ROOT}, capture_output=True)
    assert b"2 up to date" in result.stdout and not {b"numpy", b"PIL", b"PySide6"} & set(result.stdout.split())


@pytest.mark.parametrize("name", ["game/cat.png", "game/cat.json"])
def test_an_edited_output_is_stale_but_not_lost(build, name):
    build(EACH)
    built = Path(name).read_bytes()
    Path(name).write_bytes(b"my work")
    assert with_status(build(None, "--check"), "stale") == ["game/cat.json"]
    assert "has been changed" in build()["errors"][0]["message"] and Path(name).read_bytes() == b"my work"
    assert build(None, "--replace")["ok"] and Path(name).read_bytes() == built


def test_other_files_and_inputs_are_not_replaced(build):
    Path("notes.gif").write_bytes(b"mine")
    before = contents("art")
    text = output("notes.gif") + output("art/dog.png") + output("dog.gif", "art/dog.png") + output("art/x.json", "art")
    assert with_status(report := build(text), "built") == ["dog.gif"] and len(report["errors"]) == 3
    assert Path("notes.gif").read_bytes() == b"mine"
    build(None, "--replace")
    assert contents("art") == before


@pytest.mark.parametrize("to", ["../out/cat.json", "OUT/cat.json", "link/cat.json", "file.json", ".git/cat.json"])
def test_it_writes_outside_its_folder_only_with_consent(build, folder, to):
    (folder / "out").mkdir()
    if to in ("link/cat.json", "file.json"):
        make_link("link", folder / "out")
        make_link("file.png", folder / "out/page.png")
    text = output(to.replace("OUT", (folder / "out").as_posix()))
    assert "--allow-outside" in build(text)["errors"][0]["message"]
    assert "whoever runs" in build(text + "allow-outside = true")["errors"][0]["message"]
    assert not contents(folder / "out") and not Path(".git").exists()
    assert build(text, "--allow-outside")["ok"]


def test_neither_a_sprite_nor_the_art_nor_the_lock_leads_outside(build, folder):
    assert not build(output("m.png", more='format = "mask"\nsprite = "../s.png"'))["ok"]
    atlas = {"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}, "meta": {"image": "art/cat.png"}}
    atlas["meta"]["frameTags"] = [{"name": "../../up", "from": 0, "to": 0}]
    Path("in.json").write_text(json.dumps(atlas))
    assert build(output("{animation}/a.gif", "in.json"))["ok"]
    Path("spriteloom.lock").unlink()
    make_link("spriteloom.lock", folder / "lock")
    assert "link" in build()["errors"][0]["message"]
    assert all(path.parts[0] == "work" for path in contents(folder))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (output("a.json", more="trimm = true"), 4, "did you mean 'trim'?"),
        (output("a.json", more='trim = "yes"'), 4, "true or false"),
        (output("a.json", more="\n# wide\npadding = 9999"), 6, "from 0 to 256"),
        (output("a.json", more="padding = [1, 2]"), 4, "only one value"),
        (output("a.json", more="padding = true"), 4, "needs a value"),
        (output("a.json", more='offset = "1,1"'), 4, "'offset' needs 'grid'"),
        (output("a.what"), 2, "names no format"),
        (output("{nmae}.json"), 2, "{nmae}"),
        (output("a.json", "art/none.png"), 3, "is missing"),
        (output("a.json", "art/*.gif"), 3, "nothing matches"),
        (output("a.json", "art\\run.png"), 3, "backslash"),
        ('[[output]]\nto = "a.json"\nform = "art"\n', 3, "did you mean 'from'?"),
        ('[[output]]\nfrom = "art"\n', 1, "needs 'to'"),
        (output("a.json", more='animation = "fly"'), 1, "fly"),
    ],
)
def test_a_mistake_has_its_line_and_the_rest_is_built(build, text, line, words):
    report = build(output("good.gif") + text)
    assert [error["line"] for error in report["errors"]] == [line + 4] and words in report["errors"][0]["message"]
    assert with_status(report, "built") == ["good.gif"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (output("a.json", "art\\cat.png"), 3, "backslash"),
        (output("a.json", more="layout = rows"), 4, "quotes"),
        ("\n[[outputs]]\n", 2, "[[output]]"),
        ('# one\n[output]\nto = "a"', 2, "double brackets"),
        ("", 1, "no [[output]]"),
        ("\n# caf\xe9".encode("latin-1"), 2, "UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_says_where(build, text, line, words):
    (error,) = build(text)["errors"]
    assert error["line"] == line and words in error["message"]


def test_one_bad_input_does_not_stop_the_rest(build):
    Path("art/bad.png").write_bytes(b"no picture")
    report = build(EACH + output("game/Cat.xml", "art/dog.png"))
    assert with_status(report, "built") == ["game/cat.json", "game/dog.json"]
    assert ["bad.png" in error["message"] for error in report["errors"]] == [True, False]
    assert "also written" in report["errors"][1]["message"]


def test_a_pack_with_a_bad_file_is_written_without_it_and_fails_until_it_is_mended(build):
    Path("art/bad.png").write_bytes(b"no picture")
    for text in (output("game/all.json", "art"), None):
        assert "bad.png" in build(text)["errors"][0]["message"] and Path("game/all.png").exists()
    Path("art/bad.png").unlink()
    assert build()["ok"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows(build, encoding):
    text = "[[output]]\r\nTo = 'game\\{name}.json'\r\nfrom = ['ART\\C*.PNG', \"Art\\\\Dog.png\"]\r\n"
    assert with_status(build(text.encode(encoding)), "built") == ["game/cat.json", "game/dog.json"]


def test_a_glob_does_not_match_the_builds_own_files(build):
    assert len(build(output("art/{name}-big.png", "**/*.png", "scale = 2"))["outputs"]) == 2
    assert len(with_status(build(), "fresh")) == len(build()["outputs"]) == 2
    Path("art/dog.png").unlink()
    assert build()["left_over"] == ["art/dog-big.png"] and Path("art/dog-big.png").exists()


def test_watching_follows_the_art_and_outlives_a_mistake():
    Path("spriteloom.toml").write_text(EACH)
    command, environment = [*COMMAND, "build", "--watch", "--json"], os.environ | {"PYTHONPATH": ROOT}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as watch:
        try:
            reports = map(json.loads, watch.stdout)
            assert len(with_status(next(reports), "built")) == 2
            Path("art/cat.png").write_bytes(b"half written")
            assert with_status(next(reports), "failed") == ["game/cat.json"]
            draw("art/cat.png", 9)
            assert with_status(next(reports), "built") == ["game/cat.json"]
            Path("spriteloom.toml").write_text(EACH + output("dog.gif", "art/dog.png"))
            assert with_status(next(reports), "built") == ["dog.gif"]
        finally:
            watch.kill()


def test_every_setting_of_an_export_is_a_key(build):
    report = build("".join(output(f"{n}.json", more=f"{each.flag[2:]} = {{}}") for n, each in enumerate(SETTINGS)))
    assert len(report["errors"]) == len(SETTINGS)
    assert not any("is not a key" in error["message"] for error in report["errors"])


def test_saved_exports_build_the_files_that_they_export(build):
    from tests.app.test_export_command import save_project

    game, quoted = Path("game").absolute(), "a 'b'.bmp" if sys.platform == "win32" else 'a "b".bmp'
    jobs = [
        ExportJob(game / "{name}.json", "json-array", trim=True, padding=3, merge=False, scale=2),
        ExportJob(game / quoted, "bmp", layout=ExportLayout.GRID, depth=Depth.RGB, key_colour=(1, 2, 3)),
        ExportJob(game / "list.txt", "jinja", template=Path("list.j2").absolute(), scale=0.5, more_scales=(1, 2)),
        ExportJob(game / "m.png", "mask", sprite="s.png", grow=-1),
        ExportJob(game / "a.gif", "gif", animations=(keyed_document(0).animations[0].name,)),
    ]
    Path("list.j2").write_text("{{ frames | length }}")
    save_project(*jobs)
    assert main(["export", "hero.loom"]) == 0
    exported = contents("game")
    shutil.rmtree("game")
    assert add_saved_exports(Path("spriteloom.toml"), Path("hero.loom"), jobs) == (jobs, [])
    assert build()["ok"] and contents("game") == exported
    changed = jobs[0].but(padding=1)
    assert add_saved_exports(Path("spriteloom.toml"), Path("hero.loom"), [changed, *jobs[1:]]) == ([], [changed])


def test_clean_up_is_an_option_of_an_output(build):
    pixels = np.zeros((8, 8, 4), np.uint8)
    pixels[3:5, 3:5] = 200, 0, 0, 255
    Image.fromarray(pixels).save("dot.png")
    assert build(output("out.png", "dot.png", 'whole = true\noutline = "#0000ff"\noutline-corners = true'))["ok"]
    assert (np.array(Image.open("out.png").convert("RGBA")) == (0, 0, 255, 255)).all(2).sum() == 12


def test_a_prefab_that_was_edited_in_unity_is_kept_and_leaves_nothing_stale(build):
    assert build('[[output]]\nto = "Assets/cat.png"\nfrom = ["art/cat.png"]\nformat = "unity"\n')["ok"]
    Path("Assets/cat.prefab").write_text("mine")
    draw("art/cat.png", 3)
    assert build()["ok"] and build(None, "--check")["ok"]
    assert Path("Assets/cat.prefab").read_text() == "mine"
