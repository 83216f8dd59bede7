import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageFilter

import resources
from core.analysis.restoration.restore import restore
from core.analysis.restoration.summary import outcome_text
from core.base.progress import Cancelled, Progress
from core.imaging.morphology import grown
from core.model.restoration import Gaps, Restoration
from tests.core.analysis.restoration import damage
from tests.core.analysis.restoration.art import OUTLINE, figures, sheet, smooth_art
from tests.core.analysis.restoration.damage import (
    DAMAGE,
    FILTERS,
    checkerboard,
    colour_count,
    compressed,
    flattened,
    grainy,
    is_restored,
    resized,
)

GREEN, WHITE = (20, 230, 30), (255, 255, 255)


def restored(picture, lossy=False, **how):
    return restore([picture], Restoration(**how), Progress(), lossy).pictures[0]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("harm", DAMAGE, ids=lambda harm: harm.__name__)
def test_damaged_pixel_art_comes_back(harm, seed):
    art = sheet(seed)
    result = restored(harm(art, np.random.default_rng(seed)))
    assert is_restored(art, result)
    assert harm is damage.uneven or result.shape == art.shape


@pytest.mark.parametrize("scale", [(1.5, 1.5), (1.8, 2.7), (2, 2), (3.37, 3.37), (4.5, 6.5), (20, 7)])
def test_repeated_pixels_come_back_exactly_with_their_alpha(scale):
    art = sheet(5)
    art[..., 3] = np.where(art[..., 0] > 150, 90, art[..., 3])
    assert np.array_equal(restored(resized(art, *scale)), art)


@pytest.mark.parametrize("seed", range(6))
def test_clean_art_is_left_alone(seed):
    boxes = np.random.default_rng(seed).integers(0, 255, (2, 3, 4), np.uint8).repeat(16, 0).repeat(16, 1)
    for clean in (sheet(seed), flattened(sheet(seed), GREEN), smooth_art(seed), boxes):
        assert restored(clean) is clean


@pytest.mark.parametrize("name", ["pip.png", "meadow.png"])
def test_the_samples_are_left_alone(name):
    clean = np.array(Image.open(resources.FOLDER / "samples" / name).convert("RGBA"))
    assert restored(clean) is clean


@pytest.mark.parametrize("seed", range(12))
def test_no_grid_is_found_in_art_that_has_none_however_it_is_damaged(seed):
    rng, art = np.random.default_rng(seed), smooth_art(seed, [64, 96, 160][seed % 3]) if seed % 4 else sheet(seed)
    flat = damage.on_ground(art, rng)
    for picture in (art, flat, compressed(flat, 92), compressed(flat, 65), grainy(flat, rng, 0.6, 2)):
        assert not restore([picture], Restoration(), Progress()).grids


def test_a_repeated_sprite_is_no_evidence_of_a_grid():
    art = np.tile(smooth_art(1, 256), (2, 4, 1))
    for picture in (compressed(flattened(art, WHITE), 85), flattened(art, checkerboard(art.shape, 16, 204, 255))):
        assert not restore([picture], Restoration(), Progress()).grids


def test_a_picture_with_no_grid_says_so():
    noise = grainy(np.full((200, 300, 4), 255, np.uint8) // np.uint8([2, 2, 2, 1]), np.random.default_rng(0), 0, 60)
    clouds = grainy(noise, np.random.default_rng(0), 0.6, 0)
    for picture in (noise, clouds):
        result = restore([picture], Restoration(), Progress())
        assert result.pictures[0] is picture and "no pixel grid" in outcome_text(result)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (2, 3), (9, 9), (8, 300)])
@pytest.mark.parametrize("how", [{}, {"scale": (256, 1)}, {"scale": (2.5, 2.5), "colours": 2}, {"ground": (0, 0, 0)}])
def test_any_size_and_any_correction_gives_a_picture(shape, how):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 4), np.uint8)
    for picture in (noise, np.zeros_like(noise), flattened(noise, GREEN), flattened(noise * 0, GREEN)):
        assert restored(picture, **how).size >= 4


@pytest.mark.parametrize("scale", [1.7, 2.4, 20])
def test_smooth_enlargement_is_undone_at_the_ends_of_the_range(scale):
    art = sheet(6)
    assert damage.share_restored(art, restored(resized(flattened(art, GREEN), scale, filter=FILTERS.BICUBIC))) > 0.99


def test_frames_share_one_grid_and_one_palette():
    frames, rng = figures(3, 6), np.random.default_rng(3)
    frames.append(np.zeros_like(frames[0]))
    frames[-1][5:7, 5:8] = OUTLINE  # too little to show a grid by itself
    frames.append(np.pad(frames[0], ((0, 6), (0, 3), (0, 0))))
    dirty = [compressed(grainy(resized(flattened(each, GREEN), 6.3), rng, 0.5, 3), 85) for each in frames]
    results = restore(dirty, Restoration(), Progress()).pictures
    assert all(
        is_restored(art, result) and result.shape == art.shape for art, result in zip(frames, results, strict=True)
    )
    assert colour_count(np.vstack(results[:-1])) == colour_count(np.vstack(frames[:-1]))


def test_art_that_is_nearly_the_colour_of_the_ground_is_kept():
    art = sheet(1)
    art[(art == OUTLINE).all(2)] = (40, 212, 48, 255)
    result = restored(grainy(resized(flattened(art, GREEN), 6.4), np.random.default_rng(0), 0.7, 3))
    assert np.array_equal(result[..., 3], art[..., 3])


@pytest.mark.parametrize("painted", [False, True])
def test_white_eyes_are_kept_on_white_while_gaps_are_cleared(painted):
    art = sheet(2)
    art[6::24, 11::24] = art[6::24, 12::24] = 255
    big = resized(art, 7.3)
    dirty = flattened(big, checkerboard(big.shape, 11, 204, 255) if painted else WHITE)
    dirty = grainy(dirty, np.random.default_rng(0), 0.6, 2)
    assert np.array_equal(restored(dirty)[..., 3], art[..., 3])
    assert restored(dirty, gaps=Gaps.KEEP)[12, 12, 3] == 255
    assert painted or restored(dirty, gaps=Gaps.CLEAR)[6, 11, 3] == 0


def test_scale_colours_and_ground_can_be_corrected():
    art = sheet(4)
    dirty = compressed(resized(flattened(art, GREEN), 8), 90)
    assert restored(dirty, scale=(4, 4)).shape[:2] == (96, 192)
    assert restored(dirty, scale=(1, 1)).shape == dirty.shape
    assert is_restored(art, restored(dirty, scale=(8.1, 7.9)))
    assert colour_count(restored(dirty, colours=3)) == 3
    assert is_restored(flattened(art, GREEN), restored(dirty, keep_ground=True))
    outline = (art == OUTLINE).all(2)
    assert np.array_equal(restored(dirty, ground=OUTLINE[:3], gaps=Gaps.CLEAR)[..., 3] == 0, outline)


def matte_error(art, result):
    """Mean levels of premultiplied colour and alpha, where the art is partly clear and everywhere else."""
    ours, theirs = (np.dstack([p[..., :3] * (p[..., 3:] / 255), p[..., 3]]) for p in (art, result))
    error, edge = np.abs(ours - theirs).mean(2), (art[..., 3] > 0) & (art[..., 3] < 255)
    return error[edge].mean(), error[~edge].mean()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("ground", [GREEN, WHITE, (0, 0, 0)])
def test_soft_edges_come_off_a_flat_ground(seed, ground):
    art = smooth_art(seed)
    edge, rest = matte_error(art, restored(flattened(art, ground)))
    assert edge < 2 and rest < 0.1


@pytest.mark.parametrize("kind", ["wide", "noisy", "shaded", "checkered", "jpeg"])
def test_soft_edges_come_off_harder_grounds(kind):
    art, ground = smooth_art(1, 160), np.array(GREEN)
    if kind == "wide":
        art[..., :3] = 200, 60, 90
        art[..., 3] = Image.fromarray(art[..., 3]).filter(ImageFilter.BoxBlur(3))
    elif kind == "shaded":
        ground = ground + np.linspace(-15, 15, 160)[:, None, None]
    elif kind == "checkered":
        ground = checkerboard(art.shape, 10, 204, 255)
    dirty = grainy(flattened(art, ground), np.random.default_rng(0), 0, 3 * (kind == "noisy"))
    result = restored(compressed(dirty, 92) if kind == "jpeg" else dirty, lossy=kind == "jpeg")
    edge, rest = matte_error(art, result)
    assert edge < (25 if kind == "jpeg" else 6) and rest < 1.5
    assert np.mean(result[art[..., 3] == 0, 3] > 40) < 0.005


@pytest.mark.parametrize("ground", [(150, 200, 250), WHITE])
def test_gaps_and_pinholes_in_soft_art_are_cleared(ground):
    art = smooth_art(3)
    art[..., :3] = (255, 255, 255) if ground != WHITE else (160, 40, 40)
    y, x = np.argwhere(grown(art[..., 3] == 255, -8))[0]
    art[y - 3 : y + 2, x - 3 : x + 2, 3] = np.pad(np.zeros((3, 3)), 1, constant_values=128)
    art[y + 5, x + 5, 3] = 255 if ground == WHITE else 100
    assert np.abs(restored(flattened(art, ground))[..., 3].astype(int) - art[..., 3]).max() <= 4


def test_pale_art_behind_an_outline_stays_solid_on_a_white_jpeg():
    art = smooth_art(2, 160)
    inner = grown(art[..., 3] == 255, -2)
    art[..., :3] = np.where(inner[..., None], (235, 228, 215), OUTLINE[:3])
    result = restored(compressed(flattened(art, WHITE), 85), lossy=True)
    assert np.mean(result[inner, 3] > 230) > 0.99 and np.mean(result[art[..., 3] == 0, 3] > 40) < 0.005


def test_a_large_picture_reports_progress_can_be_cancelled_and_needs_little_memory():
    dirty = compressed(resized(flattened(sheet(0, 8, 8), GREEN), 7.3, filter=FILTERS.BICUBIC), 90)

    class Impatient(Progress):
        def report(self, done, total=1):
            self.cancelled = bool(total and done / total > 0.5)
            super().report(done, total)

    with pytest.raises(Cancelled):
        restore([dirty], Restoration(), Impatient())
    tracemalloc.start()
    result = restored(dirty)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.shape == (192, 192, 4) and peak < 3 * dirty.nbytes


@pytest.mark.parametrize("seed", range(4))
def test_a_jpeg_on_white_leaves_no_specks_of_its_ground(seed):
    art = sheet(seed)
    art[(art[..., :3].min(2) > 180) & (art[..., 3] > 0), :3] = 200, 30, 40
    result = restored(compressed(resized(flattened(art, WHITE), 4.3, filter=FILTERS.BILINEAR), 65), lossy=True)
    assert np.array_equal(result[..., 3], art[..., 3])
