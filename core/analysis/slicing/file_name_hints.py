"""What a file's name says about its grid."""

import re
from typing import NamedTuple

from core.base.geometry import Size

_PAIR = re.compile(r"(?<!\d)(\d{1,4}) ?[x×] ?(\d{1,4})(?!\d)")
_SIDE = re.compile(r"(?<![\dx])(\d{1,4}) ?px")
_COUNT = re.compile(r"strip[ _-]?(\d{1,4})(?!\d)|(?<!\d)(\d{1,4})[ _-]?frames?")


class CellHint(NamedTuple):
    cell: Size
    firm: bool  # a frame count, which has no other meaning; a size may be the figure's and not the cell's


def hints_in(file_name: str, sheet: Size) -> list[CellHint]:
    """`hero_32x48`, `boom_4x2`, `tiles-16px`, `run_strip8` and `run_8frames`, where they fit the sheet."""
    name = file_name.lower()
    pairs = [Size(int(w), int(h)) for w, h in _PAIR.findall(name)]
    sizes = pairs + [Size(int(side), int(side)) for side in _SIDE.findall(name)]
    hints = [CellHint(size, False) for size in sizes if min(size) >= 4 and size.w <= sheet.w and size.h <= sheet.h]
    hints += [CellHint(cell, False) for counts in pairs if max(counts) < 16 and (cell := _divided(sheet, counts))]
    for strip, frames in _COUNT.findall(name):
        count = int(strip or frames)
        counts = Size(count, 1) if strip or sheet.w >= sheet.h else Size(1, count)
        if cell := _divided(sheet, counts):
            hints.append(CellHint(cell, bool(strip)))
    return [hint for hint in hints if hint.firm or hint.cell != sheet]  # that is only the size of the file


def _divided(sheet: Size, counts: Size) -> Size | None:
    if min(counts) < 1 or sheet.w % counts.w or sheet.h % counts.h:
        return None
    return Size(sheet.w // counts.w, sheet.h // counts.h)
