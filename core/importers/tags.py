"""How other tools mark animations, boxes and pivots: by Aseprite's tags and slices, or by the frames' names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.limits import MAX_FRAMES, MAX_SIDE
from core.base.names import unique_names, valid_text
from core.importers.point_slices import point_of
from core.model.animation import Animation, AttachmentPoint, Box, Frame, Step
from core.timing.step_timing import Direction
from core.timing.tag_playback import TagSpan, tag_animations

_MOST_ITEMS = 10 * MAX_FRAMES  # of steps or boxes, which a small file can multiply without end
_PICTURE_SUFFIX = re.compile(r"\.(png|bmp|gif|jpe?g|tga|pcx|webp|qoi|psd|tiff?|svg|ase|aseprite)$", re.IGNORECASE)
_PLAIN_STEMS = "", "frame", "image", "img", "sprite", "tile", "sheet", "spritesheet", "sprite sheet", "strip"
_DIGITS = "0123456789"
_EVENT_PREFIX = "event:"
PIVOT_SLICE = "pivot"
_ONE_PIXEL = Size(1, 1)
_SERIES = 10_000  # Adobe Animate puts four digits after a symbol's name


class Tag(NamedTuple):
    name: str
    first: int
    last: int  # inclusive
    direction: Direction = Direction.FORWARD
    passes: int = 0  # 0 is for ever; a ping-pong's way there is one, and its way back another


class SliceKey(NamedTuple):
    frame: int  # it holds from this frame until the next key
    rect: Rect  # empty while the slice is hidden
    pivot: Point | None = None  # from the slice's corner


class Slice(NamedTuple):
    name: str
    keys: list[SliceKey]


def tagged_animations(tags: Sequence[Tag], steps: Sequence[Step]) -> list[Animation]:
    """`steps` has one for each frame. A tag is cut off where the frames end."""
    spans = [(tag, range(len(steps))[max(tag.first, 0) : max(tag.last + 1, 0)]) for tag in tags]
    check_items(sum(len(span) for _, span in spans), "steps")
    names = [tag.name for tag, span in spans if span]
    played = tag_animations([TagSpan(span, tag.direction, tag.passes) for tag, span in spans if span])
    return [
        Animation(name, tuple(steps[number] for number in frames), direction, repeat)
        for name, (frames, direction, repeat) in zip(names, played, strict=True)
    ]


def event_of(user_data: str) -> str:
    """A cel's user data names an event as "event:footstep"."""
    return user_data.removeprefix(_EVENT_PREFIX).strip() if user_data.startswith(_EVENT_PREFIX) else ""


def event_text(event: str) -> str:
    """The user data that names an event."""
    return _EVENT_PREFIX + event if event else ""


def steps_left_out(animations: Iterable[Animation], steps: Sequence[Step]) -> list[Step]:
    shown = {step.frame for animation in animations for step in animation.steps}
    return [step for step in steps if step.frame not in shown]


def animations_by_name(steps: Iterable[Step], names: Sequence[str], otherwise: str) -> list[Animation]:
    """walk_1 and walk_2 make the animation walk, in the order of their numbers. `names` are those of all frames."""
    groups: dict[str, list[tuple[int, Step]]] = {}
    for step in steps:
        stem, number = stem_and_number(names[step.frame])
        groups.setdefault(stem or otherwise, []).append((number or 0, step))
    animations = []
    for stem, members in groups.items():
        members.sort(key=lambda member: member[0])
        for series, played in _series(members):
            # A lone crate3 is a thing's name, but a lone idle_0000 is the first frame of idle.
            alone = len(members) == 1 and members[0][0] and without_suffix(names[played[0].frame])
            animations.append(Animation(alone or stem + series, played))
    return animations


def _series(members: list[tuple[int, Step]]) -> Iterator[tuple[str, tuple[Step, ...]]]:
    """attack10000 and attack20000 are the first frames of attack1 and attack2. `members` are sorted by number."""
    first, last = members[0][0], members[-1][0]
    fused = first >= _SERIES and first % _SERIES <= 1 and last % _SERIES <= len(members)
    for series, run in groupby(members, lambda member: str(member[0] // _SERIES) if fused else ""):
        yield series, tuple(step for _, step in run)


def without_suffix(name: str) -> str:
    return _PICTURE_SUFFIX.sub("", name.strip())


def stem_and_number(name: str) -> tuple[str, int | None]:
    """Both "walk_02.png" and "Walk (2)" end in the number 2."""
    name = without_suffix(name)
    bare = name.removesuffix(")")
    stem = bare.rstrip(_DIGITS)
    if stem == bare:
        return name, None
    return stem.rstrip(" _-./\\:#("), int(bare[len(stem) :][-18:])


def is_generic_name(stem: str) -> bool:
    """Whether a file's name, less its number, is one like "frame", so that its folder's is the better name."""
    return stem.lower().strip(" _-") in _PLAIN_STEMS


def uniquely_named(animations: Sequence[Animation]) -> list[Animation]:
    names = unique_names(valid_text(animation.name).strip() or "animation" for animation in animations)
    return [animation.but(name=name) for animation, name in zip(animations, names, strict=True)]


def with_slices(frames: Sequence[Frame], slices: Sequence[Slice], pixel: Size = _ONE_PIXEL) -> list[Frame]:
    """Slices become boxes and points. The pivot is that of the slice called "pivot", else of the first with one."""
    spans = [
        (name, key, range(len(frames))[max(key.frame, 0) : max(after.frame, 0)])
        for name, keys in slices
        for key, after in pairwise([*sorted(keys, key=lambda key: key.frame), SliceKey(len(frames), Rect(0, 0, 0, 0))])
        if not key.rect.empty
    ]
    check_items(sum(len(span) for _, _, span in spans), "boxes")
    boxes: dict[int, list[Box]] = {}
    pivots: dict[int, Point] = {}
    points: dict[int, dict[str, AttachmentPoint]] = {}
    for name, key, span in sorted(spans, key=lambda span: span[0].lower() != PIVOT_SLICE):
        if max(map(abs, (*key.rect, *(key.pivot or ())))) > MAX_SIDE:
            raise UserError(f'the slice "{name}" lies far outside its frame')
        box = Box(name, key.rect)
        point = point_of(name, key.rect) if key.rect.size == pixel and not key.pivot else None
        for number in span:
            if point and point.name not in points.setdefault(number, {}):
                points[number][point.name] = point
                continue
            if key.pivot:
                pivots.setdefault(number, key.rect.moved(*key.pivot).origin)
            if not (key.pivot and name.lower() == PIVOT_SLICE):
                boxes.setdefault(number, []).append(box)
    return [
        frame.but(
            pivot=pivots.get(number, frame.pivot),
            boxes=tuple(boxes.get(number, ())),
            points=tuple(points.get(number, {}).values()),
        )
        if number in boxes or number in points or number in pivots
        else frame
        for number, frame in enumerate(frames)
    ]


def check_items(count: int, kind: str) -> None:
    if count > _MOST_ITEMS:
        raise UserError(f"{count:,} {kind} are past the limit of {_MOST_ITEMS:,}")
