import struct
import tracemalloc
import zlib
from fractions import Fraction

import numpy as np
import pytest

from core.base.errors import FileError
from core.base.geometry import Rect
from core.imaging.colour_space import ColourSpace
from core.model.animation import Box
from core.timing.step_timing import Direction
from tests.core.codecs.aseprite_samples import every_chunk
from tests.core.importers import samples
from tests.core.importers.samples import ase_cel, ase_layer, assert_frames, frames_of, noise, runs_of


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
    assert settings == [("body", True, False), ("gear", True, False), ("hat", True, False), ("notes", False, True)]
    assert not imported.notes


def test_nothing_is_merged_or_left_out(tmp_path):
    (path := tmp_path / "a.ase").write_bytes(every_chunk(8))
    document = samples.opened(path).document
    ground, figure, body, glow, _, photo = document.sheet.layers
    assert [(each.id, each.parent) for each in document.sheet.layers] == [
        (1, 0),
        (2, 0),
        (3, 2),
        (4, 2),
        (5, 0),
        (6, 0),
    ]
    assert (ground.background, ground.locked, figure.collapsed, photo.reference) == (True,) * 4
    assert (figure.blend, figure.opacity, glow.blend, glow.opacity) == ("normal", 200, "screen", 99)
    assert (list(body.links.values()), body.cel(2).opacity, body.cel(2).z_index) == ([[0, 2]], 180, 1)
    assert (body.user_data.text, body.cel(0).overflow.art.region.bits.sum()) == ("skin", 10)
    assert photo.plane.bounds(rect := document.frames[0].rect).within(rect) == Rect(2, 1, 3, 3)
    assert document.sheet.palette and all(layer.plane.is_sparse for layer in document.sheet.layers)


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
    assert imported.document.sheet.layers[0].cel(1).z_index == 1


HUGE = np.broadcast_to(0, (4000, 4000, 4))
RED, BLUE, GREEN = dot(255, 0, 0, 255), dot(0, 0, 255, 255), dot(0, 255, 0, 255)


@pytest.mark.parametrize(("below", "above"), [(0, -1), (5, 0)])
def test_the_background_is_drawn_first_whatever_the_z_index(read, below, above):
    cels = [ase_cel(0, BLUE, z_index=below), ase_cel(1, RED, z_index=above)]
    document = read((1, 1), [[ase_layer("bg", flags=11), ase_layer("a"), *cels]]).document
    assert_frames(document, [RED])
    assert len(document.sheet.layers) == 2


@pytest.mark.parametrize(
    ("groups_blend", "layer", "z_index", "top"),
    [
        (False, 4, -1, GREEN),
        (False, 4, -2, BLUE),  # the hidden layer counts
        (False, 0, 3, GREEN),
        (False, 0, 4, RED),  # and so does the group's own row
        (False, 2, 2, BLUE),
        (True, 4, -1, BLUE),  # the whole group is one row
        (True, 0, 2, RED),
        (True, 2, 9, GREEN),  # and nothing leaves it
    ],
)
def test_z_index_across_groups(read, groups_blend, layer, z_index, top):
    group = [ase_layer("g", kind=1), ase_layer("b", level=1), ase_layer("hidden", flags=2, level=1)]
    cels = [ase_cel(n, colour, z_index=z_index * (n == layer)) for n, colour in ((0, RED), (2, BLUE), (4, GREEN))]
    chunks = [ase_layer("a"), *group, ase_layer("c"), *cels]
    assert_frames(read((1, 1), [chunks], flags=3 if groups_blend else 1).document, [top])


def test_a_blend_mode_stays_with_its_layer(read):
    cels = [ase_cel(0, dot(200, 100, 0, 255)), ase_cel(1, dot(51, 255, 9, 255))]
    imported = read((1, 1), [[ase_layer("a"), ase_layer("b", blend=1), *cels]])
    assert_frames(imported.document, [dot(40, 100, 0, 255)])
    assert [layer.blend for layer in imported.document.sheet.layers] == ["normal", "multiply"]


@pytest.mark.parametrize("mode", [12, 13, 14, 15])
def test_hsl_modes_are_normal_on_a_grey_sprite(read, mode):
    chunks = [ase_layer("a"), ase_layer("b", blend=mode), ase_cel(0, dot(200, 255)), ase_cel(1, dot(70, 255))]
    imported = read((1, 1), [chunks], bits=16)
    assert_frames(imported.document, [dot(70, 70, 70, 255)])
    assert not imported.notes


def test_linked_cels_share_their_event(read):
    first = [ase_layer("a"), ase_cel(0, RED), samples.ase_user_data("event:step")]
    document = read((1, 1), [first, [ase_cel(0, BLUE)], [samples.ase_link(0, 0)]]).document
    assert [step.event for step in document.animations[0].steps] == ["step", "", "step"]


def test_a_link_to_a_missing_cel_is_left_empty(read):
    imported = read((1, 1), [[ase_layer("a"), ase_cel(0, RED)], [samples.ase_link(0, 5)]])
    assert_frames(imported.document, [RED, RED * 0])
    assert "missing cel" in imported.notes[0]


@pytest.mark.parametrize("blend", [0, 5])
@pytest.mark.parametrize(("ratio", "w", "h"), [((2, 1), 2, 1), ((2, 4), 1, 2), ((0, 3), 1, 1), ((8, 7), 1, 1)])
def test_wide_and_tall_pixels_keep_their_shape(read, ratio, w, h, blend):
    art, canvas = noise(1, 3, 2), np.zeros((3, 3, 4), np.uint8)
    canvas[1:, 1:] = art[:, :2]
    layers = [ase_layer("a"), ase_layer("b", blend=blend)]
    chunks = [*layers, ase_cel(1, art, (1, 1)), samples.ase_slice("hit", (0, 1, 1, 2, 2, 1, 1))]
    document = read((3, 3), [chunks], ratio=ratio).document
    assert_frames(document, [canvas.repeat(h, 0).repeat(w, 1)])
    assert document.frames[0].boxes == (Box("hit", Rect(w, h, 2 * w, 2 * h)),)
    assert document.frames[0].pivot == (2 * w, 2 * h)


@pytest.mark.parametrize("last", [0, 2**32 - 1])
def test_an_empty_palette_chunk_changes_nothing(read, last):
    empty = samples.ase_chunk(0x2019, struct.pack("<III8x", 0, 0, last))
    old = samples.ase_chunk(0x0004, bytes([1, 0, 0, 2, 0, 0, 0, 255, 0, 0]))
    chunks = [empty, old, empty, ase_layer("a"), ase_cel(0, np.ones((1, 1), np.uint8))]
    assert_frames(read((1, 1), [chunks], bits=8).document, [RED])


@pytest.mark.parametrize("opacity", [255, 254])
def test_an_index_past_the_palette_is_clear(read, opacity):
    palette = samples.ase_palette([(0, 0, 0, 255), (255, 0, 0, 255)])
    chunks = [palette, ase_layer("a"), ase_cel(0, np.array([[1, 7]], np.uint8), opacity=opacity)]
    assert frames_of(read((2, 1), [chunks], bits=8).document)[0][0, :, 3].tolist() == [opacity, 0]


def test_slices_in_the_one_chunk_of_early_versions(read):
    slices = b"".join(samples.ase_slice(name, (0, 0, 0, 1, 1))[6:] for name in "ab")
    document = read((1, 1), [[ase_layer("a"), samples.ase_chunk(0x2021, struct.pack("<I8x", 2) + slices)]]).document
    assert [box.name for box in document.frames[0].boxes] == ["a", "b"]


PROFILE = bytes(16) + b"RGB " + bytes(12)


@pytest.mark.parametrize(
    ("fields", "profile", "expected"),
    [
        ((0, 0, 0), b"", ColourSpace()),
        ((1, 0, 0), b"", ColourSpace(srgb=0)),
        ((1, 1, 2 << 16), b"", ColourSpace(gamma=50_000)),
        ((2, 0, 0), PROFILE, ColourSpace(icc=PROFILE)),
        ((2, 0, 0), PROFILE.replace(b"RGB ", b"GRAY"), ColourSpace()),
    ],
)
def test_colour_profile(read, fields, profile, expected):
    chunk = samples.ase_chunk(0x2007, struct.pack("<HHi8xI", *fields, len(profile)) + profile)
    assert read((1, 1), [[chunk, ase_layer("a")]]).document.colour_space == expected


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
        ((4000, 4000), [[*[ase_layer("a")] * 40, *[ase_cel(n, HUGE, packed=b"x") for n in range(40)]]], "537 million"),
        ((2, 2), [[ase_layer("a")] * 4097], "limit of 4,096"),
        ((2, 2), [[ase_cel(3, dot(1, 1, 1, 1))]], "fits no layer"),
        ((2, 2), [[ase_layer("a"), ase_cel(0, noise(1, 2, 2), packed=zlib.compress(b"few"))]], "too few pixels"),
    ],
)
def test_refusals(read, size, frames, cause):
    with pytest.raises(FileError, match=rf"hero\.aseprite.*{cause}"):
        read(size, frames)
