"""A sprite's frames as steps, and its tags in the form that other tools' tags share."""

from collections.abc import Iterable
from fractions import Fraction

from core.base.names import valid_text
from core.codecs.aseprite.records import AseSprite, AseTag
from core.importers.aseprite.cels import first_of_link
from core.importers.tags import Tag, event_of
from core.model.animation import DEFAULT_DURATION, Step
from core.timing.step_timing import Direction

DIRECTIONS = list(Direction)  # in the order of Aseprite's numbers for them


def steps_of(sprite: AseSprite) -> list[Step]:
    """One for each frame. Its event is that of the lowest cel that names one."""
    steps = []
    for number, frame in enumerate(sprite.frames):
        notes = (first_of_link(sprite, layer, frame.cels[layer]).user_data for layer in sorted(frame.cels))
        event = next(filter(None, (event_of(data.text) for data in notes if data and data.text)), "")
        duration = Fraction(frame.duration or sprite.speed, 1000) or DEFAULT_DURATION
        steps.append(Step(number, duration, event=valid_text(event)))
    return steps


def tags_of(tags: Iterable[AseTag]) -> list[Tag]:
    known = range(len(DIRECTIONS))
    return [
        Tag(t.name, t.first, t.last, DIRECTIONS[t.direction if t.direction in known else 0], t.passes) for t in tags
    ]
