"""The order in which Aseprite plays the frames of its tags."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.base.errors import UserError
from core.base.limits import MAX_FRAMES
from core.timing.step_timing import Direction

_MOST_STEPS = 10 * MAX_FRAMES  # repeats within repeats let a small file ask for any number


class TagSpan(NamedTuple):
    frames: range  # not empty
    direction: Direction
    passes: int  # 0 is for ever; a ping-pong's way there is one, and its way back another

    @property
    def plain(self) -> bool:
        """Whether it has no effect on a tag that holds it: it plays once forwards, or has no repeat count."""
        return not self.passes or (self.direction is Direction.FORWARD and self.passes == 1)


class TagAnimation(NamedTuple):
    """The fields of an animation."""

    frames: list[int]
    direction: Direction
    repeat: int


def tag_animations(spans: Sequence[TagSpan]) -> list[TagAnimation]:
    """An animation for each tag. What a direction and a count of cycles cannot express is listed frame by frame."""
    expander = _TagExpander(spans)
    return [expander.animation(span) for span in spans]


def has_active_inner_tag(spans: Sequence[TagSpan]) -> bool:
    """Whether a tag lies inside a longer one, and makes it repeat or turn."""
    widest = range(0)
    for span in sorted(spans, key=lambda span: (span.frames.start, -span.frames.stop)):
        if span.frames.stop > widest.stop:
            widest = span.frames
        elif span.frames != widest and not span.plain:
            return True
    return False


class _TagExpander:
    def __init__(self, spans: Sequence[TagSpan]) -> None:
        self._steps = 0
        distinct = {span.frames: span for span in reversed(spans) if not span.plain}
        self._inner = sorted(distinct.values(), key=lambda span: (span.frames.start, -span.frames.stop))
        self._starts = [span.frames.start for span in self._inner]
        self._passes: dict[range, tuple[list[int], list[int]]] = {}
        for frames in sorted({span.frames for span in spans}, key=len):  # inner ones first
            self._passes[frames] = self._pass(frames, backwards=False), self._pass(frames, backwards=True)

    def animation(self, span: TagSpan) -> TagAnimation:
        frames, direction, passes = span
        there, back = self._passes[frames]
        self._count(len(there))
        if not direction.ping_pong or len(frames) == 1:
            return TagAnimation(back[::-1] if direction.backwards else there, direction, passes)
        if passes == 1:
            return self.animation(TagSpan(frames, Direction.REVERSE if direction.backwards else Direction.FORWARD, 1))
        if passes % 2 == 0 and back == there[::-1]:
            return TagAnimation(there, direction, passes // 2)
        played = self._played(span, backwards=False)
        loops_to_start = not passes and played[-1] == played[0]
        return TagAnimation(played[:-1] if loops_to_start else played, Direction.FORWARD, min(passes, 1))

    def _pass(self, frames: range, backwards: bool) -> list[int]:
        """Once through `frames`. Going backwards turns the tags inside round too."""
        parts, at = [], frames.start
        for span in self._children(frames):
            parts += [list(range(at, span.frames.start))[:: -1 if backwards else 1], self._played(span, backwards)]
            at = span.frames.stop
        parts.append(list(range(at, frames.stop))[:: -1 if backwards else 1])
        return [frame for part in (reversed(parts) if backwards else parts) for frame in part]

    def _children(self, frames: range) -> Iterator[TagSpan]:
        """The tags inside `frames`, less those inside one of them."""
        reached = frames.start
        for span in self._inner[bisect_left(self._starts, frames.start) : bisect_right(self._starts, frames[-1])]:
            if reached < span.frames.stop <= frames.stop and span.frames != frames:
                reached = span.frames.stop
                yield span

    def _played(self, span: TagSpan, backwards: bool) -> list[int]:
        """Every pass. A tag that would go on for ever plays one cycle, and a ping-pong does not double its turns."""
        turns, backwards = span.direction.ping_pong, backwards != span.direction.backwards
        played: list[int] = []
        for number in range(span.passes or 1 + turns):
            frames = self._passes[span.frames][backwards != (turns and number % 2 == 1)]
            self._count(len(frames))
            doubled = turns and len(span.frames) > 1 and played[-1:] == frames[:1]
            played += frames[doubled:]
        return played

    def _count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise UserError(f"its tags and their repeats are past the limit of {_MOST_STEPS:,} steps")
