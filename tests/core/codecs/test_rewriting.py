import io

import numpy as np
import pytest
from PIL import Image, ImageCms

from core.base.errors import UserError
from core.codecs.bit_depth import samples_of
from core.codecs.rewriting import lost_metadata, still_encoding
from tests.core.codecs.test_decoding import decoded, saved

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def rewritten(data, pixels):
    return still_encoding(data, decoded(data)).encode(np.array(pixels, np.uint8), None)


def test_a_png_with_a_clear_colour_stores_that_colour_for_clear_pixels():
    old = saved(Image.new("RGB", (2, 1), (9, 9, 9)), "PNG", transparency=(1, 2, 3))
    new = Image.open(io.BytesIO(rewritten(old, [[(50, 60, 70, 255), (80, 80, 80, 0)]])))
    assert (new.mode, np.asarray(new.convert("RGBA")).tolist()) == ("RGB", [[[50, 60, 70, 255], [1, 2, 3, 0]]])


@pytest.mark.parametrize("alpha", [0, 255])
def test_a_webp_with_metadata_says_whether_it_has_alpha(alpha):
    old = saved(Image.new("RGB", (2, 1)), "WEBP", lossless=True, icc_profile=PROFILE)
    new = rewritten(old, [[(1, 2, 3, 255), (4, 5, 6, alpha)]])
    assert (new[12:16], new[20]) == (b"VP8X", 0x20 if alpha == 255 else 0x30)  # the flags of a profile, and of alpha


def test_a_cmyk_jpeg_becomes_rgb_and_is_said_to_lose_its_profile():
    old = saved(Image.new("CMYK", (8, 8)), "JPEG", icc_profile=PROFILE)
    new = rewritten(old, np.full((8, 8, 4), 255))
    assert "icc_profile" not in Image.open(io.BytesIO(new)).info
    assert lost_metadata(old, new) == ["colour profile"]


def test_a_tiff_in_strips_of_few_rows_may_change_its_height():
    old = saved(Image.new("RGB", (4, 4)), "TIFF", compression="tiff_lzw", strip_size=12)
    pixels = np.random.default_rng(0).integers(0, 256, (9, 4, 4)) | [0, 0, 0, 255]
    assert np.array_equal(Image.open(io.BytesIO(rewritten(old, pixels))).convert("RGBA"), pixels)


def test_a_tiff_of_several_pages_is_not_replaced_by_one():
    page = Image.new("RGB", (2, 2))
    with pytest.raises(UserError, match="pages"):
        still_encoding(saved(page, "TIFF", save_all=True, append_images=[page]), decoded(saved(page, "TIFF")))


def test_another_resolution_in_a_plain_bmp_counts_as_lost():
    old, new = (saved(Image.new("RGB", (2, 2)), "BMP", dpi=(dpi, dpi)) for dpi in (300, 72))
    assert lost_metadata(old, new) == ["resolution"]


def test_grey_is_the_luma_that_pillow_gives():
    rgba = np.random.default_rng(1).integers(0, 256, (60, 60, 4), dtype=np.uint8)
    error = samples_of(rgba, 1, 255)[..., 0].astype(int) - np.asarray(Image.fromarray(rgba).convert("L"))
    assert np.abs(error).max() <= 1 and np.abs(error).mean() < 0.01  # they round a few halves differently
