"""Netpbm's comments, and a writer for text files and any greatest value, which Pillow does not write."""

import re
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.codecs.binary import CUT_SHORT
from core.codecs.bit_depth import keep_untouched, samples_of
from core.codecs.records import Metadata
from core.imaging.pixels import Pixels

_COMMENT = re.compile(rb"#[^\r\n]*")
_NUMBER = re.compile(rb"(?:\s|#[^\r\n]*+)*+(\d+)")


class PnmHeader(NamedTuple):
    kind: int  # the digit after the P
    width: int
    height: int
    top: int  # the greatest value of a sample
    length: int  # in bytes

    @classmethod
    def of(cls, data: bytes) -> "PnmHeader":
        if not re.match(rb"P[1-6]", data):
            raise UserError("Spriteloom does not write this kind of Netpbm file; export the sheet instead")
        kind, at, numbers = int(data[1:2]), 2, list[int]()
        while len(numbers) < (2 if kind in (1, 4) else 3):
            if not (found := _NUMBER.match(data, at)):
                raise UserError(CUT_SHORT)
            numbers.append(int(found[1]))
            at = found.end()
        width, height, top = [*numbers, 1][:3]
        return cls(kind, width, height, top, at + 1)

    @property
    def channels(self) -> int:
        return 3 if self.kind in (3, 6) else 1

    @property
    def sample(self) -> np.dtype[np.generic]:
        return np.dtype(">u2" if self.top > 255 else "u1")


def metadata(data: bytes) -> Metadata:
    header = PnmHeader.of(data)
    found: Metadata = [("comment", comment) for comment in _comments(data)]
    return found + [("further pictures", _tail(data, header))] * bool(_tail(data, header).strip())


def copy_metadata(old: bytes, new: bytes) -> bytes:
    tail = _tail(old, PnmHeader.of(old))
    return new[:3] + b"".join(comment + b"\n" for comment in _comments(old)) + new[3:] + tail


def encode(rgba: Pixels, like: bytes, old_rgba: Pixels) -> bytes:
    """As text or bytes, and with the greatest value, of `like`, which reads as `old_rgba`."""
    header = PnmHeader.of(like)
    levels = samples_of(rgba, header.channels, header.top)
    start = b"P%d\n%d %d\n" % (header.kind, rgba.shape[1], len(rgba))
    if header.kind in (1, 4):
        levels = 1 - levels  # a set bit is black
    else:
        start += b"%d\n" % header.top
        count, body = header.width * header.height * header.channels, like[header.length :]
        if header.kind < 4:
            old = np.array(_COMMENT.sub(b"", body).split()[:count]).astype(np.uint16)
        else:
            old = np.frombuffer(body, header.sample, count).astype(np.uint16)
        levels = keep_untouched(levels, rgba, old.reshape(header.height, header.width, -1), old_rgba)
    if header.kind < 4:  # a pixel a line, since no line may be longer than 70 characters
        lines = (" ".join(map(str, pixel)) + "\n" for pixel in levels.reshape(-1, header.channels).tolist())
        return start + "".join(lines).encode()
    return start + (np.packbits(levels[..., 0], 1) if header.kind == 4 else levels.astype(header.sample)).tobytes()


def _comments(data: bytes) -> list[bytes]:
    header = PnmHeader.of(data)
    return _COMMENT.findall(data if header.kind < 4 else data[: header.length])


def _tail(data: bytes, header: PnmHeader) -> bytes:
    row = -(-header.width // 8) if header.kind == 4 else header.width * header.channels * header.sample.itemsize
    return data[header.length + row * header.height :] if header.kind >= 4 else b""
