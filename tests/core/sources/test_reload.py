import json
import os
import random
from fractions import Fraction

import numpy as np
import pytest

from core.base.errors import FileError
from core.base.geometry import Point, Rect, Size
from core.base.progress import Progress
from core.commands.layers import add_layer
from core.commands.slicing import cut_by_grid
from core.commands.values import delete_frames, put_frames, set_animation
from core.importers.loom.validation import validate_document
from core.model.animation import AttachmentPoint, Box
from core.model.change import change_between
from core.model.grid import Grid
from core.model.transparency import Key
from core.sources.comparison import Take
from core.sources.reload import find_update, relinked, reloaded
from core.sources.source_files import SourceMissing
from tests.core.importers import samples
from tests.core.importers.samples import assert_frames, frames_of, noise, opened, runs_of, saved
from tests.core.sources.test_write_back import painted

ART = [noise(seed, 4, 4) for seed in range(6)]


def update_of(document):
    return find_update(document, Progress())


def refreshed(document):
    update = update_of(document)
    assert not update.conflict
    return reloaded(document, update.theirs)


def milliseconds(document, animation=0):
    return [step.duration * 1000 for step in document.animations[animation].steps]


@pytest.fixture
def strip(tmp_path):
    path = saved(noise(1, 256, 64), tmp_path / "strip.png")
    return path, opened(path, grid=Grid(Size(64, 64)), fps=Fraction(60)).document


@pytest.fixture
def save_sprite(tmp_path):
    def save(art, tags=(), durations=None):
        frames = [[samples.ase_cel(0, pixels)] for pixels in art]
        frames[0][:0] = [samples.ase_layer("a"), samples.ase_tags(*((*tag, 0, 0) for tag in tags))]
        (tmp_path / "hero.ase").write_bytes(samples.aseprite((4, 4), frames, durations=durations))
        return tmp_path / "hero.ase"

    return save


def test_new_pixels_come_in_and_only_they_change(strip):
    path, document = strip
    pixels = noise(1, 256, 64)
    pixels[3, 130] = 1, 2, 3, 255
    times = path.stat().st_atime_ns, path.stat().st_mtime_ns
    os.utime(saved(pixels, path), ns=times)  # a date is no evidence
    after = refreshed(document)
    assert_frames(after, np.hsplit(pixels, 4))
    assert after.frames is document.frames and after.animations is document.animations
    assert change_between(document, after).regions == (Rect(128, 0, 64, 64),)
    assert update_of(after) is None


def test_the_same_pixels_saved_again_are_no_news(strip):
    path, document = strip
    saved(noise(1, 256, 64), path, compress_level=0)
    assert update_of(painted(document, (0, 0), (1, 1, 1, 1))) is None


def test_edits_to_one_frame_on_both_sides_are_a_conflict_until_one_is_kept(strip):
    path, document = strip
    edited = painted(document, (70, 0), (1, 1, 1, 1))
    saved(noise(2, 256, 64), path)
    update = update_of(edited)
    assert update.conflict == "“Layer 1” in frame 1"
    kept, theirs = reloaded(edited, update.theirs, Take.MINE), np.hsplit(noise(2, 256, 64), 4)
    assert_frames(kept, [theirs[0], frames_of(edited)[1], *theirs[2:]])
    assert update_of(kept) is None
    saved(noise(3, 256, 64), path)
    assert update_of(kept).conflict == update.conflict


@pytest.mark.parametrize("cut_again", [False, True])
def test_edits_to_different_frames_of_a_picture_both_stay(strip, cut_again):
    path, document = strip
    document = cut_by_grid(document, Grid(Size(32, 64))) if cut_again else document
    document = painted(add_layer(document, 1), at := (40 if cut_again else 70, 0), (1, 1, 1, 255))
    pixels = noise(1, 256, 64)
    pixels[5, 5] = 2, 2, 2, 255
    saved(pixels, path)
    pixels[at[::-1]] = 1, 1, 1, 255
    after = refreshed(document)
    assert_frames(after, np.hsplit(pixels, len(document.frames)))
    assert len(after.sheet.layers) == 2


def test_a_half_written_missing_or_moved_source(strip, tmp_path):
    path, document = strip
    content = path.read_bytes()
    path.write_bytes(content[:500])
    with pytest.raises(FileError, match="cut short"):
        update_of(document)
    path.unlink()
    with pytest.raises(SourceMissing):
        update_of(document)
    (tmp_path / "moved.png").write_bytes(content)
    found = relinked(document, [tmp_path / "moved.png"], Progress())
    assert update_of(found) is None
    saved(noise(2, 256, 64), tmp_path / "moved.png")
    assert_frames(refreshed(found), np.hsplit(noise(2, 256, 64), 4))


@pytest.mark.parametrize("indexed", [True, False])
def test_a_key_by_index_follows_its_colour(tmp_path, indexed):
    path = saved(np.array([[0, 1]], np.uint8), tmp_path / "a.png", [(255, 0, 255), (7, 7, 7)])
    document = opened(path, key=Key(index=0), whole=True).document
    if indexed:
        saved(np.array([[1, 0]], np.uint8), path, [(7, 7, 7), (255, 0, 255)])
    else:
        saved(np.array([[(255, 0, 255), (7, 7, 7)]], np.uint8), path)
    assert frames_of(refreshed(document))[0][0, :, 3].tolist() == [0, 255]


def test_a_mask_follows_a_sheet_that_grows(tmp_path):
    mask = saved(np.array([[True, False]]), tmp_path / "mask.png")
    document = opened(saved(noise(1, 2, 1), tmp_path / "a.png"), mask=mask, mask_convention=None, whole=True).document
    before = document.transparency.plane.read().tolist()[0]
    saved(noise(1, 3, 1), tmp_path / "a.png")
    assert refreshed(document).transparency.plane.read().tolist() == [[*before, 255]]


def test_a_frame_put_in_there_joins_what_was_edited_here(save_sprite):
    document = opened(save_sprite(ART[:4], [("walk", 0, 1), ("die", 2, 3)])).document
    box, hand = Box("hit", Rect(0, 0, 2, 2)), AttachmentPoint("hand", Point(1, 2))
    document = put_frames(document, [document.frames[3].but(boxes=(box,), points=(hand,))])
    document = set_animation(document, 0, steps=document.animations[0].retimed({1: Fraction(1, 4)}).steps, repeat=2)
    art = [ART[0], ART[4], ART[1], ART[2], ART[5]]  # one more in walk, and the last redrawn
    save_sprite(art, [("walk", 0, 2), ("die", 3, 4)], [50, 60, 70, 80, 90])
    after = refreshed(document)
    assert_frames(after, art)
    assert runs_of(after) == {"walk": [0, 1, 2], "die": [3, 4]}
    assert (milliseconds(after), milliseconds(after, 1), after.animations[0].repeat) == ([50, 60, 250], [80, 90], 2)
    assert [frame.boxes for frame in after.frames.values()] == [(), (), (), (), (box,)]
    assert [frame.points for frame in after.frames.values()] == [(), (), (), (), (hand,)]
    save_sprite([*art[:4], ART[3]], [("walk", 0, 2), ("die", 3, 4)], [50, 60, 70, 80, 90])
    again = refreshed(after)
    assert (again.frames, again.animations) == (after.frames, after.animations)


def test_timing_alone_comes_in_and_leaves_painted_pixels(save_sprite):
    document = painted(opened(save_sprite(ART[:2])).document, (0, 0), (1, 1, 1, 255))
    save_sprite(ART[:2], durations=[10, 20])
    after = refreshed(document)
    assert milliseconds(after) == [10, 20] and after.sheet is document.sheet


def test_what_was_deleted_on_either_side_stays_deleted(save_sprite):
    document = delete_frames(opened(save_sprite(ART[:5], [("a", 0, 2), ("b", 3, 4)])).document, [1])
    save_sprite(ART[:3], [("a", 0, 2)])
    after = refreshed(document)
    assert_frames(after, [ART[0], ART[2]])
    assert runs_of(after) == {"a": [0, 1]}


def test_a_repacked_atlas_takes_its_frames_along(tmp_path):
    def pack(order):
        saved(np.hstack([ART[number] for number in order]), tmp_path / "a.png")
        frames = {f"run{n}": {"frame": {"x": 4 * order.index(n), "y": 0, "w": 4, "h": 4}} for n in sorted(order)}
        (tmp_path / "a.json").write_text(json.dumps({"frames": frames}))

    pack([0, 1, 2])
    document = opened(tmp_path / "a.json", fps=Fraction(50)).document
    pack([2, 3, 0, 1])
    after = refreshed(document)
    assert_frames(after, ART[:4])
    assert milliseconds(after) == [20] * 4


def test_a_folder_gains_a_picture(tmp_path):
    for number in (1, 3):
        saved(ART[number], tmp_path / f"run{number}.png")
    document = opened(tmp_path).document
    saved(ART[2], tmp_path / "run2.png")
    after = refreshed(document)
    assert_frames(after, ART[1:4])
    assert runs_of(after) == {"run": [0, 1, 2]}


@pytest.mark.parametrize("seed", range(25))
def test_any_edits_on_both_sides_merge_into_a_sound_document(save_sprite, seed):
    rng = random.Random(seed)

    def save():
        art = rng.choices(ART, k=rng.randint(1, 7))
        spans = (sorted(rng.choices(range(len(art)), k=2)) for _ in range(3))
        tags = [(name, *span) for name, span in zip(rng.sample("abcd", rng.randint(0, 3)), spans, strict=False)]
        return save_sprite(art, tags, rng.choices((50, 100), k=len(art))), art

    document = opened(save()[0]).document
    for _ in range(6):
        untouched = seed % 3 == 0
        if not untouched and document.frames and document.animations:
            index = rng.randrange(len(document.animations))
            steps = document.animations[index].steps
            document = set_animation(document, index, steps=tuple(rng.sample(steps, len(steps))))
            document = delete_frames(document, rng.sample(list(document.frames), rng.randint(0, 1)))
        path, art = save()
        document = update.after if (update := update_of(document)) else document
        assert not (untouched and update and update.conflict)
        validate_document(document)
        if untouched:
            assert_frames(document, art)
            assert runs_of(document) == runs_of(opened(path).document)
        else:
            assert all(any(np.array_equal(frame, each) for each in art) for frame in frames_of(document))
