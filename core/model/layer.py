"""A layer or a group of layers, and what is recorded about its cels."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta, field

from core.base.geometry import Point, Rect
from core.base.value import Model
from core.imaging.pixels import Pixels, Rgba
from core.imaging.region import Region, RegionPixels
from core.model.effects import Effects
from core.model.plane import Plane

Opacity = Annotated[int, Meta(ge=0, le=255)]
MAX_Z_INDEX = 32_767


class BlendMode(StrEnum):
    """In the order of Aseprite's numbers for them. The last is for groups only."""

    NORMAL = "normal"
    MULTIPLY = "multiply"
    SCREEN = "screen"
    OVERLAY = "overlay"
    DARKEN = "darken"
    LIGHTEN = "lighten"
    COLOUR_DODGE = "colour-dodge"
    COLOUR_BURN = "colour-burn"
    HARD_LIGHT = "hard-light"
    SOFT_LIGHT = "soft-light"
    DIFFERENCE = "difference"
    EXCLUSION = "exclusion"
    HUE = "hue"
    SATURATION = "saturation"
    COLOUR = "colour"
    LUMINOSITY = "luminosity"
    ADDITION = "addition"
    SUBTRACT = "subtract"
    DIVIDE = "divide"
    PASS_THROUGH = "pass-through"  # its members blend straight onto what lies below the group


class UserData(Model, frozen=True, omit_defaults=True):
    """A note and a colour label."""

    text: str = ""
    colour: Rgba | None = None


class Overflow(Model, frozen=True):
    """A cel's art that lies outside its frame. It is kept, and shows nowhere."""

    origin: Point  # from the frame's top-left corner
    pixels: Plane  # in the sheet's colour mode
    ink: Plane  # 255 where there is art

    @classmethod
    def of(cls, art: RegionPixels) -> "Overflow | None":
        if (art := art.trimmed()).region.empty:
            return None
        (rect, bits), stored = (art.region.rect, art.region.bits), np.zeros(art.pixels.shape, np.uint8)
        stored[bits] = art.pixels[bits]
        nothing = np.zeros(stored.shape[2:], np.uint8)
        return cls(
            rect.origin, Plane.sparse(stored, nothing), Plane.sparse(bits * np.uint8(255), np.array(0, np.uint8))
        )

    @property
    def art(self) -> RegionPixels:
        return RegionPixels(Region(Rect(*self.origin, *self.ink.size), self.ink.read() > 0), self.pixels.read())


class Cel(Model, frozen=True, omit_defaults=True):
    """What a layer has in one frame besides the pixels in the frame's rectangle."""

    opacity: Opacity = 255
    z_index: Annotated[int, Meta(ge=-MAX_Z_INDEX - 1, le=MAX_Z_INDEX)] = 0  # places to move up the stack
    link: int = 0  # cels of a layer with the same link, other than 0, are alike in all but `z_index`
    user_data: UserData = UserData()
    overflow: Overflow | None = None


PLAIN_CEL = Cel()


class Layer(Model, frozen=True, dict=True, omit_defaults=True):
    name: str
    plane: Plane  # blank, for a group
    visible: bool = True
    locked: bool = False
    opacity: Opacity = 255
    id: int = 0  # stays the same through every edit; the sheet gives one to a layer that has 0
    parent: int = 0  # the id of its group, or 0
    group: bool = False
    blend: BlendMode = BlendMode.NORMAL
    background: bool = False  # drawn first, whatever a z-index says
    reference: bool = False  # shown on the sheet to draw over, but never played or exported
    alpha_locked: bool = False  # paint changes only the colour of what is there
    clipped: bool = False  # shows only where the first unclipped layer below it does
    collapsed: bool = False  # a group whose members are folded away in lists
    user_data: UserData = UserData()
    effects: Effects | None = None
    cels: dict[int, Cel] = field(default_factory=dict)  # by frame id, only where needed; replaced, never changed

    def cel(self, frame: int) -> Cel:
        return self.cels.get(frame, PLAIN_CEL)

    @cached_property
    def links(self) -> dict[int, list[int]]:
        """The ids of the frames that share each link."""
        links: dict[int, list[int]] = {}
        for frame, cel in self.cels.items():
            if cel.link:
                links.setdefault(cel.link, []).append(frame)
        return links

    @cached_property
    def adjusted_frames(self) -> frozenset[int]:
        """The ids of the frames in which a cel's opacity or z-index changes how the layer is drawn."""
        return frozenset(frame for frame, cel in self.cels.items() if cel.opacity < 255 or cel.z_index)

    @cached_property
    def overflows(self) -> dict[int, Overflow]:
        return {frame: cel.overflow for frame, cel in self.cels.items() if cel.overflow}

    def planes(self) -> Iterator[Plane]:
        yield self.plane
        for overflow in self.overflows.values():
            yield from (overflow.pixels, overflow.ink)

    def with_cels(self, changed: dict[int, Cel]) -> "Layer":
        """With these records in place of its own. Those that say nothing are dropped, as is a link of one cel."""
        layer = self.but(cels=self.cels | changed)
        lone = {frames[0]: layer.cels[frames[0]].but(link=0) for frames in layer.links.values() if len(frames) == 1}
        return self.but(cels={frame: cel for frame, cel in (layer.cels | lone).items() if cel != PLAIN_CEL})

    def with_overflows(self, change: Callable[[RegionPixels], RegionPixels]) -> "Layer":
        """With every overflow changed. Linked cels go on sharing theirs."""
        distinct = {id(overflow): overflow for overflow in self.overflows.values()}
        new = {key: Overflow.of(change(overflow.art)) for key, overflow in distinct.items()}
        changed = {frame: self.cels[frame].but(overflow=new[id(old)]) for frame, old in self.overflows.items()}
        return self.with_cels(changed) if changed else self

    def mapped(self, change: Callable[[Pixels], Pixels]) -> "Layer":
        """With every stored pixel, in and outside the frames, changed by a function of its own value alone."""
        return self.with_overflows(lambda art: art.mapped(change)).but(plane=self.plane.mapped(change))
