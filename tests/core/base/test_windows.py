"""Writing files on Windows, with its real locks, attributes and reserved names."""

import errno
import stat
import sys
import threading
from pathlib import Path

import pytest

from core.base.errors import FileError, file_errors
from core.base.files import write_files
from core.base.names import file_name
from core.base.windows import hide

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has these rules")
DEVICES = ["CON", "nul.png", "Aux.tar.gz", "con .png", "COM1", "lpt².json", "CONOUT$"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", DEVICES)
def test_an_animation_named_like_a_device_gets_another_file_name(name):
    assert file_name(name) == f"_{name}"


def test_other_names_lose_only_what_windows_cannot_hold():
    names = ["console", "com10.png", "run. ", "a:b?", ".."]
    assert list(map(file_name, names)) == ["console", "com10.png", "run", "a_b_", "_"]


@windows_only
@pytest.mark.parametrize("name", [*DEVICES, "con/a.png", "hero.png:stream", "what?.png"])
def test_a_reserved_name_is_refused_and_nothing_is_written(name, tmp_path):
    with pytest.raises(FileError, match="Windows"):
        write_files([(tmp_path / "fine.png", b"new"), (tmp_path / name, b"new")])
    assert contents(tmp_path) == {}


@windows_only
def test_a_file_with_a_leading_dot_is_hidden_and_can_be_written_again(tmp_path):
    record, picture = tmp_path / ".hero.json.spriteloom", tmp_path / "hero.png"
    for content in (b"first", b"second"):
        write_files([(record, content), (picture, content)])
        assert contents(tmp_path) == {record.name: content, picture.name: content}
        assert record.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN
        assert not picture.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN


@windows_only
def test_hiding_needs_no_dot(tmp_path):
    """Wine shows every name with a leading dot as hidden, so only this tells there whether the attribute is set."""
    (path := tmp_path / "record").touch()
    hide(path)
    assert path.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN


@windows_only
@pytest.mark.parametrize("held", ["a", "b", "stale"])
def test_a_file_that_another_program_keeps_open_is_named_and_nothing_changes(held, tmp_path):
    write_files((tmp_path / name, b"old") for name in ("a", "b", "stale"))
    with (tmp_path / held).open("rb"), pytest.raises(FileError, match=f"{held}: .*(another pro|[Ss]haring violation)"):
        write_files([(tmp_path / "a", b"new"), (tmp_path / "b", b"new")], remove=[tmp_path / "stale"])
    assert contents(tmp_path) == {"a": b"old", "b": b"old", "stale": b"old"}


@windows_only
def test_a_file_that_is_open_for_a_moment_is_waited_for(tmp_path):
    (path := tmp_path / "a").write_bytes(b"old")
    threading.Timer(0.1, path.open("rb").close).start()
    write_files([(path, b"new"), (tmp_path / "b", b"new")])
    assert contents(tmp_path) == {"a": b"new", "b": b"new"}


@windows_only
@pytest.mark.parametrize("length", [10, 300])
def test_a_long_path_that_windows_calls_missing_is_explained(length):
    path = Path("C:/", *["folder"] * (length // 7), "hero.png")
    with pytest.raises(FileError) as raised, file_errors(path):
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", str(path))
    assert ("too long" in raised.value.cause) == (length > 259)
