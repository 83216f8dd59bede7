"""A sparse plane as a file of its patches. Each row of tiles is deflated by itself, so saving again costs little."""

import struct
import zlib

import numpy as np

from core.base.geometry import Rect, Size
from core.base.limits import check_size
from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.model.patches import TILE, Patch, TileRow
from core.model.plane import Plane

SUFFIX = ".tiles"
_MAGIC = b"TILE"
_HEADER = struct.Struct("<4sIIB4s")  # the magic, width, height, bytes a pixel, fill
_COUNT = struct.Struct("<I")
_ENTRY = struct.Struct("<H4BI")  # column; x, y, width and height in the tile; where its pixels start
_LEVEL = 3


class TilesEncoder:
    """For one save. Rows that the save before it encoded are not deflated again."""

    def __init__(self, earlier: "TilesEncoder | None" = None) -> None:
        self._earlier = earlier._rows if earlier else {}
        self._rows: dict[int, tuple[TileRow, bytes]] = {}  # by the row's id, which stays taken while the row is held

    def encode(self, plane: Plane, progress: Progress) -> bytes:
        rows = {id(row): row for row in plane.tile_rows if row}
        self._rows |= {key: self._earlier[key] for key in rows.keys() & self._earlier.keys()}
        missing = [row for key, row in rows.items() if key not in self._rows]
        for done, (row, deflated) in enumerate(zip(missing, in_parallel(_deflate, missing), strict=True)):
            self._rows[id(row)] = row, deflated
            progress.report(done, len(missing))
        blocks = [self._rows[id(row)][1] if row else b"" for row in plane.tile_rows]
        header = _HEADER.pack(_MAGIC, *plane.size, plane.fill.size, plane.fill.tobytes())
        return b"".join([header, *(_COUNT.pack(len(block)) + block for block in blocks)])


def decode_tiles(data: bytes) -> Plane:
    """Raises ValueError, struct.error or zlib.error if it is damaged. Equal patches come back as one."""
    magic, width, height, depth, fill = _HEADER.unpack_from(data)
    if magic != _MAGIC or depth not in (1, 4):
        raise ValueError("a plane's header is wrong")
    check_size(width, height)
    plane = Plane.filled(Size(width, height), np.frombuffer(fill, np.uint8, depth).reshape((4,) if depth == 4 else ()))
    most = _COUNT.size + -(-width // TILE) * (_ENTRY.size + TILE * TILE * depth)
    at, rows, known = _HEADER.size, [], dict[tuple[Rect, bytes], Patch]()
    for top in range(0, height, TILE):
        (length,), at = _COUNT.unpack_from(data, at), at + _COUNT.size
        inflater = zlib.decompressobj()
        block = inflater.decompress(data[at : at + length], most)
        if length and not inflater.eof:
            raise ValueError("a row of tiles is cut short or too long")
        rows.append(_row(block, plane, top, known) if length else {})
        at += length
    return plane.with_tile_rows(rows)


def _deflate(row: TileRow) -> bytes:
    entries, starts, length = [], dict[bytes, int](), 0
    for column, (area, pixels) in sorted(row.items()):
        if (content := pixels.tobytes()) not in starts:
            starts[content], length = length, length + len(content)
        entries.append(_ENTRY.pack(column, *area, starts[content]))
    return zlib.compress(b"".join([_COUNT.pack(len(entries)), *entries, *starts]), _LEVEL)


def _row(block: bytes, plane: Plane, top: int, known: dict[tuple[Rect, bytes], Patch]) -> TileRow:
    first, row = _COUNT.size + _COUNT.unpack_from(block)[0] * _ENTRY.size, {}
    for column, x, y, w, h, start in _ENTRY.iter_unpack(block[_COUNT.size : first]):
        if not (0 < w <= min(TILE, plane.size.w - column * TILE) - x and 0 < h <= min(TILE, plane.size.h - top) - y):
            raise ValueError("a patch lies outside its tile")
        key = Rect(x, y, w, h), block[first + start : first + start + w * h * plane.fill.size]
        if key not in known:
            known[key] = Patch(key[0], np.frombuffer(key[1], np.uint8).reshape(h, w, *plane.fill.shape))
        row[column] = known[key]
    return row
