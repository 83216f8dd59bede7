"""Recognises files that Spriteloom does not read, so that an error can say what they are and what to do."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from core.base.errors import FileError, UserError

UNKNOWN = "this is not a picture in any format that Spriteloom reads; export it as PNG from the program that made it"
_START_BYTES = 1024
_TEXT = rb"(?:\xef\xbb\xbf)?\s*"
_XML = _TEXT + rb"(?:<[?!][^>]*>\s*){0,9}"
_ZIP_OF = rb"PK\x03\x04.{26}mimetype.{0,64}"
_EXPORT = "export a PNG sheet or numbered PNG frames from it"
_CONVERT = "convert it to PNG"
_UNPACK = "unpack it and open the files inside"
_PALETTE = "save it as a GPL, JASC PAL or hex palette"


class _Format(NamedTuple):
    name: str
    advice: str
    start: bytes = b""  # a pattern for its first bytes
    suffixes: str = ""
    read_as: str = ""  # suffixes under which it is read after all


_FORMATS = (
    _Format("a Git LFS pointer", "run “git lfs pull” to fetch the file itself", rb"version https://git-lfs\."),
    _Format("a macOS “._” companion file", "open the file of the same name without the “._”", rb"\0\x05\x16\x07"),
    _Format(
        "a shortcut", "open the file that it leads to", rb"L\0\0\0\x01\x14\x02\0|book\0{4}mark", ".lnk .url .webloc"
    ),
    _Format("an SVG drawing", "export it as PNG", _XML + rb"<svg\b", ".svg .svgz"),
    _Format(
        "a web page",
        "open it in a browser and save the picture or file itself",
        _XML + rb"(?i:<!doctype html|<html\b|<head\b)",
        ".html .htm .mhtml",
    ),
    _Format("a Blender file", "render it to numbered PNG frames", rb"BLENDER", ".blend .blend1"),
    _Format("a Krita document", _EXPORT, _ZIP_OF + rb"application/x-kr", ".kra .krz"),
    _Format("a GIMP document", _EXPORT, rb"gimp xcf ", ".xcf"),
    _Format("a Pyxel Edit document", _EXPORT, suffixes=".pyxel"),
    _Format("a Clip Studio document", _EXPORT, rb"CSFCHUNK", ".clip"),
    _Format("a Procreate document", _EXPORT, suffixes=".procreate"),
    _Format("a Paint.NET document", _EXPORT, rb"PDN3", ".pdn"),
    _Format("an Affinity document", _EXPORT, rb"\0\xffKA", ".afphoto .afdesign .af"),
    _Format("a GraphicsGale document", _EXPORT, rb"Gale(?:10|X2)", ".gal"),
    _Format("a Pro Motion project", _EXPORT, suffixes=".pmp"),
    _Format("a PaintTool SAI document", _EXPORT, suffixes=".sai .sai2"),
    _Format("a MediBang or FireAlpaca document", _EXPORT, rb"mdipack", ".mdp"),
    _Format("a Flash or Animate file", "export a Sparrow atlas or PNG frames", rb"[FCZ]WS[\x01-\x1f]", ".fla .swf"),
    _Format("a Spine or Spriter project", "export an atlas or PNG frames", suffixes=".spine .skel .scml"),
    _Format("a TexturePacker project", "publish it as a JSON atlas", suffixes=".tps"),
    _Format("a Godot resource", "open the picture that it uses", _TEXT + rb"\[gd_(?:resource|scene)", ".tres .tscn"),
    _Format("a 3D model", "render it to numbered PNG frames", rb"glTF|Kaydara FBX", ".glb .gltf .fbx .obj"),
    _Format("a PDF or Illustrator document", "export it as PNG", rb"%PDF-", ".pdf .ai"),
    _Format("a PostScript drawing", "export it as PNG", rb"%!PS|\xc5\xd0\xd3\xc6", ".eps .ps"),
    _Format("a DDS texture", _CONVERT, rb"DDS \x7c", ".dds"),
    _Format("a KTX texture", _CONVERT, rb"\xabKTX ", ".ktx .ktx2"),
    _Format("a compressed texture", _CONVERT, rb"PVR\x03|\x13\xab\xa1\x5c|PKM [12]0", ".pvr .astc .pkm .basis .ccz"),
    _Format("an AVIF picture", _CONVERT, rb".{4}ftyp(?:.{4}){0,6}avi[fs]", ".avif"),
    _Format("a HEIC picture", _CONVERT, rb".{4}ftyp(?:he[iv][cxms]|m[is]f1)", ".heic .heif"),
    _Format("a JPEG XL picture", _CONVERT, rb"\xff\x0a|\0\0\0\x0cJXL ", ".jxl"),
    _Format("a JPEG 2000 picture", _CONVERT, rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51", ".jp2 .j2k"),
    _Format("a high dynamic range picture", _CONVERT, rb"v/1\x01|#\?RADIANCE|P[Ff]\s+\d", ".exr .hdr .pfm"),
    _Format("an icon or cursor", _CONVERT, rb"\0\0\x01\0[^\0]\0|icns|RIFF.{4}ACON", ".ico .cur .icns .ani"),
    _Format("an Amiga IFF picture", _CONVERT, rb"FORM.{4}(?:ILBM|PBM |ANIM)", ".iff .lbm .ilbm"),
    _Format("a PAM picture", _CONVERT, rb"P7\s", ".pam"),
    _Format("an XPM picture", _CONVERT, rb"/\* XPM \*/", ".xpm"),
    _Format("an MNG or FLIC animation", "convert it to GIF or numbered PNG frames", rb"\x8aMNG", ".mng .fli .flc"),
    _Format(
        "an older kind of video",
        "convert it to MP4, MOV or WebM",
        rb"RIFF.{4}AVI |FLV\x01|\0\0\x01\xba",
        ".avi .wmv .flv .mpg .mpeg .ogv",
    ),
    _Format("a playlist", "open the video itself", rb"#EXTM3U|ffconcat ", ".m3u .m3u8"),
    _Format(
        "a video under another kind of name",
        "end its name in .mp4, .mov or .webm",
        rb".{4}(?:ftyp|moov)|\x1a\x45\xdf\xa3",
        read_as=".mp4 .m4v .mov .webm .mkv",
    ),
    _Format("an Adobe swatch file", _PALETTE, rb"ASEF", ".aco .act"),
    _Format("a Microsoft RIFF palette", _PALETTE, rb"RIFF.{4}PAL "),
)
_OUR_ARCHIVES = (".loom", ".ora", ".pxo")
# Many programs' documents are archives, so a suffix says more than these do.
_ARCHIVES = (
    _Format("a zip archive", _UNPACK, rb"PK\x03\x04"),
    _Format(
        "a compressed archive", _UNPACK, rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b\x08|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar"
    ),
)


@contextmanager
def explaining_unsupported(path: Path) -> Iterator[None]:
    """If `path` is refused and is evidently of a format that is not read, the error says that instead."""
    try:
        yield
    except UserError as error:
        if (not isinstance(error, FileError) or error.path == path) and (kind := _format_of(path)):
            raise FileError(path, f"this is {kind.name}, which Spriteloom does not read; {kind.advice}") from error
        raise


def _format_of(path: Path) -> _Format | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        start, suffix = file.read(_START_BYTES), path.suffix.lower()
    kinds = (
        *(kind for kind in _FORMATS if kind.start and re.match(kind.start, start, re.DOTALL)),
        *(kind for kind in _FORMATS if suffix in kind.suffixes.split()),
        *(kind for kind in _ARCHIVES if suffix not in _OUR_ARCHIVES and re.match(kind.start, start, re.DOTALL)),
    )
    return kinds[0] if start and kinds and suffix not in kinds[0].read_as.split() else None
