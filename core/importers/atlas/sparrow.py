"""Sparrow and Starling XML, as Adobe Animate, ShoeBox and Kenney use it, and TexturePacker's generic XML."""

import json
import re
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import check_frame_count
from core.base.names import valid_text
from core.importers.atlas.descriptor import AtlasEntry, AtlasPage, Descriptor, content_of, duration_of, whole_number
from core.importers.atlas.unsupported import unsupported_xml
from core.importers.imported import PageRegion
from core.importers.tags import stem_and_number

_DECLARATION = re.compile(r"<\?xml\s[^>]*>")
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_SPELLINGS = {"w": "width", "h": "height", "n": "name", "ow": "framewidth", "oh": "frameheight", "r": "rotated"}


def parse(path: Path) -> Descriptor:
    descriptor, parser = Descriptor(), expat.ParserCreate()
    root, premultiplied = "", False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal root, premultiplied
        root, fields = root or tag, {name.lower(): value for name, value in attributes.items()}
        if tag.lower() == "textureatlas":
            descriptor.pages.append(AtlasPage(path, fields.get("imagepath", "")))
            premultiplied = _is_set(fields, "premultipliedAlpha") or _is_set(fields, "pma")
        elif tag.lower() in ("subtexture", "sprite") and descriptor.pages:
            fields = {_SPELLINGS[name]: fields[name] for name in _SPELLINGS.keys() & fields} | fields
            if animation := fields.get("animation"):  # Spriteloom's own
                descriptor.runs.setdefault(animation, []).append(len(descriptor.entries))
            entry = _entry(fields, len(descriptor.pages) - 1, premultiplied, parser.CurrentLineNumber)
            descriptor.entries.append(entry)
            check_frame_count(len(descriptor.entries))

    def refuse_entity(*_: object) -> None:
        raise UserError("it declares XML entities, which no atlas needs")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    # Engines overlook a declaration that is not at the very start, and an ampersand in a name.
    text = _DECLARATION.sub("", _decoded(content_of(path, b"<")), 1)
    try:
        parser.Parse(_BARE_AMPERSAND.sub("&amp;", text), True)
    except expat.ExpatError as error:
        raise UserError(f"this is not well-formed XML ({error})") from error
    if not descriptor.entries:
        kind = unsupported_xml(root) or "not a Sparrow atlas: it has no <TextureAtlas> with a <SubTexture> in it"
        raise UserError(f"this is {kind}")
    _share_pivots(descriptor.entries)
    return descriptor


def _decoded(content: bytes) -> str:
    """The bytes tell UTF-8 from UTF-16, whatever is declared: some tools write one and declare the other."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeError as error:
        declared = _DECLARED_ENCODING.search(content[:1024])
        if declared and not declared[1].lower().startswith(b"utf"):
            with suppress(UnicodeError, LookupError):
                return valid_text(content.decode(declared[1].decode()))
        raise UserError("this is neither UTF-8 text nor in an encoding that it declares; save it as UTF-8") from error


def _is_set(fields: dict[str, str], name: str) -> bool:
    return fields.get(name.lower(), "").strip().lower() in ("true", "1", "y", "yes")


def _entry(fields: dict[str, str], page: int, premultiplied: bool, line: int) -> AtlasEntry:
    def number(name: str, default: int | None = None) -> int:
        text = fields.get(name.lower(), "").strip()
        if not text and default is None:
            raise UserError(f"line {line}: the SubTexture has no {name}")
        return whole_number(text, f"line {line}: {name}") if text else default or 0

    def fraction(name: str, of: int) -> int:
        return whole_number(fields.get(name.lower(), "0"), f"line {line}: {name}", of)

    rect, turned = Rect(number("x"), number("y"), number("width"), number("height")), _is_set(fields, "rotated")
    size = Size(number("frameWidth", 0), number("frameHeight", 0))
    at = Point(number("oX", 0) - number("frameX", 0), number("oY", 0) - number("frameY", 0))
    if min(size) <= 0:
        size, at = Size(rect.h, rect.w) if turned else rect.size, ORIGIN
    pivot = None
    if fields.keys() & {"pivotx", "pivoty"}:
        pivot = Point(number("pivotX", 0), number("pivotY", 0))
    elif fields.keys() & {"px", "py"}:
        pivot = Point(fraction("pX", size.w), fraction("pY", size.h))
    region = PageRegion(page, rect, size, at, int(turned), premultiplied)
    flips = _is_set(fields, "flipX"), _is_set(fields, "flipY")
    return AtlasEntry(fields.get("name", ""), region, pivot, duration_of(number("duration", 0)), *flips)


def _share_pivots(entries: list[AtlasEntry]) -> None:
    """Adobe Animate gives a pivot to only the first frame of each animation."""
    pivots: dict[str, Point] = {}
    for index, entry in enumerate(entries):
        stem, _ = stem_and_number(entry.name)
        if entry.pivot:
            pivots[stem] = entry.pivot
        elif stem in pivots:
            entries[index] = entry._replace(pivot=pivots[stem])
