"""What core.codecs.pillow_internals assumes of Pillow. If a newer one passes, raise the bound in pyproject.toml."""

import io

import numpy as np
import pytest
from PIL import Image

from core.base.geometry import Size
from core.codecs import pillow_internals
from tests.core.importers import samples
from tests.core.importers.samples import noise

# With a code size of 2, the codes are: clear (4), 0, 1, 2 in three bits each; 3, and the end (5), in four.
LZW_OF_0123 = bytes([3, *(4 | 0 << 3 | 1 << 6 | 2 << 9 | 3 << 12 | 5 << 16).to_bytes(3, "little")])


def opened_png(rows, depth, kind):
    body = samples.png_chunk(b"IDAT", samples.png_rows(rows))
    return Image.open(io.BytesIO(samples.png(rows.shape[1], len(rows), depth, kind, body)))


def test_rows_of_rgba_are_unpacked_and_too_few_are_refused():
    pixels = noise(1, 9, 7, solid=False)
    packed = samples.png_rows(pixels.reshape(7, -1))
    np.testing.assert_array_equal(pillow_internals.expand_png_rgba(packed, Size(9, 7)), pixels)
    with pytest.raises(ValueError):
        pillow_internals.expand_png_rgba(packed[:-30], Size(9, 7))


def test_lzw_both_ways():
    column = np.arange(4, dtype=np.uint8)[:, None]
    assert pillow_internals.compress_lzw(column, 2) == LZW_OF_0123
    assert pillow_internals.expand_lzw(LZW_OF_0123, Size(1, 4), 2, False)[:, 0].tolist() == [0, 1, 2, 3]
    assert pillow_internals.expand_lzw(LZW_OF_0123, Size(1, 4), 2, True)[:, 0].tolist() == [0, 2, 1, 3]
    with pytest.raises(ValueError, match="not enough"):
        pillow_internals.expand_lzw(LZW_OF_0123[:2], Size(1, 4), 2, False)


def test_tga_runs_are_expanded_unless_they_cross_rows():
    runs = bytes([0x81, 1, 2, 0x01, 3, 4, 5, 6])  # one pixel twice, then two as they are
    assert pillow_internals.expand_tga_runs(runs, 4, 2, 2).tolist() == [[1, 2, 1, 2], [3, 4, 5, 6]]
    with pytest.raises(ValueError, match="image data"):
        pillow_internals.expand_tga_runs(bytes([0x83, 1, 2]), 4, 2, 2)


@pytest.mark.parametrize(("channels", "kind"), [(4, 6), (3, 2)])
def test_a_png_is_decoded_straight_into_our_array(channels, kind):
    pixels, out = noise(2, 5, 3), np.zeros((3, 5, 4), np.uint8)
    assert pillow_internals.load_into(opened_png(pixels[..., :channels], 8, kind), out)
    np.testing.assert_array_equal(out, pixels)


def test_another_raw_mode_gives_the_low_bytes_of_deep_samples():
    image = opened_png(np.array([[[0x0102, 0x0304, 0x0506]]], ">u2"), 16, 2)
    assert pillow_internals.decoder_arguments(image) == [("RGB;16B",)]
    assert pillow_internals.load_as(image, "RGB;16L").tolist() == [[[2, 4, 6]]]
