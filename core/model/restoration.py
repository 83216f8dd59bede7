"""How a damaged picture is to be restored."""

from enum import StrEnum

from core.base.value import Model
from core.imaging.pixels import Rgb

LARGEST_SCALE = 256


class Gaps(StrEnum):
    """What becomes of the ground's colour where the art encloses it."""

    AUTO = "auto"
    CLEAR = "clear"
    KEEP = "keep"


class Restoration(Model, frozen=True, omit_defaults=True):
    """Whatever is left unset is found from the picture."""

    scale: tuple[float, float] | None = None  # the size of the art's pixels, across and down; (1, 1) if it has none
    colours: int | None = None  # at most
    ground: Rgb | None = None
    keep_ground: bool = False
    gaps: Gaps = Gaps.AUTO

    def __post_init__(self) -> None:
        if not all(1 <= side <= LARGEST_SCALE for side in self.scale or ()):
            raise ValueError(f"a restoration's scale is not from 1 to {LARGEST_SCALE}")
        if self.colours is not None and self.colours < 1:
            raise ValueError("a restoration has no colours")
