import json

import numpy as np
import pytest
from PIL import Image

from app.cli.main import main

KEY, GREEN = (255, 0, 255), (0, 160, 0)


@pytest.fixture(autouse=True)
def sheet(tmp_path, monkeypatch):
    """Three cells of 16x16 on a key. The figure in the second is two pixels right of its place."""
    monkeypatch.chdir(tmp_path)
    pixels = np.full((16, 48, 3), KEY, np.uint8)
    for left in (5, 23, 37):
        pixels[4:12, left : left + 6] = GREEN
    Image.fromarray(pixels).save("in.png")
    return pixels


def exported(flags, source="in.png"):
    assert main(f"export {source} --grid 16x16 -o out.png {flags}".split()) == 0
    return np.array(Image.open("out.png").convert("RGBA"))


def pivots(flags, capsys):
    assert main(f"info in.png --grid 16x16 --json {flags}".split()) == 0
    return [frame["pivot"] for frame in json.loads(capsys.readouterr().out)["frames"]]


def test_fringe(sheet):
    sheet[4:12, 4] = 204, 32, 204
    Image.fromarray(sheet).save("in.png")
    assert exported("--key #ff00ff")[8, 4, 3] == 255
    assert exported("--key #ff00ff --remove-fringe")[8, 4, 3] == 0


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_outline_then_bleed(sheet, mode):
    Image.fromarray(sheet).convert(mode, palette=Image.Palette.ADAPTIVE).save("in.png")
    assert exported("--outline #000080 --outline-width 2")[8, 2:6, 3].tolist() == [0, 255, 255, 255]
    row = exported("--outline #000080 --bleed 2")[8].tolist()
    assert row[2:6] == [[0, 0, 128, 0], [0, 0, 128, 0], [0, 0, 128, 255], [*GREEN, 255]]


def test_a_pack_is_cleaned_too(sheet):
    sheet[4:12, 4] = 204, 32, 204
    Image.fromarray(sheet).save("walk.png")
    pixels = exported("--key #ff00ff --remove-fringe --outline #000080", "in.png walk.png")
    assert {tuple(each) for each in pixels[pixels[..., 3] > 0][:, :3].tolist()} == {GREEN, (0, 0, 128)}


def test_key_to_alpha_and_back(capsys):
    exported("--key-to-alpha")
    for arguments, key in (("in.png --key-to-alpha", None), ("out.png --key none --alpha-to-key", "#ff00ff")):
        main(f"info --json {arguments}".split())
        assert json.loads(capsys.readouterr().out)["key"] == key


@pytest.mark.parametrize("method", ["feet", "mass", "overlap"])
def test_aligning(method, capsys):
    assert pivots(f"--align-by {method}", capsys) == [[8, 16], [10, 16], [8, 16]]


def test_pivot_spots(capsys):
    assert pivots("--pivot top-right", capsys) == [[16, 0]] * 3
    assert pivots("--pivot bottom-left --pivot-on-art", capsys) == [[5, 12], [7, 12], [5, 12]]


@pytest.mark.parametrize("flags", ["--outline-width 2", "--fringe-tolerance 0", "--alpha-to-key --bleed 1"])
def test_options_that_would_do_nothing_are_refused(flags):
    with pytest.raises(SystemExit, match="2"):
        exported(flags)
