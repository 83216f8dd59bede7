"""Onion skin: the steps before and after one, as tinted ghosts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.geometry import ORIGIN, Rect
from core.compositor.cutout import Cutout, cut_out
from core.imaging.pixels import Pixels, Rgb, Rgba
from core.model.animation import Step
from core.model.document import Document
from core.timing.step_timing import Timing
from core.tools.pivot import pivot_on_sheet

BEFORE: Rgb = (255, 72, 72)
AFTER: Rgb = (48, 144, 255)
MOST_GHOSTS = 8  # on each side
_SAMPLES_A_SIDE = 16


class Ghost(NamedTuple):
    step: int
    tint: Rgba  # its alpha is the ghost's opacity


@dataclass(frozen=True)
class Onion:
    before: int = 1
    after: int = 1
    opacity: int = 50  # percent, of the nearest ghosts; those further off fade

    def ghosts(self, timing: Timing, step: int) -> list[Ghost]:
        """Furthest first. They wrap round the ends only where the animation does."""
        count = len(timing.lengths)
        way = -1 if timing.direction.backwards else 1
        wraps = timing.repeat != 1 and not timing.direction.ping_pong
        tints: dict[int, Rgba] = {}
        for distance in range(1, max(self.before, self.after) + 1):
            for side, most, colour in ((-way, self.before, BEFORE), (way, self.after, AFTER)):
                other = (step + side * distance) % count if wraps else step + side * distance
                if distance <= most and 0 <= other < count and other != step:
                    tints.setdefault(other, (*colour, 255 * self.opacity * (most - distance + 1) // (100 * most)))
        return [Ghost(*ghost) for ghost in reversed(tints.items())]


def hides_ghosts(document: Document, rect: Rect) -> bool:
    """Whether a frame, by a sample of it, has no clear pixels. Its ghosts must then be drawn in front."""
    return bool(cut_out(document, rect, -(-min(rect.size) // _SAMPLES_A_SIDE)).solid.all())


def tinted(cutout: Cutout, tint: Rgba) -> Pixels:
    """Straight RGBA. A third of the art's own colour is left, so that limbs can be told apart."""
    keyed = cutout.keyed.astype(np.uint16)
    keyed[..., :3] = (keyed[..., :3] + 2 * np.array(tint[:3], np.uint16)) // 3
    keyed[..., 3] = keyed[..., 3] * tint[3] // 255
    return keyed.astype(np.uint8)


def ghost_on_sheet(
    document: Document, host: Step, ghost: Step, tint: Rgba, within: Rect, shrink: int = 1
) -> tuple[Rect, Pixels] | None:
    """A ghost as it lies in its host's frame on the sheet, where the host is neither flipped nor offset.

    Only the part `within` an area of the sheet is made, of every `shrink`th pixel.
    """
    frame, other = document.frames[host.frame], document.frames[ghost.frame]
    flip_x, flip_y = host.flip_x != ghost.flip_x, host.flip_y != ghost.flip_y
    dx, dy = ghost.offset.x - host.offset.x, ghost.offset.y - host.offset.y
    place = ghost.but(offset=ORIGIN, flip_x=flip_x, flip_y=flip_y).place(other).moved(*pivot_on_sheet(frame))
    place = place.moved(-dx if host.flip_x else dx, -dy if host.flip_y else dy)
    if (area := place.intersection(frame.rect).intersection(within)).empty:
        return None
    left = place.right - area.right if flip_x else area.x - place.x
    top = place.bottom - area.bottom if flip_y else area.y - place.y
    source = Rect(left, top, *area.size).moved(*other.rect.origin)
    return area, tinted(cut_out(document, source, shrink).flipped(flip_x, flip_y), tint)
