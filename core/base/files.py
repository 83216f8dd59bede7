"""The one way in which files are written: all of a set and each one whole, or none."""

import errno
import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from core.base.errors import FileError, UserError, file_errors
from core.base.file_lookup import file_key
from core.base.names import fault_on_windows
from core.base.windows import hide

_SYNCS_AT_ONCE = 8  # a sync is spent waiting for the disk, so several overlap well
_RETRY_WAITS = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds; virus scanners and engines hold a file only briefly
_LOCKED = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY)


Stamp = tuple[int, int]


class _Rename(NamedTuple):
    path: Path  # as the caller knows it
    target: Path
    staged: Path | None  # None if the target is to be removed
    backup: Path  # has the old file while the set is being renamed


def stamp_of(path: Path) -> Stamp | None:
    """Changes whenever the file is written. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def digest_of(content: bytes) -> str:
    """Version control may change the line ends of a text file, which is no edit."""
    is_text = b"\0" not in content[:8000]
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()[:32]


def check_name(path: Path) -> None:
    """Refuses a path that no file can have on this system."""
    if sys.platform == "win32":
        for name in path.parts[bool(path.anchor) :]:
            if fault := fault_on_windows(name):
                raise FileError(path, f"{fault}; choose another name")


def write_files(
    files: Iterable[tuple[Path, bytes]], protected: Collection[Path] = (), remove: Iterable[Path] = ()
) -> None:
    """Stage every file beside its target, delete those in `remove` and rename the rest. A failure undoes all of it.

    No path in `protected` is ever replaced or deleted.
    """
    inputs = {_identity(path) for path in protected if path.exists()}
    renames: list[_Rename] = []
    new_folders: list[Path] = []
    try:
        for path, content in files:
            check_name(path)
            with file_errors(path):
                target = Path(os.path.realpath(path))  # a link stays a link
                _check_replaceable(target, inputs)
                if not target.parent.exists():
                    new_folders += [folder for folder in reversed(target.parents) if not folder.exists()]
                    target.parent.mkdir(parents=True, exist_ok=True)
                staged = _temporary_beside(target)
                renames.append(_Rename(path, target, staged, _temporary_beside(target)))
                staged.write_bytes(content)
        with ThreadPoolExecutor(_SYNCS_AT_ONCE) as pool:
            list(pool.map(_finish, renames))
        for path in remove:
            with file_errors(path):
                _check_replaceable(path, inputs)
            # First, or after a kill an export's new record would no longer know of it.
            renames.insert(0, _Rename(path, path, None, _temporary_beside(path)))
        _rename_all(renames)
    except BaseException:
        _delete(rename.staged for rename in renames)
        for folder in reversed(new_folders):
            with suppress(OSError):
                folder.rmdir()
        raise
    for folder in {rename.target.parent for rename in renames}:
        with suppress(OSError):  # Windows and some network drives cannot sync a folder
            _sync(folder, os.O_RDONLY)


def _rename_all(renames: Sequence[_Rename]) -> None:
    done: list[_Rename] = []
    try:
        for rename in renames:
            with file_errors(rename.path):
                if rename.staged is None:
                    _replace(rename.target, rename.backup)
                else:
                    if len(renames) > 1 and rename.target.exists():
                        _back_up(rename)
                    _replace(rename.staged, rename.target)
            done.append(rename)
    except BaseException as error:
        _delete(rename.backup for rename in renames[len(done) :])
        if stuck := [rename for rename in reversed(done) if not _undone(rename)]:
            kept = f"; its old content is in {stuck[0].backup.name}" if stuck[0].backup.exists() else ""
            raise FileError(stuck[0].path, f"this could not be put back after a failure ({error}){kept}") from error
        raise
    _delete(rename.backup for rename in renames)


def _back_up(rename: _Rename) -> None:
    """The target stays in place, so that it is never missing."""
    if sys.platform != "win32":  # there, a link to a file that another program has open could not be deleted again
        with suppress(OSError):  # some drives have no hard links
            os.link(rename.target, rename.backup)
            return
    shutil.copy2(rename.target, rename.backup)


def _undone(rename: _Rename) -> bool:
    try:
        if os.path.lexists(rename.backup):
            _replace(rename.backup, rename.target)
        else:
            rename.target.unlink()
    except OSError:
        return False
    return True


def _replace(source: Path, target: Path) -> None:
    _when_unlocked(partial(source.replace, target))


def _when_unlocked(change: Callable[[], object]) -> None:
    """Tries again for a second while another program has the file open."""
    for wait in _RETRY_WAITS:
        try:
            change()
            return
        except OSError as error:
            if error.errno not in _LOCKED:
                raise
            time.sleep(wait)
    change()


def _temporary_beside(path: Path) -> Path:
    return path.with_name(f".spriteloom-{os.urandom(6).hex()}.tmp")


def _delete(paths: Iterable[Path | None]) -> None:
    for path in filter(None, paths):
        with suppress(OSError):
            _when_unlocked(path.unlink)


def _check_replaceable(target: Path, inputs: set[Hashable]) -> None:
    if not target.exists():
        return
    if _identity(target) in inputs:
        raise UserError("this is an input, and an input is never replaced; choose another name")
    if not target.is_file():
        raise UserError("this is a folder or a device, not a file")
    if not os.access(target, os.W_OK):
        raise UserError("the file is read-only")


def _finish(rename: _Rename) -> None:
    assert rename.staged
    with file_errors(rename.path):
        _sync(rename.staged, os.O_RDWR)
        if rename.target.name.startswith("."):
            hide(rename.staged)
    with suppress(OSError):  # a new file has no permissions to keep, and some drives have none at all
        shutil.copymode(rename.target, rename.staged)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _identity(path: Path) -> Hashable:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else file_key(path)  # some network drives number no files
