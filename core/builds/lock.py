"""The lock file beside a build file: what each output was made from, and what it came to, by content."""

import os
import stat
import unicodedata
from pathlib import Path

import msgspec

from core.base.errors import FileError, file_errors
from core.base.files import digest_of, write_files
from core.base.names import valid_text
from core.builds.matching import files_under

ABSENT = ""  # the digest of a file that is missing or cannot be read


class Built(msgspec.Struct, frozen=True, omit_defaults=True):
    """The last build of one target. Paths are as `lock_name` spells them."""

    to: str
    version: str  # of Spriteloom
    options: str  # a digest
    sources: list[str]  # what 'from' came to, in order
    inputs: dict[str, str]  # the digest of each file and folder that was read
    outputs: dict[str, str]
    problem: str = ""  # why some of the sources were left out


class Digests:
    """Digests of files and folders. A file is read again only when its size or one of its dates has changed."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, str]] = {}

    def of(self, path: Path | str) -> str:
        """A folder's covers the names and the content of all the files in it."""
        try:
            status = os.stat(path)  # noqa: PTH116 (a Path for each is slow in a large build)
            if stat.S_ISDIR(status.st_mode):
                start = len(Path(path).parts)
                listed = (f"{_spelt('/'.join(f.parts[start:]))}\0{self.of(f)}" for f in files_under(Path(path)))
                return digest_of("\0".join(sorted(listed)).encode())
            if not stat.S_ISREG(status.st_mode):
                return ABSENT
            key, stamp = os.fspath(path), (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
            if key not in self._known or self._known[key][0] != stamp:
                self._known[key] = stamp, digest_of(Path(path).read_bytes())
            return self._known[key][1]
        except (OSError, ValueError):
            return ABSENT


def lock_name(path: Path) -> str:
    """From the build file's folder, which is the current one."""
    try:
        return valid_text(Path(os.path.relpath(path) if path.is_absolute() else path).as_posix())
    except ValueError:  # on another Windows drive
        return valid_text(path.as_posix())


def lock_path(build_file: Path) -> Path:
    path = build_file.with_name(f"{build_file.name.removesuffix('.toml')}.lock")
    if path.is_symlink():  # writing follows links, and nobody chose where this one leads
        raise FileError(path, "Spriteloom keeps its record of the build here, so it must not be a link")
    return path


def read_lock(path: Path) -> dict[str, Built]:
    """By target. Empty if it is missing, or damaged as by a merge."""
    with file_errors(path):
        content = path.read_bytes() if path.is_file() else b""
    if content.strip() and b'"spriteloom"' not in content:
        raise FileError(path, "Spriteloom would keep its record of the build here; give the build file another name")
    try:
        return msgspec.json.decode(content, type=dict[str, dict[str, Built]])["spriteloom"]
    except (ValueError, KeyError, msgspec.MsgspecError):
        return {}


def write_lock(path: Path, targets: dict[str, Built]) -> None:
    content = msgspec.json.encode({"spriteloom": targets}, order="deterministic")
    write_files([(path, msgspec.json.format(content, indent=1) + b"\n")])


def _spelt(name: str) -> str:
    return unicodedata.normalize("NFC", valid_text(name))
