import numpy as np
import pytest

from core.analysis.alignment.pivots import Alignment
from core.base.geometry import Point, Rect
from core.base.progress import Cancelled, Progress
from core.commands.pivots import align_frames, steady_animations
from core.model.animation import Animation
from core.model.sheet import Sheet
from tests.core.figures import strip
from tests.core.jittery_walkers import noise, walker

PATHS = {
    "still": [(0, 0)] * 8,
    "bob": [(0, 0), (0, -1)] * 3,
    "bounce": [(0, 0), (0, -3)] * 3,
    "float": [(0, y) for y in (0, 1, 2, 1, 0, -1, -2, -1)],
    "jump": [(0, y) for y in (0, 0, -8, -13, -15, -13, -8, 0, 0)],
    "lunge": [(x, 0) for x in (0, 0, 6, 9, 9, 4, 0, 0)],
    "leap": [(2 * n, n * (n - 6)) for n in range(7)],
    "travel": [(3 * n - 9, 0) for n in range(7)],
}


def moves(before, after):
    return np.array([np.subtract(after.frames[id].pivot, frame.pivot) for id, frame in before.frames.items()])


def error(document, shifts):
    left = moves(document, steady_animations(document)) - shifts
    return np.abs(left - np.median(left, 0)).max()


@pytest.mark.parametrize("seed", range(12))
def test_jitter_goes_and_the_body_still_bobs(seed):
    shifts = noise(seed, 6 + seed)
    document = walker(seed, shifts)
    assert error(document, shifts) <= 1
    steadied = steady_animations(document)
    assert steadied.sheet is document.sheet and steady_animations(steadied) is steadied


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("seed", range(3))
def test_drawn_movement_stays(seed, path):
    document = walker(seed, PATHS[path])
    assert steady_animations(document) is document


def test_a_jump_that_shakes_keeps_its_height_and_mostly_loses_the_shaking():
    path, mended = np.array([(0, n * (n - 11)) for n in range(12)]), 0
    for seed in range(10):
        drawn = path + noise(seed, 12)
        seen = drawn - moves(document := walker(seed, drawn), steady_animations(document))
        assert np.ptp(seen[:, 1]) >= 24
        roughness = [np.abs(np.diff(each[:, 1], 2)).mean() for each in (seen, drawn)]
        mended += np.ptp(seen[:, 0]) <= 1 and roughness[0] < roughness[1]
    assert mended >= 8  # some noise looks like a lunge


@pytest.mark.parametrize("shift", [(3, 0), (0, 3), (-2, -3)])
@pytest.mark.parametrize("place", [0, 3, 7])
def test_one_stray_frame_moves_alone(place, shift):
    shifts = [shift if number == place else (0, 0) for number in range(8)]
    document = walker(1, shifts)
    assert (moves(document, align_frames(document, range(8), Alignment.STEADY)) == shifts).all()


@pytest.mark.parametrize(("count", "scale"), [(300, 1), (6, 12)])
def test_long_animations_and_large_figures(count, scale):
    shifts = noise(0, count)
    assert error(walker(0, shifts, scale, bob=0), shifts) == 0


def test_a_figure_on_an_opaque_ground():
    document = walker(2, shifts := noise(2, 8))
    pixels = document.sheet.layers[0].plane.read(document.sheet.rect).copy()
    pixels[pixels[..., 3] == 0] = 9, 200, 9, 255
    assert error(document.but(sheet=Sheet.of(pixels)), shifts) <= 1


def test_empty_frames_and_pairs_stay():
    for document in (strip([None] * 4), strip([(0, 0), None, (3, 2)]), strip([(0, 0)])):
        assert steady_animations(document) is document


def test_animations_that_share_frames_meet_at_them():
    document = walker(3, shifts := noise(3, 14), bob=0)
    steps = document.animations[0].steps
    assert error(document.but(animations=(Animation("a", steps[:8]), Animation("b", steps[6:]))), shifts) == 0


def test_frames_that_were_placed_by_offsets_stay():
    document = walker(4, shifts := noise(4, 8))
    steps = zip(document.animations[0].steps, (-shifts).tolist(), strict=True)
    document = document.but(animations=(Animation("a", tuple(s.but(offset=Point(*by)) for s, by in steps)),))
    assert steady_animations(document) is document


def test_frames_of_different_sizes_are_compared_at_their_pivots():
    document = walker(5, PATHS["still"])
    frames = {id: f.reframed(Rect(f.rect.x + id, id % 3, f.rect.w - id, 70)) for id, f in document.frames.items()}
    document = document.but(frames=frames)
    assert steady_animations(document) is document


def test_it_can_be_cancelled():
    progress = Progress()
    progress.cancelled = True
    with pytest.raises(Cancelled):
        steady_animations(walker(0, noise(0, 6)), progress)
