"""Writes small Photoshop files byte by byte."""

import struct

import numpy as np

BITMAP, GREY, INDEXED, RGB, CMYK, MULTICHANNEL, DUOTONE, LAB = 0, 1, 2, 3, 4, 7, 8, 9
NO_FLATTENED_PICTURE = {1057: struct.pack(">IBIII", 1, 0, 0, 0, 1)}


def planes_of(pixels):
    return list(np.moveaxis(np.asarray(pixels), 2, 0))


def on_white(pixels):
    """The planes of a flattened picture with transparency, as Photoshop stores them."""
    alpha = pixels[..., -1:] / 255
    return [*planes_of(np.rint(pixels[..., :-1] * alpha + 255 * (1 - alpha))), pixels[..., -1]]


def psd(planes, mode=RGB, depth=8, layers=(), transparent=False, resources=None, table=b"", large=False, runs=False):
    """Levels go from 0 to 255 at any depth. Each layer is its pixels with alpha last, and whether it is shown."""
    height, width = np.shape(planes[0])
    length = "Q" if large else "I"

    def stored(plane):
        if depth == 1:
            return np.packbits(np.asarray(plane) == 0, axis=1)
        kind, scale = {8: ("u1", 1), 16: (">u2", 257), 32: (">f4", 1 / 255)}[depth]
        return (np.asarray(plane, float) * scale).astype(kind)

    def sized(content, kind="I"):
        return struct.pack(f">{kind}", len(content)) + content

    records = data = b""
    for pixels, shown in layers:
        channels = [b"\0\0" + stored(plane).tobytes() for plane in planes_of(pixels)]
        records += struct.pack(">4iH", 0, 0, *pixels.shape[:2], len(channels))
        for id, channel in zip([*range(len(channels) - 1), -1], channels, strict=True):
            records += struct.pack(f">h{length}", id, len(channel))
        records += b"8BIMnorm\xff\0" + bytes([0 if shown else 2, 0]) + sized(bytes(8) + b"\x03art")
        data += b"".join(channels)
    info = struct.pack(">h", -len(layers) if transparent else len(layers)) + records + data
    section = sized(info + bytes(-len(info) % 4), length) + bytes(4) if layers else b""
    blocks = (
        b"8BIM" + struct.pack(">HH", id, 0) + sized(content) + bytes(len(content) % 2)
        for id, content in (resources or {}).items()
    )
    rows = [row.tobytes() for plane in planes for row in stored(plane)]
    if runs:
        rows = [bytes([len(row) - 1]) + row for row in rows]
        rows.insert(0, b"".join(struct.pack(">I" if large else ">H", len(row)) for row in rows))
    header = b"8BPS" + struct.pack(">H6xHIIHH", 1 + large, len(planes), height, width, depth, mode)
    sections = sized(table) + sized(b"".join(blocks)) + sized(section, length)
    return header + sections + struct.pack(">H", runs) + b"".join(rows)
