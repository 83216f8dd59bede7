"""Pictures as other programs write them, built here from the specifications."""

import struct
import zlib
from fractions import Fraction
from itertools import groupby

import numpy as np
import pytest
from PIL import Image, ImageOps

from core.base.errors import FileError
from core.importers.images import read_rgba
from tests.core.importers import samples
from tests.core.importers.samples import frames_of, noise, opened, png_chunk, saved

PIXELS = noise(1, 5, 4, solid=False)
IDAT = png_chunk(b"IDAT", samples.png_rows(PIXELS))


@pytest.fixture
def file(tmp_path):
    def write(content, name="a"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


def spoilt(chunk):
    return chunk[:-1] + bytes([chunk[-1] ^ 1])


def tga(size, kind, bits, flags, body, table=(0, 0, 0), alpha_type=None):
    data = struct.pack("<BBBHHB4xHHBB", 2, bool(table[1]), kind, *table, *size, bits, flags) + b"id" + body
    if alpha_type is None:
        return data
    return data + struct.pack("<H492xB", 495, alpha_type) + struct.pack("<I4x", len(data)) + b"TRUEVISION-XFILE.\0"


@pytest.mark.parametrize("seed", range(48))
def test_tga_runs_in_any_depth_and_from_any_corner(file, seed):
    rng = np.random.default_rng(seed)
    (width, height), each, corner = rng.integers(1, 9, 2).tolist(), seed % 3 + 2, seed // 3 % 4
    body, pixels = b"", []
    while left := width * height - len(pixels):
        count, run = int(rng.integers(1, left + 1)), rng.random() < 0.4
        values = [rng.bytes(each - 1) + bytes([rng.integers(128, 256)]) for _ in range(1 if run else count)]
        body += bytes([count - 1 | 0x80 * run]) + b"".join(values)
        pixels += values * (count if run else 1)
    words = np.array([int.from_bytes(pixel, "little") for pixel in pixels]).reshape(height, width)
    if each == 2:
        want = np.dstack([*(np.rint((words >> shift & 31) * 255 / 31) for shift in (10, 5, 0)), words * 0 + 255])
    else:
        want = np.dstack(
            [words >> 16 & 255, words >> 8 & 255, words & 255, words >> 24 if each == 4 else words * 0 + 255]
        )
    content = tga((width, height), 10, 8 * each, corner << 4 | {2: 1, 3: 0, 4: 8}[each], body)
    np.testing.assert_array_equal(
        read_rgba(file(content)), want[:: 1 if corner & 2 else -1, :: -1 if corner & 1 else 1]
    )
    with pytest.raises(FileError, match="cut short"):
        read_rgba(file(content[:-1]))


@pytest.mark.parametrize(
    ("bits", "declared", "alpha_type", "body", "alphas"),
    [
        (16, 1, None, "00fc e003", [255, 0]),
        (16, 0, None, "00fc e003", [255, 255]),
        (15, 0, None, "00fc e003", [255, 255]),
        (16, 1, None, "007c e003", [255, 255]),
        (16, 1, None, "0000 0000", [0, 0]),
        (16, 1, 2, "00fc e003", [255, 255]),
        (32, 0, None, "01020300 04050600", [255, 255]),
        (32, 0, None, "01020300 04050680", [0, 128]),
        (32, 8, 1, "01020300 04050680", [255, 255]),
        (32, 0, 3, "01020300 04050600", [0, 0]),
    ],
)
def test_when_a_tga_has_alpha(file, bits, declared, alpha_type, body, alphas):
    content = tga((2, 1), 2, bits, declared, bytes.fromhex(body), alpha_type=alpha_type)
    assert read_rgba(file(content))[0, :, 3].tolist() == alphas


def test_tga_premultiplied_and_mapped(file):
    assert read_rgba(file(tga((1, 1), 2, 32, 8, b"\0\x40\x80\x80", alpha_type=4))).tolist() == [[[255, 128, 0, 128]]]
    for bits, indices in ((8, b"\4\3"), (16, b"\4\0\3\0")):
        content = tga((2, 1), 1, bits, 0, bytes.fromhex("007c 1f00") + indices, table=(3, 2, 16))
        assert read_rgba(file(content)).tolist() == [[[0, 0, 255, 255], [255, 0, 0, 255]]]


@pytest.mark.parametrize(("bits", "planes"), [(1, 1), (1, 3), (1, 4), (2, 1), (4, 1), (8, 1), (8, 3), (8, 4)])
def test_pcx_with_padded_rows_and_runs_across_them(file, monkeypatch, bits, planes):
    monkeypatch.setattr("core.codecs.pcx._BLOCK_BYTES", 7)
    values = noise(bits, 11, 6, solid=False)[..., :planes] >> 8 - bits
    values[2:4] = 0
    table = noise(2, 256, 1)[0]
    fields = np.unpackbits(values.transpose(0, 2, 1)[..., None], axis=3)[..., 8 - bits :].reshape(6, planes, -1)
    rows = np.pad(np.packbits(fields, axis=2), ((0, 0), (0, 0), (0, 3)))
    runs = [(len(list(same)), byte) for byte, same in groupby(rows.tobytes())]
    runs = [(min(63, count - done), byte) for count, byte in runs for done in range(0, count, 63)]
    body = b"".join(bytes([byte] if count == 1 and byte < 192 else [192 + count, byte]) for count, byte in runs)
    head = struct.pack("<4B4H4x48sxBH60x", 10, 5, 1, bits, 1, 1, 11, 6, table[:16, :3].tobytes(), planes, rows.shape[2])
    got = read_rgba(file(head + body + (b"\x0c" + table[:, :3].tobytes()) * (bits == 8 and planes == 1)))
    if bits * planes > 8:
        np.testing.assert_array_equal(got[..., :planes], values)
    else:
        np.testing.assert_array_equal(got, table[(values << np.arange(planes)).sum(2)])


@pytest.mark.parametrize(
    "metadata",
    [
        spoilt(png_chunk(b"pHYs", bytes(9))),
        png_chunk(b"zTXt", b"xmp\0\0" + zlib.compress(bytes(3_000_000))),
        png_chunk(b"iTXt", b"xmp\0\1\0\0\0" + zlib.compress(bytes(3_000_000))),
        png_chunk(b"iCCP", b"name\0\7nonsense"),
        png_chunk(b"gAMA", b"\1"),
        png_chunk(b"eXIf", b"nonsense"),
    ],
    ids=range(6),
)
def test_metadata_never_keeps_a_png_from_opening(file, metadata):
    for body in (metadata + IDAT, IDAT + metadata):
        np.testing.assert_array_equal(read_rgba(file(samples.png(5, 4, 8, 6, body))), PIXELS)
    moving = samples.apng((5, 4), [(PIXELS, 0, 0, (1, 10), 0, 0)] * 2)
    for at in (33, -12):
        assert len(opened(file(moving[:at] + metadata + moving[at:])).document.frames) == 2


def test_a_png_needs_whole_pixels_but_no_tidy_end(file):
    whole = samples.png(5, 4, 8, 6, IDAT)
    for content in (whole[:-12], whole[:-5], whole + b"more", whole[:-12] + bytes(40)):
        np.testing.assert_array_equal(read_rgba(file(content)), PIXELS)
    with pytest.raises(FileError, match=r"damaged.*checksum"):
        read_rgba(file(samples.png(5, 4, 8, 6, spoilt(IDAT))))


def test_a_png_packed_by_xcode(file):
    content = samples.png(1, 1, 8, 6, png_chunk(b"IDAT", zlib.compress(b"\0\0\x40\x80\x80")[2:-4]))
    content = content[:8] + png_chunk(b"CgBI", b"\x50\0\x20\2") + content[8:]
    assert read_rgba(file(content)).tolist() == [[[255, 128, 0, 128]]]


@pytest.mark.parametrize("suffix", [".gif", ".apng", ".webp"])
def test_the_shortest_delays_play_as_in_a_browser(tmp_path, suffix):
    first, *rest = (Image.fromarray(noise(seed, 4, 4)) for seed in range(3))
    first.save(tmp_path / f"a{suffix}", save_all=True, append_images=rest, duration=[0, 10, 20], lossless=True)
    steps = opened(tmp_path / f"a{suffix}").document.animations[0].steps
    assert [step.duration for step in steps] == [Fraction(1, 10), Fraction(1, 10), Fraction(1, 50)]


@pytest.mark.parametrize(("disposal", "left"), [(1, 9), (2, 0), (3, 5), (4, 5), (5, 9)])
def test_gif_disposals(file, disposal, left):
    def frame(x, index, disposal):
        pixels = Image.new("L", (1, 1), index).tobytes("gif", "L", 2)
        return struct.pack("<3sBH2xc4HxB", b"!\xf9\4", disposal << 2, 5, b",", x, 0, 1, 1, 2) + pixels + b"\0"

    head = b"GIF89a" + struct.pack("<HHB2x", 2, 1, 0x80) + bytes([5, 5, 5, 9, 9, 9])
    content = head + frame(0, 0, 1) + frame(0, 1, disposal) + frame(1, 0, 1) + b";"
    assert frames_of(opened(file(content)).document)[2][0, 0, 0] == left


@pytest.mark.parametrize("suffix", [".png", ".webp", ".tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, suffix, orientation):
    image = Image.fromarray(PIXELS)
    image.getexif()[0x0112] = orientation
    path = saved(PIXELS, tmp_path / f"a{suffix}", exif=image.getexif(), lossless=True, exact=True)
    np.testing.assert_array_equal(read_rgba(path), ImageOps.exif_transpose(image))


@pytest.mark.parametrize(
    ("bits", "photometric", "sample_format", "body"),
    [
        (16, 0, 1, struct.pack("<4H", 0xFFFF, 0xBFFF, 0x7FFF, 0)),
        (12, 1, 1, bytes.fromhex("000400 800fff")),
        (16, 1, 2, struct.pack("<4h", -0x8000, -0x4000, 0, 0x7FFF)),
        (32, 1, 1, struct.pack("<4I", 0, 2**30, 2**31, 2**32 - 1)),
        (32, 1, 3, struct.pack("<4f", 0, 0.25, 0.502, 1)),
    ],
    ids=range(5),
)
def test_deep_grey_tiff(file, bits, photometric, sample_format, body):
    tags = {256: 4, 257: 1, 258: bits, 262: photometric, 273: 8, 279: len(body), 339: sample_format}
    directory = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    path = file(b"II*\0" + struct.pack("<I", 8 + len(body)) + body + struct.pack("<H", 7) + directory + bytes(4))
    assert read_rgba(path)[0, :, 0].tolist() == [0, 64, 128, 255]
    assert f"{bits} bits" in opened(path).notes[0]


def test_a_deep_ppm_says_so(file):
    path = file(b"P6 1 1 1023\n" + struct.pack(">3H", 0, 514, 1023))
    assert read_rgba(path).tolist() == [[[0, 128, 255, 255]]]
    assert "10 bits" in opened(path).notes[0]


@pytest.mark.parametrize(
    ("content", "pixels"),
    [
        (
            samples.bmp(1, 1, 16, struct.pack("<HH", 0x8F10, 0), 6, struct.pack("<4I", 0xF00, 0xF0, 0xF, 0xF000)),
            [[255, 17, 0, 136]],
        ),
        (
            samples.bmp(1, 1, 32, struct.pack("<I", 1023 << 10), 3, struct.pack("<3I", 1023 << 20, 1023 << 10, 1023)),
            [[0, 255, 0, 255]],
        ),
        (
            samples.bmp(2, 1, 2, bytes([0b01000000, 0, 0, 0]), 0, bytes([1, 2, 3, 0, 4, 5, 6, 0]), 2),
            [[6, 5, 4, 255], [3, 2, 1, 255]],
        ),
        (
            samples.bmp(2, 1, 8, bytes([1, 0, 0, 0]), 0, bytes([0, 0, 0, 0, 255, 255, 255, 0]), 2),
            [[255] * 4, [0, 0, 0, 255]],
        ),
    ],
    ids=["4444", "10 bits a channel", "2 bits a pixel", "8 bits of black and white"],
)
def test_uncommon_bmp_layouts(file, content, pixels):
    assert read_rgba(file(content))[0].tolist() == pixels
