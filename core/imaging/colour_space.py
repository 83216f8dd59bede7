"""What a picture file says that its colour values mean."""

from typing import Annotated

from msgspec import Meta

from core.base.value import Model

_Byte = Annotated[int, Meta(ge=0, le=255)]
_Scaled = Annotated[int, Meta(ge=0, le=2**31 - 1)]  # times 100,000, as in PNG


class ColourSpace(Model, frozen=True):
    """No colour is ever converted: this is written into exports as it was read. With no field set, none is stated."""

    icc: bytes = b""  # an ICC profile
    cicp: tuple[_Byte, _Byte, _Byte, _Byte] | None = None  # primaries, transfer, matrix, full range
    srgb: _Byte | None = None  # the rendering intent, if the picture says that it is sRGB
    gamma: _Scaled | None = None
    chromaticities: tuple[_Scaled, ...] = ()  # x and y of white, red, green and blue
