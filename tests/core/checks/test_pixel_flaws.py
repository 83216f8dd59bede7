import numpy as np
import pytest
from scipy import ndimage

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.progress import Progress
from core.checks.finding import FindingKind
from core.commands.pixels import MASK
from core.compositor.cutout import cut_out
from core.imaging.pixels import ink_bounds
from core.model.blit import Blit, Convention
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask
from tests.core.checks.planted_flaws import painted, smoothed
from tests.core.checks.sheets import MAGENTA, STYLES, document_of, fixed, report_of, serious, walkers

KEY, RED, BLACK = (*MAGENTA, 255), (220, 40, 40, 255), (0, 0, 0, 255)
BELLY, CORNER = Rect(32 + 15, 19, 2, 2), Rect(32 + 2, 3, 1, 1)  # of frame 1


def dab(document, rect, colour, layer=0):
    return painted(document, rect, ..., colour, layer)


def stored(document):
    return cut_out(document).stored


def indexed(document):
    colours, indices = np.unique(stored(document).reshape(-1, 4), axis=0, return_inverse=True)
    pixels = indices.reshape(stored(document).shape[:2]).astype(np.uint8)
    return document.but(sheet=Sheet.of(pixels, tuple(map(tuple, colours.tolist()))))


def layered(document):
    """The key below and the art above."""
    ground = np.full_like(stored(document), KEY)
    art = cut_out(document).keyed
    return document.but(sheet=Sheet((Layer("ground", Plane(ground)), Layer("art", Plane(art)))))


@pytest.mark.parametrize("form", [lambda document: document, indexed, layered])
@pytest.mark.parametrize(
    ("kind", "rect", "colour"),
    [
        (FindingKind.KEY_INSIDE, BELLY, KEY),
        (FindingKind.STRAY, CORNER, RED),
        (FindingKind.FRINGE, Rect(32 + 15, 3, 3, 1), (250, 6, 252, 255)),
    ],
)
def test_a_fix_gives_back_the_clean_sheet(form, kind, rect, colour):
    clean = walkers()
    flawed = form(dab(clean, rect, colour))
    report = report_of(flawed)
    (finding,) = [each for each in report.findings if not each.minor]
    assert (finding.kind, finding.frame, finding.rect) == (kind, 1, rect)
    pixels = report.pixels_of(finding, Progress())
    assert pixels.rect == rect and pixels.bits.all()
    assert (stored(fixed(flawed, kind)) == stored(clean)).all()


def test_black_eyes_on_a_black_key_keep_their_colour():
    sheet = walkers(rule="mask").but(transparency=Key.of((0, 0, 0)))
    flawed = dab(sheet, BELLY, BLACK)
    eyes = cut_out(fixed(flawed, FindingKind.KEY_INSIDE), BELLY)
    assert eyes.ink.all() and eyes.stored[..., :3].max() == 1


def test_drawn_gaps_are_not_holes():
    ys, xs = np.mgrid[-16:16, -16:16]
    ring = np.zeros((32, 32, 4), np.uint8)
    ring[(np.hypot(ys, xs) < 13) & (np.hypot(ys, xs) > 7)] = RED
    assert serious(document_of(ring, 32, "key")) == []
    outlined = dab(dab(walkers(), BELLY.grown(1), (24, 20, 36, 255)), BELLY, KEY)
    assert serious(outlined) == []
    assert (FindingKind.KEY_INSIDE, 1) in [(each.kind, each.frame) for each in report_of(outlined).findings]


@pytest.mark.parametrize("style", STYLES)
def test_smoothed_edges_lose_the_key_and_the_art_stays(style):
    clean = walkers(style=style)
    frame = clean.frames[2]
    flawed = smoothed(np.random.default_rng(0), clean, frame, cut_out(clean, frame.rect).ink)
    assert serious(flawed) == [(FindingKind.FRINGE, 2)]
    mended, art = fixed(flawed, FindingKind.FRINGE), cut_out(clean).ink
    assert serious(mended) == []
    assert (stored(mended)[art] == stored(clean)[art]).all()


@pytest.mark.parametrize(
    ("key", "outline"), [((0, 0, 0), (24, 20, 36)), ((255, 255, 255), (200, 200, 200)), (MAGENTA, (128, 128, 128))]
)
def test_an_outline_between_the_art_and_the_key_is_no_fringe(key, outline):
    pixels = np.full((24, 24, 4), (*key, 255), np.uint8)
    pixels[4:20, 4:20, :3] = outline
    pixels[5:19, 5:19, :3] = np.clip(2 * np.array(outline) - key, 0, 255)
    assert serious(document_of(pixels, 24).but(transparency=Key.of(key))) == []


def test_sparks_are_not_strays():
    sheet = walkers(rule="alpha")
    for frame in range(3):
        for spark in range(5):
            sheet = dab(sheet, Rect(32 * frame + 1 + frame, 2 + 6 * spark, 1, 1), RED)
    assert serious(sheet) == []


def test_a_locked_layer_is_not_fixed():
    flawed = dab(walkers(), CORNER, RED)
    locked = flawed.but(sheet=flawed.sheet.but(layers=(flawed.sheet.layers[0].but(locked=True),)))
    with pytest.raises(UserError, match="locked"):
        fixed(locked, FindingKind.STRAY)


def test_a_sword_over_the_edge_gets_room_and_nothing_moves():
    flawed = dab(walkers(), Rect(32 + 16, 17, 19, 2), RED)
    assert serious(flawed) == [(FindingKind.CUT, 1)]
    mended = fixed(flawed, FindingKind.CUT)
    assert serious(mended) == []
    assert (mended.frames[1].rect, mended.frames[2].rect) == (Rect(32, 0, 35, 32), Rect(67, 0, 29, 32))
    assert mended.sheet is flawed.sheet
    assert [f.rect.x + f.pivot.x for f in mended.frames.values()] == [f.rect.x + 16 for f in flawed.frames.values()]


def test_a_frame_is_not_fitted_over_its_neighbours_art():
    flawed = dab(dab(walkers(), Rect(32 + 16, 17, 21, 2), RED), Rect(64 + 1, 24, 4, 4), RED)
    with pytest.raises(UserError, match="move them apart"):
        fixed(flawed, FindingKind.CUT)


def test_a_figure_that_was_cropped_is_found():
    pixels = np.zeros((24, 24 * 5, 4), np.uint8)
    for cell, (left, right) in enumerate([(6, 18), (6, 18), (15, 24), (6, 18), (6, 18)]):
        pixels[6:20, 24 * cell + left : 24 * cell + right] = (40 * cell, 200, 90, 255)
    assert (FindingKind.CUT, 2) in serious(document_of(pixels, 24))


def test_tiles_and_extruded_edges_are_not_cut():
    tiles = np.random.default_rng(0).integers(0, 256, (64, 64, 4), np.uint8) | np.array([0, 0, 0, 255], np.uint8)
    assert serious(document_of(tiles, 16)) == []
    sheet = walkers(rule="alpha", style="flat", rows=1)
    for id, frame in sheet.frames.items():
        box = ink_bounds(cut_out(sheet, frame.rect).ink).moved(*frame.rect.origin)
        sheet = dab(sheet, Rect(box.x, box.bottom, box.w, 1), stored(sheet)[box.bottom - 1, box.x : box.right])
        sheet = sheet.but(frames=sheet.frames | {id: frame.but(rect=frame.rect._replace(h=box.bottom))})
    assert serious(sheet) == []


def test_a_shifted_mask_is_put_back():
    clean = walkers(rule="mask")
    flawed = clean.but(transparency=Mask(Plane(np.roll(clean.transparency.plane.read(), 1, 1))))
    assert {kind for kind, _ in serious(flawed)} == {FindingKind.MASK_MISMATCH}
    assert fixed(flawed, FindingKind.MASK_MISMATCH).transparency == clean.transparency


def test_a_black_outline_under_a_mask_is_art():
    clean = walkers(rule="mask", style="flat")
    outlined = ndimage.binary_dilation(clean.transparency.plane.read() > 0) * np.uint8(255)
    assert serious(clean.but(transparency=Mask(Plane(outlined)))) == []


def test_colour_outside_the_mask_is_erased_or_taken_in():
    clean = walkers(rule="mask")
    flawed = dab(clean, CORNER, (3, 0, 0, 255))
    assert serious(flawed) == [(FindingKind.OUTSIDE_MASK, 1)]
    assert (stored(fixed(flawed, FindingKind.OUTSIDE_MASK)) == stored(clean)).all()
    assert (
        fixed(flawed, FindingKind.OUTSIDE_MASK, "Add to Mask").transparency
        == dab(clean, CORNER, 255, MASK).transparency
    )


@pytest.mark.parametrize("form", [lambda document: document, indexed])
@pytest.mark.parametrize("convention", Convention)
def test_a_prepared_sprite_blits_with_no_ghost(form, convention):
    keyed = walkers()
    figure = cut_out(keyed).ink
    flawed = form(keyed).but(
        transparency=Mask(Plane(figure * np.uint8(255))), stage=keyed.stage.but(blit=Blit(convention=convention))
    )
    assert serious(flawed) == [(FindingKind.OUTSIDE_MASK, None)]
    mended = fixed(flawed, FindingKind.OUTSIDE_MASK)
    sprite, mask, screen = stored(mended)[..., :3], figure[..., None] * np.uint8(255), np.uint8(0x5A)
    drawn = (screen & ~mask) | sprite if convention is Convention.AND_OR else (screen | mask) & sprite
    assert (drawn == np.where(mask, stored(keyed)[..., :3], screen)).all()
    assert serious(mended) == []
