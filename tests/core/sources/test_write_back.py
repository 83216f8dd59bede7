import struct

import numpy as np
import pytest
from PIL import Image, ImageSequence

from core.base.errors import UserError
from core.base.geometry import Point
from core.base.progress import Progress
from core.commands.layers import add_layer
from core.commands.palette_modes import to_rgba
from core.commands.pixels import with_plane
from core.model.transparency import Key
from core.sources.reload import find_update, with_source_seen
from core.sources.write_back import plan_write_back
from tests.core.importers import samples
from tests.core.importers.samples import assert_frames, noise, opened, rgba_in, saved

PALETTE = [(9, 9, 9), (200, 0, 0), (9, 9, 9), (0, 0, 200)]  # two entries are equal
INDICES = noise(4, 11, 5)[..., 0] % 4


def painted(document, at, value, layer=0):
    plane = document.sheet.layers[layer].plane
    return with_plane(document, layer, plane.written(Point(*at), np.array([[value]], np.uint8)))


def write_back(document):
    plan = plan_write_back(document, Progress())
    plan.write(Progress())
    return plan.warnings


def plain(path, **options):
    return opened(path, **({"key": "none", "whole": True} | options)).document


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".tga", ".pcx", ".gif", ".tif"])
@pytest.mark.parametrize("converted", [False, True])
def test_indexed_files_keep_their_palette_order(tmp_path, suffix, converted):
    path, expected = saved(INDICES, tmp_path / f"a{suffix}", PALETTE, optimize=False), INDICES.copy()
    expected[1, 2] = entry = 1 if INDICES[1, 2] == 3 else 3
    document = painted(plain(path), (2, 1), entry)
    assert not write_back(to_rgba(document) if converted else document)
    with Image.open(path) as image:
        assert image.getpalette()[:12] == [channel for colour in PALETTE for channel in colour]
        np.testing.assert_array_equal(image, expected)


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [(".png", mode) for mode in ("1", "L", "LA", "RGB", "RGBA")]
    + [(".bmp", "RGB"), (".tga", "RGB"), (".tga", "RGBA"), (".pcx", "RGB"), (".qoi", "RGBA"), (".webp", "RGBA")],
)
def test_direct_colour_keeps_its_depth(tmp_path, suffix, mode):
    path = tmp_path / f"a{suffix}"
    Image.fromarray(noise(1, 12, 40, solid=False)).convert(mode).save(path, lossless=True, exact=True)
    expected = rgba_in(path)
    expected[0, 0] = (0, 0, 0, 255) if expected[0, 0, 0] else (255, 255, 255, 255)
    assert not write_back(painted(plain(path), (0, 0), expected[0, 0]))
    with Image.open(path) as image:
        assert image.mode == mode
    np.testing.assert_array_equal(rgba_in(path), expected)


def test_a_full_small_palette_takes_the_nearest_and_says_so(tmp_path):
    path = saved(INDICES, tmp_path / "a.png", PALETTE, bits=2)
    (warning,) = write_back(painted(to_rgba(plain(path)), (0, 0), (190, 5, 5, 255)))
    assert "2-bit indexed PNG" in warning and "colour of 1 pixel" in warning
    assert path.read_bytes()[24] == 2 and rgba_in(path)[0, 0].tolist() == [200, 0, 0, 255]


def test_a_565_bmp_stays_565(tmp_path):
    path = tmp_path / "a.bmp"
    path.write_bytes(samples.bmp(2, 1, 16, struct.pack("<HH", 0x1234, 0), 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F)))
    assert "16-bit BMP" in write_back(painted(plain(path), (1, 0), (255, 1, 0, 255)))[0]
    assert path.read_bytes()[-4:] == struct.pack("<HH", 0x1234, 0xF800)


def test_a_hole_becomes_the_key_or_is_warned_of(tmp_path):
    path = saved(noise(1, 4, 4)[..., :3], tmp_path / "a.bmp")
    erased = painted(plain(path), (1, 1), (0, 0, 0, 0))
    assert "transparency of 1 pixel" in plan_write_back(erased, Progress()).warnings[0]
    assert not write_back(erased.but(transparency=Key.of((255, 0, 255))))
    assert rgba_in(path)[1, 1].tolist() == [255, 0, 255, 255]


def test_png_keeps_its_profile_and_resolution(tmp_path):
    path = saved(noise(1, 4, 4), tmp_path / "a.png", dpi=(300, 300), icc_profile=b"profile")
    write_back(painted(plain(path), (0, 0), (1, 2, 3, 4)))
    with Image.open(path) as image:
        assert (round(image.info["dpi"][0]), image.info["icc_profile"]) == (300, b"profile")


def test_planning_writes_nothing_and_tells_all(tmp_path):
    path = saved(noise(1, 8, 8)[..., :3], tmp_path / "a.jpg")
    document = painted(add_layer(plain(path), 1), (0, 0), (1, 2, 3, 255), layer=1)
    before = saved(noise(2, 8, 8)[..., :3], path).read_bytes()
    plan = plan_write_back(document, Progress())
    assert [word in text for word, text in zip(("Another", "merged", "JPEG"), plan.warnings, strict=True)] == [True] * 3
    assert path.read_bytes() == before
    meanwhile = saved(noise(3, 8, 8)[..., :3], path).read_bytes()
    with pytest.raises(UserError, match="just been saved"):
        plan.write(Progress())
    assert path.read_bytes() == meanwhile


def test_our_own_write_is_no_change_to_reload(tmp_path):
    document = painted(plain(saved(noise(1, 4, 4), tmp_path / "a.png")), (0, 0), (1, 2, 3, 4))
    document = with_source_seen(document, plan_write_back(document, Progress()).write(Progress()))
    assert find_update(document, Progress()) is None
    assert not plan_write_back(document, Progress()).files


@pytest.mark.parametrize("kind", ["hash", "libgdx-new"])
def test_frames_go_back_into_a_trimmed_and_rotated_atlas(tmp_path, kind):
    path, frames = samples.packed_atlas(tmp_path, kind)
    document, (y, x) = opened(path).document, np.argwhere(frames[1][..., 3])[1]
    rect = document.frames[1].rect
    frames[1][y, x] = 1, 2, 3, 255
    document = painted(painted(document, (rect.x + x, rect.y + y), frames[1][y, x]), (rect.right - 1, 13), (9,) * 4)
    (warning,) = write_back(document)
    assert "trimmed edges are left out (1)" in warning
    assert_frames(opened(path).document, frames)


def test_an_upright_atlas_gets_its_picture_back_and_keeps_its_descriptor(tmp_path):
    expected, text = noise(1, 8, 4), "a.png\nidle\nbounds:0,0,4,4\nhit\nbounds:4,0,4,4\n"
    picture = saved(expected, tmp_path / "a.png")
    (tmp_path / "a.atlas").write_text(text)
    expected[0, 5] = 1, 2, 3, 255
    assert not write_back(painted(opened(tmp_path / "a.atlas").document, (5, 0), expected[0, 5]))
    np.testing.assert_array_equal(rgba_in(picture), expected)
    assert (tmp_path / "a.atlas").read_text() == text


def test_only_the_numbered_pictures_that_changed_are_written(tmp_path):
    paths = [saved(noise(number, 4, 4), tmp_path / f"walk{number}.png") for number in range(3)]
    document = opened(tmp_path).document
    document = painted(document, document.frames[2].rect.origin, (1, 2, 3, 255))
    assert list(plan_write_back(document, Progress()).files) == paths[2:]
    write_back(document)
    assert rgba_in(paths[2])[0, 0].tolist() == [1, 2, 3, 255]


@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp"])
@pytest.mark.parametrize("colours", [4, 256])  # with many, a GIF has a palette for each frame
def test_an_animation_keeps_its_frames_and_timing(tmp_path, suffix, colours):
    path, frames = (
        tmp_path / f"a{suffix}",
        [noise(seed, 5, 4) // (256 // colours) | (0, 0, 0, 255) for seed in range(3)],
    )
    first, *rest = (Image.fromarray(frame.astype(np.uint8)) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=[20, 70, 300], loop=2, lossless=True)
    document = to_rgba(plain(path))
    expected = samples.frames_of(document)
    expected[1][0, 0] = 250, 1, 2, 255
    assert not write_back(painted(document, document.frames[1].rect.origin, expected[1][0, 0]))
    with Image.open(path) as image:
        got = [(np.array(frame.convert("RGBA")), frame.info["duration"]) for frame in ImageSequence.Iterator(image)]
    np.testing.assert_array_equal([pixels for pixels, _ in got], expected)
    assert [milliseconds for _, milliseconds in got] == [20, 70, 300]
    assert plain(path).animations == document.animations
