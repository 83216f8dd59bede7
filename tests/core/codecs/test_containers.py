"""The one writer of each container, read back by Pillow."""

import io
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageSequence

from core.base.geometry import Rect, Size
from core.codecs import webp
from core.codecs.gif import blocks
from core.codecs.gif import frames as gif
from core.codecs.png import animation as apng
from core.codecs.png import packing, writing
from core.codecs.records import EncodedFrame
from tests.core.importers import samples
from tests.core.importers.samples import noise


@pytest.mark.parametrize(
    ("module", "still", "loop"),
    [(gif, lambda rgba: gif.encode_still(rgba, None), 2), (apng, writing.png_of, 3), (webp, webp.encode_still, 3)],
)
def test_joined_frames_keep_their_pixels_delays_and_repeats(module, still, loop):
    pictures, delays = [noise(seed, 6, 5) for seed in (1, 1, 2)], [Fraction(2, 100), Fraction(5, 2), Fraction(7, 100)]
    frames = [EncodedFrame(Rect(0, 0, 6, 5), still(each), delay) for each, delay in zip(pictures, delays, strict=True)]
    content = module.join_frames(frames, 3)
    image = Image.open(io.BytesIO(content))
    assert (image.info["loop"], module.delays(content)) == (loop, delays)
    for frame, picture, delay in zip(ImageSequence.Iterator(image), pictures, delays, strict=True):
        np.testing.assert_array_equal(frame.convert("RGBA"), picture)
        assert frame.info["duration"] == 1000 * delay


def test_a_gif_from_elsewhere_is_written_again_as_it_was():
    first, second = (Image.fromarray(noise(seed, 17, 18)[..., :3]).quantize(9) for seed in (1, 2))
    options = {"comment": b"x" * 300, "duration": [30, 70], "loop": 4, "interlace": True, "disposal": 2}
    first.save(old := io.BytesIO(), "GIF", save_all=True, append_images=[second], **options)
    new = blocks.encode(blocks.parse(old.getvalue()))

    def seen(file):
        return [(each.convert("RGBA").tobytes(), dict(each.info)) for each in ImageSequence.Iterator(Image.open(file))]

    assert seen(io.BytesIO(new)) == seen(old)


def test_bands_deflated_apart_join_into_a_png_with_the_right_checksum():
    pixels = noise(3, 300, 150, solid=False)
    content = writing.join_bands([writing.deflate_band(part) for part in np.split(pixels, 3)], Size(300, 150), True)
    assert samples.png_pixel_bytes(content) == b"".join(b"\0" + row.tobytes() for row in pixels)


def test_a_deep_png_that_grows_keeps_its_old_samples_in_every_band(monkeypatch):
    monkeypatch.setattr(packing, "_BAND_BYTES", 1)
    levels = np.random.default_rng(4).integers(0, 2**16, (3, 2, 4), np.uint16)
    like = samples.png(2, 3, 16, 6, samples.png_chunk(b"IDAT", samples.png_rows(levels.astype(">u2"))))
    old = (levels >> 8).astype(np.uint8)
    grown = np.pad(old, ((0, 2), (0, 1), (0, 0)), constant_values=1)
    expected = np.pad(levels, ((0, 2), (0, 1), (0, 0)), constant_values=257).astype(">u2")
    content = writing.encode_like(like, grown, None, (levels, old))
    assert samples.png_pixel_bytes(content) == b"".join(b"\0" + row.tobytes() for row in expected)
