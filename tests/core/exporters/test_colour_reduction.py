import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from core.base.geometry import Point
from core.model.document import Document
from core.model.export_job import Depth
from core.model.sheet import Sheet
from core.model.transparency import Key
from core.model.variant import Variant
from tests.core.exporters.samples import decoded, exported, strip_of
from tests.core.imaging.test_quantising import error, painting

SIDE, STILL = 45, np.s_[:30]  # the side is no multiple of the pattern's


def flickering_fire():
    """The top of every frame is the same. The bottom changes, and some of it comes and goes."""
    pictures = [painting(0, SIDE) for _ in range(4)]
    for number, picture in enumerate(pictures):
        picture[30:] = painting(number + 1, SIDE)[30:]
        picture[-1, number::4] = 0
    return pictures


def frames_of(format, document, **settings):
    files = exported(document, {"gif": "a.gif", "png": "a.png", "frames": "a"}[format], format, **settings).files
    contents = list(files.values())
    if format == "gif":
        return [np.array(each.convert("RGBA")) for each in ImageSequence.Iterator(Image.open(BytesIO(contents[0])))]
    return np.hsplit(decoded(contents[0]), 4) if format == "png" else list(map(decoded, contents))


def count_colours(pictures):
    pixels = np.array(pictures)
    return len(np.unique(pixels[pixels[..., 3] > 0], axis=0))


@pytest.mark.parametrize("format", ["gif", "png", "frames"])
def test_all_frames_share_the_colours_and_still_art_holds_still(format):
    document = strip_of(pictures := flickering_fire())
    plain, dithered = (frames_of(format, document, colours=12, dither=dither) for dither in (False, True))
    for frames in plain, dithered:
        assert count_colours(frames) == 12
        assert all(np.array_equal(frame[STILL], frames[0][STILL]) for frame in frames)
        assert np.array_equal(np.array(frames)[..., 3], np.array(pictures)[..., 3])
        assert error(frames[0][STILL], pictures[0][STILL]) < 30**2
    assert not np.array_equal(plain, dithered)


def test_dither_alone_gives_a_gif_one_palette():
    document = strip_of(flickering_fire())
    assert count_colours(frames_of("gif", document, dither=True)) <= 255 < count_colours(frames_of("gif", document))
    assert "some were changed" in exported(document, "a.gif", "gif", dither=True).notes[0]


def test_a_gif_of_a_painting_is_truer_than_pillows():
    art = painting(0)
    (ours,), theirs = frames_of("gif", strip_of([art])), Image.fromarray(art).convert("RGB").quantize(255)
    assert error(art, ours) < 0.8 * error(art, np.asarray(theirs.convert("RGBA")))


def test_an_atlas_spends_its_colours_on_the_frames_that_it_holds():
    pictures = flickering_fire()
    pictures[0] = np.where(pictures[0][..., :1] > 128, 255, np.uint8([9, 9, 9, 255]))
    document = strip_of(pictures)
    first = document.animations[0].but(name="first", steps=document.animations[0].steps[:1])
    output = exported(document.but(animations=(first,)), "a.json", "json-hash", animations=("first",), colours=2)
    assert np.array_equal(decoded(output.files[Path("a.png")]), pictures[0])


def test_a_reduced_bmp_is_indexed_on_the_sheets_own_key():
    art = painting(0)
    art[:9] = 1, 255, 1, 255
    output = exported(Document(Sheet.of(art), Key.of((1, 255, 1))), "a.bmp", "bmp", depth=Depth.INDEXED, colours=255)
    picture = Image.open(BytesIO(output.files[Path("a.bmp")]))
    assert picture.mode == "P" and (np.asarray(picture.convert("RGB"))[:9] == (1, 255, 1)).all()


def test_variants_share_a_layout_though_only_one_is_dithered():
    levels = np.tile(np.uint8([0, 0, 0, 100, 200, 200, 200, 200]), (8, 1))
    document = strip_of([np.dstack([levels] * 3 + [levels | 255])] * 2)
    moved = document.frames[1].but(pivot=Point(1, 0))
    fewer = Variant("fewer", (((100, 100, 100), (0, 0, 0)),))
    document = document.but(frames={0: document.frames[0], 1: moved}, variants=(fewer,))
    files = exported(document, "{variant}.json", "json-hash", colours=2, dither=True).files
    first, second = (json.loads(content)["frames"] for path, content in files.items() if path.suffix == ".json")
    assert [each["frame"] for each in first.values()] == [each["frame"] for each in second.values()]
