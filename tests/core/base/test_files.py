"""Every file is the whole old one or the whole new one, whatever happens."""

import errno
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import Mock

import pytest

from core.base.errors import FileError
from core.base.files import write_files

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, resource limits and permission bits")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_no_file_of_a_set_is_replaced_unless_all_can_be(tmp_path):
    (first := tmp_path / "a").write_bytes(b"old")
    (tmp_path / "b").mkdir()
    with pytest.raises(FileError, match="b: this is a folder"):
        write_files([(first, b"new"), (tmp_path / "b", b"new")])
    assert first.read_bytes() == b"old"
    assert names(tmp_path) == ["a", "b"]


@posix_only
def test_a_link_stays_a_link_and_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").write_bytes(b"old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    write_files([(link, b"new")])
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)
    with pytest.raises(FileError, match="input"):
        write_files([(link, b"newer")], protected=[real])


@posix_only
def test_running_out_of_room_midway_keeps_the_old_file(tmp_path):
    import resource

    (path := tmp_path / "hero.loom").write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(FileError, match=r"hero\.loom"):
            write_files([(path, bytes(10_000))])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == b"old"
    assert names(tmp_path) == ["hero.loom"]


@posix_only
def test_a_read_only_folder_is_refused_by_name():
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as name:
        (path := Path(name) / "hero.loom").write_bytes(b"old")
        path.parent.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            with pytest.raises(FileError, match=r"hero\.loom: Permission denied"):
                write_files([(path, b"new")])
        finally:
            os.seteuid(user)
        assert path.read_bytes() == b"old"


@posix_only
def test_200_kills_during_edits_saves_and_exports_leave_only_whole_files(tmp_path):
    command = [sys.executable, "-m", "tests.core.base.kill_trial", tmp_path, "200"]
    trial = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=900)
    assert trial.returncode == 0, trial.stderr
    kills, versions_seen = map(int, trial.stdout.split())
    assert kills == 200
    assert versions_seen > 20


def lock(monkeypatch, name, times):
    """Renames to or from this file fail so many times, as on Windows while another program has it open."""
    rename, refusals = Path.replace, iter(range(times))

    def replace(source, target):
        if name in (source.name, target.name) and next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "The file is in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(time, "sleep", lambda _: None)


def test_a_file_that_is_locked_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_bytes(b"old")
    lock(monkeypatch, "a", 3)
    write_files([(path, b"new"), (tmp_path / "b", b"new")])
    assert path.read_bytes() == b"new" and names(tmp_path) == ["a", "b"]


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("locked", ["a", "c", "stale", "staler"])
def test_a_file_that_stays_locked_undoes_the_whole_set(locked, has_links, tmp_path, monkeypatch):
    before = {name: name.encode() for name in ("a", "c", "stale", "staler")}
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    lock(monkeypatch, locked, 99)
    if not has_links:
        monkeypatch.setattr(os, "link", Mock(side_effect=OSError))
    files = [(tmp_path / name, b"new") for name in ("a", "new/folder/b", "c")]
    with pytest.raises(FileError, match=f"{locked}: The file is in use"):
        write_files(files, remove=[tmp_path / "stale", tmp_path / "staler"])
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_inputs_are_told_apart_on_a_drive_that_numbers_no_files(tmp_path, monkeypatch):
    for name in ("input", "output"):
        (tmp_path / name).write_bytes(b"old")
    real = Path.stat
    monkeypatch.setattr(Path, "stat", lambda path, **more: os.stat_result((real(path)[0], 0, *real(path)[2:])))
    write_files([(tmp_path / "output", b"new")], protected=[tmp_path / "input"])
    with pytest.raises(FileError, match="this is an input"):
        write_files([(tmp_path / "input", b"new")], protected=[tmp_path / "input"])
    assert [(tmp_path / name).read_bytes() for name in ("input", "output")] == [b"old", b"new"]
