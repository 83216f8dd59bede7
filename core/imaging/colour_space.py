"""What a picture file says that its colour values mean, and whether that is any more than sRGB."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from core.base.value import Model

SRGB_GAMMA = 45_455
SRGB_CHROMATICITIES = (31_270, 32_900, 64_000, 33_000, 30_000, 60_000, 15_000, 6_000)
_SRGB_CICP = (1, 13, 0, 1)
_ROUNDING = 100  # programs write these numbers to differing precision

_Byte = Annotated[int, Meta(ge=0, le=255)]
_Scaled = Annotated[int, Meta(ge=0, le=2**31 - 1)]  # times 100,000, as in PNG


class ColourSpace(Model, frozen=True):
    """No colour is ever converted: this is written into exports as it was read. With no field set, none is stated."""

    icc: bytes = b""  # an ICC profile
    cicp: tuple[_Byte, _Byte, _Byte, _Byte] | None = None  # primaries, transfer, matrix, full range
    srgb: _Byte | None = None  # the rendering intent, if the picture says that it is sRGB
    gamma: _Scaled | None = None
    chromaticities: tuple[_Scaled, ...] = ()  # x and y of white, red, green and blue


def rgb_profile(icc: bytes) -> bytes:
    """The ICC profile if it is for RGB. Our pixels are never grey or CMYK, so no other may go with them."""
    return icc if icc[16:20] == b"RGB " and icc[36:40] == b"acsp" else b""


def is_near(numbers: Iterable[int], others: Iterable[int]) -> bool:
    return all(abs(number - other) <= _ROUNDING for number, other in zip(numbers, others, strict=False))


def is_plain_srgb(space: ColourSpace) -> bool:
    """Whether it means what a file that states nothing means. The fields are asked in PNG's order of precedence."""
    if space.cicp:
        return space.cicp == _SRGB_CICP
    if rgb_profile(space.icc):
        return False
    numbers = space.gamma or SRGB_GAMMA, *space.chromaticities
    return space.srgb is not None or is_near(numbers, (SRGB_GAMMA, *SRGB_CHROMATICITIES))


def shared_colour_space(spaces: Iterable[ColourSpace]) -> tuple[ColourSpace, list[str]]:
    """The one that most of these pictures state, and a note if they disagree."""
    stated = Counter(space for space in spaces if space != ColourSpace())
    meanings = {None if is_plain_srgb(space) else space for space in stated}
    note = "The pictures state different colour spaces. No colour was converted, and exports state the commonest."
    return max(stated, key=stated.__getitem__, default=ColourSpace()), [note] * (len(meanings) > 1)
