"""The compositor against an oracle that visits one pixel at a time and does each mode's real operations."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.compositor import draw
from core.compositor.back_buffer import BackBuffer, Composition, cell_runs
from core.compositor.bank import SpriteBank
from core.compositor.blit_modes import Sprite, prepare, with_ghosts_on
from core.compositor.buffers import buffer_as_rgba, new_buffer, opaque_buffer
from core.compositor.cutout import Cutout
from core.compositor.draw import Batch, draw_batch, draw_sprite, draw_sprites
from core.compositor.frame_sprites import FrameSprites
from core.model.blit import Blit, BlitMode, Convention
from core.model.document import Document
from core.model.sheet import Sheet

BLITS = [
    *(Blit(mode) for mode in (BlitMode.COPY, BlitMode.KEY, BlitMode.ALPHA)),
    *(Blit(BlitMode.MASK, convention, raw) for convention in Convention for raw in (False, True)),
]


def blit_pixel(below, stored, cleared, masked, blit):
    *colour, alpha = stored
    solid = alpha >= 128 and not cleared
    if blit.mode is BlitMode.COPY:
        return colour
    if blit.mode is BlitMode.KEY:
        return colour if solid else below
    if blit.mode is BlitMode.ALPHA:
        cover = 0 if cleared else alpha / 255
        return [round(b + (c - b) * cover) for b, c in zip(below, colour, strict=True)]
    figure = not cleared if masked else solid
    if blit.convention is Convention.AND_OR:
        mask, sprite = 0 if figure else 255, colour if figure or blit.raw else [0] * 3
        return [(b & mask) | s for b, s in zip(below, sprite, strict=True)]
    mask, sprite = 255 if figure else 0, colour if figure or blit.raw else [255] * 3
    return [(b | mask) & s for b, s in zip(below, sprite, strict=True)]


def oracle(background, art, places, clips=()):
    picture = background[..., :3].tolist()
    for left, top, number in places:
        cutout, blit = art[number]
        stored, cleared = cutout.stored.tolist(), cutout.cleared.tolist()
        for y in range(max(top, 0), min(top + len(stored), len(picture))):
            for x in range(max(left, 0), min(left + len(stored[0]), len(picture[0]))):
                if not clips or any(c.x <= x < c.x + c.w and c.y <= y < c.y + c.h for c in clips):
                    row, column = y - top, x - left
                    picture[y][x] = blit_pixel(
                        picture[y][x], stored[row][column], cleared[row][column], cutout.masked, blit
                    )
    return np.array(picture, np.uint8)


def random_cutout(rng, largest=40):
    shape = tuple(rng.integers(1, largest, 2))
    stored = rng.integers(0, 256, (*shape, 4), dtype=np.uint8)
    stored[rng.random(shape) < 0.2, :3] = rng.choice([0, 255])
    edges = rng.choice([0, 1, 127, 128, 254, 255], shape)
    stored[..., 3] = [stored[..., 3], edges, 255][rng.integers(3)]
    cleared = rng.random(shape) < rng.choice([0, 0.3, 0.95, 1], p=[0.3, 0.5, 0.15, 0.05])
    cleared[: rng.integers(3)] = cleared[:, : rng.integers(3)] = True
    return Cutout(stored, cleared, bool(rng.integers(2)))


def random_set(rng, blits, width, height):
    art = [(random_cutout(rng), blits[rng.integers(len(blits))]) for _ in range(6)]
    bank = SpriteBank()
    for cutout, blit in art:
        bank.add(prepare(cutout, blit))
    return art, bank, rng.integers(0, 256, (height, width, 4), dtype=np.uint8)


def random_places(rng, count, width, height):
    return rng.integers([-42, -42, 0], [width + 2, height + 2, 6], (count, 3))


def random_clips(rng, width, height):
    return tuple(Rect(*rng.integers([-9, -9, 1, 1], [width, height, 60, 60]).tolist()) for _ in range(rng.integers(4)))


@pytest.fixture
def strained(monkeypatch):
    """Makes small pictures take the paths of large ones: many bands, several threads and lists that fill up."""
    monkeypatch.setattr(draw, "_BAND_BYTES", 1)
    monkeypatch.setattr(draw, "_PIXELS_A_THREAD", 2)
    monkeypatch.setattr(draw, "_MAX_SEEN_TILES", 1)


@pytest.mark.parametrize("blits", [[blit] for blit in BLITS] + [BLITS])
def test_every_mode_does_its_operations_and_stays_inside_the_target(blits):
    rng = np.random.default_rng(BLITS.index(blits[-1]) + len(blits))
    for width, height in [(1, 1), (5, 40), (15, 3), (16, 16), (17, 33), *rng.integers(18, 90, (8, 2)).tolist()]:
        art, bank, background = random_set(rng, blits, width, height)
        places = random_places(rng, 25, width, height)
        framed = np.pad(opaque_buffer(background), 20, constant_values=7)
        draw_sprites(framed[20:-20, 20:-20], bank, *places.T)
        assert (buffer_as_rgba(framed)[20:-20, 20:-20, :3] == oracle(background, art, places.tolist())).all()
        assert (framed[20:-20, 20:-20] >> 24 == 255).all()
        assert (framed == 7).sum() == framed.size - width * height


@pytest.mark.parametrize("blit", BLITS)
def test_a_sprite_is_clipped_at_every_distance_from_every_edge(blit):
    rng = np.random.default_rng(1)
    cutout = Cutout(rng.integers(0, 256, (18, 19, 4), dtype=np.uint8), rng.random((18, 19)) < 0.2)
    background = rng.integers(0, 256, (20, 21, 4), dtype=np.uint8)
    for x, y in [(n, m) for n in range(-20, 23) for m in (n, 2 - n)]:
        target = opaque_buffer(background)
        draw_sprite(target, prepare(cutout, blit), Point(x, y))
        assert (buffer_as_rgba(target)[..., :3] == oracle(background, [(cutout, blit)], [(x, y, 0)])).all()


@pytest.mark.parametrize("seed", range(12))
def test_banded_and_clipped_drawing_equals_a_plain_one(seed, strained):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(4, 100, 2).tolist()
    art, bank, background = random_set(rng, BLITS, width, height)
    places, clips = random_places(rng, 120, width, height), random_clips(rng, width, height)
    target = np.zeros((height, width), np.uint32)
    draw_batch(target, Batch(bank, *places.T), opaque_buffer(background), clips, threads=3)
    assert (buffer_as_rgba(target)[..., :3] == oracle(background, art, places.tolist(), clips)).all()


@pytest.mark.parametrize("seed", range(8))
def test_redrawing_dirty_regions_equals_a_plain_redraw(seed, strained):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(8, 130, 2).tolist()
    art, bank, background = random_set(rng, BLITS, width, height)
    behind, buffers = opaque_buffer(background), [BackBuffer(), BackBuffer()]
    places, clips = random_places(rng, 14, width, height), ()
    for turn in range(14):
        places = places[: rng.integers(len(places) - 1, len(places) + 1)].copy()
        places[rng.integers(len(places)), :2] += rng.integers(-3, 4, 2)
        places[rng.integers(len(places)), 2] = rng.integers(6)
        if turn % 3 == 0:
            places = np.vstack([places, random_places(rng, 2, width, height)])
        if turn == 5:
            clips = random_clips(rng, width, height)
        if turn == 9:
            behind = opaque_buffer(background := 255 - background)
        words = buffers[rng.integers(2)].show(Composition(behind, Batch(bank, *places.T), clips))
        assert (buffer_as_rgba(words)[..., :3] == oracle(background, art, places.tolist(), clips)).all()


def test_a_quiet_scene_touches_only_what_changed():
    bank, behind, buffer = SpriteBank(), np.zeros((160, 160), np.uint32), BackBuffer()
    bank.add(Sprite(np.full((8, 8, 4), 255, np.uint8)))
    buffer.show(Composition(behind, Batch(bank, [4, 100], [4, 100], [0, 0])))[:] = 1
    touched = buffer.show(Composition(behind, Batch(bank, [4, 101], [4, 100], [0, 0]))) != 1
    assert touched[96:112, 96:112].all()
    assert touched.sum() == 16 * 16


def test_a_crowd_that_hides_everything_behind_it_equals_one_drawn_singly():
    rng = np.random.default_rng(5)
    _, bank, background = random_set(rng, [Blit(BlitMode.KEY)], 90, 70)
    places = random_places(rng, 4000, 90, 70)
    at_once, singly = opaque_buffer(background), opaque_buffer(background)
    draw_sprites(at_once, bank, *places.T)
    for place in places:
        draw_sprites(singly, bank, *place[:, None])
    assert (at_once == singly).all()


def test_blending_is_rounded_to_nearest_and_premultiplies_a_clear_target():
    colour, alpha = np.mgrid[:256, :256]
    sprite = Sprite(np.dstack([colour, colour, colour, alpha]).astype(np.uint8))
    target = np.zeros((256, 256), np.uint32)
    draw_sprite(target, sprite, Point(0, 0))
    assert (target >> 24 == alpha).all()
    assert (target & 255 == np.rint(colour * alpha / 255)).all()


def test_several_threads_can_draw_at_once(strained):
    rng = np.random.default_rng(6)
    art, bank, background = random_set(rng, BLITS, 80, 80)
    places = random_places(rng, 60, 80, 80)

    def drawn(_):
        draw_sprites(target := opaque_buffer(background), bank, *places.T)
        return buffer_as_rgba(target)[..., :3]

    with ThreadPoolExecutor(4) as pool:
        assert (np.array(list(pool.map(drawn, range(60)))) == oracle(background, art, places.tolist())).all()


def test_far_away_sprites_draw_nothing_and_wrong_numbers_are_caught():
    bank, target = SpriteBank(), np.zeros((20, 20), np.uint32)
    bank.add(Sprite(np.full((30, 30, 4), 255, np.uint8)))
    far = [2**31 - 1, -(2**31), 2**31 - 20]
    draw_sprites(target, bank, [*far, 0, 0, 0], [0, 0, 0, *far], [0] * 6)
    assert not target.any()
    with pytest.raises(IndexError):
        draw_sprites(target, bank, [0], [0], [1])


def test_frame_sprites_are_remade_only_where_the_sheet_changed():
    document = Document(Sheet.of(np.full((8, 200, 4), 255, np.uint8)))
    sprites, near, far = FrameSprites(document), Rect(0, 0, 8, 8), Rect(190, 0, 8, 8)
    before = sprites.number(near, Blit(), scale=2), sprites.number(far, Blit())
    layer = document.sheet.layers[0]
    layer = layer.but(plane=layer.plane.written(Point(1, 0), np.uint8([[[0, 0, 9, 255]]])))
    assert sprites.follow(document.but(sheet=Sheet((layer,))))
    assert sprites.number(far, Blit()) == before[1]
    target = np.zeros((16, 16), np.uint32)
    draw_sprites(target, sprites.bank, [0], [0], [sprites.number(near, Blit(), scale=2)])
    assert np.argwhere(target == 0xFF000009).tolist() == [[0, 2], [0, 3], [1, 2], [1, 3]]


def test_cell_runs_cover_exactly_the_flagged_cells():
    cells = np.random.default_rng(7).random((6, 9)) < 0.6
    covered = np.zeros((6 * 16, 9 * 16), int)
    for rect in cell_runs(cells):
        covered[rect.slices] += 1
    assert np.array_equal(covered, np.kron(cells, np.ones((16, 16), int)))


@pytest.mark.parametrize("convention", Convention)
def test_ghosts_come_out_as_a_raw_mask_would_draw_them_on_that_ground(convention):
    rng, blit, ground = np.random.default_rng(8), Blit(BlitMode.MASK, convention, True), (90, 160, 60)
    cutout = Cutout(rng.integers(1, 255, (9, 9, 4), dtype=np.uint8), rng.random((9, 9)) < 0.5, masked=True)
    shown = with_ghosts_on(prepare(cutout, blit), ground)
    assert (shown[..., 3] == 255).all()
    assert np.array_equal(shown[..., :3], oracle(np.full((9, 9, 3), ground), [(cutout, blit)], [(0, 0, 0)]))


def test_a_bank_stores_only_the_tiles_round_a_sprites_ink():
    bank, pixels = SpriteBank(), np.zeros((200, 200, 4), np.uint8)
    pixels[50:67, 90:123] = 255
    empty = bank.nbytes
    bank.add(Sprite(pixels))
    assert bank.nbytes - empty == (2 * 16) * (3 * 16) * 4


def test_a_new_buffer_starts_on_a_cache_line():
    buffers = [new_buffer(3, width) for width in range(1, 40)]
    assert {buffer.ctypes.data % 64 for buffer in buffers} == {0}
