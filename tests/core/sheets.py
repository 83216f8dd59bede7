"""Small sheets of every kind, and pictures written as text."""

from dataclasses import replace

import numpy as np

from core.base.geometry import Point, Rect, Size
from core.commands.cels import CelPlace, link_cels, set_cels
from core.commands.inks import Ink
from core.commands.layers import group_layers, set_layer
from core.commands.layout import new_sheet
from core.commands.pixels import plane_of
from core.compositor.cutout import cut_out
from core.model.animation import DEFAULT_DURATION, Animation, Box, Frame, Step
from core.model.document import Document
from core.model.grid import Grid
from core.model.layer import BlendMode, Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask, OwnAlpha
from core.tools.floating import lift
from core.tools.target import Target

COLOURS = {
    ".": (0, 0, 0, 0),
    "r": (200, 30, 30, 255),
    "g": (30, 160, 60, 255),
    "b": (20, 40, 220, 255),
    "m": (255, 0, 255, 255),
}
RED, GREEN, BLUE, MAGENTA = (Ink(COLOURS[letter]) for letter in "rgbm")
KEY = Key.of((255, 0, 255))
KINDS = [(indexed, rule) for indexed in (False, True) for rule in ("alpha", "key", "outside", "mask")]
CELL = Size(12, 10)


def drawn(text, rule=None):
    """A letter a pixel, and a word a row."""
    pixels = np.array([[COLOURS[letter] for letter in row] for row in text.split()], np.uint8)
    return Document(Sheet.of(pixels), rule or OwnAlpha())


def picture(document, rect=None):
    """What shows, with every clear pixel all zeros."""
    pixels = cut_out(document, rect).keyed
    return pixels * (pixels[..., 3:] > 0)


def text_of(document, rect=None):
    letters = {colour: letter for letter, colour in COLOURS.items()}
    return " ".join("".join(letters[tuple(pixel)] for pixel in row) for row in picture(document, rect).tolist())


def inked(document):
    return {(x, y) for y, x in np.argwhere(picture(document)[..., 3]).tolist()}


def stored(document, layer=0):
    return plane_of(document, layer).read()


def blank(width=40, height=40, columns=1):
    return new_sheet(Size(width, height), columns, 1)


def anywhere(document, **fields):
    return Target(**{"layer": 0, "bounds": document.sheet.rect} | fields)


def in_frame(document, id, others=(), **fields):
    frame = document.frames[id]
    return Target(0, frame.rect, frame, tuple(document.frames[other] for other in others), **fields)


def varied(seed, indexed, rule, layers=2):
    """Three by two frames of blots, with their own pivots and boxes."""
    random = np.random.default_rng(seed)
    keyed = rule in ("key", "outside")
    palette = (COLOURS["m" if keyed else "."], *(COLOURS[letter] for letter in "rgbr"))
    rects = [Rect(column * CELL.w, row * CELL.h, *CELL) for row in range(2) for column in range(3)]
    planes = np.zeros((layers, 2 * CELL.h, 3 * CELL.w), np.uint8)
    for plane in planes:
        for rect in rects:
            blot = Rect(*random.integers(2, 5, 2).tolist(), 5, 4).moved(*rect.origin)
            plane[blot.slices] = random.integers(0, len(palette), (4, 5))
    table = np.array(palette, np.uint8)
    stack = tuple(Layer(f"Layer {n + 1}", Plane(p.copy() if indexed else table[p])) for n, p in enumerate(planes))
    figure = planes.any(0) & (random.random(planes.shape[1:]) < 0.9)
    rules = {
        "alpha": OwnAlpha(),
        "key": Key(index=0) if indexed else KEY,
        "outside": KEY.but(outside_only=True),
        "mask": Mask(Plane(figure * np.uint8(255))),
    }
    frames = {
        id: Frame(id, rect, Point(*random.integers(4, 9, 2).tolist()), boxes=(Box("hit", Rect(3, 2, 4, 5)),))
        for id, rect in enumerate(rects)
    }
    animations = tuple(
        Animation(name, tuple(Step(id, DEFAULT_DURATION) for id in ids))
        for name, ids in (("walk", (0, 1, 2, 1)), ("jump", (3, 4, 5)))
    )
    return Document(Sheet(stack, palette if indexed else None), rules[rule], frames, animations, Grid(CELL))


def layered(seed, indexed, rule):
    """`varied`, with a group, a blend mode, clipping, links, overflow, and cels of their own opacity and order."""
    document = varied(seed, indexed, rule, layers=4)
    stack = [
        layer.but(plane=Plane.sparse(art := layer.plane.read(), np.array(art[0, 0]))) for layer in document.sheet.layers
    ]
    document = document.but(sheet=document.sheet.but(layers=(document.sheet.layers[0], *stack[1:])))
    document = link_cels(link_cels(document, [0], [0, 4]), [1], [1, 2, 3])
    for layer, frame in ((1, 1), (2, 1), (2, 5)):
        document = lift(document, replace(in_frame(document, frame), layer=layer)).moved(5, -4).stamped(document)
    document = set_cels(set_cels(document, [CelPlace(1, 2)], opacity=200), [CelPlace(0, 5)], z_index=2)
    return group_layers(set_layer(set_layer(document, 2, blend=BlendMode.MULTIPLY), 3, clipped=True), [1, 2, 3])


def poses(document):
    """For each frame, every pixel that shows and every box, measured from the pivot."""
    found = {}
    for id, frame in document.frames.items():
        pixels, (px, py) = picture(document, frame.rect), frame.pivot
        art = {(x - px, y - py, *pixels[y, x].tolist()) for y, x in np.argwhere(pixels[..., 3]).tolist()}
        found[id] = art, [box.rect.moved(-px, -py) for box in frame.boxes]
    return found
