"""An Aseprite file with every kind of chunk, written from the specification, and a way to list a file's chunks."""

import struct
import zlib

import numpy as np

from tests.core.importers.samples import ase_chunk as chunk
from tests.core.importers.samples import ase_tileset, aseprite, noise

PALETTE = [(9, 9, 9, 255), (200, 0, 0, 255), (0, 200, 0, 255), (0, 0, 200, 128), (200, 0, 0, 255), (7, 7, 7, 255)]
CLEAR_INDEX = 2
PROPERTIES = struct.pack("<IIII", 22, 1, 0, 1) + b"\1\0p\1\0\1"  # one map, with p = true
LAYERS = ["ground", "figure", "body", "glow", "map", "photo"]


def text(words):
    return struct.pack("<H", len(words.encode())) + words.encode()


def note(words="", colour=(), properties=b""):
    flags = bool(words) + 2 * bool(colour) + 4 * bool(properties)
    return chunk(0x2020, struct.pack("<I", flags) + (text(words) if words else b"") + bytes(colour) + properties)


def art(seed, width, height, bits):
    """With no clear pixel."""
    if bits == 8:
        return np.array([0, 1, 3, 4, 5], np.uint8)[noise(seed, width, height)[..., :1] % 5]
    return noise(seed, width, height)[..., 4 - bits // 8 :]


def layer(number, flags=3, kind=0, level=0, blend=0, opacity=255):
    fields = struct.pack("<HHH4xHB3x", flags, kind, level, blend, opacity) + text(LAYERS[number])
    return chunk(0x2004, fields + bytes(4 * (kind == 2)) + bytes([number + 1] * 16))


def cel(number, kind, content, at=(0, 0), opacity=255, z_index=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", number, *at, opacity, kind, z_index) + content)


def image(number, pixels, **fields):
    return cel(number, 2, struct.pack("<HH", *pixels.shape[1::-1]) + zlib.compress(pixels.tobytes()), **fields)


def link(number, frame, **fields):
    return cel(number, 1, struct.pack("<H", frame), **fields)


def palette(colours):
    entries = (struct.pack("<H4B", n == 1, *c) + text("blood") * (n == 1) for n, c in enumerate(colours))
    return chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + b"".join(entries))


def every_chunk(bits=32, ratio=(1, 1), palette_changes=False):
    """Six frames of 8x6. "all" holds "walk", which repeats, and "hit"; the last frame is in no tag."""
    ground, tile = art(1, 8, 6, bits), art(2, 2, 2, bits)
    ground[0, 0, 0] = CLEAR_INDEX
    tags = [("all", 0, 4, 0, 0), ("walk", 0, 1, 1, 2), ("hit", 2, 4, 2, 3)]
    tags = b"".join(struct.pack("<HHBH6x3Bx", *numbers, 1, 2, 3) + text(name) for name, *numbers in tags)
    cells = struct.pack("<HHH4I10x", 2, 1, 32, 0x1FFFFFFF, 2**31, 2**30, 2**29)
    keys = [(0, 1, 1, 5, 4, 1, 1, 3, 2, 2, 3), (2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), (3, 2, 1, 5, 4, 1, 1, 3, 2, 1, 1)]
    first = [
        chunk(0x2008, struct.pack("<I8xIB7x", 1, 1, 2) + text("some/extension")),
        chunk(0x2007, struct.pack("<HHi8x", 1, 0, 0)),
        palette(PALETTE),
        note("sprite", (1, 2, 3, 255), PROPERTIES),
        ase_tileset(np.stack([np.full_like(tile, CLEAR_INDEX * (bits == 8)), tile])),
        *(note("tiles"), note(), note("grass")),
        chunk(0x2018, struct.pack("<H8x", 3) + tags),
        *(note("", (1, 2, 3, 255)), note("on foot", (4, 5, 6, 255), PROPERTIES), note()),
        layer(0, flags=1 | 4 | 8),
        layer(1, flags=3 | 32, kind=1, opacity=200),
        *(layer(2, flags=3 | 16, level=1), note("skin", (9, 9, 9, 255), PROPERTIES)),
        layer(3, level=1, blend=2, opacity=99),
        layer(4, kind=2),
        layer(5, flags=3 | 64),
        chunk(0x2022, struct.pack("<II4x", 3, 3) + text("panel") + b"".join(struct.pack("<11I", *k) for k in keys)),
        note("stretch me", (0, 0, 255, 255)),
        image(0, ground),
        *(image(2, art(3, 4, 4, bits), at=(-2, 3), opacity=180), note("event:step", (), PROPERTIES)),
        cel(4, 3, cells + zlib.compress(struct.pack("<II", 1, 1 | 2**31)), at=(5, 0)),
        *(
            image(5, art(4, 9, 9, bits), at=(1, 1)),
            chunk(0x2006, struct.pack("<I4i16x", 1, *[n << 15 for n in (3, 2, 6, 6)])),
        ),
        chunk(0x7777, b"of the future"),
    ]
    later = [[link(0, 0), image(3, art(n, 3, 2, bits), at=(n, 1), z_index=-(n == 2))] for n in range(1, 6)]
    later[1].insert(1, link(2, 0, at=(-2, 3), opacity=180, z_index=1))
    later[2].append(chunk(0x7778, b"of one frame"))
    if palette_changes:
        later[2].insert(0, palette(PALETTE[::-1]))
    content = aseprite((8, 6), [first, *later], bits, [10, 20, 30, 40, 50, 60], CLEAR_INDEX * (bits == 8), 7, ratio)
    return content[:36] + struct.pack("<hhHH", 1, -1, 4, 2) + content[44:]


def chunks_of(content):
    """(frame, kind, body) for each."""
    at, found = 128, []
    for frame in range(struct.unpack_from("<H", content, 6)[0]):
        end, at = at + struct.unpack_from("<I", content, at)[0], at + 16
        while at < end:
            length, kind = struct.unpack_from("<IH", content, at)
            found.append((frame, kind, content[at + 6 : at + length]))
            at += length
    return found
