"""The one way in which files are written: whole, or not at all."""

import os
import shutil
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from core.base.errors import Refusal, naming

_SYNCS_AT_ONCE = 8  # a sync is spent waiting for the disk, so several overlap well

Stamp = tuple[int, int]


def stamp_of(path: Path) -> Stamp | None:
    """Changes whenever the file is written. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def write_files(files: Iterable[tuple[Path, bytes]], protected: Collection[Path] = ()) -> list[Path]:
    """Stage every file beside its target, then rename them all. No path in `protected` is ever replaced."""
    inputs = {_identity(path) for path in protected if path.exists()}
    staged: list[tuple[Path, Path, Path]] = []
    try:
        for path, content in files:
            with naming(path):
                target = Path(os.path.realpath(path))  # a link stays a link
                _check_replaceable(target, inputs)
                target.parent.mkdir(parents=True, exist_ok=True)
                temporary = target.with_name(f".spriteloom-{os.urandom(6).hex()}.tmp")
                staged.append((path, temporary, target))
                temporary.write_bytes(content)
        with ThreadPoolExecutor(_SYNCS_AT_ONCE) as pool:
            list(pool.map(lambda entry: _finish(*entry), staged))
        for path, temporary, target in staged:
            with naming(path):
                temporary.replace(target)
    except BaseException:
        for _, temporary, _ in staged:
            with suppress(OSError):
                temporary.unlink()
        raise
    for folder in {target.parent for _, _, target in staged}:
        with suppress(OSError):  # Windows and some network drives cannot sync a folder
            _sync(folder, os.O_RDONLY)
    return [path for path, _, _ in staged]


def _check_replaceable(target: Path, inputs: set[tuple[int, int]]) -> None:
    if not target.exists():
        return
    if _identity(target) in inputs:
        raise Refusal("this is an input, and an input is never replaced; choose another name")
    if not target.is_file():
        raise Refusal("this is a folder or a device, not a file")
    if not os.access(target, os.W_OK):
        raise Refusal("the file is read-only")


def _finish(path: Path, temporary: Path, target: Path) -> None:
    with naming(path):
        _sync(temporary, os.O_RDWR)
    with suppress(OSError):  # a new file has no permissions to keep, and some drives have none at all
        shutil.copymode(target, temporary)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
