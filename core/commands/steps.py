"""Commands on the steps of one animation. `animation` and `steps` are indices."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any

from core.base.errors import UserError
from core.base.limits import MAX_FRAMES
from core.commands.values import set_animation
from core.model.animation import DEFAULT_DURATION, Animation, Step
from core.model.document import Document
from core.timing.durations import LONGEST, checked_duration
from core.timing.ticks import snapped

_EASE_RATIO = 3  # of the slowest step to the fastest


class Ease(Enum):
    IN = "Ease In"
    OUT = "Ease Out"
    IN_OUT = "Ease In and Out"
    EVEN = "Even Out Durations"


def frame_uses(document: Document) -> Counter[int]:
    """How many steps, in all animations, show each frame."""
    return Counter([step.frame for animation in document.animations for step in animation.steps])


def insert_steps(document: Document, animation: int, at: int, new: Sequence[Step]) -> Document:
    old = document.animations[animation].steps
    if any(step.frame not in document.frames for step in new):
        raise UserError("Some of those steps show frames that are no longer on the sheet")
    if len(old) + len(new) > MAX_FRAMES:
        raise UserError(f"An animation can have at most {MAX_FRAMES:,} steps")
    return set_animation(document, animation, steps=(*old[:at], *new, *old[at:]))


def insert_frames(document: Document, animation: int, at: int, ids: Iterable[int]) -> Document:
    """Each new step lasts as long as its neighbour."""
    old = document.animations[animation].steps
    duration = old[max(at - 1, 0)].duration if old else DEFAULT_DURATION
    return insert_steps(document, animation, at, [Step(id, duration) for id in ids])


def delete_steps(document: Document, animation: int, steps: Collection[int]) -> Document:
    doomed, old = set(steps), document.animations[animation].steps
    return set_animation(document, animation, steps=tuple(step for i, step in enumerate(old) if i not in doomed))


def duplicate_steps(document: Document, animation: int, steps: Collection[int]) -> Document:
    """The copies follow the last of the originals."""
    old = document.animations[animation].steps
    return insert_steps(document, animation, max(steps, default=0) + 1, [old[i] for i in sorted(steps)])


def move_steps(document: Document, animation: int, steps: Collection[int], gap: int) -> Document:
    """Gather the steps in front of the one that is now at index `gap`."""
    moved, old = set(steps), document.animations[animation].steps
    order = sorted(range(len(old)), key=lambda i: 1 if i in moved else 0 if i < gap else 2)
    return set_animation(document, animation, steps=tuple(old[i] for i in order))


def reverse_steps(document: Document, animation: int, steps: Collection[int]) -> Document:
    old, places = document.animations[animation].steps, sorted(steps)
    swapped = dict(zip(places, reversed(places), strict=True))
    return set_animation(document, animation, steps=tuple(old[swapped.get(i, i)] for i in range(len(old))))


def change_steps(document: Document, animation: int, steps: Iterable[int], change: Callable[[Step], Step]) -> Document:
    new = list(document.animations[animation].steps)
    for index in steps:
        new[index] = change(new[index])
    return set_animation(document, animation, steps=tuple(new))


def set_steps(document: Document, animation: int, steps: Iterable[int], **fields: Any) -> Document:
    """Give them all the same offset, flip or event."""
    return change_steps(document, animation, steps, lambda step: step.but(**fields))


def retime_steps(document: Document, animation: int, durations: Mapping[int, Fraction]) -> Document:
    for duration in set(durations.values()):
        checked_duration(duration)
    animations = list(document.animations)
    animations[animation] = animations[animation].retimed(durations)
    unchanged = animations[animation] is document.animations[animation]
    return document if unchanged else document.but(animations=tuple(animations))


def snap_to_ticks(document: Document, animation: int) -> Document:
    """Round each step by itself, so that equal steps stay equal."""
    return lengthen_steps(document, animation, range(len(document.animations[animation].steps)), 0)


def lengthen_steps(document: Document, animation: int, steps: Iterable[int], ticks: int) -> Document:
    """Or shorten them. Each comes to a whole number of ticks, at least one."""
    rate = document.stage.tick_rate
    return retime_steps(document, animation, _gained(document.animations[animation], steps, ticks / rate, 1 / rate))


def snap_all_to_ticks(document: Document) -> Document:
    tick = 1 / document.stage.tick_rate
    animations = tuple(a.retimed(_gained(a, range(len(a.steps)), Fraction(0), tick)) for a in document.animations)
    return document if all(map(operator.is_, animations, document.animations)) else document.but(animations=animations)


def dragged_durations(
    animation: Animation, held: int, steps: Collection[int], by: Fraction, grain: Fraction, roll: bool = False
) -> dict[int, Fraction]:
    """The durations, in whole `grain`s, that carry the end of step `held` along `by` seconds.

    All of `steps` gain alike. With `roll` the step after `held` loses what it gains, and keeps at least a grain.
    """
    old, durations = animation.steps, _gained(animation, steps, by / sum(index <= held for index in steps), grain)
    if roll and held + 1 < len(old):
        both = old[held].duration + old[held + 1].duration
        if both < 2 * grain:
            return {}
        durations[held] = min(durations[held], (both - grain) // grain * grain)
        durations[held + 1] = both - durations[held]
    return durations


def stretch_steps(document: Document, animation: int, steps: Collection[int], total: Fraction) -> Document:
    """Scale the steps so that together they last exactly `total`."""
    lengths = document.animations[animation].timing.lengths[list(steps)].tolist()
    return retime_steps(document, animation, dict(zip(steps, _shares(total, lengths), strict=True)))


def ease_steps(document: Document, animation: int, steps: Collection[int], ease: Ease) -> Document:
    """Share out the steps' time anew, keeping its total. If that is a whole number of ticks, so is each eased step."""
    if len(steps) < (3 if ease is Ease.IN_OUT else 2):
        raise UserError(f"{ease.value} needs more steps than that; select a run of them")
    timing, rate, last = document.animations[animation].timing, document.stage.tick_rate, len(steps) - 1
    total = Fraction(int(timing.lengths[list(steps)].sum()), timing.unit)
    slowness = [
        {Ease.IN: last - i, Ease.OUT: i, Ease.IN_OUT: abs(2 * i - last), Ease.EVEN: 0}[ease] for i in range(last + 1)
    ]
    weights = [last + (_EASE_RATIO - 1) * slow for slow in slowness]
    ticks = _shares(total * rate, weights)
    if ease is not Ease.EVEN and (total * rate).denominator == 1 and min(ticks) >= 1:
        ticks = _made_whole(ticks)
    return retime_steps(document, animation, {i: count / rate for i, count in zip(sorted(steps), ticks, strict=True)})


def _gained(animation: Animation, steps: Iterable[int], gain: Fraction, grain: Fraction) -> dict[int, Fraction]:
    """The steps' durations with `gain` added, in whole grains. Equal ones are worked out once."""
    longest = LONGEST // grain * grain
    gained = cache(lambda *ratio: min(snapped(Fraction(*ratio) + gain, 1 / grain), longest))
    return {index: gained(*animation.steps[index].duration.as_integer_ratio()) for index in steps}


def _shares(total: Fraction, weights: Sequence[int]) -> list[Fraction]:
    whole = sum(weights)
    share = {weight: total * weight / whole for weight in set(weights)}
    return [share[weight] for weight in weights]


def _made_whole(shares: Sequence[Fraction]) -> list[Fraction]:
    """Whole numbers with the same sum: those nearest to the next one up are rounded up."""
    floors = [math.floor(share) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda i: float(floors[i] - shares[i]))
    for i in by_remainder[: int(sum(shares)) - sum(floors)]:
        floors[i] += 1
    return [Fraction(count) for count in floors]
