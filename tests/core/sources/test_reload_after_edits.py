"""A reload never damages what it did not bring, whatever was done to the sheet before it."""

from random import Random

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.base.progress import Progress
from core.commands.layers import add_layer, rename_layer
from core.commands.layout import resize_sheet, scale_down
from core.commands.mask import make_mask
from core.commands.values import delete_frames
from core.importers.loom.validation import validate_document
from core.importers.loom.writing import ProjectEncoder
from core.importers.opening import PixelChoice
from core.model.grid import Grid
from core.model.transparency import Key
from core.sources.comparison import Take
from core.sources.packs.membership import with_files_added
from core.sources.pixel_placement import CannotPlace
from core.sources.reload import find_update, read_source, reloaded
from tests.core.commands.test_every_command import attempt
from tests.core.importers import samples
from tests.core.importers.samples import assert_frames, frames_of, noise, opened, runs_of, saved
from tests.core.sheets import picture
from tests.core.sources.test_write_back import painted

ART = [noise(seed, 4, 4) for seed in range(8)]
COMMANDS = [
    "insert_frame",
    "insert_frame",
    "start_animation",
    "make_unique",
    "lay_out",
    "resize_sheet",
    "grow_to_hold",
    "scale_up",
    "scale_down",
    "add_layer",
    "add_sheet_as_layer",
    "rename_layer",
    "shift_layers",
    "make_mask",
    "to_rgba",
    "to_indexed",
    "sort_colours",
    "delete_frames",
    "mirror_animation",
]


def again(document):
    after = reloaded(document, read_source(document.source, Progress()), Take.ALL)
    validate_document(after)
    return after


def save_sprite(path, art):
    frames = [[samples.ase_cel(0, pixels)] for pixels in art]
    frames[0][:0] = [samples.ase_layer("a")]
    path.write_bytes(samples.aseprite(art[0].shape[1::-1], frames))
    return path


@pytest.fixture
def strip(tmp_path):
    return opened(saved(np.hstack(ART[:2]), tmp_path / "a.png"), grid=Grid(Size(4, 4)), key="none").document


@pytest.fixture
def extra(tmp_path):
    return opened(saved(ART[7], tmp_path / "extra.png"), whole=True, key="none").document


@pytest.mark.parametrize("seed", range(120))
def test_a_reload_gives_what_the_same_commands_make_of_the_new_source(tmp_path, seed):
    """The two versions have one outline, so that commands find the same room in both."""
    random, kind = Random(seed), seed % 3
    palette = [(255, 0, 255), *(tuple(random.randbytes(3)) for _ in range(6))]
    table = np.array([(0, 0, 0, 0), *((*colour, 255) for colour in palette[1:])], np.uint8)

    def version(number):
        indices = (noise(number, 36, 10)[..., 0] % 6 + 1) * (noise(9, 36, 10)[..., 0] > 60)
        if kind == 0:
            return opened(save_sprite(tmp_path / "a.ase", np.hsplit(table[indices], 3))).document
        path = saved(indices, tmp_path / "a.png", palette) if kind == 1 else saved(table[indices], tmp_path / "a.png")
        return opened(path, grid=Grid(Size(12, 10)), key=Key(index=0) if kind == 1 else "none").document

    ours, expected, copies = version(1), version(2), set()
    for name in random.choices(COMMANDS, k=4):
        dice = random.random()
        pair = [attempt(name, document, Random(dice), tmp_path) for document in (ours, expected)]
        if None in pair or (name == "to_indexed" and not np.array_equal(picture(pair[0]), picture(ours))):
            continue
        if name in ("insert_frame", "make_unique"):
            copies |= pair[0].frames.keys() - ours.frames.keys()
        ours, expected = pair
    try:
        after = again(ours)
    except CannotPlace as cause:
        assert "scaled down after" in str(cause)
        return
    assert (after.frames, after.animations) == (ours.frames, ours.animations)
    assert [layer.name for layer in after.sheet.layers] == [layer.name for layer in ours.sheet.layers]
    for id, frame in after.frames.items():  # a copy that was made here is the artist's own
        np.testing.assert_array_equal(
            picture(after, frame.rect), picture(ours if id in copies else expected, frame.rect)
        )


def added(document, extra):
    return with_files_added(document, [extra.source.path], Progress(), 0, 0)[0]


def test_added_frames_stay_and_only_the_first_reload_asks(strip, extra):
    saved(np.hstack(ART[2:4]), strip.source.path)
    document = again(added(strip, extra))
    assert_frames(document, [*ART[2:4], ART[7]])
    saved(np.hstack(ART[3:6]), strip.source.path)
    update = find_update(document, Progress())
    after = reloaded(document, update.theirs)
    assert not update.conflict
    assert_frames(after, [*ART[3:5], ART[7]])
    np.testing.assert_array_equal(picture(after, Rect(8, 0, 4, 4)), ART[5])


def test_a_picture_that_grows_into_added_frames_is_not_reloaded(strip, extra):
    saved(noise(1, 8, 8), strip.source.path)
    with pytest.raises(CannotPlace, match="grown into"):
        again(added(strip, extra))


def test_an_added_layer_and_a_mask_stay_on_their_frames_when_one_is_put_in(tmp_path):
    document = opened(save_sprite(tmp_path / "a.ase", ART[:2])).document
    document = make_mask(painted(add_layer(rename_layer(document, 0, "body"), 1), (5, 1), (1, 2, 3, 255), layer=1))
    mine = frames_of(document)[1]
    save_sprite(tmp_path / "a.ase", [ART[0], ART[2], ART[1]])
    after = again(document)
    assert_frames(after, [ART[0], ART[2], mine])
    assert [layer.name for layer in after.sheet.layers] == ["body", "Layer 2"]
    assert list(runs_of(after).values()) == [[0, 1, 2]]
    save_sprite(tmp_path / "a.ase", [ART[0], ART[3], ART[1]])
    assert_frames(again(after), [ART[0], ART[3], mine])


def test_an_added_frame_is_not_taken_for_a_deleted_one(tmp_path, extra):
    document = added(delete_frames(opened(save_sprite(tmp_path / "a.ase", ART[:3])).document, [2]), extra)
    save_sprite(tmp_path / "a.ase", ART[:2])
    assert_frames(again(document), [*ART[:2], ART[7]])


def test_pixels_source_scales_the_source_or_refuses_a_project_with_no_record(strip, tmp_path):
    def through_project(document):
        (project := tmp_path / "a.loom").write_bytes(ProjectEncoder().encode(document, project, Progress()))
        return opened(project, pixels=PixelChoice.SOURCE).document

    saved(np.hstack(ART[2:4]), strip.source.path)
    document = scale_down(resize_sheet(strip, Rect(-2, 0, 12, 4)), 2)
    assert_frames(through_project(document), [art[::2, ::2] for art in ART[2:4]])
    with pytest.raises(UserError, match=r"no record.*--pixels project"):
        through_project(document.but(source=strip.source.but(layers=None)))


def test_layers_that_share_a_name_are_never_mixed_up(tmp_path, extra):
    def save(art):
        chunks = [samples.ase_layer("a"), samples.ase_layer("a"), *map(samples.ase_cel, (0, 1), art)]
        (tmp_path / "a.ase").write_bytes(samples.aseprite((4, 4), [chunks]))

    save(ART[:2])
    document = opened(tmp_path / "a.ase").document
    save(ART[2:4])
    np.testing.assert_array_equal([layer.plane.read() for layer in again(again(document)).sheet.layers], ART[2:4])
    planes = [layer.plane for layer in again(added(document, extra)).sheet.layers]
    np.testing.assert_array_equal([plane.read(Rect(0, 0, 4, 4)) for plane in planes], ART[2:4])
