"""The tag for an animation: the one that it was made from, where it still says the same."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.codecs.aseprite.records import MOST, AseTag
from core.exporters.writers.aseprite.original import Original
from core.importers.aseprite.timeline import DIRECTIONS, steps_of, tags_of
from core.importers.tags import tagged_animations, uniquely_named
from core.model.animation import Animation, Step


class TagOrigin(NamedTuple):
    tag: AseTag
    name: str  # that the reader gave its animation
    playback: tuple[object, ...]  # of that animation
    frames: list[int]  # the ids of those under the tag


def origins_of(animations: Sequence[Animation], original: Original) -> dict[str, TagOrigin]:
    """By the animation's name. One that was renamed is known by its frames."""
    sprite, ids = original.sprite, {number: id for id, number in original.frames.items()}
    steps = [step.but(frame=ids.get(step.frame, -1)) for step in steps_of(sprite)]
    tags = [tag for tag in sprite.tags if steps[tag.first : tag.last + 1]]
    left = {
        made.name: TagOrigin(tag, made.name, _playback(made), [s.frame for s in steps[tag.first : tag.last + 1]])
        for tag, made in zip(tags, uniquely_named(tagged_animations(tags_of(tags), steps)), strict=True)
    }
    origins = {animation.name: left.pop(animation.name) for animation in animations if animation.name in left}
    for animation in animations:
        if left and animation.name not in origins and animation.name != original.carried.untagged:
            shown = {step.frame for step in animation.steps}
            similarity = {name: len(shown & {*o.frames}) / len(shown | {*o.frames}) for name, o in left.items()}
            if similarity[name := max(similarity, key=similarity.__getitem__)] >= 0.5:
                origins[animation.name] = left.pop(name)
    return origins


def tag_and_run(animation: Animation, origin: TagOrigin | None, alone: bool) -> tuple[AseTag, list[Step]]:
    """A tag that has yet to be placed, and the steps under it. `alone` says that no tags will lie inside it."""
    tag = replace(origin.tag, name=animation.name) if origin else AseTag(animation.name)
    by_frame = {step.frame: step for step in animation.steps}
    unchanged = origin and not alone and origin.playback == _playback(animation)
    if origin and unchanged and all(by_frame[step.frame] == step for step in animation.steps):
        return tag, [by_frame[id] for id in origin.frames if id in by_frame]
    each = 2 if animation.direction.ping_pong and len(animation.steps) > 1 else 1  # Aseprite counts both ways
    passes = min(animation.repeat, MOST // each) * each
    return replace(tag, direction=DIRECTIONS.index(animation.direction), passes=passes), list(animation.steps)


def restore_names(tags: dict[str, AseTag], origins: dict[str, TagOrigin]) -> None:
    """Tags may share a name or have none. They get those back, if the reader would then name them as they are here."""
    names = [origin.tag.name if (origin := origins.get(name)) and origin.name == name else name for name in tags]
    if [each.name for each in uniquely_named([Animation(name) for name in names])] == list(tags):
        for tag, name in zip(tags.values(), names, strict=True):
            tag.name = name


def _playback(animation: Animation) -> tuple[object, ...]:
    return [step.frame for step in animation.steps], animation.direction, animation.repeat
