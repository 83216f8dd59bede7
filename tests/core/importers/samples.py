"""Small files of each format, written here from the specifications and not by the code under test."""

import json
import struct
import zlib

import numpy as np
from PIL import Image

from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.importers.opening import OpenOptions
from core.sources.opening import open_up_to_date


def opened(*paths, **options):
    return open_up_to_date(paths, OpenOptions(**options), Progress())


def shown(rgba):
    """Without the colour under clear pixels."""
    return np.where(rgba[..., 3:] == 0, 0, rgba).astype(np.uint8)


def frames_of(document):
    return [shown(cut_out(document, frame.rect).keyed) for frame in document.frames.values()]


def assert_frames(document, expected):
    got = frames_of(document)
    assert len(got) == len(expected)
    for ours, theirs in zip(got, expected, strict=True):
        np.testing.assert_array_equal(ours, shown(theirs))


def runs_of(document):
    numbers = {id: number for number, id in enumerate(document.frames)}
    return {animation.name: [numbers[step.frame] for step in animation.steps] for animation in document.animations}


def noise(seed, width, height, solid=True):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    if solid:
        pixels[..., 3] = 255
    return pixels


def saved(pixels, path, palette=None, **options):
    image = Image.fromarray(pixels)
    if palette is not None:
        image.putpalette([channel for colour in palette for channel in colour[:3]])
    image.save(path, **options)
    return path


def rgba_in(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def png_chunk(kind, content=b""):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def png(width, height, depth, kind, body):
    header = png_chunk(b"IHDR", struct.pack(">IIBBxxx", width, height, depth, kind))
    return b"\x89PNG\r\n\x1a\n" + header + body + png_chunk(b"IEND")


def png_rows(rows):
    return zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))


def png_pixel_bytes(content):
    """The filtered rows. zlib refuses them if their checksum is wrong."""
    packed, at = b"", 8
    while at < len(content):
        length, kind = struct.unpack_from(">I4s", content, at)
        packed += content[at + 8 : at + 8 + length] * (kind == b"IDAT")
        at += length + 12
    return zlib.decompress(packed)


def apng(size, patches, palette=None, plays=0, poster=False):
    """A patch is (pixels, x, y, delay as (count, per second), disposal, blend)."""
    body, order = png_chunk(b"acTL", struct.pack(">II", len(patches), plays)), 0
    if palette:
        body += png_chunk(b"PLTE", b"".join(bytes(colour[:3]) for colour in palette))
        body += png_chunk(b"tRNS", bytes(colour[3] for colour in palette))
    if poster:
        body += png_chunk(b"IDAT", png_rows(np.ones((size[1], size[0] * (1 if palette else 4)), np.uint8)))
    for number, (pixels, x, y, delay, disposal, blend) in enumerate(patches):
        control = struct.pack(">5IHHBB", order, pixels.shape[1], pixels.shape[0], x, y, *delay, disposal, blend)
        body, order = body + png_chunk(b"fcTL", control), order + 1
        if number or poster:
            body, order = body + png_chunk(b"fdAT", struct.pack(">I", order) + png_rows(pixels)), order + 1
        else:
            body += png_chunk(b"IDAT", png_rows(pixels))
    return png(*size, 8, 3 if palette else 6, body)


def bmp(width, height, bits, pixels, compression=0, extra=b"", colours=0):
    info = struct.pack("<IiiHHIIiiII", 40, width, height, 1, bits, compression, len(pixels), 0, 0, colours, 0) + extra
    return b"BM" + struct.pack("<I4xI", 14 + len(info) + len(pixels), 14 + len(info)) + info + pixels


def _text(text):
    return struct.pack("<H", len(text.encode())) + text.encode()


def ase_chunk(kind, content):
    return struct.pack("<IH", len(content) + 6, kind) + content


def ase_layer(name, flags=3, kind=0, level=0, blend=0, opacity=255):
    tileset = struct.pack("<I", 0) if kind == 2 else b""
    return ase_chunk(0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, blend, opacity) + _text(name) + tileset)


def _cel(layer, at, opacity, kind, z_index, content):
    return ase_chunk(0x2005, struct.pack("<HhhBHh5x", layer, *at, opacity, kind, z_index) + content)


def ase_cel(layer, pixels, at=(0, 0), opacity=255, z_index=0, packed=None):
    size = struct.pack("<HH", pixels.shape[1], pixels.shape[0])
    return _cel(layer, at, opacity, 2, z_index, size + (packed or zlib.compress(pixels.tobytes())))


def ase_link(layer, frame, at=(0, 0)):
    return _cel(layer, at, 255, 1, 0, struct.pack("<H", frame))


def ase_tilemap(layer, cells):
    masks = 0x1FFFFFFF, 0x80000000, 0x40000000, 0x20000000
    fields = struct.pack("<HHH4I10x", cells.shape[1], cells.shape[0], 32, *masks)
    return _cel(layer, (0, 0), 255, 3, 0, fields + zlib.compress(cells.astype("<u4").tobytes()))


def ase_tileset(tiles):
    packed = zlib.compress(tiles.tobytes())
    fields = struct.pack("<IIIHHh14x", 0, 6, len(tiles), tiles.shape[2], tiles.shape[1], 1)
    return ase_chunk(0x2023, fields + _text("tiles") + struct.pack("<I", len(packed)) + packed)


def ase_palette(colours):
    entries = b"".join(struct.pack("<H4B", 0, *colour) for colour in colours)
    return ase_chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + entries)


def ase_tags(*tags):
    """Each is (name, first, last, direction, repeat)."""
    entries = b"".join(struct.pack("<HHBH10x", *numbers) + _text(name) for name, *numbers in tags)
    return ase_chunk(0x2018, struct.pack("<H8x", len(tags)) + entries)


def ase_slice(name, *keys):
    """Each key is (frame, x, y, w, h), and may go on with a pivot."""
    entries = b"".join(struct.pack("<IiiII" + "ii" * (len(key) > 5), *key) for key in keys)
    return ase_chunk(0x2022, struct.pack("<II4x", len(keys), 2 * (len(keys[0]) > 5)) + _text(name) + entries)


def ase_user_data(text):
    return ase_chunk(0x2020, struct.pack("<I", 1) + _text(text))


def aseprite(size, frames, bits=32, durations=None, clear_index=0, flags=1, ratio=(1, 1)):
    """`frames` has a list of chunks for each."""
    body = b""
    for chunks, duration in zip(frames, durations or [100] * len(frames), strict=True):
        content = b"".join(chunks)
        body += struct.pack("<IHHH2xI", 16 + len(content), 0xF1FA, len(chunks), duration, len(chunks)) + content
    header = struct.pack("<IHHHHHIH8xB", 128 + len(body), 0xA5E0, len(frames), *size, bits, flags, 100, clear_index)
    return (header + struct.pack("<5xBB", *ratio)).ljust(128, b"\0") + body


def packed_atlas(folder, kind, seed=1, count=5):
    """A descriptor of trimmed frames, every other one rotated; and the frames that it stands for."""
    rng = np.random.default_rng(seed)
    page, frames, entries, x = np.zeros((12, 12 * count, 4), np.uint8), [], [], 0
    for number in range(count):
        w, h, left, top = (int(n) for n in (*rng.integers(2, 9, 2), *rng.integers(0, 4, 2)))
        frame, turned = np.zeros((14, 13, 4), np.uint8), number % 2 == 1
        frame[top : top + h, left : left + w] = piece = noise(seed * 100 + number, w, h)
        if turned:  # clockwise, the left edge goes to the top; anticlockwise, the right edge does
            piece = piece[:, ::-1].transpose(1, 0, 2) if kind.startswith("libgdx") else piece[::-1].transpose(1, 0, 2)
        page[1 : 1 + piece.shape[0], x : x + piece.shape[1]] = piece
        entries.append((number, x, 1, w, h, left, top, turned))
        frames.append(frame)
        x += 12
    saved(page, folder / "page.png")
    suffix, write = _DESCRIPTORS[kind]
    path = folder / f"atlas{suffix}"
    path.write_text(write(entries))
    return path, frames


def _json_frames(entries):
    return {
        f"walk_{number}.png": {
            "frame": {"x": x, "y": y, "w": w, "h": h},
            "rotated": turned,
            "trimmed": True,
            "spriteSourceSize": {"x": left, "y": top, "w": w, "h": h},
            "sourceSize": {"w": 13, "h": 14},
        }
        for number, x, y, w, h, left, top, turned in entries
    }


def _json_list(entries):
    return [{"filename": name} | frame for name, frame in _json_frames(entries).items()]


def _sparrow(entries):
    lines = [
        f'<SubTexture name="walk{number:04}" x="{x}" y="{y}" width="{h if turned else w}" height="{w if turned else h}"'
        f' frameX="{-left}" frameY="{-top}" frameWidth="13" frameHeight="14" rotated="{str(turned).lower()}"/>'
        for number, x, y, w, h, left, top, turned in entries
    ]
    return "\n".join(['<TextureAtlas imagePath="page.png">', *lines, "</TextureAtlas>"])


def _libgdx_old(entries):
    return "\npage.png\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n" + "".join(
        f"walk\n  rotate: {str(turned).lower()}\n  xy: {x}, {y}\n  size: {w}, {h}\n  orig: 13, 14\n"
        f"  offset: {left}, {14 - top - h}\n  index: {number}\n"
        for number, x, y, w, h, left, top, turned in entries
    )


def _libgdx_new(entries):
    return "page.png\nrepeat:none\n" + "".join(
        f"walk\nindex:{number}\nbounds:{x},{y},{w},{h}\noffsets:{left},{14 - top - h},13,14\n" + "rotate:90\n" * turned
        for number, x, y, w, h, left, top, turned in entries
    )


_DESCRIPTORS = {
    "hash": (".json", lambda e: json.dumps({"frames": _json_frames(e), "meta": {"image": "page.png"}}, indent=1)),
    "array": (".json", lambda e: json.dumps({"frames": _json_list(e), "meta": {"image": "page.png"}}, indent=1)),
    "phaser": (".json", lambda e: json.dumps({"textures": [{"image": "page.png", "frames": _json_list(e)}]})),
    "sparrow": (".xml", _sparrow),
    "libgdx-old": (".atlas", _libgdx_old),
    "libgdx-new": (".atlas", _libgdx_new),
}
ATLAS_KINDS = tuple(_DESCRIPTORS)
