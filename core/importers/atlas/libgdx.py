"""libGDX and Spine atlases, in the old syntax (xy, size, orig, offset) and the new (bounds, offsets)."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.limits import check_frame_count
from core.importers.atlas.descriptor import AtlasEntry, AtlasPage, Descriptor, content_of, duration_of, whole_number
from core.importers.imported import PageRegion
from core.importers.tags import without_suffix

_TURNS = {"false": 0, "0": 0, "true": -1, "90": -1, "180": 2, "270": 1}  # it packs anticlockwise


@dataclass
class _Section:
    """A name on a line of its own, and the `field: values` lines under it."""

    name: str
    line: int
    fields: dict[str, tuple[int, str]] = field(default_factory=dict)

    def text(self, name: str, default: str) -> str:
        return self.fields.get(name, (0, default))[1].strip().lower()

    def numbers(self, name: str, count: int) -> list[int]:
        """Empty if there is no such field."""
        if name not in self.fields:
            return []
        line, text = self.fields[name]
        parts = text.split(",", count)
        if len(parts) != count:
            expected = f"{count} numbers with commas between" if count > 1 else "one number"
            raise UserError(f'line {line}: {name} should be {expected}, not "{text.strip()[:40]}"')
        return [whole_number(part, f"line {line}: {name}") for part in parts]


def parse(path: Path) -> Descriptor:
    content = content_of(path, b"\n")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise UserError(f"this is not UTF-8 text (at byte {error.start}); save it as UTF-8") from error
    descriptor = Descriptor()
    numbered: dict[str, list[tuple[int, int]]] = {}  # by name, each region's index and its entry
    premultiplied = False
    for record, after_blank in _records(text):
        has_place = record.fields.keys() & {"bounds", "xy"}
        if has_place and descriptor.pages:
            (index,) = record.numbers("index", 1) or [-1]
            if index >= 0:
                numbered.setdefault(record.name, []).append((index, len(descriptor.entries)))
            descriptor.entries.append(_entry(record, index, len(descriptor.pages) - 1, premultiplied))
        elif not has_place and (after_blank or record.fields.keys() & {"filter", "format", "repeat"}):
            size = record.numbers("size", 2)
            descriptor.pages.append(AtlasPage(path, record.name, Size(*size) if size else None))
            premultiplied = record.text("pma", "false") == "true"
        else:
            lacks = "comes before any page" if has_place else "has no bounds or xy"
            raise UserError(f'line {record.line}: "{record.name[:80]}" {lacks}; is this a libGDX atlas?')
        check_frame_count(len(descriptor.entries))
    for name, run in numbered.items():
        if len(run) > 1 or run[0][0] == 0:  # a lone crate_3 is a thing's name
            descriptor.runs[name] = [entry for _, entry in sorted(run)]
    return descriptor


def _records(text: str) -> Iterator[tuple[_Section, bool]]:
    """Each with whether a blank line, or the file's start, came before it. Fields above the first are a header."""
    record, starts_block, blank = None, True, True
    lines = re.split(r"\r\n?|\n", text)
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        name, colon, values = line.strip().partition(":")
        if colon and _is_name(line, following):
            name, colon = line.strip(), ""
        if colon and record:
            record.fields[name.strip().lower()] = number, values
        elif name and not colon:
            if record:
                yield record, starts_block
            record, starts_block = _Section(name, number), blank
        blank = not (name or colon) or record is None
    if record:
        yield record, starts_block


def _is_name(line: str, following: str) -> bool:
    """For a line with a colon: a page's path can have one, and in the old syntax so can a region's name."""
    return without_suffix(line) != line.strip() or (not line[0].isspace() and following.startswith("  rotate:"))


def _entry(record: _Section, index: int, page: int, premultiplied: bool) -> AtlasEntry:
    bounds = record.numbers("bounds", 4) or record.numbers("xy", 2) + record.numbers("size", 2)
    if len(bounds) < 4:
        raise UserError(f'line {record.line}: "{record.name[:80]}" has no size')
    x, y, w, h = bounds
    legacy = (record.numbers("offset", 2) or [0, 0]) + (record.numbers("orig", 2) or [0, 0])
    left, bottom, width, height = record.numbers("offsets", 4) or legacy
    size = Size(width, height) if width or height else Size(w, h)
    turns = _TURNS.get(record.text("rotate", "false"))
    if turns is None:
        raise UserError(f"line {record.fields['rotate'][0]}: rotate should be true, false, 0, 90, 180 or 270")
    rect = Rect(x, y, h, w) if turns % 2 else Rect(x, y, w, h)
    name = f"{record.name}_{index}" if index >= 0 else record.name
    region = PageRegion(page, rect, size, Point(left, size.h - h - bottom), turns, premultiplied)
    pivot, (milliseconds,) = record.numbers("pivot", 2), record.numbers("duration", 1) or [0]  # Spriteloom's own
    return AtlasEntry(name, region, Point(pivot[0], size.h - pivot[1]) if pivot else None, duration_of(milliseconds))
