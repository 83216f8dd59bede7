"""Our own decoders, on files that Pillow wrote or that are spelt out here."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from core.base.progress import Progress
from core.codecs import images


def decoded(data):
    return images.decode(io.BytesIO(data), Progress())


def saved(image, format, **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def test_qoi_with_every_operation():
    rng = np.random.default_rng(0)
    steps = [
        np.zeros((400, 4), int),  # runs
        rng.integers(-2, 2, (400, 4)) * [1, 1, 1, 0],  # small differences
        (rng.integers(-30, 30, (400, 1)) + rng.integers(-4, 4, (400, 4))) * [1, 1, 1, 0],  # differences by luma
        rng.integers(0, 256, (400, 4)) * [1, 1, 1, 0],
        rng.integers(0, 256, (400, 4)),
    ]
    walk = rng.permutation(np.concatenate(steps)).cumsum(0).astype(np.uint8)
    pixels = np.concatenate([walk, walk[rng.integers(0, 30, 400)]]).reshape(40, 60, 4)  # then colours by index
    assert np.array_equal(decoded(saved(Image.fromarray(pixels), "QOI")).pixels, pixels)


def test_a_png_keeps_all_256_palette_entries():
    palette = np.random.default_rng(1).integers(0, 256, (256, 3), dtype=np.uint8)
    image = Image.fromarray(np.arange(256, dtype=np.uint8).reshape(16, 16))
    image.putpalette(palette.tobytes())
    assert np.array_equal(decoded(saved(image, "PNG")).rgba()[..., :3].reshape(-1, 3), palette)


def test_a_tga_of_one_bit_a_pixel():
    bits = np.random.default_rng(2).random((5, 11)) < 0.5
    assert np.array_equal(decoded(saved(Image.fromarray(bits), "TGA")).rgba()[..., 0], bits * 255)


@pytest.mark.parametrize(
    ("header", "entry_padding"),
    [(struct.pack("<IHHHH", 12, 2, 1, 1, 1), b""), (struct.pack("<IiiHH", 16, 2, 1, 1, 1), b"\0")],
    ids=["12 bytes", "16 bytes"],
)
def test_a_bmp_with_one_of_the_short_os2_headers(header, entry_padding):
    head = header + b"\3\2\1" + entry_padding + b"\6\5\4" + entry_padding
    data = struct.pack("<2sI4xI", b"BM", 18 + len(head), 14 + len(head)) + head + b"\x80\0\0\0"
    assert decoded(data).rgba().tolist() == [[[4, 5, 6, 255], [1, 2, 3, 255]]]


def test_a_pcx_palette_is_found_straight_after_the_pixels_when_padding_follows_it():
    image = Image.fromarray(np.array([[0, 1], [1, 0]], np.uint8))
    image.putpalette([10, 20, 30, 40, 50, 60] + [0] * 762)
    assert np.array_equal(decoded(saved(image, "PCX") + bytes(100)).rgba(), image.convert("RGBA"))
