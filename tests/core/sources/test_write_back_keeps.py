"""Write Sheet Back carries what the file held besides 8-bit pixels, and lists what it cannot."""

import struct
import zlib
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageOps, ImageSequence, PngImagePlugin

from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.codecs.png import chunks as png
from core.commands.layout import resize_sheet, scale_up
from core.commands.layout_frames import insert_frame
from core.commands.values import set_animation
from core.sources.pixel_placement import CannotPlace
from core.sources.write_back import plan_write_back
from core.timing.step_timing import Direction
from tests.core.importers.samples import assert_frames, noise, opened, rgba_in, saved
from tests.core.sources.test_reload_after_edits import again
from tests.core.sources.test_write_back import painted, plain, write_back

GREY = (7, 7, 7, 255)
FLAT = [np.full((4, 5, 4), (60 * n, 9, 200, 255), np.uint8) for n in range(3)]


def deep_levels(channels):
    return np.random.default_rng(1).integers(0, 2**16, (3, 5, channels)).astype(">u2")


def with_grey(levels, level=7 * 257):
    levels = levels.copy()
    levels[1, 2] = level
    if levels.shape[2] in (2, 4):
        levels[1, 2, -1] = 65535
    return levels


def deep_png(levels):
    kind, rows = {1: 0, 2: 4, 3: 2, 4: 6}[levels.shape[2]], b"".join(b"\0" + row.tobytes() for row in levels)
    return (
        png.SIGNATURE
        + png.PngHeader(5, 3, 16, kind, 0).chunk()
        + png.chunk(b"IDAT", zlib.compress(rows))
        + png.chunk(b"IEND")
    )


def written_and_recorded(document):
    plan = plan_write_back(document, Progress())
    theirs = plan.write(Progress())
    return plan.warnings, lambda state: plan.recorded(state, theirs)


def animation_at(path, art=FLAT, durations=(0, 10, 70), **options):
    first, *rest = map(Image.fromarray, art)
    first.save(path, save_all=True, append_images=rest, duration=list(durations), loop=0, lossless=True, **options)
    return path


def played(path):
    with Image.open(path) as image:
        return [
            (frame.convert("RGB").getpixel((4, 3))[0] // 60, frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_png_keeps_16_bits(tmp_path, channels):
    (path := tmp_path / "a.png").write_bytes(deep_png(levels := deep_levels(channels)))
    assert not write_back(painted(plain(path), (2, 1), GREY))
    rows = zlib.decompress(b"".join(content for kind, content in png.chunks(path.read_bytes()) if kind == b"IDAT"))
    assert rows == b"".join(b"\0" + row.tobytes() for row in with_grey(levels))


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("deflated", [False, True])
def test_a_tiff_keeps_16_bits(tmp_path, channels, deflated):
    levels = deep_levels(channels)
    strip = zlib.compress(levels.tobytes()) if deflated else levels.tobytes()
    tags = {256: 5, 257: 3, 258: 16, 259: 8 if deflated else 1, 262: 1 + (channels > 1), 273: 8, 277: channels}
    tags |= {278: 3, 279: len(strip)} | ({338: 2} if channels == 4 else {})
    entries = b"".join(struct.pack(">HHIH2x", tag, 3, 1, value) for tag, value in tags.items())
    path = tmp_path / "a.tif"
    path.write_bytes(
        b"MM\0*" + struct.pack(">I", 8 + len(strip)) + strip + struct.pack(">H", len(tags)) + entries + bytes(4)
    )
    assert not write_back(painted(plain(path), (2, 1), GREY))
    with Image.open(path) as image:
        assert image.tag_v2[258] == (16,) * channels
        strip = path.read_bytes()[image.tag_v2[273][0] :]
    assert (zlib.decompress(strip) if deflated else strip) == with_grey(levels).astype("<u2").tobytes()


@pytest.mark.parametrize(("kind", "channels"), [(5, 1), (6, 3), (3, 3)])
@pytest.mark.parametrize("top", [65535, 1023])
def test_netpbm_keeps_its_depth_and_comment(tmp_path, kind, channels, top):
    levels, start = (deep_levels(channels) & top).astype(">u2"), b"P%d\n# by Ada\n5 3\n%d\n" % (kind, top)

    def body(levels):
        return levels.tobytes() if kind > 3 else b"".join(b"%d %d %d\n" % tuple(p) for p in levels.reshape(-1, 3))

    (path := tmp_path / "a.ppm").write_bytes(start + body(levels))
    assert not write_back(painted(plain(path), (2, 1), (255,) * 4))
    assert path.read_bytes() == start + body(with_grey(levels, top))


def test_a_new_size_and_moved_deep_pixels_are_announced(tmp_path):
    (path := tmp_path / "a.png").write_bytes(deep_png(deep_levels(3)))
    moved, size = plan_write_back(scale_up(plain(path), 2), Progress()).warnings
    assert "keep only 8" in moved and "from 5x3 to 10x6" in size


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".tif"])
def test_profile_exif_xmp_comment_and_resolution_stay(tmp_path, suffix):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[315], exif[700], exif[34665] = "Ada", b"<x/>", {36867: "2020:01:01 00:00:00"}
    text.add_itxt("XML:com.adobe.xmp", "<x/>")
    text.add_text("comment", "hello", zip=True)
    path = tmp_path / f"a{suffix}"
    options = {"icc_profile": b"profile", "xmp": b"<x/>", "comment": b"hello", "dpi": (300, 300), "pnginfo": text}
    Image.fromarray(FLAT[1][..., :3]).save(path, exif=exif.tobytes(), **options)

    def held():
        with Image.open(path) as image:
            found = {key: image.info.get(key) for key in ("icc_profile", "xmp", "comment", "dpi")}
            return found, image.getexif()[315], image.getexif().get_ifd(34665)

    before = held()
    assert before[0]["xmp"] and before[0]["icc_profile"] and before[2]
    assert all("exact colour" in warning for warning in write_back(painted(plain(path), (0, 0), GREY)))
    assert held() == before and rgba_in(path)[0, 0, 2] < 190


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("suffix", [".tif", ".jpg", ".png", ".webp"])
def test_a_turned_picture_is_not_turned_again(tmp_path, orientation, suffix):
    exif, path = Image.Exif(), tmp_path / f"a{suffix}"
    exif[274] = orientation
    options = {"quality": 100, "subsampling": 0} if suffix == ".jpg" else {"lossless": True}
    Image.fromarray(noise(1, 8, 16)[..., :3]).save(path, exif=exif, **options)

    def upright():
        with path.open("rb") as file, Image.open(file) as image:
            return np.array(ImageOps.exif_transpose(image), int)

    before = upright()
    write_back(painted(plain(path), (0, 0), GREY))
    assert np.count_nonzero(abs(upright() - before).max(2) > 12) == 1


def test_a_png_chunk_that_may_not_be_copied_is_listed(tmp_path):
    data = (path := saved(FLAT[0], tmp_path / "a.png")).read_bytes()
    safe, background = png.chunk(b"grAb", bytes(8)), png.chunk(b"bKGD", bytes(6))
    path.write_bytes(data[:33] + safe + background + png.chunk(b"prIV", b"x") + data[33:] + b"tail")
    assert write_back(painted(plain(path), (0, 0), GREY)) == ("a.png loses its prIV chunk.",)
    assert all(each in path.read_bytes() for each in (safe, background, b"tail"))


def test_a_tga_keeps_its_id_and_areas(tmp_path):
    path = saved(FLAT[0], tmp_path / "a.tga", id_section=b"hero")
    body, extension = path.read_bytes()[:-26], struct.pack("<H41s451xB", 495, b"Ada", 3)
    developer = b"mine" + struct.pack("<HHII", 1, 9, len(body) + 495, 4)
    path.write_bytes(
        body + extension + developer + struct.pack("<II", len(body), len(body) + 499) + b"TRUEVISION-XFILE.\0"
    )
    assert not write_back(painted(plain(path), (0, 0), GREY))
    data = path.read_bytes()
    extension_at, directory_at = struct.unpack("<II", data[-26:-18])
    _, tag, at, length = struct.unpack_from("<HHII", data, directory_at)
    assert (data[18:22], data[extension_at:][:495], tag, data[at:][:length]) == (b"hero", extension, 9, b"mine")
    assert tuple(rgba_in(path)[0, 0]) == GREY


def test_a_bmp_keeps_its_profile_and_resolution(tmp_path):
    header = struct.pack("<IiiHHIIii24x4s48x4I", 124, 1, 1, 1, 24, 0, 4, 11811, 11811, b"DEBM", 4, 128, 7, 0)
    (path := tmp_path / "a.bmp").write_bytes(struct.pack("<2sI4xI", b"BM", 149, 138) + header + bytes(4) + b"profile")
    before = path.read_bytes()
    assert not write_back(painted(plain(path), (0, 0), GREY))
    assert path.read_bytes() == before[:138] + b"\7\7\7" + before[141:]


@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp"])
def test_stored_delays_stay_and_reordered_steps_are_written(tmp_path, suffix):
    path = animation_at(tmp_path / f"a{suffix}", comment=b"hello", icc_profile=b"profile")
    document = opened(path).document
    assert not plan_write_back(document, Progress()).files
    a, b, c = document.animations[0].steps
    document = set_animation(document, 0, steps=(c, a, b, a.but(duration=Fraction(1, 4))), repeat=3)
    warnings, recorded = written_and_recorded(document)
    assert not warnings and played(path) == [(2, 70), (0, 0), (1, 10), (0, 250)]
    with Image.open(path) as image:
        assert image.info["loop"] == (2 if suffix == ".gif" else 3)
        assert image.info["comment"] == b"hello" if suffix == ".gif" else image.info["icc_profile"] == b"profile"
    after = again(recorded(document))  # the new order is not applied twice
    assert_frames(after, FLAT)
    assert after.animations == document.animations and not plan_write_back(after, Progress()).files


def test_what_an_animation_file_cannot_hold_is_listed(tmp_path):
    path = animation_at(tmp_path / "a.gif", durations=(50, 50, 50))
    document = opened(path).document
    a, b, _ = document.animations[0].steps
    steps = a.but(duration=Fraction(1, 30), event="hit"), b.but(offset=Point(1, 0))
    warnings = write_back(set_animation(document, 0, steps=steps, direction=Direction.REVERSE))
    words = "no step", "Offsets", "events", "33.33 ms plays as 30 ms"
    assert all(word in warning for word, warning in zip(words, warnings, strict=True))
    assert played(path) == [(1, 50), (0, 30)]


def test_after_a_resized_sheet_is_written_only_its_own_layout_reloads(tmp_path):
    document = plain(saved(noise(1, 4, 4), tmp_path / "a.png"))
    wider = resize_sheet(document, Rect(-2, 0, 6, 4))
    _, recorded = written_and_recorded(wider)
    assert_frames(again(recorded(wider)), [noise(1, 4, 4)])
    with pytest.raises(CannotPlace, match="written back"):
        again(recorded(document))


def test_an_atlas_whose_frames_were_moved_gets_them_back_in_their_places(tmp_path):
    picture = saved(expected := noise(1, 8, 4), tmp_path / "a.png")
    (tmp_path / "a.atlas").write_text("a.png\nrun0\nbounds:0,0,4,4\nrun1\nbounds:4,0,4,4\n")
    document = insert_frame(opened(tmp_path / "a.atlas").document, 0, 0, 1, copy=False)
    expected[0, 4] = GREY
    timing, added = write_back(painted(document, (8, 0), GREY))
    assert "steps, timing" in timing and "added or resized" in added
    np.testing.assert_array_equal(rgba_in(picture), expected)
