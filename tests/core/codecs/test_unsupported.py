import json
import re

import pytest

from core.base.errors import FileError
from core.codecs.palettes import read_palette
from core.importers.images import read_rgba
from tests.core.importers.samples import noise, opened, saved

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"
ZIP = b"PK\3\4" + bytes(26)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.blend", b"\x28\xb5\x2f\xfd" + bytes(40), "Blender.*PNG frames"),
        ("a.png", ZIP + b"mimetypeapplication/x-krita", "Krita"),
        ("a.PYXEL", ZIP, "Pyxel"),
        ("a.png", ZIP, "zip archive.*unpack"),
        ("a.png", b'\xef\xbb\xbf<?xml version="1.0"?>\n<!-- by hand -->\n<svg>', "SVG"),
        ("a.gif", b"\n<!DOCTYPE html><html>", "web page"),
        ("a.gif", b"\0\0\0\x20ftypisom" + bytes(20), "video"),
        ("a.jpg", b"\0\0\0\x20ftypmif1\0\0\0\0mif1avif", "AVIF"),
        ("._a.png", b"\0\5\x16\7\0\2\0\0Mac OS X        ", "macOS"),
        ("a.ase", b"ASEF\0\1" + bytes(200), "Adobe swatch"),
        ("a.json", b'{"modelVersion":2,"piskel":{}}', "Piskel"),
        *((f"a{suffix}", POINTER, "git lfs pull") for suffix in (".png", ".aseprite", ".psd", ".json", ".loom")),
        ("a.dat", bytes(range(200)), "not a picture in any format"),
        ("a.txt", b"BMX tricks, and how to draw them", "not a picture in any format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named_and_not_called_damaged(tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=said) as error:
        opened(tmp_path / name)
    assert error.value.path.name == name and "damaged" not in error.value.cause


def test_every_route_names_the_file_and_its_format(tmp_path):
    good, bad, atlas = saved(noise(1, 4, 4), tmp_path / "a1.png"), tmp_path / "a2.png", tmp_path / "a.json"
    bad.write_bytes(POINTER)
    frames = [{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}]
    atlas.write_text(json.dumps({"frames": frames, "meta": {"image": bad.name}}))
    for route in (
        lambda: opened(good, bad),
        lambda: opened(atlas),
        lambda: opened(good, mask=bad),
        lambda: read_rgba(bad),
        lambda: read_palette(bad),
    ):
        with pytest.raises(FileError, match=r"a2\.png.*Git LFS pointer"):
            route()
    problems = [str(problem) for problem in opened(tmp_path).problems]  # a pack opens without its bad files
    assert problems and all(re.search(r"a2\.png.*Git LFS pointer", problem) for problem in problems)
    with pytest.raises(FileError, match="a picture, not a palette"):
        read_palette(good)


def test_a_project_that_is_cut_short_is_not_called_an_archive(tmp_path):
    (tmp_path / "a.loom").write_bytes(ZIP)
    with pytest.raises(FileError) as error:
        opened(tmp_path / "a.loom")
    assert "unpack" not in error.value.cause
