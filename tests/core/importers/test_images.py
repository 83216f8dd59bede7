import struct
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from core.base.errors import FileError
from core.base.progress import Cancelled, Progress
from core.importers import images
from tests.core.importers import samples
from tests.core.importers.samples import assert_frames, noise, opened, saved

PALETTE = ((9, 9, 9, 255), (200, 0, 0, 255), (9, 9, 9, 255), (0, 0, 200, 255))  # two entries are equal


def written(path, content):
    path.write_bytes(content)
    return path


def durations(document):
    return [step.duration for step in document.animations[0].steps]


@pytest.mark.parametrize("suffix", [".png", ".tga", ".qoi", ".webp", ".tif"])
def test_rgba_is_exact_with_its_hidden_colour(tmp_path, suffix):
    pixels = noise(1, 37, 21, solid=False)
    pixels[3:9] = (5, 6, 7, 0)
    pixels[10:] = np.cumsum(noise(2, 37, 11, solid=False) % 3, axis=1, dtype=np.uint8) | (0, 0, 0, 255)
    path = saved(pixels, tmp_path / f"a{suffix}", lossless=True, exact=True)
    np.testing.assert_array_equal(images.read_rgba(path), pixels)


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".dib", ".tga", ".pcx", ".qoi", ".ppm"])
def test_rgb_is_solid(tmp_path, suffix):
    pixels = noise(3, 13, 7)
    np.testing.assert_array_equal(images.read_rgba(saved(pixels[..., :3], tmp_path / f"a{suffix}")), pixels)


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".tga", ".pcx", ".gif"])
def test_indexed_art_keeps_its_indices(tmp_path, suffix):
    indices = noise(4, 11, 5)[..., 0] % 4
    sheet = opened(saved(indices, tmp_path / f"a{suffix}", PALETTE, optimize=False), key="none").document.sheet
    assert sheet.palette[:4] == PALETTE
    np.testing.assert_array_equal(sheet.layers[0].plane.read(), indices)


def test_a_picture_is_known_by_its_content(tmp_path):
    pixels = noise(5, 6, 6)
    path = saved(pixels[..., :3], tmp_path / "a.bmp").rename(tmp_path / "a.PNG")
    np.testing.assert_array_equal(images.read_rgba(path), pixels)


def test_jpeg_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert images.read_rgba(saved(noise(1, 16, 8)[..., :3], tmp_path / "a.jpg", exif=exif)).shape == (16, 8, 4)


def test_sixteen_bit_grey_is_scaled_and_says_so(tmp_path):
    rows = np.array([[0, 0x8000, 0xFFFF]], ">u2")
    path = written(tmp_path / "a.png", samples.png(3, 1, 16, 0, samples.png_chunk(b"IDAT", samples.png_rows(rows))))
    assert images.read_rgba(path)[0, :, 0].tolist() == [0, 128, 255]
    assert "16 bits" in opened(path).notes[0]


def test_bmp_bit_fields_and_runs(tmp_path):
    rgb565 = samples.bmp(2, 1, 16, struct.pack("<HH", 0xF800, 0x07E0), 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F))
    assert images.read_rgba(written(tmp_path / "a.bmp", rgb565)).tolist() == [[[255, 0, 0, 255], [0, 255, 0, 255]]]
    runs = bytes([3, 1, 0, 0, 0, 3, 1, 0, 1, 0, 0, 1])  # three of entry 1; then, one row up, three as they are
    rle = samples.bmp(3, 2, 8, runs, 1, bytes([0, 0, 0, 0, 9, 9, 9, 0]), 2)
    assert images.read_rgba(written(tmp_path / "b.bmp", rle))[..., 0].tolist() == [[9, 0, 9], [9, 9, 9]]


@pytest.mark.parametrize(
    ("suffix", "loop", "plays"), [(".gif", 2, 3), (".gif", 0, 0), (".webp", 2, 2), (".apng", 2, 2)]
)
def test_an_animation_keeps_its_timing_and_loop_count(tmp_path, suffix, loop, plays):
    frames = np.zeros((3, 8, 8, 4), np.uint8)
    for number, frame in enumerate(frames):
        frame[2:5, number : number + 3] = (250, 80 * number, 0, 255)
    first, *rest = map(Image.fromarray, frames)
    options = {"disposal": 2} if suffix == ".gif" else {"lossless": True}
    first.save(
        tmp_path / f"hop{suffix}", save_all=True, append_images=rest, duration=[20, 70, 300], loop=loop, **options
    )
    document = opened(tmp_path / f"hop{suffix}").document
    assert_frames(document, frames)
    assert durations(document) == [Fraction(2, 100), Fraction(7, 100), Fraction(3, 10)]
    assert (document.animations[0].name, document.animations[0].repeat) == ("hop", plays)


def test_an_opaque_animation_on_a_plain_ground_is_keyed_unless_told_not_to(tmp_path):
    frames = np.full((2, 16, 16, 4), 255, np.uint8)
    frames[0, 4:8, 4:8, :2] = frames[1, 6:10, 4:8, :2] = 0
    first, second = map(Image.fromarray, frames)
    first.save(tmp_path / "a.gif", save_all=True, append_images=[second])
    assert_frames(opened(tmp_path / "a.gif", key="none").document, frames)
    assert samples.frames_of(opened(tmp_path / "a.gif").document)[0][0, 0, 3] == 0


@pytest.mark.parametrize("seed", range(30))
def test_apng_disposes_and_blends_as_specified(tmp_path, seed):
    rng = np.random.default_rng(seed)
    palette = [(*rng.integers(0, 256, 3).tolist(), 255) for _ in range(5)] + [(1, 2, 3, 0 if seed % 3 else 128)]
    table, indexed, poster = np.array(palette, np.uint8), seed % 2 == 0, seed % 5 == 0
    canvas, patches, expected = np.zeros((6, 7, 4)), [], []
    for number in range(5):
        w, h = (7, 6) if number == 0 else rng.integers(1, 5, 2)
        x, y, disposal, blend = (int(rng.integers(0, top)) for top in (8 - w, 7 - h, 3, 2))
        indices = rng.integers(0, 6, (h, w), np.uint8)
        patches.append((indices if indexed else table[indices], x, y, (1, 60), disposal, blend))
        area, above = canvas[y : y + h, x : x + w], table[indices] / 255
        before = area.copy()
        through = area[..., 3:] * (1 - above[..., 3:]) * blend
        alpha = above[..., 3:] + through
        area[:] = np.dstack([(above[..., :3] * above[..., 3:] + area[..., :3] * through) / (alpha + 1e-12), alpha])
        expected.append(canvas * 255)
        area[:] = (area, 0, before)[disposal]
    content = samples.apng((7, 6), patches, palette if indexed else None, poster=poster)
    document = opened(written(tmp_path / "a.png", content)).document
    assert np.abs(np.array(samples.frames_of(document)) - expected).max() <= 2
    assert durations(document) == [Fraction(1, 60)] * 5


def test_a_png_is_decoded_with_no_second_copy(tmp_path):
    path = saved(np.zeros((1024, 1024, 4), np.uint8), tmp_path / "a.png")
    images.read(path, Progress())
    tracemalloc.start()
    images.read(path, Progress())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.05 * 4 * 1024**2


def test_reading_can_be_cancelled(tmp_path):
    progress = Progress()
    progress.cancelled = True
    with pytest.raises(Cancelled):
        images.read(saved(noise(1, 9, 9), tmp_path / "a.png"), progress)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"some words\n", "not a picture"),
        (samples.png(60000, 60000, 8, 6, samples.png_chunk(b"IDAT", b"x")), "60000x60000"),
        (samples.png(9, 9, 8, 6, samples.png_chunk(b"IDAT", samples.png_rows(noise(1, 9, 9))))[:99], "cut short"),
        (b"qoif" + struct.pack(">IIBB", 9, 9, 4, 0) + b"\xff" * 20, "cut short"),
        (samples.bmp(70000, 1, 24, b""), "70000x1"),
    ],
    ids=range(6),
)
def test_bad_files_are_refused_by_name(tmp_path, content, cause):
    with pytest.raises(FileError, match=rf"bad\.png.*{cause}"):
        opened(written(tmp_path / "bad.png", content))
