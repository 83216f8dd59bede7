"""Commands on the list of animations. `index` is a place in that list."""

import re
from collections.abc import Iterable

from core.base.errors import UserError
from core.base.names import tidied, unused_name
from core.commands.jobs import rename_in_jobs
from core.commands.stage import follow_rename
from core.commands.values import set_animation
from core.model.animation import DEFAULT_DURATION, Animation, Step
from core.model.document import Document

_JOINED = "up|down|top|bottom|north|south|walk|run|idle|stand|move|turn|face|jump|attack"  # as in walkleft
_SIDE = re.compile(
    rf"(?<![a-zA-Z])(?P<joined>(?i:{_JOINED}))?(?P<word>left|right|west|east|LEFT|RIGHT|WEST|EAST)(?![a-z])"
    r"|(?P<capital>Left|Right|West|East)(?![a-z])"
)
_SIDE_LETTER = re.compile(r"(?:(?<![^ _./-])[nsudNSUD]?|(?<=[a-z])[NS]?(?=[A-Z]))(?P<letter>[lrewLREW])$")  # run_NE
_OTHER_SIDE = {"left": "right", "right": "left", "west": "east", "east": "west", "l": "r", "r": "l", "w": "e", "e": "w"}


def create_animation(document: Document, ids: Iterable[int], name: str = "animation") -> Document:
    """At the end of the list, with a step for each frame."""
    steps = tuple(Step(id, DEFAULT_DURATION) for id in ids)
    return _inserted(document, len(document.animations), Animation(name, steps))


def excerpt_animation(document: Document, index: int, steps: Iterable[int]) -> Document:
    """At the end of the list, with copies of these steps: their timing, offsets, flips and events."""
    copies = tuple(document.animations[index].steps[step] for step in sorted(steps))
    return _inserted(document, len(document.animations), Animation("animation", copies))


def rename_animation(document: Document, index: int, name: str) -> Document:
    name = tidied(name)
    if not name:
        raise UserError("An animation needs a name")
    if any(other.name == name for i, other in enumerate(document.animations) if i != index):
        raise UserError(f"There is already an animation called “{name}”")
    old = document.animations[index].name
    return rename_in_jobs(
        follow_rename(set_animation(document, index, name=name), old, name), "animations", {old: name}
    )


def duplicate_animation(document: Document, index: int) -> Document:
    original = document.animations[index]
    return _inserted(document, index + 1, original.but(name=f"{original.name} copy"))


def mirror_animation(document: Document, index: int) -> Document:
    """Add a copy that faces the other way. It shows the same frames, so an edit to one is an edit to both."""
    original = document.animations[index]
    steps = tuple(step.mirrored() for step in original.steps)
    name = mirrored_name(original.name) or f"{original.name} mirrored"
    return _inserted(document, index + 1, original.but(name=name, steps=steps))


def mirror_missing_sides(document: Document) -> Document:
    """Mirror each animation that is named for one side, if there is none for the other."""
    taken = {animation.name.casefold() for animation in document.animations}
    names = {index: mirrored_name(animation.name) for index, animation in enumerate(document.animations)}
    lonely = [index for index, name in names.items() if name and name.casefold() not in taken]
    if not lonely:
        raise UserError("No animation lacks its other side. Name them for the way they face, as in “walk right”")
    for index in reversed(lonely):
        document = mirror_animation(document, index)
    return document


def mirrored_name(name: str) -> str:
    """With left and right, or west and east, exchanged. Empty if it names no side."""
    other, sides = _SIDE.subn(_other_side, name)
    other, sides = (other, sides) if sides else _SIDE_LETTER.subn(_other_side, name)
    return other if sides else ""


def move_animation(document: Document, index: int, to: int) -> Document:
    """`to` is its index afterwards."""
    animations = list(document.animations)
    if index == to or not 0 <= to < len(animations):
        return document
    animations.insert(to, animations.pop(index))
    return document.but(animations=tuple(animations))


def delete_animation(document: Document, index: int) -> Document:
    """Its frames stay on the sheet."""
    return document.but(animations=document.animations[:index] + document.animations[index + 1 :])


def _inserted(document: Document, index: int, animation: Animation) -> Document:
    old = document.animations
    name = unused_name(animation.name, {other.name for other in old})
    return document.but(animations=(*old[:index], animation.but(name=name), *old[index:]))


def _other_side(match: re.Match[str]) -> str:
    side = match[match.lastgroup or 0]
    other = _OTHER_SIDE[side.lower()]
    return match[0].removesuffix(side) + (
        other.upper() if side.isupper() else other.title() if side.istitle() else other
    )
