import json
import subprocess
import sys

import numpy as np
import pytest

from app.cli.main import main
from core.base.progress import Progress
from core.importers.loom import ProjectEncoder
from tests.core.analysis.slicing.sketches import ambiguous
from tests.core.importers.samples import noise, opened, packed_atlas, rgba_in, saved
from tests.core.sources.test_write_back import painted


@pytest.fixture
def run(capsys):
    def run(*words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as wrong_call:
            code = wrong_call.code
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def keyed(tmp_path):
    pixels = noise(1, 8, 4)
    pixels[0] = 255, 0, 255, 255
    return saved(pixels[..., :3], tmp_path / "a.bmp"), pixels


def test_a_masks_suffix_chooses_polygons_or_packed_bits(run, keyed, tmp_path):
    opening = keyed[0], "--grid", "4x4", "--key", "#FF00FF"
    assert run("mask", *opening, "-o", tmp_path / "a.json", "--tolerance", "0", "--scale", "2")[0] == 0
    [polygon] = json.loads((tmp_path / "a.json").read_text())["frames"][0]["polygons"]
    assert polygon == {"points": [[0, 2], [8, 2], [8, 8], [0, 8]], "holes": []}
    assert run("mask", *opening, "-o", tmp_path / "a.bin", "--target", "arduboy", "--picture", "none")[0] == 0
    assert (tmp_path / "a.bin").read_bytes()[:4] == bytes([0b1110] * 4)
    assert run("mask", *opening, "-o", tmp_path / "b.json", "--tolerance", "nan")[0] == 2


def test_info(run, keyed):
    code, out, _ = run("info", keyed[0], "--grid", "4x4", "--key", "#FF00FF", "--fps", "60", "--json")
    facts = json.loads(out)
    assert (code, facts["size"], facts["key"]) == (0, [8, 4], "#ff00ff")
    assert [frame["rect"] for frame in facts["frames"]] == [[0, 0, 4, 4], [4, 0, 4, 4]]
    assert [(step["frame"], step["ms"]) for step in facts["animations"][0]["steps"]] == [(0, 1000 / 60), (1, 1000 / 60)]
    assert "2 steps, 0.2 s, forward, looping" in run("info", keyed[0], "--grid", "4x4")[1]


def test_partial_cells_are_reported(run, keyed):
    assert run("info", keyed[0], "--grid", "4x4")[2] == ""
    assert "padded" in run("info", keyed[0], "--grid", "5x4")[2]


def test_info_points_to_a_descriptor(run, tmp_path):
    packed_atlas(tmp_path, "hash")[0].rename(tmp_path / "page.json")
    assert "page.json" in run("info", tmp_path / "page.png")[2]


@pytest.mark.parametrize("mode", ["copy", "key", "mask", "alpha"])
def test_render_clips_and_keys(run, keyed, tmp_path, mode):
    (path, pixels), expected = keyed, noise(2, 6, 6)
    options = "--grid", "4x4", "--key", "#ff00ff", "--background", saved(expected, tmp_path / "back.png")
    assert (
        run("render", path, *options, "--frame", 1, "--mode", mode, "--at", "-1,3", "-o", tmp_path / "out.png")[0] == 0
    )
    first = int(mode != "copy")
    expected[3 + first :, :3] = pixels[first:3, 5:]
    np.testing.assert_array_equal(rgba_in(tmp_path / "out.png"), expected)


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (("--grid", "0x8"), 2, "--grid"),
        (("--offset", "1,1"), 2, "needs --grid"),
        (("--key", "#ff0000..#00ff00"), 2, "channel"),
        (("--key", "index:3"), 1, "no palette"),
        (("--whole", "--frame", "1"), 1, "no frame 1"),
        (("--mask", "gone.bmp"), 1, "gone.bmp"),
    ],
)
def test_one_message_and_no_file(run, keyed, tmp_path, words, code, cause):
    got, _, message = run("render", keyed[0], *words, "-o", tmp_path / "out.png")
    assert (got, message.count("\n")) == (code, 1) and cause in message
    assert not (tmp_path / "out.png").exists()


def test_a_project_never_silently_exports_stale_pixels(run, tmp_path):
    source, project = saved(noise(1, 4, 4), tmp_path / "a.png"), tmp_path / "a.loom"
    document = opened(source, whole=True).document

    def exported(*options):
        code, _, message = run("export", project, *options, "--format", "frames", "-o", tmp_path / "out")
        return (None if code else rgba_in(tmp_path / "out/0000.png")[1:].tolist()), message

    old, new = noise(1, 4, 4)[1:].tolist(), noise(2, 4, 4)[1:].tolist()
    project.write_bytes(ProjectEncoder().encode(document, project, Progress()))
    assert exported() == (old, "")
    saved(noise(2, 4, 4), source)
    pixels, message = exported()
    assert pixels == new and "a.png" in message
    project.write_bytes(ProjectEncoder().encode(painted(document, (0, 0), (1,) * 4), project, Progress()))
    pixels, message = exported()
    assert pixels is None and "--pixels" in message
    assert (exported("--pixels", "project")[0], exported("--pixels", "source")[0]) == (old, new)
    source.write_bytes(source.read_bytes()[:60])
    assert exported()[0] is None
    source.unlink()
    pixels, message = exported()
    assert pixels == old and "missing" in message


def test_a_file_loads_only_what_it_needs(tmp_path):
    path, _ = packed_atlas(tmp_path, "libgdx-new")
    script = f"import sys; from app.cli.main import main; main(['info', {str(path)!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "core.importers.atlas.libgdx" in loaded
    assert not {
        "PySide6",
        "numba",
        "scipy",
        "core.analysis.slicing.detect",
        "core.importers.aseprite",
        "pyexpat",
    } & set(loaded)


def test_values_and_file_names_may_start_with_a_minus_and_a_digit(run, keyed, monkeypatch):
    path, pixels = keyed
    monkeypatch.chdir(path.parent)
    path.rename("-1.bmp")
    assert run("render", "-1.bmp", "--whole", "--at", "-1,-2", "-o", "-2.png")[0] == 0
    assert rgba_in(path.with_name("-2.png")).shape[:2] == (pixels.shape[0] - 2, pixels.shape[1] - 1)


def test_an_unsure_cut_is_reported_with_the_options_that_give_the_runner_up(run, tmp_path):
    path = saved(ambiguous().sheet.layers[0].plane.read(), tmp_path / "posts.png")
    _, out, err = run("info", path, "--json")
    assert json.loads(out)["unsure"]
    assert json.loads(out)["runner_up"]["grid"]["cell"] == [12, 16]
    assert "The cut is unsure. --grid 12x16 (4 frames) fits nearly as well." in err
    assert "unsure" in run("export", path, "-o", tmp_path / "out.json")[2]
    _, out, err = run("info", path, "--json", "--grid", "12x16")
    assert (json.loads(out)["unsure"], len(json.loads(out)["frames"]), err) == (False, 4, "")
