"""The pixels of a document: a stack of layers, and their palette."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from itertools import count

from msgspec.structs import force_setattr

from core.base.geometry import Rect, Size
from core.base.value import Model
from core.imaging.palettes import palette_table
from core.imaging.pixels import Pixels, Rgba, as_rgba, as_words
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.variant import ColourMap


class Arithmetic(StrEnum):
    """How layers are blended. The two differ in rounding, and in blend modes over pixels that are not opaque."""

    ASEPRITE = "aseprite"
    STANDARD = "standard"  # the W3C's compositing formulas, which Photoshop and Krita follow


class Sheet(Model, frozen=True, dict=True):
    """A layer's number is its place in `layers`. It changes when layers are restacked; the layer's id does not."""

    layers: tuple[Layer, ...]  # bottom first, each group just before its members; all of one size
    palette: tuple[Rgba, ...] | None = None  # with a palette, the planes hold indices into it
    arithmetic: Arithmetic = Arithmetic.ASEPRITE

    def __post_init__(self) -> None:
        if not all(layer.id for layer in self.layers):
            ids = count(max(layer.id for layer in self.layers) + 1)
            force_setattr(self, "layers", tuple(each if each.id else each.but(id=next(ids)) for each in self.layers))

    @classmethod
    def of(cls, pixels: Pixels, palette: tuple[Rgba, ...] | None = None) -> "Sheet":
        return cls((Layer("Layer 1", Plane(pixels), id=1),), palette)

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

    @property
    def recolouring(self) -> ColourMap:
        """What `colours_of` does to RGBA pixels. It does nothing, except in a sheet that `in_variant` has made."""
        return ()

    def colours_of(self, stored: Pixels) -> Pixels:
        """Stored pixels as RGBA."""
        return stored if self.palette_table is None else as_rgba(as_words(self.palette_table)[stored])

    @cached_property
    def numbers(self) -> dict[int, int]:
        """Each layer's number, by its id."""
        return {layer.id: number for number, layer in enumerate(self.layers)}

    @cached_property
    def pixel_layers(self) -> list[int]:
        """The numbers of the layers that are not groups. There is at least one."""
        return [number for number, layer in enumerate(self.layers) if not layer.group]

    @cached_property
    def paths(self) -> list[str]:
        """Each layer's name after those of its groups, as in "body/arm". Exports name layers this way."""
        paths: list[str] = []
        for layer in self.layers:
            paths.append(f"{paths[self.numbers[layer.parent]]}/{layer.name}" if layer.parent else layer.name)
        return paths

    @cached_property
    def effects_reach(self) -> int | None:
        """How far at most a pixel's live effects lie from it. None if no layer has any."""
        reaches: dict[int, int] = {}
        for layer in self.layers:
            if layer.effects or layer.parent in reaches:
                reaches[layer.id] = reaches.get(layer.parent, 0) + (layer.effects.reach if layer.effects else 0)
            if layer.clipped and reaches:  # it is drawn before the effects of what it is clipped to
                reaches[layer.id] = reaches.get(layer.id, 0) + max(reaches.values())
        return max(reaches.values(), default=None)

    def groups_of(self, number: int) -> Iterator[int]:
        """The numbers of the groups that hold a layer, innermost first."""
        while parent := self.layers[number].parent:
            yield (number := self.numbers[parent])

    def members_of(self, group: int | None) -> list[int]:
        """The numbers of the layers directly in a group, or with None in no group."""
        parent = 0 if group is None else self.layers[group].id
        return [number for number, layer in enumerate(self.layers) if layer.parent == parent]

    def subtree(self, number: int) -> range:
        """The numbers of a layer and of all that it holds."""
        ids, end = {self.layers[number].id}, number + 1
        while end < len(self.layers) and self.layers[end].parent in ids:
            ids.add(self.layers[end].id)
            end += 1
        return range(number, end)

    def with_members(self, numbers: Iterable[int]) -> list[int]:
        """These layers and all that they hold, bottom first."""
        return sorted({member for number in numbers for member in self.subtree(number)})

    def locked_by(self, number: int) -> Layer | None:
        """The layer itself if it is locked, else a locked group that holds it."""
        return next((self.layers[n] for n in (number, *self.groups_of(number)) if self.layers[n].locked), None)

    def with_layer(self, number: int, layer: Layer) -> "Sheet":
        return self.but(layers=(*self.layers[:number], layer, *self.layers[number + 1 :]))
