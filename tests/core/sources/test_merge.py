"""The merge, against a model in which every layer and frame keeps a number that both sides know."""

from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np
import pytest

from core.base.geometry import Size
from core.base.progress import Progress
from core.commands.cels import CelPlace, link_cels, set_cels, unlink_cels
from core.commands.layer_merge import merge_layers
from core.commands.layers import add_layer, delete_layers, group_layers, move_layers, rename_layer, set_layer
from core.commands.layout_cells import Cells, lay_out, present_places
from core.commands.overflow import cel_art
from core.commands.pixels import store
from core.commands.values import delete_frames
from core.exporters.writers.aseprite import encode_document
from core.imaging.region import Region
from core.importers.loom.validation import validate_document
from core.importers.loom.writing import ProjectEncoder
from core.importers.opening import PixelChoice
from core.model.plane import Plane
from core.model.source_digests import layer_records
from core.sources.comparison import Take, compare
from core.sources.pixel_placement import CannotPlace
from core.sources.reload import find_update, read_source, reloaded
from tests.core.commands.test_every_command import attempt
from tests.core.importers import samples
from tests.core.importers.samples import ase_cel, ase_layer, ase_link, noise, opened


def art(seed):
    return noise(seed, 4, 4)


def save(path, frames, **options):
    path.write_bytes(samples.aseprite((4, 4), frames, **options))
    return path


def drawn(document, layer, frame, pixels):
    return store(document, layer, Region.of(list(document.frames.values())[frame].rect), pixels)


def cels_of(document):
    return [[layer.plane.read(f.rect).tobytes() for f in document.frames.values()] for layer in document.sheet.layers]


def merged(document, conflict=""):
    update = find_update(document, Progress())
    assert update.conflict == conflict
    validate_document(update.after)
    return update.after


def reopened(document, folder):
    (project := folder / "a.loom").write_bytes(ProjectEncoder().encode(document, project, Progress()))
    return opened(project, pixels=PixelChoice.PROJECT).document


@dataclass
class Sprite:
    layers: dict  # its name and opacity, bottom first
    frames: list
    cels: dict  # the seed of its art and its opacity, by layer and frame

    def save(self, path):
        frames = [
            [
                ase_cel(number, art(self.cels[layer, frame][0]), opacity=self.cels[layer, frame][1])
                for number, layer in enumerate(self.layers)
                if (layer, frame) in self.cels
            ]
            for frame in self.frames
        ]
        frames[0][:0] = [ase_layer(name, opacity=opacity) for name, opacity in self.layers.values()]
        return save(path, frames)


def edit_there(sprite, random, fresh):
    layer, frame = random.choice(list(sprite.layers)), random.choice(sprite.frames)
    seed, opacity = sprite.cels[layer, frame]
    match random.choice(["paint"] * 3 + ["cel", "rename", "fade", "restack", "add", "drop", "insert", "move", "cut"]):
        case "paint":
            sprite.cels[layer, frame] = next(fresh), opacity
        case "cel":
            sprite.cels[layer, frame] = seed, random.randrange(1, 255)
        case "rename":
            sprite.layers[layer] = f"there {next(fresh)}", sprite.layers[layer][1]
        case "fade":
            sprite.layers[layer] = sprite.layers[layer][0], random.randrange(1, 255)
        case "restack":
            sprite.layers[layer] = sprite.layers.pop(layer)
        case "add":
            sprite.layers = {(new := next(fresh)): (f"there {new}", 255)} | sprite.layers
            sprite.cels |= {(new, each): (next(fresh), 255) for each in sprite.frames}
        case "drop" if len(sprite.layers) == 5 and max(sprite.layers) < 5:
            del sprite.layers[layer]
        case "insert":
            sprite.frames.insert(random.randint(0, len(sprite.frames)), new := next(fresh))
            sprite.cels |= {(each, new): (next(fresh), 255) for each in sprite.layers}
        case "move":
            sprite.frames.remove(frame)
            sprite.frames.insert(random.randint(0, len(sprite.frames)), frame)
        case "cut" if len(sprite.frames) == 4 and max(sprite.frames) < 4:
            sprite.frames.remove(frame)


def edit_here(sprite, document, random, fresh):
    """Layers and frames keep their places here, so their numbers in the model are those in the document."""
    layer, frame = random.randrange(5), random.randrange(4)
    (name, faintness), (seed, opacity) = sprite.layers[layer], sprite.cels[layer, frame]
    match random.choice(["paint"] * 3 + ["cel", "rename", "fade"]):
        case "paint":
            sprite.cels[layer, frame] = (seed := next(fresh)), opacity
            return drawn(document, layer, frame, art(seed))
        case "cel":
            sprite.cels[layer, frame] = seed, (opacity := random.randrange(1, 255))
            return set_cels(document, [CelPlace(layer, frame)], opacity=opacity)
        case "rename":
            sprite.layers[layer] = (name := f"here {next(fresh)}"), faintness
            return rename_layer(document, layer, name)
    sprite.layers[layer] = name, (faintness := random.randrange(1, 255))
    return set_layer(document, layer, opacity=faintness)


def either(base, ours, theirs):
    return theirs if ours == base else ours


@pytest.mark.parametrize("seed", range(80))
def test_each_cel_and_setting_comes_from_the_side_that_changed_it(tmp_path, seed):
    random, fresh = Random(seed), count(10)
    cels = {(layer, frame): (next(fresh), 255) for layer in range(5) for frame in range(4)}
    base = Sprite({layer: (random.choice("abc"), 255) for layer in range(5)}, [0, 1, 2, 3], cels)
    ours, theirs, document = deepcopy(base), deepcopy(base), opened(base.save(tmp_path / "a.ase")).document
    for _ in range(5):
        document = edit_here(ours, document, random, fresh)
    for _ in range(3):
        edit_there(theirs, random, fresh)
    document = reopened(document, tmp_path) if seed % 3 == 0 else document
    theirs.save(tmp_path / "a.ase")
    read = read_source(document.source, Progress())

    def is_gone(cel):
        return cel[0] not in theirs.layers or cel[1] not in theirs.frames

    painted = {cel for cel in cels if ours.cels[cel][0] != cels[cel][0]}
    conflicts = {cel for cel in painted if is_gone(cel) or theirs.cels[cel][0] != cels[cel][0]}
    assert compare(document, read).conflicts == {(document.sheet.layers[layer].id, frame) for layer, frame in conflicts}

    after = reloaded(document, read, Take.THEIRS)
    validate_document(after)
    assert len(after.frames) == len(theirs.frames)
    assert [step.frame for step in after.animations[0].steps] == list(after.frames)
    for got, layer in zip(after.sheet.layers, theirs.layers, strict=True):
        sides = (side.layers.get(layer, (None, None)) for side in (base, ours, theirs))
        assert (got.name, got.opacity) == tuple(map(either, *sides))
        for place, frame in zip(after.frames.values(), theirs.frames, strict=True):
            picture, opacity = map(either, *(side.cels.get((layer, frame), (0, 0)) for side in (base, ours, theirs)))
            picture = theirs.cels[layer, frame][0] if (layer, frame) in conflicts else picture
            np.testing.assert_array_equal(got.plane.read(place.rect), art(picture))
            assert got.cel(place.id).opacity == opacity
    assert find_update(after, Progress()) is None and not compare(after, read).there

    kept = reloaded(document, read, Take.MINE)
    validate_document(kept)
    for layer, frame in painted:
        plane = kept.sheet.layers[kept.sheet.numbers[document.sheet.layers[layer].id]].plane
        np.testing.assert_array_equal(plane.read(kept.frames[frame].rect), art(ours.cels[layer, frame][0]))
    assert not compare(kept, read).conflicts


def two_frames(layers, seeds):
    """`seeds` has a pair for each of the layers that is no group."""
    cels = [[ase_cel(number, art(pair[frame])) for number, pair in seeds.items()] for frame in (0, 1)]
    return [[*layers, *cels[0]], cels[1]]


def test_layers_are_regrouped_added_and_deleted_on_both_sides(tmp_path):
    path = save(tmp_path / "a.ase", two_frames(map(ase_layer, "abcd"), {n: (n, n + 10) for n in range(4)}))
    document = group_layers(add_layer(delete_layers(opened(path).document, [3]), 0, "own"), [1])
    layers = [ase_layer("a"), ase_layer("head", kind=1), *(ase_layer(name, level=1) for name in "cb"), ase_layer("d")]
    save(path, two_frames(layers, {0: (0, 10), 2: (2, 12), 3: (1, 11), 4: (3, 13)}))
    assert merged(document).sheet.paths == ["own", "Group 1", "Group 1/a", "head", "head/c", "head/b"]


def test_a_group_that_was_merged_here_comes_back_beside_its_merged_copy_if_painted_there(tmp_path):
    layers = [ase_layer("head", kind=1), ase_layer("a", level=1)]
    document = merge_layers(opened(path := save(tmp_path / "a.ase", two_frames(layers, {1: (0, 1)}))).document, [0])
    save(path, two_frames(layers, {1: (0, 2)}))
    assert merged(document, "“a” in frame 1").sheet.paths == ["head", "a"]


def test_restacking_on_both_sides_adds_up(tmp_path):
    path = save(tmp_path / "a.ase", two_frames(map(ase_layer, "abcde"), {}))
    document = move_layers(opened(path).document, [0], None, 3)
    save(path, two_frames(map(ase_layer, "abced"), {}))
    assert merged(document).sheet.paths == list("bcaed")


def test_a_new_layer_is_not_taken_for_one_that_was_deleted_here(tmp_path):
    path = save(tmp_path / "a.ase", two_frames(map(ase_layer, "ab"), {0: (0, 1), 1: (2, 3)}))
    document = drawn(add_layer(delete_layers(opened(path).document.but(carried=None), [1]), 1, "own"), 1, 1, art(9))
    save(path, two_frames(map(ase_layer, "ab"), {0: (0, 1), 1: (2, 4)}))
    after = merged(document, "“b” in frame 1")
    assert after.sheet.paths == ["a", "own", "b"]
    assert cels_of(after)[1:] == [[bytes(64), art(9).tobytes()], [art(2).tobytes(), art(4).tobytes()]]
    assert reloaded(document, read_source(document.source, Progress()), Take.MINE).sheet.paths == ["a", "own"]


def test_a_frame_deleted_here_and_painted_there_is_asked_about(tmp_path):
    path = save(tmp_path / "a.ase", two_frames([ase_layer("a")], {0: (0, 1)}))
    document = delete_frames(opened(path).document, [1])
    save(path, two_frames([ase_layer("a")], {0: (0, 2)}))
    after = merged(document, "“a” in frame 1")
    assert cels_of(after) == [[art(0).tobytes(), art(2).tobytes()]] and len(after.animations[0].steps) == 2
    assert len(reloaded(document, read_source(document.source, Progress()), Take.MINE).frames) == 1


def test_links_are_made_and_parted_on_both_sides(tmp_path):
    first = [ase_layer("a"), ase_cel(0, art(0))]
    path = save(tmp_path / "a.ase", [first, *[[ase_link(0, 0)]] * 3, [ase_cel(0, art(1))], [ase_cel(0, art(2))]])
    document = link_cels(unlink_cels(opened(path).document, [CelPlace(0, 1)]), [0], [4, 5])
    own = [[ase_cel(0, art(seed))] for seed in (3, 1, 2)]
    save(path, [first, *[[ase_link(0, 0)]] * 2, *own])
    after = merged(document)
    assert sorted(map(sorted, after.sheet.layers[0].links.values())) == [[0, 2], [4, 5]]
    assert cels_of(after) == [[art(seed).tobytes() for seed in (0, 0, 0, 3, 1, 1)]]


def test_a_new_frame_that_links_to_a_cel_painted_here_gets_the_paint(tmp_path):
    def frame(seed):
        return [ase_link(0, 0), ase_cel(1, art(seed))]

    first = [*map(ase_layer, "ab"), ase_cel(0, art(0)), ase_cel(1, art(1))]
    document = drawn(opened(path := save(tmp_path / "a.ase", [first, frame(2)])).document, 0, 0, art(9))
    save(path, [first, frame(3), frame(2)])
    after = merged(document)
    assert cels_of(after)[0] == [art(9).tobytes()] * 3 and [*map(len, after.sheet.layers[0].links.values())] == [3]


@pytest.mark.parametrize("cell", [2, 4, 8])
def test_art_outside_the_frame_is_part_of_its_cel_at_any_cell_size(tmp_path, cell):
    def version(first, second):
        cels = [ase_cel(0, noise(seed, 6, 4), (-2, 0)) for seed in (first, second)]
        return save(tmp_path / "a.ase", [[ase_layer("a"), cels[0]], [cels[1]]])

    document = opened(version(0, 1)).document
    document = lay_out(document, present_places(document), Cells(Size(cell, cell)))
    version(0, 2)
    after = merged(document)
    for frame, seed in zip(after.frames.values(), (0, 2), strict=True):
        np.testing.assert_array_equal(cel_art(after, 0, frame).pixels, noise(seed, 6, 4))


RED, GREEN, BLUE, GREY, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (9, 9, 9, 255), (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("palette", "entries", "colours"),
    [
        ([CLEAR, GREY, GREEN, BLUE], (1, 2), [BLUE, GREEN]),  # recoloured
        ([CLEAR, BLUE, GREEN, RED], (3, 2), [BLUE, GREEN]),  # sorted
        ([CLEAR, BLUE, GREEN, RED], (3, 3), [BLUE, RED]),
        ([CLEAR, RED, GREEN, BLUE, GREY], (1, 4), [BLUE, GREY]),  # added to
    ],
)
def test_a_palette_changed_there_keeps_paint_here(tmp_path, palette, entries, colours):
    def version(palette, entries):
        first, second = ([ase_cel(0, np.full((4, 4), entry, np.uint8))] for entry in entries)
        return save(tmp_path / "a.ase", [[samples.ase_palette(palette), ase_layer("a"), *first], second], bits=8)

    document = drawn(opened(version([CLEAR, RED, GREEN, BLUE], (1, 2))).document, 0, 0, np.array(3, np.uint8))
    version(palette, entries)
    after = merged(document)
    assert list(after.sheet.palette) == palette
    assert [tuple(frame[0, 0]) for frame in samples.frames_of(after)] == colours


def test_digests_are_the_same_for_sparse_and_full_planes_and_read_only_ink(tmp_path, monkeypatch):
    frames = [[ase_cel(0, art(seed), (seed * 30, 62))] for seed in range(4)]
    frames[0][:0] = map(ase_layer, "ab")
    (tmp_path / "a.ase").write_bytes(samples.aseprite((200, 200), frames))
    document = opened(tmp_path / "a.ase").document
    layer, areas, read, sizes = document.sheet.layers[0], document.source.areas, Plane.read, []
    full = document.sheet.but(layers=(layer.but(plane=Plane(layer.plane.read())), document.sheet.layers[1]))
    assert layer_records(full, areas) == document.source.layers
    monkeypatch.setattr(Plane, "read", lambda plane, rect: sizes.append(rect.size) or read(plane, rect))
    cels = [dict(record.cels) for record in layer_records(document.sheet, areas).values()]
    assert list(map(len, cels)) == [4, 0] and sizes == [(4, 4)] * 4


ANY_EDIT = """
    add_layer delete_layers duplicate_layers group_layers ungroup_layers move_layers merge_down rename_layer set_layer
    paint erase clear_cels copy_cels move_cels link_cels unlink_cels set_cels reverse_cels insert_frame delete_frames
    lay_out resize_sheet scale_up to_indexed to_rgba sort_colours
""".split()  # noqa: SIM905


@pytest.mark.parametrize("seed", range(30))
def test_any_commands_on_both_sides_merge_into_a_sound_document(tmp_path, seed):
    random, path = Random(seed), tmp_path / "a.aseprite"

    def edited(document, count):
        for name in random.choices(ANY_EDIT, k=count):
            document = attempt(name, document, random, tmp_path) or document
        return document

    def save_elsewhere(document):
        path.write_bytes(encode_document(document, Progress())[0])
        return opened(path).document

    cels = {(layer, frame): (layer * 4 + frame, 255) for layer in range(3) for frame in range(4)}
    sprite = Sprite({layer: (name, 255) for layer, name in enumerate("abc")}, [0, 1, 2, 3], cels)
    ours = theirs = opened(sprite.save(path)).document
    for _ in range(3):
        ours, theirs = edited(ours, 3 if seed % 2 else 0), edited(theirs, 3)
        if not theirs.frames:
            return
        theirs = save_elsewhere(theirs)
        try:
            results = [reloaded(ours, theirs, take) for take in Take]
        except CannotPlace:
            assert seed % 2
            return
        for result in results:
            validate_document(result)
            comparison = compare(result, theirs)
            assert not comparison.there and not comparison.conflicts
        ours = random.choice(results)
        if not seed % 2:
            assert ours.sheet.paths == theirs.sheet.paths and not compare(ours, theirs).here
            samples.assert_frames(ours, samples.frames_of(theirs))
