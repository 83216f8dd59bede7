"""Exports keep what the colours mean, and an indexed sheet's palette."""

import struct
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageSequence

from core.base.progress import Progress
from core.imaging.colour_space import ColourSpace
from core.model.export_job import Depth
from core.model.transparency import Key
from core.sources.reload import find_update, reloaded
from tests.core.exporters.samples import decoded, exported, keyed_document, strip_of
from tests.core.importers import samples
from tests.core.importers.samples import noise, opened, png_chunk, saved

ICC = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
GREY_ICC = ICC[:16] + b"GRAY" + ICC[20:]
P3 = (31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
JOBS = [
    ("a.png", "png", {}),
    ("a.png", "png", {"depth": Depth.INDEXED}),
    ("a.json", "json-hash", {}),
    ("a", "frames", {}),
    ("a.apng", "apng", {}),
    ("a.webp", "webp", {}),
    ("a.gif", "gif", {}),
    *(("a.bmp", "bmp", {"depth": depth}) for depth in (Depth.RGB, Depth.INDEXED)),
]


def pictures(output):
    return [content for path, content in output.files.items() if path.suffix != ".json"]


def reopened(tmp_path, content):
    (tmp_path / "again").write_bytes(content)
    return opened(tmp_path / "again", whole=True).document


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".tif"])
def test_only_an_rgb_profile_is_read(tmp_path, suffix):
    for profile, kept in ((ICC, ICC), (GREY_ICC, b"")):
        path = saved(noise(1, 4, 4)[..., :3], tmp_path / f"a{suffix}", icc_profile=profile)
        assert opened(path).document.colour_space == ColourSpace(kept)


@pytest.mark.parametrize(("name", "format", "settings"), JOBS)
def test_a_profile_goes_out_and_comes_back(tmp_path, name, format, settings):
    plain = exported(keyed_document(1), name, format, **settings)
    tagged = exported(keyed_document(1).but(colour_space=ColourSpace(ICC)), name, format, **settings)
    assert tagged.notes == plain.notes
    for content, untagged in zip(pictures(tagged), pictures(plain), strict=True):
        np.testing.assert_array_equal(decoded(content), decoded(untagged))
        assert reopened(tmp_path, content).colour_space.icc == ICC
        assert format in ("gif", "bmp") or Image.open(BytesIO(content)).info["icc_profile"] == ICC
    grey = exported(keyed_document(1).but(colour_space=ColourSpace(GREY_ICC)), name, format, **settings)
    assert grey.files == plain.files


@pytest.mark.parametrize(("name", "format", "settings"), JOBS)
def test_png_chunks_are_kept_or_their_loss_is_told(tmp_path, name, format, settings):
    chunks = [png_chunk(b"cICP", b"\x0c\x0d\0\1"), png_chunk(b"sRGB", b"\1"), png_chunk(b"gAMA", (55555).to_bytes(4))]
    chunks.append(png_chunk(b"cHRM", struct.pack(">8I", *P3)))
    source = samples.png(4, 4, 8, 6, b"".join(chunks) + png_chunk(b"IDAT", samples.png_rows(noise(1, 4, 4))))
    output = exported(reopened(tmp_path, source), name, format, **settings)
    holds = format not in ("gif", "webp", "bmp")
    assert all((chunk in content) == holds for chunk in chunks for content in pictures(output))
    assert any("colour space" in note for note in output.notes) != holds


def test_a_painting_keeps_its_profile():
    (content,) = pictures(exported(strip_of([noise(1, 200, 200)]).but(colour_space=ColourSpace(ICC)), "a.png", "png"))
    assert Image.open(BytesIO(content)).info["icc_profile"] == ICC


def test_bmp_headers(tmp_path):
    def bmp(space):
        return pictures(exported(strip_of([pixels]).but(colour_space=space), "a.bmp", "bmp"))[0]

    pixels, wide = noise(1, 4, 4), ColourSpace(gamma=50000, chromaticities=P3)
    assert reopened(tmp_path, bmp(wide)).colour_space == wide
    assert bmp(ColourSpace(srgb=0))[14] == 40


def test_a_sprite_has_the_profile_and_its_mask_has_none():
    document = keyed_document(1).but(colour_space=ColourSpace(ICC))
    files = (
        exported(document, "m.png", "mask", sprite="s.png").files
        | exported(document, "a.png", "png", with_mask=True).files
    )
    assert {path.stem for path, content in files.items() if b"iCCP" in content} == {"s", "a"} and len(files) == 4


def test_several_pictures_and_an_atlas_keep_theirs(tmp_path):
    paths = [saved(noise(n, 4, 4), tmp_path / f"a{n}.png", icc_profile=ICC if n else None) for n in range(3)]
    imported = opened(*paths)
    assert (imported.document.colour_space.icc, imported.notes) == (ICC, ())
    for path, content in exported(imported.document, tmp_path / "b.json", "json-hash").files.items():
        path.write_bytes(content)
    assert opened(tmp_path / "b.json").document.colour_space.icc == ICC
    mixed = opened(*paths, saved(noise(1, 4, 4), tmp_path / "a3.png", icc_profile=ICC + b"\0"))
    assert mixed.document.colour_space.icc == ICC and "different colour spaces" in mixed.notes[0]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_reload_brings_the_profile_with_or_without_new_pixels(tmp_path, seed):
    document = opened(saved(noise(1, 4, 4), tmp_path / "a.png")).document
    saved(noise(seed, 4, 4), tmp_path / "a.png", icc_profile=ICC)
    assert reloaded(document, find_update(document, Progress()).theirs).colour_space.icc == ICC


def indexed_strip(indices, palette, **fields):
    document = strip_of(list(indices))
    return document.but(sheet=document.sheet.but(palette=tuple(palette)), **fields)


@pytest.mark.parametrize("clear", ["none", "alpha", "index", "colour"])
@pytest.mark.parametrize("size", [2, 7, 16, 256])
def test_a_gif_keeps_the_palette_and_the_indices(tmp_path, size, clear):
    rng = np.random.default_rng(size)
    palette = [(*rng.integers(0, 3, 3).tolist(), 255) for _ in range(size)]  # many are equal
    entry, indices = size // 2, rng.integers(0, size, (3, 40, 40), np.uint8)
    palette[entry] = {"alpha": (1, 1, 1, 0), "colour": (255, 0, 255, 255)}.get(clear, palette[0])
    rules = {"index": {"transparency": Key(index=entry)}, "colour": {"transparency": Key.of((255, 0, 255))}}
    (content,) = pictures(exported(indexed_strip(indices, palette, **rules.get(clear, {})), "a.gif", "gif"))
    image = Image.open(BytesIO(content))
    assert content[13 : 13 + 3 * size] == b"".join(bytes(colour[:3]) for colour in palette)
    assert image.info.get("transparency") == (None if clear == "none" else entry)
    np.testing.assert_array_equal(image, indices[0])
    again = reopened(tmp_path, content)
    np.testing.assert_array_equal([again.sheet.layers[0].plane.read(f.rect) for f in again.frames.values()], indices)


def test_colours_blended_with_a_background_join_the_palette():
    palette = [(0, 0, 0, 0), (200, 0, 0, 255), (200, 0, 0, 255), (200, 0, 0, 128)]
    document = indexed_strip(np.array([[[0, 1, 2, 3]]], np.uint8), palette)
    (content,) = pictures(exported(document, "a.gif", "gif", background=(0, 0, 100)))
    (frame,) = ImageSequence.all_frames(Image.open(BytesIO(content)))
    assert frame.getpalette()[:12] == [channel for colour in palette for channel in colour[:3]]
    assert decoded(content)[0, :, :3].tolist() == [[0, 0, 100], [200, 0, 0], [200, 0, 0], [100, 0, 50]]
