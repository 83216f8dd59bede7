import numpy as np
import pytest
from scipy import ndimage

from core.analysis.slicing.island_rows import reading_rows
from core.analysis.slicing.islands import find_islands, islands_within
from core.base.errors import UserError
from core.base.geometry import Rect
from core.commands.slicing import cut_by_islands
from core.model.document import Document
from core.model.sheet import Sheet
from tests.core.analysis.slicing.sketches import blocks, rects_of, steps_of


@pytest.mark.parametrize("seed", range(40))
def test_islands_are_those_of_a_plain_labelling(seed):
    rng = np.random.default_rng(seed)
    distance = int(rng.choice([0, 0, 1, 2, 5]))
    ink = rng.random(rng.integers(1, 60, 2)) < rng.uniform(0, 0.6) / (1 + distance) ** 2
    labels, _ = ndimage.label(ndimage.maximum_filter(ink, distance + 1, mode="constant"), np.ones((3, 3)))
    expected = [
        Rect(x.start, y.start, x.stop - x.start, y.stop - y.start) for y, x in ndimage.find_objects(labels * ink)
    ]
    found = islands_within(ink, distance)
    assert sorted(found.rects) == sorted(expected)
    assert distance or sorted(found.areas) == sorted(np.bincount(labels.ravel())[1:])


def test_spray_is_gathered_until_it_is_few():
    ink = np.zeros((600, 600), bool)
    ink[::2, ::2] = True
    assert find_islands(ink).rects == [Rect(0, 0, 599, 599)]


def test_the_merge_distance_counts_clear_pixels():
    document = blocks((40, 12), (1, 1, 8, 8), (12, 1, 8, 8), (30, 1, 8, 8))
    assert len(cut_by_islands(document, 2).frames) == 3
    assert rects_of(cut_by_islands(document, 3)) == [(1, 1, 19, 8), (30, 1, 8, 8)]


def test_a_spark_joins_the_nearer_sprite():
    document = blocks((90, 30), (2, 8, 16, 20), (21, 4, 2, 2), (36, 8, 16, 20), (70, 8, 16, 20))
    assert rects_of(cut_by_islands(document)) == [(2, 4, 21, 24), (36, 8, 16, 20), (70, 8, 16, 20)]


def test_rows_become_animations_in_reading_order():
    upper, lower = [(2, 6, 10, 14), (20, 2, 12, 18), (40, 9, 9, 11)], [(5, 30, 10, 12), (30, 26, 10, 16)]
    assert reading_rows([Rect(*rect) for rect in (upper + lower)[::-1]]) == [upper, lower]
    assert steps_of(cut_by_islands(blocks((60, 50), *upper, *lower))) == {"row 1": upper, "row 2": lower}


def test_an_outstretched_arm_does_not_shift_the_body_and_a_jump_stays_a_jump():
    bodies = [(4, 20, 8, 20), (34, 20, 8, 20), (70, 20, 8, 20), (95, 14, 8, 20)]
    document = cut_by_islands(blocks((120, 44), *bodies, (42, 24, 12, 2), (60, 24, 10, 2)))
    frames = list(document.frames.values())
    stands = [
        (x - f.rect.x - f.pivot.x, y - f.rect.y - f.pivot.y) for f, (x, y, _, _) in zip(frames, bodies, strict=True)
    ]
    assert stands == [(-4, -20), (-4, -20), (-4, -20), (-4, -26)]


def test_a_blank_sheet_has_no_islands():
    with pytest.raises(UserError, match="nothing"):
        cut_by_islands(Document(Sheet.of(np.zeros((8, 8, 4), np.uint8))))
