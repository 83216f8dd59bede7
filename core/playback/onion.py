"""Onion skin: the steps before and after one, as tinted ghosts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.analysis.figure import figure_pixels
from core.base.geometry import Point, Rect
from core.commands.pixels import with_layers
from core.imaging.pixels import Pixels, Rgb, Rgba, as_words
from core.model.animation import Frame, Step
from core.model.document import Document
from core.timing.step_timing import Timing
from core.tools.pivot import pivot_on_sheet

BEFORE: Rgb = (255, 72, 72)
AFTER: Rgb = (48, 144, 255)
MOST_GHOSTS = 8  # on each side


class Ghost(NamedTuple):
    step: int
    tint: Rgba  # its alpha is the ghost's opacity


class Pose(NamedTuple):
    step: Step
    frame: Frame

    @property
    def place(self) -> Rect:
        return self.step.place(self.frame)


@dataclass(frozen=True)
class Onion:
    before: int = 1
    after: int = 1
    opacity: int = 50  # percent, of the nearest ghosts; those further off fade
    in_front: bool = False
    tinted: bool = True
    wraps: bool = True
    layer: int = 0  # the id of the one layer or group that the ghosts show; 0 for all

    def ghosts(self, timing: Timing, step: int) -> list[Ghost]:
        """Furthest first. They wrap round the ends only where the animation does."""
        count = len(timing.lengths)
        way = -1 if timing.direction.backwards else 1
        wraps = self.wraps and timing.repeat != 1 and not timing.direction.ping_pong
        tints: dict[int, Rgba] = {}
        for distance in range(1, max(self.before, self.after) + 1):
            for side, most, colour in ((-way, self.before, BEFORE), (way, self.after, AFTER)):
                other = (step + side * distance) % count if wraps else step + side * distance
                if distance <= most and 0 <= other < count and other != step:
                    tints.setdefault(other, (*colour, 255 * self.opacity * (most - distance + 1) // (100 * most)))
        return [Ghost(*ghost) for ghost in reversed(tints.items())]


def ghost_pixels(
    document: Document, onion: Onion, ghost: Pose, tint: Rgba, area: Rect, shrink: int, over: Pose | None = None
) -> Pixels:
    """Every `shrink`th pixel of a ghost in an area round an actor at (0, 0), as straight RGBA with no ground.

    One that is to be drawn `over` a pose leaves out that pose's figure or, if it is in front, what has not moved.
    """
    source = _with_only(document, onion.layer)
    plain = _posed(source, ghost, area, shrink)
    pixels = plain.astype(np.uint16)
    if over and onion.in_front:
        pixels[..., 3] *= as_words(plain) != as_words(_posed(source, over, area, shrink))
    elif over:
        pixels[..., 3] = pixels[..., 3] * (255 - _posed(document, over, area, shrink)[..., 3]) // 255
    if onion.tinted:  # a third of the art's own colour is left, so that limbs can be told apart
        pixels[..., :3] = (pixels[..., :3] + 2 * np.array(tint[:3], np.uint16)) // 3
    pixels[..., 3] = pixels[..., 3] * tint[3] // 255
    return pixels.astype(np.uint8)


def poses_on_sheet(document: Document, host: Step, ghost: Step) -> tuple[Pose, Pose]:
    """Both as they lie to each other in the game, but with the host on its frame of the sheet, and not flipped."""
    frame = document.frames[host.frame]
    x, y = pivot_on_sheet(frame)
    dx, dy = ghost.offset.x - host.offset.x, ghost.offset.y - host.offset.y
    offset = Point(x + (-dx if host.flip_x else dx), y + (-dy if host.flip_y else dy))
    moved = ghost.but(offset=offset, flip_x=host.flip_x != ghost.flip_x, flip_y=host.flip_y != ghost.flip_y)
    return Pose(Step(host.frame, host.duration, Point(x, y)), frame), Pose(moved, document.frames[ghost.frame])


def _posed(document: Document, pose: Pose, area: Rect, shrink: int) -> Pixels:
    (step, frame), place = pose, pose.place
    width, height = ((side - 1) // shrink * shrink + 1 for side in area.size)  # up to the last pixel that is read
    left = place.right - area.x - width if step.flip_x else area.x - place.x
    top = place.bottom - area.y - height if step.flip_y else area.y - place.y
    pixels = figure_pixels(document, frame.rect, Rect(left, top, width, height).moved(*frame.rect.origin), shrink)
    return np.ascontiguousarray(pixels[:: -1 if step.flip_y else 1, :: -1 if step.flip_x else 1])


def _with_only(document: Document, layer: int) -> Document:
    sheet = document.sheet
    if (number := sheet.numbers.get(layer)) is None:
        return document
    kept = {*sheet.subtree(number), *sheet.groups_of(number)}
    layers = (each if other in kept else each.but(visible=False) for other, each in enumerate(sheet.layers))
    return with_layers(document, (each.but(clipped=False) if each.id == layer else each for each in layers))
