"""A document with everything that a game engine is given, and what should show at each moment of it."""

from fractions import Fraction

import numpy as np

from core.base.geometry import Point
from core.model.animation import AttachmentPoint
from core.timing.step_timing import Direction
from tests.core.exporters.samples import in_order, keyed_document

AWKWARD = 'a "b" \\ é歩: [c], d/e.%@ \']] #'
TICK = Fraction(1, 60)  # every step lasts a whole number of these


def game_document(seed):
    """Its animations loop, play twice, and play once. One of them, a point and an event have awkward names."""
    document = keyed_document(seed)
    frames = {
        id: frame.but(points=(AttachmentPoint(AWKWARD, Point(id, 3), id * 10 - 45),) if id % 8 else ())
        for id, frame in document.frames.items()
    }
    walk, jump, idle = document.animations
    walk = walk.but(steps=(walk.steps[0].but(event=AWKWARD), *walk.steps[1:]))
    jump = jump.but(name=AWKWARD, direction=Direction.REVERSE, repeat=2)
    return document.but(frames=frames, animations=(walk, jump, idle.but(direction=Direction.FORWARD, repeat=1)))


def steps_by_tick(animation, count):
    """The step that shows during each tick, and the events as (tick, name)."""
    steps, events = [], []
    for step in in_order(animation.steps, animation.direction) * (animation.repeat or count):
        if step.event and len(steps) < count:
            events.append((len(steps), step.event))
        steps += [step] * int(step.duration / TICK)
    return (steps + steps[-1:] * count)[:count], events


def _from_pivot(frame, step, x, y):
    x, y = x - frame.pivot.x, y - frame.pivot.y
    return (-x if step.flip_x else x) + step.offset.x, (-y if step.flip_y else y) + step.offset.y


def box_of(document, step):
    """As [x, y, w, h] from where the actor stands, or None."""
    frame = document.frames[step.frame]
    for box in frame.boxes:
        x, y, w, h = box.rect
        xs, ys = zip(_from_pivot(frame, step, x, y), _from_pivot(frame, step, x + w, y + h), strict=True)
        return [min(xs), min(ys), w, h]
    return None


def point_of(document, step):
    """Where the point is, and where one pixel along each of its own axes leads; or None."""
    frame = document.frames[step.frame]
    for point in frame.points:
        (x, y), cos, sin = point.at, np.cos(np.radians(point.angle)), np.sin(np.radians(point.angle))
        return np.array([_from_pivot(frame, step, x + dx, y + dy) for dx, dy in ((0, 0), (cos, sin), (-sin, cos))])
    return None


def axes(x, y, radians, mirrored):
    """What `point_of` gives, for a point as an engine states it."""
    cos, sin, down = np.cos(radians), np.sin(radians), -1 if mirrored else 1
    return np.array([(x, y), (x + cos, y + sin), (x - sin * down, y + cos * down)])


def same_point(found, wanted):
    return found is wanted if found is None or wanted is None else np.allclose(found, wanted, atol=1e-3)


def covered(rings, reach):
    """The pixels around the actor whose centres lie inside an odd number of these rings."""
    y, x = np.mgrid[-reach:reach, -reach:reach] + np.reshape([0.5003, 0.5007], (2, 1, 1))  # off every diagonal
    inside = np.zeros(x.shape, bool)
    for ring in rings:
        for (x1, y1), (x2, y2) in zip(ring, [*ring[1:], ring[0]], strict=True):
            if y1 != y2:
                inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return inside
