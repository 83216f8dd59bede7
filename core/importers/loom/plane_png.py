"""A plane as a PNG whose bands are deflated separately, so that saving again costs only what was painted."""

import struct
import zlib
from typing import NamedTuple

import numpy as np

from core.base.geometry import Rect
from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.codecs.png.chunks import SIGNATURE, chunk
from core.model.plane import TILE, Plane

_LEVEL = 3
_ADLER_MODULUS = 65_521


class _Band(NamedTuple):
    chunk: bytes
    adler: int
    length: int  # before deflating


class PlanePng:
    def __init__(self, plane: Plane, earlier: list["PlanePng"], progress: Progress) -> None:
        self.plane = plane
        bands: dict[int, _Band] = {}
        for other in earlier:
            if other.plane.size == plane.size:
                changed = {y for area in plane.differences(other.plane) for y in range(area.y, area.bottom, TILE)}
                bands |= {top: band for top, band in other._bands.items() if top not in changed}
        missing = [top for top in range(0, plane.size.h, TILE) if top not in bands]
        for done, (top, band) in enumerate(zip(missing, in_parallel(self._deflate, missing), strict=True)):
            bands[top] = band
            progress.report(done, len(missing))
        self._bands: dict[int, _Band] = dict(sorted(bands.items()))

    def content(self) -> bytes:
        adler = 1
        for band in self._bands.values():
            adler = _joined_adler(adler, band.adler, band.length)
        header = struct.pack(">IIBBBBB", *self.plane.size, 8, 6 if self.plane.is_rgba else 0, 0, 0, 0)
        return b"".join(
            [
                SIGNATURE,
                chunk(b"IHDR", header),
                chunk(b"IDAT", b"\x78\x5e"),  # the zlib header
                *(band.chunk for band in self._bands.values()),
                chunk(b"IDAT", b"\x03\x00" + struct.pack(">I", adler)),  # an empty last block, and the checksum
                chunk(b"IEND", b""),
            ]
        )

    def _deflate(self, top: int) -> _Band:
        pixels = self.plane.read(Rect(0, top, self.plane.size.w, TILE).intersection(self.plane.rect))
        rows = np.pad(pixels.reshape(len(pixels), -1), ((0, 0), (1, 0))).tobytes()  # each starts with filter 0
        deflater = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS)
        deflated = deflater.compress(rows) + deflater.flush(zlib.Z_FULL_FLUSH)
        return _Band(chunk(b"IDAT", deflated), zlib.adler32(rows), len(rows))


def _joined_adler(first: int, second: int, second_length: int) -> int:
    low = (first & 0xFFFF) + (second & 0xFFFF) - 1
    high = (first >> 16) + (second >> 16) + second_length * ((first & 0xFFFF) - 1)
    return high % _ADLER_MODULUS << 16 | low % _ADLER_MODULUS
