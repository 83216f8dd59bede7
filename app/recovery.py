"""Recovery copies on disk. Each running editor has a locked folder; an unlocked one was left by a crash."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from app.folders import state_folder
from core.base.errors import file_errors
from core.base.files import Stamp, write_files


class RecoveryOrigin(msgspec.Struct):
    """Where a recovery copy's document belongs. Names are bytes, because a file's name need not be Unicode."""

    name: bytes = b"Recovered"
    project: bytes | None = None
    inputs: tuple[bytes, ...] = ()
    stamp: Stamp | None = None


class RecoveryFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path / "lock"))
        self._lock.setStaleLockTime(0)  # stale only when its process has gone, however old it is

    @classmethod
    def create(cls) -> "RecoveryFolder":
        with file_errors(_recovery_root()):
            _recovery_root().mkdir(parents=True, exist_ok=True)
            folder = cls(Path(tempfile.mkdtemp(dir=_recovery_root())))
        folder._lock.tryLock(0)
        return folder

    @classmethod
    def abandoned(cls) -> Iterator["RecoveryFolder"]:
        """The folders that crashes left. Each is now locked, so that no other editor offers the same work."""
        with suppress(OSError):
            for path in sorted(_recovery_root().iterdir()):
                folder = cls(path)
                # An empty one may belong to an editor that is about to lock it.
                if path.is_dir() and any(path.iterdir()) and folder._lock.tryLock(0):
                    yield folder

    def copies(self) -> list[Path]:
        """The latest work comes last, so that it ends in front when all are opened."""
        return sorted(self.path.glob("*.loom"), key=lambda copy: copy.stat().st_mtime_ns)

    def release(self) -> None:
        """Unlocks the folder, and deletes it unless it holds copies."""
        self._lock.unlock()
        if not self.copies():
            shutil.rmtree(self.path, ignore_errors=True)


def write_copy(copy: Path, content: bytes, origin: RecoveryOrigin) -> None:
    write_files([(copy.with_suffix(".origin"), msgspec.msgpack.encode(origin)), (copy, content)])


def origin_of(copy: Path) -> RecoveryOrigin:
    try:
        return msgspec.msgpack.decode(copy.with_suffix(".origin").read_bytes(), type=RecoveryOrigin)
    except (OSError, msgspec.MsgspecError):  # the work matters more than its name
        return RecoveryOrigin()


def remove_copies(*copies: Path) -> None:
    for path in (*copies, *(copy.with_suffix(".origin") for copy in copies)):
        with suppress(OSError):
            path.unlink()


def _recovery_root() -> Path:
    return state_folder() / "recovery"
