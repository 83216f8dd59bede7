from core.analysis.slicing.island_sprites import find_sprites
from core.analysis.slicing.seams import SeamFinder, split_at_seams
from core.analysis.slicing.sheet_ink import SheetInk
from core.commands.slicing import cut_by_islands
from tests.core.analysis.slicing import atlases, drawings
from tests.core.analysis.slicing.sketches import blocks, rects_of


def walkers(rng):
    return drawings.walker(rng, 32, 40, 12)


def test_sprites_with_no_padding_are_told_apart_more_often_than_by_the_quick_search():
    cases = list(atlases.unpadded(80, 15, walkers))
    quick = sum(case.judge()(find_sprites(SheetInk.of(case.document()))[0].rects) for case in cases)
    refined = sum(case.judge()(rects_of(cut_by_islands(case.document()))) for case in cases)
    assert refined >= 10
    assert refined > quick


def test_every_pixel_is_in_exactly_one_piece():
    for case in atlases.unpadded(81, 6, drawings.any_inked_art):
        picture = SheetInk.of(case.document())
        assert sum(picture.ink[rect.slices].sum() for rect in split_at_seams(picture)) == picture.ink.sum()


def test_a_piece_may_be_one_pixel_thick():
    finder = SeamFinder(SheetInk.of(blocks((3, 2), (0, 0, 3, 2))))
    pieces = finder.pieces(lambda rect: len(finder.features(rect)) - 1)
    assert sorted(pieces) == [(x, y, 1, 1) for x in range(3) for y in range(2)]
