"""Reads a project, or refuses it by name."""

import io
import os
import re
import struct
import zipfile
import zlib
from fractions import Fraction
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from PIL import PngImagePlugin

from core.base.errors import UserError, file_errors
from core.base.file_lookup import folder_of
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs.pillow import decode_pixels
from core.importers.imported import Imported
from core.importers.loom.migration import from_format_1, plane_from_format_1
from core.importers.loom.plane_tiles import SUFFIX, decode_tiles
from core.importers.loom.schema import FORMAT_VERSION, MANIFEST, Header, Manifest
from core.importers.loom.validation import validate_document
from core.model.document import Document
from core.model.plane import Plane

_MAX_MANIFEST_BYTES = 256 * 2**20
_FRACTION = re.compile(r"-?\d{1,999}(/[1-9]\d{0,999})?", re.ASCII)
_UNKNOWN_FIELD = re.compile(r"Object contains unknown field `(.*?)`(?: - at `\$\.(.*)`)?", re.DOTALL)
# Folder entries, and what a file manager adds when a project is unpacked and zipped again.
_NO_CONTENT = re.compile(r".*/|__MACOSX/.*|(.*/)?(\.DS_Store|Thumbs\.db|desktop\.ini)")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    msgspec.MsgspecError,
    EOFError,
    SyntaxError,
    ValueError,
    RuntimeError,
)


def read(path: Path, progress: Progress) -> Imported:
    with file_errors(path):
        try:
            with zipfile.ZipFile(path) as archive:
                document = _read_document(archive, path, progress)
            validate_document(document)
        except _DAMAGE as error:
            raise UserError(f"the project is damaged ({error})") from error
    return Imported(document, inputs=(path,))


def _read_document(archive: zipfile.ZipFile, path: Path, progress: Progress) -> Document:
    manifest = _member(archive, MANIFEST, _MAX_MANIFEST_BYTES)
    version = msgspec.json.decode(manifest, type=Header).format
    if version > FORMAT_VERSION:
        raise UserError(f"a newer Spriteloom saved this in format {version}; this one reads up to {FORMAT_VERSION}")

    known, several_planes = {MANIFEST}, len(archive.filelist) > 2

    @cache
    def plane(name: str) -> Plane:
        known.add(name)
        progress.report(plane.cache_info().currsize, len(archive.filelist))
        # Zipping a plane again gains little, so one far larger than its archive is a bomb.
        data = _member(archive, name, 2**20 + 64 * path.stat().st_size)
        if name.endswith(SUFFIX):
            return decode_tiles(data)
        return plane_from_format_1(_decode_png(data)) if version == 1 and several_planes else _decode_png(data)

    def from_text(kind: type, text: object) -> object:
        if isinstance(text, str):
            if kind is Plane:
                return plane(text)
            if kind is Path and "\0" not in text:
                return Path(os.path.normpath(folder_of(path) / text))
            if kind is Fraction and _FRACTION.fullmatch(text):
                return _fraction(text)
        raise ValueError(f"not a {kind.__name__.lower()}")

    _fraction = cache(Fraction)
    try:
        document = msgspec.json.decode(manifest, type=Manifest, dec_hook=from_text).document
    except msgspec.ValidationError as error:
        if unknown := _UNKNOWN_FIELD.fullmatch(str(error)):
            raise _unknown_part(f"the field “{unknown[1][:80]}” in {unknown[2] or MANIFEST}") from error
        raise
    for name in archive.namelist():
        if name not in known and not _NO_CONTENT.fullmatch(name):
            raise _unknown_part(f"the file “{name[:80]}”")
    return from_format_1(document) if version == 1 else document


def _unknown_part(part: str) -> UserError:
    cure = "open the project with the version that saved it"
    return UserError(f"this Spriteloom does not know {part}, and saving would drop it; {cure}")


def _member(archive: zipfile.ZipFile, name: str, max_bytes: int) -> bytes:
    if name not in archive.NameToInfo:
        raise UserError(f"this is not a whole Spriteloom project: {name[:80]} is missing")
    entry = archive.getinfo(name)
    if entry.file_size > max_bytes:
        raise ValueError(f"{name} claims {entry.file_size:,} bytes")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is neither stored nor deflated")
    with archive.open(entry) as member:
        return member.read(entry.file_size)  # never inflates past the stated size


def _decode_png(png: bytes) -> Plane:
    with PngImagePlugin.PngImageFile(io.BytesIO(png)) as image:
        check_size(*image.size)
        if image.mode not in ("L", "RGBA"):
            raise ValueError(f"a plane is {image.mode}")
        if image.mode == "L":
            return Plane(np.asarray(image))
    return Plane(decode_pixels(io.BytesIO(png)).pixels)
