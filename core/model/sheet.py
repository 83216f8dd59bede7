"""The pixels of a document."""

from functools import cached_property

from core.base.geometry import Rect, Size
from core.base.value import Model
from core.imaging.palettes import palette_table
from core.imaging.pixels import Pixels, Rgba, as_rgba, as_words
from core.model.plane import Plane


class Layer(Model, frozen=True):
    name: str
    plane: Plane
    visible: bool = True
    locked: bool = False
    opacity: int = 255


class Sheet(Model, frozen=True, dict=True):
    layers: tuple[Layer, ...]  # bottom first; at least one, all of one size
    palette: tuple[Rgba, ...] | None = None  # with a palette, the planes hold indices into it

    @classmethod
    def of(cls, pixels: Pixels, palette: tuple[Rgba, ...] | None = None) -> "Sheet":
        return cls((Layer("Layer 1", Plane(pixels)),), palette)

    @property
    def size(self) -> Size:
        return self.layers[0].plane.size

    @property
    def rect(self) -> Rect:
        return self.layers[0].plane.rect

    @cached_property
    def palette_table(self) -> Pixels | None:
        """The palette as 256 rows of RGBA; opaque black past its end."""
        return None if self.palette is None else palette_table(self.palette)

    def colours_of(self, stored: Pixels) -> Pixels:
        """Stored pixels as RGBA."""
        return stored if self.palette_table is None else as_rgba(as_words(self.palette_table)[stored])
