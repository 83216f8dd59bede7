"""Made-up art of the kinds that sheets hold. Each function draws the frames of one animation or set, all one size."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

SIDES = (8, 12, 16, 16, 16, 20, 24, 24, 32, 32, 32, 32, 40, 48, 48, 64, 64)


def any_art(rng):
    draw = rng.choice(
        [walker] * 5 + [burst] * 3 + [debris, traveller, craft, spinner, flame, scene, tiles, tiles, icons]
    )
    w = h = int(rng.choice(SIDES))
    if draw is not tiles and rng.random() < 0.4:
        w = int(rng.integers(9, 60)) if rng.random() < 0.5 else w
        h = max(8, round(w * rng.choice([0.5, 0.75, 1.25, 1.5, 2, rng.uniform(0.6, 1.8)])))
    count = int(rng.integers(12, 64) if draw in (tiles, icons) or rng.random() < 0.3 else rng.integers(2, 13))
    return draw(rng, w, h, count)


def any_inked_art(rng):
    return [frame for frame in any_art(rng) if frame[..., 3].any()]


def walker(rng, w, h, count):
    """A figure that strides, bobs, and now and then turns or swings a weapon."""
    skin, coat, legs, steel = _colours(rng, 4)
    tall, wide = h * rng.uniform(0.5, 1), w * rng.uniform(0.2, 0.5)
    ground = h - 1 - (h - tall) * rng.choice([0, 0.5, rng.random()])
    outlined, cycle, head = rng.random() < 0.6, rng.integers(3, 9), rng.uniform(0.25, 0.5)
    frames, swing, turned = [], False, False
    for number in range(count):
        if number % cycle == 0 and number:
            swing, turned = rng.random() < 0.4, rng.random() < 0.3
        image, pen = _canvas(w, h)
        turn = math.sin(2 * math.pi * number / cycle + 0.4)
        x, top = w / 2 + rng.normal(0, 0.3), ground - tall + abs(turn) * tall / 14
        neck, hip, limb = top + tall * head, ground - tall * 0.25, max(1, round(wide / 3))
        for side in (-1, 1):
            pen.line([x, hip, x + side * turn * wide, ground], legs, limb)
            pen.line([x, neck, x - side * turn * wide, hip], skin, limb)
        pen.rectangle([x - wide / 2, min(neck, hip), x + wide / 2, hip], coat)
        pen.ellipse([x - wide * 0.8, top, x + wide * 0.8, neck], skin)
        pen.point([x + wide / 3, (top + neck) / 2], legs)
        if swing:
            pen.arc([0, 0, w - 1, h - 1], -70, -30 + 60 * abs(turn), steel, max(1, w // 16))
        image = _outlined(image) if outlined else image
        frames.append(np.array(image)[:, :: -1 if turned else 1])
    return frames


def burst(rng, w, h, count):
    """An explosion: one spot that grows, falls into sparks and fades."""
    colours, sparks = _colours(rng, 3), rng.integers(4, 24)
    angles, speeds = rng.uniform(0, 2 * math.pi, sparks), rng.uniform(0.3, 1, sparks)
    soft, core, girth = rng.random() < 0.3, rng.choice([0, 0.6, 1]), rng.uniform(0.03, 0.16)
    frames = []
    for age in np.linspace(0.15, 1, count):
        image, pen = _canvas(w, h)
        if age < core:
            reach = min(w, h) * age / core / 2.1
            pen.circle((w / 2, h / 2), reach, colours[0] if age < 0.5 else None, colours[1], max(1, w // 12))
        for spark, (angle, speed) in enumerate(zip(angles, speeds, strict=True)):
            at = w / 2 * (1 + 0.9 * age * speed * math.cos(angle)), h / 2 * (1 + 0.9 * age * speed * math.sin(angle))
            pen.circle(at, max(0.6, w * girth * (1.2 - age)), colours[spark % 3])
        frames.append(np.array(image.filter(ImageFilter.GaussianBlur(w / 40)) if soft else image))
    return frames


def debris(rng, w, h, count):
    """A few like pieces that fly apart, none of them the body."""
    (colour,), pieces, frames = _colours(rng, 1), rng.integers(2, 6), []
    starts, ends = rng.uniform(0.3, 0.7, (pieces, 2)), rng.uniform(0.15, 0.85, (pieces, 2))
    radius = max(1, min(w, h) * rng.uniform(0.08, 0.18))
    for age in np.linspace(0.3, 1, count):
        image, pen = _canvas(w, h)
        for x, y in (starts + (ends - starts) * age) * (w, h):
            pen.regular_polygon((x, y, radius), 3, rng.uniform(0, 120), colour)
        frames.append(np.array(_outlined(image)))
    return frames


def traveller(rng, w, h, count):
    """A figure that crosses a wide cell, or jumps in a tall one."""
    room, there_and_back = int(w * rng.uniform(0.5, 2)), rng.random() < 0.5
    places = np.abs(np.linspace(-room * there_and_back, room, count)).astype(int)
    frames = [np.pad(f, [(0, 0), (x, room - x), (0, 0)]) for f, x in zip(walker(rng, w, h, count), places, strict=True)]
    return frames if rng.random() < 0.7 else [frame.swapaxes(0, 1) for frame in frames]


def craft(rng, w, h, count):
    """A machine that fills its cell and hardly changes."""
    colours = np.array([(0, 0, 0, 0), *_colours(rng, 4)], np.uint8)
    y, x = np.mgrid[-1 : 1 : h * 1j, 0 : 1 : w * 1j]
    hull = np.abs(y) < 1.1 - rng.uniform(0.3, 1) * x
    paint, change = _clouds(rng, w, h), rng.uniform(0, 0.5)
    frames = [
        colours[hull * (1 + 3.9 * ((1 - change) * paint + change * _clouds(rng, w, h))).astype(int)]
        for _ in range(count)
    ]
    return frames if rng.random() < 0.6 else [frame.swapaxes(0, 1)[::-1] for frame in frames]


def spinner(rng, w, h, count):
    face, rim = _colours(rng, 2)
    margin, frames = rng.choice([0, 0, 1, min(w, h) // 5]), []
    for angle in np.linspace(0, math.pi, count, endpoint=False):
        image, pen = _canvas(w, h)
        half = max(0.5, abs(math.cos(angle)) * ((w - 1) / 2 - margin))
        pen.ellipse([(w - 1) / 2 - half, margin, (w - 1) / 2 + half, h - 1 - margin], face, rim)
        frames.append(np.array(image))
    return frames


def flame(rng, w, h, count):
    """As wide as its cell, so the frames touch."""
    colours = np.array([(0, 0, 0, 0), *_colours(rng, 3)], np.uint8)
    y, x = np.mgrid[0 : 1 : h * 1j, -1 : 1 : w * 1j]
    heat = 3.5 * y - rng.uniform(0.5, 2.5) * x**2
    return [colours[(heat + 2 * _clouds(rng, w, h) - 0.7).clip(0, 3).astype(int)] for _ in range(count)]


def scene(rng, w, h, count):
    """Opaque frames: a figure before a backdrop that stands or scrolls."""
    colours, speed = np.array(_colours(rng, 4), np.uint8), rng.choice([0, 0, 1, 3])
    backdrop = colours[(2 * _clouds(rng, w, h) + np.linspace(0, 1.9, h)[:, None]).astype(int)]
    figures = walker(rng, w, h, count)
    return [np.where(f[..., 3:] > 0, f, np.roll(backdrop, speed * n, 1)) for n, f in enumerate(figures)]


def tiles(rng, w, h, count):
    """Runs of related ground, walls and edges, with a prop here and there."""
    frames = []
    while len(frames) < count:
        colours, style = _colours(rng, 3), rng.integers(4)
        texture = np.array(colours, np.uint8)[(_clouds(rng, w, h) * rng.uniform(1, 2.9)).astype(int)]
        for _ in range(rng.integers(1, 7)):
            image = Image.fromarray(texture).copy()
            pen = ImageDraw.Draw(image)
            if style == 0:
                pen.rectangle([0, 0, w - 1, h - 1], None, colours[2])
            elif style == 1:
                pen.line([0, h // 2, w, h // 2, w // 2, h // 2, w // 2, rng.choice([0, h])], colours[2])
            pen.circle((rng.integers(0, 3, 2) * w / 2).tolist(), w / 3, colours[2] if style < 2 else (0, 0, 0, 0))
            frames.append(icons(rng, w, h, 1)[0] if style == 3 else np.array(image))
    return frames[:count]


def icons(rng, w, h, count):
    frames, margin = [], rng.choice([0, 1, 2, w // 6])
    for _ in range(count):
        image, pen = _canvas(w, h)
        for colour in _colours(rng, rng.integers(1, 4)):
            radius = max(1, (min(w, h) / 2 - margin) * rng.uniform(0.5, 1))
            pen.regular_polygon((w / 2, h / 2, radius), int(rng.integers(3, 8)), float(rng.integers(8) * 45), colour)
        frames.append(np.array(image))
    return frames


def _canvas(w, h):
    image = Image.new("RGBA", (w, h))
    return image, ImageDraw.Draw(image)


def _colours(rng, count):
    return [(*rng.integers(10, 245, 3).tolist(), 255) for _ in range(count)]


def _clouds(rng, w, h):
    coarse = Image.fromarray(rng.integers(0, 255, (h // 3 + 1, w // 3 + 1), np.uint8))
    return np.array(coarse.resize((w, h), Image.Resampling.BILINEAR)) / 255


def _outlined(image):
    outline = Image.new("RGBA", image.size, (20, 16, 28, 0))
    outline.putalpha(image.getchannel("A").filter(ImageFilter.MaxFilter(3)))
    return Image.alpha_composite(outline, image)
