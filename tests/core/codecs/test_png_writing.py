import io
import zlib

import numpy as np
import pytest
from PIL import Image

from core.base.progress import Cancelled, Progress
from core.codecs import images
from core.codecs.png.compression import smallest_band, zlib_stream
from core.codecs.png.filters import Filter, filtered
from core.codecs.png.writing import png_of
from core.codecs.rewriting import still_encoding
from tests.core.importers import samples

DEPTH, KIND = 24, 25  # where the header says so


def art(seed, colours, width=61, height=47, solid=False):
    """Blocks of random colours, some of which are hidden or soft."""
    random = np.random.default_rng(seed)
    palette = random.integers(0, 256, (colours, 4), np.uint8)
    palette[:, 3] = 255 if solid else random.choice([0, 90, 255], colours)
    blocks = random.permutation((height // 2 + 1) * (width // 2 + 1)).reshape(height // 2 + 1, -1) % colours
    return palette[blocks.repeat(2, 0).repeat(2, 1)[:height, :width]]


def shading(width, height):
    y, x = np.mgrid[:height, :width]
    return np.dstack([x * x // 97 + y, x + y * y // 89, x * y // 61, 255 - y // 3]).astype(np.uint8)


def by_pillow(content):
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGBA"))


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("colours", [1, 2, 3, 5, 16, 17, 256, 257, 700])
def test_a_compact_file_keeps_every_pixel_and_opens_as_rgba(colours, quick):
    for pixels in art(1, colours), art(2, colours, solid=True), art(3, colours, 1, 1), art(4, colours)[::-1, 3:]:
        content = png_of(pixels, compact=True, quick=quick)
        np.testing.assert_array_equal(by_pillow(content), pixels)
        opened = images.decode(io.BytesIO(content), Progress())
        assert opened.palette is None and np.array_equal(opened.pixels, pixels)


def test_only_a_compact_file_changes_its_kind_and_never_to_grey():
    few, grey = art(0, 40, 200, 200), art(0, 900, 200, 200)[..., [0, 0, 0, 3]]
    assert [png_of(few)[KIND], png_of(few, compact=True)[KIND], png_of(grey, compact=True)[KIND]] == [6, 3, 6]
    assert len(png_of(few, compact=True)) < len(png_of(few))


def test_rows_of_fewer_than_eight_bits_are_never_filtered():
    mask = np.random.default_rng(0).random((1, 300_000)).repeat(3, 0) < 0.5  # rows too long for deflate to match
    rows = np.frombuffer(samples.png_pixel_bytes(png_of(mask)), np.uint8).reshape(3, -1)
    assert not rows[:, 0].any()


@pytest.mark.parametrize("filter", Filter)
@pytest.mark.parametrize("channels, kind", [(1, 0), (3, 2), (4, 6)])
def test_pillow_undoes_each_filter(filter, channels, kind):
    pixels = np.vstack([shading(23, 9), art(0, 99, 23, 9)])[..., :channels]
    rows = pixels.reshape(18, -1)
    data = filtered(rows[:5], filter, channels).tobytes() + filtered(rows[5:], filter, channels, rows[4]).tobytes()
    content = samples.png(23, 18, 8, kind, samples.png_chunk(b"IDAT", zlib.compress(data)))
    assert Image.open(io.BytesIO(content)).tobytes() == pixels.tobytes()


@pytest.mark.parametrize("level", [6, 10])
def test_bands_of_any_content_join_into_one_stream(level):
    random = np.random.default_rng(level)
    parts = [b"a", bytes(70_000), random.bytes(70_000), shading(300, 300).tobytes()]
    parts += [random.integers(0, 9, length, np.uint8).tobytes() for length in random.integers(1, 9000, 40)]
    bands = [smallest_band(part, level, last=part is parts[-1]) for part in parts]
    assert zlib.decompress(zlib_stream(bands)) == b"".join(parts)


def test_a_band_that_is_left_open_is_hardly_larger_than_one_that_is_not():
    rows = art(0, 40, 300, 300).tobytes()
    left_open, last = (len(smallest_band(rows, 11, last).deflated) for last in (False, True))
    assert left_open <= last + 5 < len(zlib.compress(rows, 9)) - 100


@pytest.mark.parametrize("quick", [False, True])
def test_a_painting_of_several_bands_is_exact_and_smaller_than_pillows(quick):
    pixels = shading(700, 500)
    Image.fromarray(pixels).save(theirs := io.BytesIO(), "PNG")
    content = png_of(pixels, compact=True, quick=quick)
    np.testing.assert_array_equal(by_pillow(content), pixels)
    assert quick or len(content) < theirs.tell()


def test_writing_a_large_picture_can_be_cancelled():
    (progress := Progress()).cancelled = True
    with pytest.raises(Cancelled):
        png_of(shading(700, 500), progress=progress)


def rewritten(content, pixels):
    return still_encoding(content, images.decode(io.BytesIO(content), Progress())).encode(pixels, None)


def test_an_artists_rgba_file_stays_rgba_when_it_is_written_back():
    Image.fromarray(art(0, 3, 200, 200)).save(theirs := io.BytesIO(), "PNG")
    content = rewritten(theirs.getvalue(), art(1, 3, 200, 200))
    assert (content[DEPTH], content[KIND]) == (8, 6)


@pytest.mark.parametrize("colours, kind", [(40, 3), (400, 6)])
def test_a_compact_export_takes_any_colours_when_it_is_written_back(colours, kind):
    pixels = art(1, colours, 200, 200)
    content = rewritten(png_of(art(0, 3, 200, 200), compact=True), pixels)
    assert content[KIND] == kind
    np.testing.assert_array_equal(images.decode(io.BytesIO(content), Progress()).pixels, pixels)
