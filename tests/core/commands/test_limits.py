"""Commands at the fewest and the most of what they take."""

from fractions import Fraction as F

import pytest

from core.analysis.alignment.pivots import Alignment
from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.base.limits import MAX_FRAMES
from core.commands.boxes import fit_boxes
from core.commands.layout import new_sheet
from core.commands.pivots import align_frames
from core.commands.pixels import check_paintable
from core.commands.slicing_by_hand import split_in_two
from core.commands.steps import Ease, ease_steps
from core.model.animation import Animation, Frame, Step
from tests.core.sheets import blank, drawn


def test_two_frames_can_be_aligned_and_one_cannot():
    document = drawn("r......r").but(frames={id: Frame.standing(id, Rect(4 * id, 0, 4, 1)) for id in range(2)})
    first, second = (frame.pivot for frame in align_frames(document, [0, 1], Alignment.MASS).frames.values())
    assert (second.x - first.x, second.y - first.y) == (3, 0)
    with pytest.raises(UserError, match="at least two frames"):
        align_frames(document, [0], Alignment.MASS)


@pytest.mark.parametrize(("ease", "fewest"), [(Ease.IN, 2), (Ease.OUT, 2), (Ease.IN_OUT, 3)])
def test_easing_the_fewest_steps_that_it_takes(ease, fewest):
    document = blank().but(animations=(Animation("a", (Step(0, F(1)),) * fewest),))
    first, second, *rest = (s.duration for s in ease_steps(document, 0, range(fewest), ease).animations[0].steps)
    assert first + second + sum(rest) == fewest
    assert first < second if ease is Ease.OUT else first > second
    assert rest == ([first] if ease is Ease.IN_OUT else [])
    with pytest.raises(UserError, match="more steps"):
        ease_steps(document, 0, range(fewest - 1), ease)


def test_the_layer_after_the_last_cannot_be_painted():
    with pytest.raises(UserError, match="deleted"):
        check_paintable(blank(), 1)


def test_splitting_past_the_most_frames_is_refused():
    full = new_sheet(Size(2, 1), 500, MAX_FRAMES // 500)
    with pytest.raises(UserError, match="limit"):
        split_in_two(full, [0])


def test_shrinking_a_box_that_the_frame_lacks_makes_none():
    with pytest.raises(UserError, match="no ink"):
        fit_boxes(drawn("rr rr").but(frames={0: Frame.standing(0, Rect(0, 0, 2, 2))}), [0], "hit", shrink=True)
