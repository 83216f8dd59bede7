"""Live effects: what is drawn round and over a layer's art, without changing its pixels."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from core.base.geometry import Point, Rect
from core.base.value import Model
from core.imaging.pixels import Rgba

MAX_OUTLINE, MAX_SHADOW = 16, 64


class Outline(Model, frozen=True):
    colour: Rgba = (0, 0, 0, 255)
    width: Annotated[int, Meta(ge=1, le=MAX_OUTLINE)] = 1
    inside: bool = False  # over the art's own edge, not round it
    corners: bool = False  # diagonal neighbours count too


class Shadow(Model, frozen=True):
    colour: Rgba = (0, 0, 0, 96)
    offset: Point = Point(1, 1)

    def __post_init__(self) -> None:
        if max(map(abs, self.offset)) > MAX_SHADOW:
            raise ValueError(f"a shadow is more than {MAX_SHADOW} pixels away")


class Effects(Model, frozen=True, omit_defaults=True):
    """They are applied in this order, so the shadow is that of the outlined art. Each keeps within its frame."""

    overlay: Rgba | None = None  # its alpha is its strength
    outline: Outline | None = None
    shadow: Shadow | None = None

    @property
    def reach(self) -> int:
        """How far a pixel of art can change what is drawn."""
        return (self.outline.width if self.outline else 0) + (max(map(abs, self.shadow.offset)) if self.shadow else 0)

    @property
    def colours(self) -> list[Rgba]:
        parts = (self.overlay, self.outline and self.outline.colour, self.shadow and self.shadow.colour)
        return [colour for colour in parts if colour]

    def bounds(self, art: Rect) -> Rect:
        """The area that art of these bounds covers with its effects."""
        outlined = art.grown(self.outline.width if self.outline and not self.outline.inside else 0)
        return Rect.around([outlined, outlined.moved(*self.shadow.offset)]) if self.shadow else outlined

    def recoloured(self, change: Callable[[Rgba], Rgba]) -> "Effects":
        return Effects(
            self.overlay and change(self.overlay),
            self.outline and self.outline.but(colour=change(self.outline.colour)),
            self.shadow and self.shadow.but(colour=change(self.shadow.colour)),
        )
