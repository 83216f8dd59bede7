import json
import subprocess
import sys

import pytest
from PIL import Image

from app.cli.main import main
from core.base.geometry import Rect
from core.compositor.cutout import cut_out
from tests.core.checks.planted_flaws import painted
from tests.core.checks.sheets import walkers


def saved(document, path):
    Image.fromarray(cut_out(document).stored).convert("RGB").save(path)
    return str(path)


@pytest.fixture
def clean(tmp_path):
    return saved(walkers(), tmp_path / "clean.png")


@pytest.fixture
def flawed(tmp_path):
    holed = painted(walkers(), Rect(47, 19, 2, 2), ..., (255, 0, 255, 255))
    return saved(painted(holed, Rect(98, 3, 1, 1), ..., 255), tmp_path / "flawed.bmp")


@pytest.mark.parametrize("options", [[], ["--fps", "10"], ["--fps", "12"], ["--fps", "24", "--tick-rate", "120"]])
def test_a_clean_sheet_passes(clean, capsys, options):
    assert main(["check", clean, *options]) == 0
    assert capsys.readouterr().out.startswith(f"{clean}: nothing looks wrong")


def test_findings_fail_and_say_where(flawed, capsys):
    assert main(["check", flawed]) == 1
    hole, stray, total = capsys.readouterr().out.splitlines()
    assert hole == f"{flawed}: key-inside: frame 1: 4 pixels of the key inside the figure, at 47,19"
    assert stray == f"{flawed}: stray: frame 3: 1 pixel away from the figure, at 98,3"
    assert total.startswith(f"{flawed}: 2 findings")


def test_json_lists_the_findings(flawed, capsys):
    assert main(["check", flawed, "--json", "--fps", "24", "--skip", "stray"]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [(each["kind"], each["frame"], each["animation"]) for each in findings] == [
        ("key-inside", 1, None),
        ("timing", None, "row 1"),
        ("timing", None, "row 2"),
    ]
    assert findings[0]["rect"] == [47, 19, 2, 2]


def test_strict_counts_minor_findings(clean, capsys):
    assert main(["check", clean, "--fps", "8"]) == 0
    assert "--strict" in capsys.readouterr().out
    assert main(["check", clean, "--fps", "8", "--strict"]) == 1
    assert "125 ms is 7.50 ticks at 60 Hz" in capsys.readouterr().out


def test_a_mask_file_is_checked_against_its_sprite(tmp_path, capsys):
    document = walkers(rule="mask")
    sprite, mask = saved(document, tmp_path / "hero.bmp"), document.transparency.plane.read() == 0
    Image.fromarray(mask).save(tmp_path / "good.bmp")
    mask[19, 47] = True
    Image.fromarray(mask).save(tmp_path / "bad.bmp")
    assert main(["check", sprite, "--mask", str(tmp_path / "good.bmp")]) == 0
    assert main(["check", sprite, "--mask", str(tmp_path / "bad.bmp")]) == 1
    assert "mask-mismatch: frame 1: 1 pixel of art outside the mask, at 47,19" in capsys.readouterr().out


def test_a_file_that_cannot_be_read_is_named(tmp_path, capsys):
    assert main(["check", str(tmp_path / "gone.png"), "--json"]) == 1
    output = capsys.readouterr()
    assert not output.out and "gone.png" in output.err


@pytest.mark.parametrize("options", [["--skip", "holes"], ["--tick-rate", "0"]])
def test_a_wrong_call_exits_2(clean, capsys, options):
    with pytest.raises(SystemExit, match="2"):
        main(["check", clean, *options])
    assert options[1] in capsys.readouterr().err


def test_it_loads_no_qt(flawed):
    code = "import sys; from app.cli.main import main; main(sys.argv[1:]); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, "check", flawed], capture_output=True).returncode == 0
