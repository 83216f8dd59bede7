import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.commands import boxes, pivots
from core.commands.frame_rect import set_frame_rect
from core.tools.box import BoxDrag, box_under
from core.tools.pivot import PivotDrag, pivot_near
from core.tools.pointer import Pointer
from tests.core.figures import still


def boxed():
    """The second frame starts at x = 24."""
    document = boxes.put_boxes(still(100, 100), "hurt", {1: Rect(4, 4, 12, 12)})
    return boxes.put_boxes(document, "hit", {1: Rect(8, 8, 3, 3)}).frames[1]


@pytest.mark.parametrize(
    ("name", "start", "end", "rect"),
    [
        ("hurt", (34, 10), (36, 7), (6, 1, 12, 12)),
        ("hurt", (40, 16), (42, 19), (4, 4, 14, 15)),
        ("hurt", (28, 10), (30, 2), (6, 4, 10, 12)),
        ("hurt", (28, 10), (43, 10), (16, 4, 3, 12)),
        ("hurt", (28, 10), (40, 10), (16, 4, 1, 12)),
        ("hit", (30.5, 13.5), (26.5, 14.5), (2, 13, 5, 2)),
        ("new", (30.5, 5.5), (50.5, 6.5), (6, 5, 21, 2)),
    ],
)
def test_a_box_is_moved_resized_or_drawn(name, start, end, rect):
    assert BoxDrag(boxed(), name, Pointer(*start)).rect(Pointer(*end)) == rect


def test_a_click_finds_the_smallest_box():
    assert [box_under(boxed(), Pointer(x, 9)) for x in (33, 38, 45)] == ["hit", "hurt", None]


def test_a_grabbed_pivot_takes_the_others_along_and_a_click_gathers_them():
    frames = list(pivots.set_pivots(still(100, 100), {1: Point(10, 20)}).frames.values())
    assert pivot_near(frames, Pointer(34.3, 20.2)) is frames[1]
    grabbed = PivotDrag(frames[1], frames, Pointer(34.3, 20.2))
    assert grabbed.pivots(Pointer(37.3, 19.2)) == {0: (15, 23), 1: (13, 19)}
    assert grabbed.pivots(Pointer(37.3, 19.2, shift=True)) == {0: (15, 24), 1: (13, 20)}
    assert PivotDrag(frames[1], frames, Pointer(27, 5)).pivots(Pointer(27.2, 4.8)) == {0: (3, 5), 1: (3, 5)}


def test_a_frame_cannot_be_moved_off_the_sheet():
    assert set_frame_rect(still(100), 0, Rect(-4, 0, 8, 8)).frames[0].rect == (-4, 0, 8, 8)
    for rect in (Rect(24, 0, 8, 8), Rect(0, 0, 60_000, 60_000)):
        with pytest.raises(UserError):
            set_frame_rect(still(100), 0, rect)
