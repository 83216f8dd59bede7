"""Cocos2d's property lists, in XML or binary, as TexturePacker and Zwoptex write them: formats 0 to 3."""

import math
import plistlib
import re
from pathlib import Path
from typing import Any

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.limits import check_frame_count
from core.base.names import valid_text
from core.importers.atlas.descriptor import AtlasEntry, AtlasPage, Descriptor, content_of
from core.importers.imported import PageRegion, Triangle
from core.importers.tags import check_items

_NEWEST_FORMAT = 3
_LARGEST = 1e9
_FORMAT_0_KEYS = "x y width height offsetX offsetY originalWidth originalHeight"
_BEFORE_XML = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*")


def parse(path: Path) -> Descriptor:
    root = _loaded(content_of(path, b"<key>"))
    frames, metadata = _table(root, "frames"), _table(root, "metadata")
    if not frames:
        raise UserError("this property list is not a Cocos atlas: it has no frames")
    if _numbers(metadata, "format", 1, [0])[0] > _NEWEST_FORMAT:
        raise UserError(f"its format is newer than {_NEWEST_FORMAT}, the last that Spriteloom knows")
    check_frame_count(len(frames))
    target = _table(metadata, "target")  # Zwoptex's
    names = (metadata.get("textureFileName"), metadata.get("realTextureFileName"), target.get("textureFileName"))
    name = next((name for name in names if name and isinstance(name, str)), "")
    size = Size(*map(round, _numbers(metadata, "size", 2, [0, 0])))
    premultiplied = any(
        _is_set(t, key) for t in (metadata, target) for key in ("premultiplyAlpha", "premultipliedAlpha")
    )
    descriptor, corners = Descriptor([AtlasPage(path, name.replace("\0", ""), size)]), 0
    for key in frames:
        fields, name = _table(frames, key), valid_text(str(key))
        try:
            entry = _entry(name, fields, premultiplied)
        except UserError as error:
            raise UserError(f'the frame "{name[:80]}": {error}') from error
        aliases = fields["aliases"] if isinstance(fields.get("aliases"), list) else []
        check_frame_count(len(descriptor.entries) + 1 + len(aliases))
        check_items(corners := corners + 3 * len(entry.region.triangles), "corners of polygons")
        others = dict.fromkeys(valid_text(each) for each in aliases if isinstance(each, str) and each not in frames)
        descriptor.entries += [entry, *(entry._replace(name=alias) for alias in others)]
    return descriptor


def _loaded(content: bytes) -> Any:
    kind = plistlib.FMT_BINARY if content.startswith(b"bplist") else plistlib.FMT_XML
    try:
        return plistlib.loads(_BEFORE_XML.sub(b"", content), fmt=kind)
    except Exception as error:  # plistlib lets many kinds through
        raise UserError(f"this property list is damaged ({str(error)[:200]})") from error


def _table(parent: Any, key: Any) -> dict[Any, Any]:
    found = parent.get(key) if isinstance(parent, dict) else None
    return found if isinstance(found, dict) else {}


def _is_set(fields: dict[Any, Any], key: str) -> bool:
    return fields.get(key) in (True, "true", "YES", "1")


def _numbers(fields: dict[Any, Any], key: str, count: int | None, default: list[float] | None = None) -> list[float]:
    """From a number, or from text such as "{{2,4},{16,16}}"."""
    value = fields.get(key)
    if value in (None, "") and default is not None:
        return default
    try:
        words = re.findall(r"[^{},\s]+", str(value)) if isinstance(value, str | int | float) else [""]
        numbers = [float(word) for word in words]
    except ValueError as error:
        raise UserError(f"its {key} is missing, or is not numbers") from error
    if count not in (None, len(numbers)) or not all(abs(number) < _LARGEST for number in numbers):
        raise UserError(f"its {key} does not have the right numbers")
    return numbers


def _entry(name: str, fields: dict[Any, Any], premultiplied: bool) -> AtlasEntry:
    """The keys tell the formats apart. Sizes are upright, and an offset is between centres, with y upwards."""
    if "textureRect" in fields:
        x, y, w, h = _numbers(fields, "textureRect", 4)
        w, h = _numbers(fields, "spriteSize", 2, [w, h])
        rest = *_numbers(fields, "spriteOffset", 2, [0, 0]), *_numbers(fields, "spriteSourceSize", 2, [w, h])
    elif "frame" in fields:
        x, y, w, h = _numbers(fields, "frame", 4)
        rest = *_numbers(fields, "offset", 2, [0, 0]), *_numbers(fields, "sourceSize", 2, [w, h])
    else:
        keys = enumerate(_FORMAT_0_KEYS.split())
        x, y, w, h, *others = (_numbers(fields, key, 1, None if index < 4 else [0])[0] for index, key in keys)
        rest = tuple(others)
    right, up, whole_w, whole_h = rest
    size, turned = Size(round(abs(whole_w) or w), round(abs(whole_h) or h)), _is_rotated(fields)
    at = Point(math.floor((size.w - w) / 2 + right), math.floor((size.h - h) / 2 - up))
    rect, pivot = Rect(*map(round, (x, y, h, w) if turned else (x, y, w, h))), None
    if anchor := _numbers(fields, "anchor", 2, []):
        pivot = Point(round(anchor[0] * size.w), round((1 - anchor[1]) * size.h))
    return AtlasEntry(name, PageRegion(0, rect, size, at, int(turned), premultiplied, _triangles(fields)), pivot)


def _is_rotated(fields: dict[Any, Any]) -> bool:
    return _is_set(fields, "rotated") or _is_set(fields, "textureRotated")


def _triangles(fields: dict[Any, Any]) -> tuple[Triangle, ...]:
    numbers, indices = _numbers(fields, "verticesUV", None, []), _numbers(fields, "triangles", None, [])
    corners = list(zip(numbers[::2], numbers[1::2], strict=False))
    if len(indices) % 3 or not all(0 <= index < len(corners) for index in indices):
        raise UserError("its triangles do not fit its vertices")
    return tuple(tuple(corners[int(index)] for index in indices[at : at + 3]) for at in range(0, len(indices), 3))
