from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from core.base.errors import UserError
from core.base.progress import Progress
from core.exporters.preview import preview_file
from core.model.blit import Convention
from core.model.document import Document
from core.model.export_job import Arrangement, Depth, ExportJob, ExportLayout
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask
from core.timing.step_timing import Direction
from tests.core.exporters.samples import MAGENTA, decoded, exported, keyed_document, seen_trimmed, strip_of, visible


def images(document, name, format, **settings):
    files = exported(document, name, format, **settings).files
    return {path.name: Image.open(BytesIO(content)) for path, content in files.items()}


def rgb(image):
    return np.array(image.convert("RGBA"))[..., :3]


def stored(document):
    pixels = document.sheet.layers[0].plane.read()[..., :3]
    return pixels, (pixels != MAGENTA).any(2)


def blit(sprite, mask, convention, behind):
    return behind & rgb(mask) | rgb(sprite) if convention is Convention.AND_OR else (behind | rgb(mask)) & rgb(sprite)


def soft_document():
    return strip_of(list(np.random.default_rng(0).integers(0, 256, (3, 11, 9, 4), np.uint8)))


@pytest.mark.parametrize("convention", Convention)
@pytest.mark.parametrize("suffix", [".png", ".bmp", ".pbm"])
def test_a_mask_and_its_sprite_blit_to_the_figure(convention, suffix):
    document = keyed_document(0)
    mask, sprite = images(document, f"m{suffix}", "mask", convention=convention, sprite="s.bmp").values()
    pixels, figure = stored(document)
    behind = np.random.default_rng(1).integers(0, 256, pixels.shape, np.uint8)
    assert mask.mode == "1"
    assert np.array_equal(blit(sprite, mask, convention, behind), np.where(figure[..., None], pixels, behind))


@pytest.mark.parametrize("convention", Convention)
@pytest.mark.parametrize(("format", "depth"), [("png", Depth.RGBA), ("bmp", Depth.RGB), ("bmp", Depth.INDEXED)])
def test_a_mask_goes_with_every_page(convention, format, depth):
    settings = {"layout": ExportLayout.PACKED, "trim": True, "extrude": 1, "max_size": 40}
    plain = images(keyed_document(0), "a.png", "png", **settings)
    paired = images(
        keyed_document(0), f"a.{format}", format, depth=depth, with_mask=True, convention=convention, **settings
    )
    assert len(paired) == 2 * len(plain) > 2
    for name, page in plain.items():
        pixels, stem = np.array(page.convert("RGBA")), Path(name).stem
        result = blit(paired[f"{stem}.{format}"], paired[f"{stem}-mask.{format}"], convention, np.uint8(90))
        assert np.array_equal(result, np.where(pixels[..., 3:] > 0, pixels[..., :3], 90))


def test_soft_masks_and_thresholds():
    document = soft_document()
    alpha = document.sheet.layers[0].plane.read()[..., 3]
    white = {"convention": Convention.OR_AND}
    assert np.array_equal(images(document, "m.png", "mask", soft=True, **white)["m.png"], alpha)
    assert np.array_equal(images(document, "m.bmp", "mask", soft=True)["m.bmp"], 255 - alpha)
    for threshold in (1, 128, 255):
        assert np.array_equal(
            images(document, "m.png", "mask", threshold=threshold, **white)["m.png"], alpha >= threshold
        )
    with pytest.raises(UserError, match="PBM holds only"):
        exported(document, "m.pbm", "mask", soft=True)


@pytest.mark.parametrize("grow", [-2, -1, 1, 3])
def test_a_collision_mask_grows_or_shrinks_within_each_frame(grow):
    document = keyed_document(4)
    mask = np.array(images(document, "m.png", "mask", grow=grow, convention=Convention.OR_AND)["m.png"])
    change = ndimage.binary_dilation if grow > 0 else ndimage.binary_erosion
    for frame in document.frames.values():
        expected = change(stored(document)[1][frame.rect.slices], np.ones((3, 3)), abs(grow))
        assert np.array_equal(mask[frame.rect.slices], expected)


def test_masks_frame_by_frame_and_side_by_side():
    document = keyed_document(0)
    mask, sprite = map(rgb, images(document, "m.png", "mask", sprite="s.png").values())
    apart = images(document, "m.png", "mask", sprite="s.png", arrangement=Arrangement.FRAMES)
    for number, frame in enumerate(document.frames.values()):
        assert np.array_equal(rgb(apart[f"m_{number:04}.png"]), mask[frame.rect.slices])
        assert np.array_equal(rgb(apart[f"s_{number:04}.png"]), sprite[frame.rect.slices])
    (both,) = images(document, "m.bmp", "mask", arrangement=Arrangement.SIDE_BY_SIDE, scale=2).values()
    assert np.array_equal(rgb(both)[::2, ::2], np.hstack([sprite, mask]))
    with pytest.raises(UserError, match="would both be"):
        exported(document, "m.png", "mask", sprite="M.png")


def test_the_live_picture_of_a_mask_shows_the_figure_on_a_backdrop():
    document, job = keyed_document(0), ExportJob(Path("m.png"), "mask", convention=Convention.OR_AND)
    look = preview_file(document, job, 0, exported(document, "m.png", "mask").files[job.output], Progress())
    (mask,), (sprite,), (result,) = ([each[..., :3] for each in pane.pictures] for pane in look.panes)
    pixels, figure = stored(document)
    assert np.array_equal(mask[..., 0] > 0, figure) and (sprite[~figure] == 255).all()
    assert np.array_equal(result[figure], pixels[figure]) and len(np.unique(result[~figure], axis=0)) == 2


@pytest.mark.parametrize("format", ["png", "bmp"])
def test_an_indexed_sheet_keeps_its_palette_and_its_clear_index(format):
    palette = ((9, 9, 9, 255), (0, 0, 0, 255), (9, 9, 9, 255), (0, 0, 0, 255), (7, 7, 7, 255))
    indices = np.random.default_rng(0).integers(0, 4, (6, 7), np.uint8)
    (image,) = images(Document(Sheet.of(indices.copy(), palette), Key(index=3)), "a", format).values()
    assert np.array_equal(image, indices) and image.getpalette() == [c for colour in palette for c in colour[:3]]
    assert format == "bmp" or image.info["transparency"] == 3


def test_new_room_on_an_indexed_sheet_has_the_clear_index():
    palette = ((1, 2, 3, 255), (*MAGENTA, 255), (*MAGENTA, 255))
    document = strip_of([np.array([[0, 2], [2, 0]], np.uint8)] * 2)
    document = document.but(sheet=document.sheet.but(palette=palette), transparency=Key.of(MAGENTA))
    assert np.array(images(document, "a.bmp", "bmp", padding=1)["a.bmp"]).tolist() == [[0, 2, 2, 0, 2], [2, 0, 2, 2, 0]]


@pytest.mark.parametrize("depth", [Depth.RGB, Depth.INDEXED])
def test_a_key_that_the_art_uses_is_never_chosen(depth):
    art = [MAGENTA, (0, 255, 0), (0, 255, 255), (254, 0, 255)]
    pixels = np.array([[*((*colour, 255) for colour in art), (*MAGENTA, 255)]], np.uint8)
    document = Document(Sheet.of(pixels), Mask(Plane(np.array([[255, 255, 255, 255, 0]], np.uint8))))
    *drawn, key = map(tuple, rgb(images(document, "a.bmp", "bmp", depth=depth)["a.bmp"])[0].tolist())
    assert drawn == art and key not in art
    assert exported(document, "a.bmp", "bmp", depth=depth).notes == (f"The key colour is #{bytes(key).hex()}.",)
    with pytest.raises(UserError, match="the art uses #00ff00"):
        exported(document, "a.bmp", "bmp", depth=depth, key_colour=(0, 255, 0))


def test_a_keyed_sheet_goes_out_as_it_came_in():
    document = keyed_document(0)
    for format in ("bmp", "png"):
        assert np.array_equal(rgb(images(document, "a", format, depth=Depth.RGB)["a"]), stored(document)[0])


def test_colours_that_the_palette_lacks_are_not_forced_into_it():
    palette = tuple((level, 255 - level, level // 2, 255) for level in range(256))
    low, high = np.random.default_rng(0).integers(0, 256, (2, 40, 40), np.uint8)
    document = Document(Sheet((Layer("a", Plane(low)), Layer("b", Plane(high), opacity=100)), palette))
    assert images(document, "a.png", "png")["a.png"].mode == "RGB"
    with pytest.raises(UserError, match="8-bit pixels cannot hold"):
        exported(document, "a.png", "png", depth=Depth.INDEXED)


@pytest.mark.parametrize(
    ("name", "format", "settings", "mode"),
    [
        ("a.png", "png", {}, "P"),
        ("a.json", "json-hash", {}, "P"),
        ("a", "frames", {}, "P"),
        ("a.json", "json-hash", {"depth": Depth.RGBA}, "RGBA"),
        ("a", "frames", {"depth": Depth.RGBA}, "RGBA"),
        ("a.png", "unity", {}, "RGBA"),
        ("a.gml", "gamemaker", {}, "RGBA"),
    ],
)
def test_few_colours_get_a_palette_unless_rgba_is_asked_for(name, format, settings, mode):
    random = np.random.default_rng(0)
    pixels = random.integers(1, 256, (30, 4), np.uint8)[random.integers(30, size=(80, 80))]
    files = exported(strip_of([pixels]), name, format, **settings).files
    (picture,) = (Image.open(BytesIO(content)) for path, content in files.items() if path.suffix == ".png")
    assert picture.mode == mode
    assert np.array_equal(picture.convert("RGBA"), pixels)


def test_a_painting_is_stored_exactly():
    pixels = np.random.default_rng(0).integers(0, 256, (150, 150, 4), np.uint8)
    assert np.array_equal(images(Document(Sheet.of(pixels.copy())), "a.png", "png")["a.png"], pixels)


def test_rows_and_numbered_frames_stay_aligned_on_their_pivots():
    document = keyed_document(5, directions=[Direction.FORWARD])
    expected = seen_trimmed(document, document.animations[1].steps)
    (row,) = exported(document, "a.png", "png", animations=("jump",), trim=True).files.values()
    assert np.array_equal(visible(decoded(row)), np.hstack(expected))
    frames = exported(document, "a", "frames", animations=("jump",), trim=True).files.values()
    assert np.array_equal([visible(decoded(frame)) for frame in frames], expected)
