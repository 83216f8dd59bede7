"""Random documents, and what they should look like, worked out without the exporter."""

from fractions import Fraction
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.exporters.job.options import new_job
from core.exporters.pipeline import export_files
from core.model.animation import Animation, Box, Frame, Step
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key
from core.timing.step_timing import Direction

MAGENTA = (255, 0, 255)
CELL = 16
REACH = 30  # of a picture, each way from where the actor stands


def exported(document, name, format, **settings):
    return export_files(document, [new_job(Path(name), format, **settings)], "hero", Progress())


def decoded(content):
    return np.array(Image.open(BytesIO(content)).convert("RGBA"))


def visible(pixels):
    return np.where(pixels[..., 3:] > 0, pixels, 0).astype(np.uint8)


def keyed_document(seed, count=9, directions=tuple(Direction), posed=True):
    """Frames of unequal sizes and pivots on magenta. The second is a copy of the first, and the third is empty."""
    random = np.random.default_rng(seed)
    colours = np.column_stack([random.integers(0, 250, (20, 3)), np.full(20, 255)]).astype(np.uint8)
    pixels = np.full((CELL, CELL * count, 4), (*MAGENTA, 255), np.uint8)
    frames = {}
    for number in range(count):
        w, h = frames[0].rect.size if number == 1 else random.integers(8, CELL + 1, 2).tolist()
        rect = Rect(number * CELL, 0, w, h)
        left, top, right, bottom = random.integers(0, 3, 4).tolist()
        inner = pixels[rect.slices][top : h - bottom, left : w - right]
        if number == 1:
            pixels[rect.slices] = pixels[frames[0].rect.slices]
        elif number != 2:
            drawn = random.random(inner.shape[:2]) < 0.7
            inner[drawn] = colours[random.integers(20, size=drawn.sum())]
        boxes = (Box("hit", Rect(1, 2, 3, number + 1)),) if number % 3 else ()
        frames[number * 2] = Frame(number * 2, rect, Point(*random.integers(0, 9, 2).tolist()), boxes=boxes)

    def step(frame):
        duration = Fraction(int(random.integers(2, 14)), 60)
        if not posed:
            return Step(frame, duration)
        flips = (random.random(2) < 0.3).tolist()
        event = "thud" if random.random() < 0.2 else ""
        return Step(frame, duration, Point(*random.integers(-3, 4, 2).tolist()), *flips, event)

    ids = list(frames)
    runs = {"walk": ids[:4], "jump": random.choice(ids[:-1], 5).tolist(), "idle": ids[4:5]}
    animations = tuple(
        Animation(name, tuple(map(step, run)), directions[random.integers(len(directions))])
        for name, run in runs.items()
    )
    return Document(Sheet.of(pixels), Key.of(MAGENTA), frames, animations)


def named_document(seed):
    """Its frames have awkward names. Its animations are named as a pack's are, and have every direction and ending."""
    document = keyed_document(seed, count=14)
    names = ["3", "0", "same", "same", 'é "a"', "", "1"]
    frames = {id: frame.but(name=names[id // 2 % len(names)]) for id, frame in document.frames.items()}
    walk, jump, idle = document.animations
    animations = (
        walk.but(name="knight/walk", direction=Direction.PINGPONG),
        jump.but(name="knight/jump", direction=Direction.PINGPONG_REVERSE, repeat=2),
        walk.but(name="bat/walk", direction=Direction.REVERSE, repeat=3),
        idle.but(name="bat/idle", repeat=1),
    )
    return document.but(frames=frames, animations=animations)


def played(animation):
    """Its steps from start to end, or one cycle if it has no end."""
    cycle = in_order(animation.steps, animation.direction)
    returns = animation.repeat and animation.direction.startswith("pingpong") and len(cycle) > 1
    return cycle * max(1, animation.repeat) + cycle[:1] * bool(returns)


def strip_of(pictures, duration=Fraction(1, 10), **animation):
    width, height = pictures[0].shape[1::-1]
    frames = {n: Frame.standing(n, Rect(n * width, 0, width, height)) for n in range(len(pictures))}
    steps = tuple(Step(n, duration) for n in frames)
    return Document(Sheet.of(np.hstack(pictures)), frames=frames, animations=(Animation("run", steps, **animation),))


def in_order(items, direction):
    items = list(items)[::-1] if direction in ("reverse", "pingpong_reverse") else list(items)
    return items + items[-2:0:-1] if direction.startswith("pingpong") else items


def on_stage(pixels, x, y):
    """A picture of the actor's surroundings, with `pixels` at (x, y) from where it stands."""
    stage = np.zeros((2 * REACH, 2 * REACH, 4), np.uint8)
    stage[REACH + y :, REACH + x :][: len(pixels), : pixels.shape[1]] = pixels
    return visible(stage)


def seen(document, step):
    """For a document keyed on magenta."""
    frame = document.frames[step.frame]
    pixels = document.sheet.layers[0].plane.read()[frame.rect.slices].copy()
    pixels[(pixels[..., :3] == MAGENTA).all(2)] = 0
    stage = on_stage(pixels, -frame.pivot.x, -frame.pivot.y)[:: -1 if step.flip_y else 1, :: -1 if step.flip_x else 1]
    return np.roll(stage, (step.offset.y, step.offset.x), (0, 1))


def seen_trimmed(document, steps):
    """The steps in the smallest picture that holds them all."""
    pictures = np.array([seen(document, step) for step in steps])
    rows, columns = np.nonzero(pictures[..., 3].any(0))
    return pictures[:, rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
