import tracemalloc
import zlib
from fractions import Fraction

import numpy as np
import pytest

from core.base.errors import FileRefusal
from core.base.geometry import Rect
from core.model.animation import Box
from core.time.timing import Direction
from tests.core.formats import samples
from tests.core.formats.samples import ase_cel, ase_layer, assert_frames, frames_of, noise, runs_of


@pytest.fixture
def read(tmp_path):
    def read(*arguments, **options):
        (tmp_path / "hero.aseprite").write_bytes(samples.aseprite(*arguments, **options))
        return samples.opened(tmp_path / "hero.aseprite")

    return read


def dot(*colour):
    return np.array([[colour]], np.uint8)


def test_layers_stay_layers_and_cels_are_clipped_to_the_canvas(read):
    body, hat = noise(1, 4, 4), noise(2, 3, 3)
    layers = [ase_layer("body"), ase_layer("gear", kind=1), ase_layer("hat", level=1), ase_layer("notes", flags=0)]
    first = [*layers, ase_cel(0, body), ase_cel(2, hat, (2, -1)), ase_cel(3, noise(3, 4, 4))]
    imported = read((4, 4), [first, [samples.ase_link(0, 0)], []])
    dressed = body.copy()
    dressed[:2, 2:] = hat[1:, :2]
    assert_frames(imported.document, [dressed, body, np.zeros_like(body)])
    settings = [(layer.name, layer.visible, layer.locked) for layer in imported.document.sheet.layers]
    assert settings == [("body", True, False), ("gear/hat", True, False), ("notes", False, True)]
    assert not imported.notes


def test_a_hidden_group_hides_what_it_holds(read):
    chunks = [ase_layer("a"), ase_layer("g", flags=2, kind=1), ase_layer("b", level=1)]
    document = read((1, 1), [[*chunks, ase_cel(0, dot(1, 2, 3, 255)), ase_cel(2, dot(9, 9, 9, 255))]]).document
    assert_frames(document, [dot(1, 2, 3, 255)])


def test_grey_and_indexed(read):
    assert_frames(read((1, 1), [[ase_layer("a"), ase_cel(0, dot(70, 200))]], bits=16).document, [dot(70, 70, 70, 200)])
    palette = [(10, 0, 0, 255), (0, 20, 0, 255), (0, 0, 30, 255)]
    chunks = [samples.ase_palette(palette), ase_layer("a"), ase_cel(0, np.array([[0, 1, 2]], np.uint8))]
    sheet = read((4, 1), [chunks], bits=8, clear_index=1).document.sheet
    assert sheet.palette == (palette[0], (0, 20, 0, 0), palette[2])
    assert sheet.layers[0].plane.read().tolist() == [[0, 1, 2, 1]]


def test_an_rgba_sprites_palette_becomes_swatches(read):
    palette = [(0, 0, 0, 0), (10, 0, 0, 255), (0, 20, 0, 255)]
    assert read((1, 1), [[samples.ase_palette(palette), ase_layer("a")]]).document.swatches == tuple(palette[1:])


def test_the_clear_index_is_solid_on_a_background(read):
    palette = samples.ase_palette([(10, 0, 0, 255), (0, 20, 0, 255)])
    cels = [ase_cel(0, np.zeros((1, 2), np.uint8)), ase_cel(1, np.array([[0, 1]], np.uint8))]
    document = read((2, 1), [[palette, ase_layer("bg", flags=11), ase_layer("a"), *cels]], bits=8).document
    assert frames_of(document)[0].tolist() == [[[10, 0, 0, 255], [0, 20, 0, 255]]]


def test_z_index_reorders_one_frame(read):
    red, blue = dot(255, 0, 0, 255), dot(0, 0, 255, 255)
    frames = [[ase_layer("a"), ase_layer("b"), ase_cel(0, red), ase_cel(1, blue)]]
    imported = read((1, 1), [*frames, [ase_cel(0, red, z_index=1), ase_cel(1, blue)]])
    assert_frames(imported.document, [blue, red])
    assert "z-index" in imported.notes[0]


BLENDS = {  # on solid colours from 0 to 1, as the W3C's Compositing and Blending gives them
    1: lambda b, s: b * s,
    2: lambda b, s: b + s - b * s,
    3: lambda b, s: np.where(b <= 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s)),
    4: np.minimum,
    5: np.maximum,
    6: lambda b, s: np.minimum(1, b / (1 - s)),
    7: lambda b, s: 1 - np.minimum(1, (1 - b) / s),
    8: lambda b, s: np.where(s <= 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s)),
    10: lambda b, s: np.abs(b - s),
    11: lambda b, s: b + s - 2 * b * s,
    16: lambda b, s: np.minimum(1, b + s),
    17: lambda b, s: np.maximum(0, b - s),
    18: lambda b, s: np.minimum(1, b / s),
}


def blended(read, mode):
    below, above = (np.clip(noise(seed, 16, 16), 1, (254, 254, 254, 255)).astype(np.uint8) for seed in (1, 2))
    imported = read((16, 16), [[ase_layer("a"), ase_layer("b", blend=mode), ase_cel(0, below), ase_cel(1, above)]])
    assert "blend mode" in imported.notes[0]
    return below[..., :3] / 255, above[..., :3] / 255, frames_of(imported.document)[0][..., :3] / 255


@pytest.mark.parametrize("mode", BLENDS)
def test_blend_modes_are_flattened(read, mode):
    below, above, got = blended(read, mode)
    assert np.abs(got - BLENDS[mode](below, above)).max() <= 2 / 255


@pytest.mark.parametrize(("mode", "side"), [(12, 0), (13, 0), (14, 0), (15, 1)])
def test_colour_modes_take_their_luminosity_from_one_side(read, mode, side):
    *sides, got = blended(read, mode)
    assert np.abs((got - sides[side]) @ (0.3, 0.59, 0.11)).max() <= 2 / 255


def test_layer_and_cel_opacity_multiply(read):
    document = read((1, 1), [[ase_layer("a", opacity=128), ase_cel(0, dot(9, 9, 9, 255), opacity=128)]]).document
    assert frames_of(document)[0][0, 0].tolist() == [9, 9, 9, 64]


def test_tilemaps_with_flips(read):
    tile = noise(1, 2, 2)
    cells = np.array([[1, 0, 1 | 0x80000000, 1 | 0x40000000, 1 | 0x20000000]])
    chunks = [samples.ase_tileset(np.stack([tile * 0, tile])), ase_layer("map", kind=2), samples.ase_tilemap(0, cells)]
    expected = np.hstack([tile, tile * 0, tile[:, ::-1], tile[::-1], tile.transpose(1, 0, 2)])
    assert_frames(read((10, 2), [chunks]).document, [expected])


def test_tags_durations_slices_and_events(read):
    tags = samples.ase_tags(("walk", 0, 1, 1, 3), ("walk", 1, 2, 2, 0))
    slices = (
        samples.ase_slice("hit", (1, 1, 1, 2, 2), (2, 0, 0, 0, 0)),
        samples.ase_slice("pivot", (0, 1, 1, 3, 3, 1, 2)),
    )
    second = [ase_cel(0, dot(1, 1, 1, 255)), samples.ase_user_data("event: step")]
    document = read((4, 4), [[ase_layer("a"), tags, *slices], second, [], []], durations=[10, 20, 30, 40]).document
    assert runs_of(document) == {"walk": [0, 1], "walk 2": [1, 2], "untagged": [3]}
    first = document.animations[0]
    assert (first.direction, first.repeat, document.animations[1].direction) == ("reverse", 3, Direction.PINGPONG)
    assert [(step.duration, step.event) for step in first.steps] == [(Fraction(1, 100), ""), (Fraction(1, 50), "step")]
    assert [frame.boxes for frame in document.frames.values()] == [(), (Box("hit", Rect(1, 1, 2, 2)),), (), ()]
    assert {frame.pivot for frame in document.frames.values()} == {(2, 3)}


def test_a_cel_is_never_inflated_past_its_stated_size(read):
    packer = zlib.compressobj(1)
    bomb = b"".join(packer.compress(b"\xff" * 2**20) for _ in range(200)) + packer.flush()
    chunks = [ase_layer("a"), ase_cel(0, dot(0, 0, 0, 0), packed=bomb)]
    read((1, 1), [chunks])
    tracemalloc.start()
    document = read((1, 1), [chunks]).document
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_frames(document, [dot(255, 255, 255, 255)])
    assert peak < 20 * 2**20


@pytest.mark.parametrize(
    ("size", "frames", "cause"),
    [
        ((9000, 9000), [[ase_layer("a")]] + [[]] * 9, "268 million"),
        ((2, 2), [[ase_layer("a"), samples.ase_link(0, 5)]], "links to a cel"),
        ((2, 2), [[ase_cel(3, dot(1, 1, 1, 1))]], "fits no layer"),
        ((2, 2), [[ase_layer("a"), ase_cel(0, noise(1, 2, 2), packed=zlib.compress(b"few"))]], "too few pixels"),
    ],
)
def test_refusals(read, size, frames, cause):
    with pytest.raises(FileRefusal, match=rf"hero\.aseprite.*{cause}"):
        read(size, frames)
