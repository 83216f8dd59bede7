"""The ways in which a game can draw a sprite."""

from enum import StrEnum

from core.base.value import Model


class BlitMode(StrEnum):
    COPY = "copy"
    KEY = "key"
    MASK = "mask"
    ALPHA = "alpha"


class Convention(StrEnum):
    AND_OR = "and-or"  # mask black on the figure, sprite on black
    OR_AND = "or-and"  # mask white on the figure, sprite on white


class Blit(Model, frozen=True):
    mode: BlitMode = BlitMode.ALPHA
    convention: Convention = Convention.AND_OR
    raw: bool = False  # mask mode on the stored pixels, not on a prepared sprite

    @property
    def is_raw_mask(self) -> bool:
        return self.mode is BlitMode.MASK and self.raw
