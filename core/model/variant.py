"""A variant: the same art in other colours, or with other layers showing."""

from typing import Annotated

from msgspec import Meta

from core.base.value import Model
from core.imaging.pixels import Rgb

MAX_VARIANTS = 255
PLAIN = "plain"  # what the art without a variant is called, where it is listed among them

ColourMap = tuple[tuple[Rgb, Rgb], ...]  # pairs of a colour and what it becomes


class Variant(Model, frozen=True, omit_defaults=True):
    """Layers are given by id. One that it neither shows nor hides is as it is on the sheet."""

    name: Annotated[str, Meta(min_length=1)]
    colours: ColourMap = ()
    shown: tuple[int, ...] = ()
    hidden: tuple[int, ...] = ()

    def shows(self, layer_id: int, otherwise: bool) -> bool:
        return layer_id not in self.hidden and (otherwise or layer_id in self.shown)
