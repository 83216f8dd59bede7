"""Reads a zip as a folder: pack.zip/hero/run.png is a path like any other. No name in one ever leads out of it."""

import os
import re
import shutil
import struct
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from core.base.errors import FileError, UserError, file_errors
from core.base.files import Stamp, stamp_of
from core.base.limits import MAX_FRAMES
from core.base.names import file_name

SUFFIX = ".zip"
_MOST_BYTES = 2**31
_MOST_INFLATION = 400  # times the zip's own size; flat BMP files shrink about 200 times, and a bomb 1,000
_ALWAYS_ALLOWED_BYTES = 2**26
_UTF8_FLAG, _ENCRYPTED_FLAG, _UNICODE_PATH = 0x800, 0x1, 0x7075
_DEEPEST = 32
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, struct.error)


def archive_of(path: Path) -> Path | None:
    """The zip that `path` is, or lies in."""
    if SUFFIX not in str(path).lower():
        return None
    return next((each for each in (path, *path.parents) if each.suffix.lower() == SUFFIX and each.is_file()), None)


def entries_of(archive: Path) -> dict[Path, zipfile.ZipInfo]:
    """Its files, by their paths through it. A zip that would unpack to too much is refused, unread."""
    return _entries(archive, stamp_of(archive))


def is_folder(path: Path) -> bool:
    """A folder, a zip, or a folder in a zip."""
    if (archive := archive_of(path)) is None:
        return path.is_dir()
    with suppress(UserError):
        return path == archive or (path not in (found := entries_of(archive)) and any(path in p.parents for p in found))
    return False


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


class Unpacked(ExitStack):
    """Copies of files from zips, for readers that need real ones. They are deleted when the `with` block ends."""

    def __init__(self) -> None:
        super().__init__()
        self._open: dict[Path, tuple[zipfile.ZipFile, Path]] = {}

    def real(self, path: Path, beside: Collection[str] = ()) -> Path:
        """Where to read `path`. The files of its zip that have the suffixes `beside` are unpacked too."""
        if (archive := archive_of(path)) is None:
            return path
        entries = entries_of(archive)
        for other in entries if beside else ():
            if other.suffix.lower() in beside:
                with suppress(UserError):
                    self._unpack(archive, other, entries[other])
        if path not in entries:
            raise FileError(path, "it is not in the zip")
        return self._unpack(archive, path, entries[path])

    def original(self, real: Path) -> Path:
        """The path through the zip of a copy; any other as it is."""
        for archive, (_, folder) in self._open.items():
            if (tidy := Path(os.path.normpath(real))).is_relative_to(folder):
                return archive / tidy.relative_to(folder)
        return real

    @contextmanager
    def naming_originals(self) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            raise FileError(self.original(error.path), error.cause) from error

    def _unpack(self, archive: Path, path: Path, entry: zipfile.ZipInfo) -> Path:
        from tempfile import TemporaryDirectory

        with file_errors(path), _refusing_damage():
            if archive not in self._open:
                # On Windows, a virus scanner may still have a copy open when it is to be deleted.
                temporary = TemporaryDirectory(prefix="spriteloom-", ignore_cleanup_errors=True)
                folder = Path(self.enter_context(temporary), file_name(archive.stem))
                self._open[archive] = self.enter_context(zipfile.ZipFile(archive)), folder
            opened, folder = self._open[archive]
            if not (copy := folder / path.relative_to(archive)).exists():
                if entry.flag_bits & _ENCRYPTED_FLAG:
                    raise UserError("it needs a password; unpack the zip first")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the rest inflate unchecked
                    raise UserError("it is compressed in an unusual way; unpack the zip first")
                copy.parent.mkdir(parents=True, exist_ok=True)
                with opened.open(entry) as member, (partial := folder / ".part").open("wb") as file:
                    shutil.copyfileobj(member, file)  # never more than the size that the zip states
                os.utime(partial.replace(copy), (0, 0))  # or it would count as rewritten while it was being read
        return copy


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UserError(f"the zip is damaged ({error})") from error


@lru_cache(8)
def _entries(archive: Path, _: Stamp | None) -> dict[Path, zipfile.ZipInfo]:
    with file_errors(archive), _refusing_damage(), zipfile.ZipFile(archive) as opened:
        files = [entry for entry in opened.infolist() if not entry.filename.endswith(("/", "\\"))]
        if len(files) > MAX_FRAMES:
            raise UserError(f"its {len(files):,} files are past the limit of {MAX_FRAMES:,}")
        allowed = min(_MOST_BYTES, _ALWAYS_ALLOWED_BYTES + _MOST_INFLATION * archive.stat().st_size)
        if (total := sum(entry.file_size for entry in files)) > allowed:
            raise UserError(f"it would unpack to {total:,} bytes, past the limit of {allowed:,} for a zip of its size")
    entries: dict[Path, zipfile.ZipInfo] = {}
    for entry in files:
        parts = [part for part in re.split(r"[/\\]", _name_of(entry)) if part not in ("", ".", "..")][-_DEEPEST:]
        if parts and not any(map(is_hidden, parts)):
            entries.setdefault(archive.joinpath(*map(file_name, parts)), entry)
    return entries


def _name_of(entry: zipfile.ZipInfo) -> str:
    """A zip may not say how its names are encoded. Macs use UTF-8, and Windows its own code page."""
    if entry.flag_bits & _UTF8_FLAG or entry.filename.isascii():
        return entry.filename
    extra = entry.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<2H", extra)
        if kind == _UNICODE_PATH and length > 5:
            return extra[9 : 4 + length].decode(errors="replace")
        extra = extra[4 + length :]
    stored = entry.orig_filename.encode("cp437")
    with suppress(UnicodeError):
        return stored.decode()
    with suppress(UnicodeError):
        if re.search("[\u3041-\u30ff]|[\u4e00-\u9fff]{2}", japanese := stored.decode("cp932")):
            return japanese
    return russian if re.search("[\u0410-\u044f]{3}", russian := stored.decode("cp866")) else entry.filename
