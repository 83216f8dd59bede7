"""Layers and cels as a reader finds them, before they have a place on a sheet."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import MAX_GROUP_DEPTH, MAX_SIDE, check_size
from core.base.progress import Progress
from core.codecs.binary import Cursor
from core.codecs.images import decode
from core.codecs.records import StillPicture
from core.imaging.pixels import Pixels, ink_bounds
from core.model.layer import PLAIN_CEL, BlendMode, Cel

Record = TypeVar("Record")

MAX_TEXT_BYTES = 64 * 2**20
PNG_HEADER_BYTES = 24


class CelRecord(NamedTuple):
    rect: Rect  # on the canvas, which it may overhang
    pixels: Pixels  # straight RGBA
    cel: Cel = PLAIN_CEL

    @classmethod
    def cropped(cls, pixels: Pixels, at: Point = ORIGIN, cel: Cel = PLAIN_CEL) -> "CelRecord":
        """With a copy of only the part that shows."""
        if max(map(abs, at)) > MAX_SIDE:
            raise UserError(f"a layer lies more than {MAX_SIDE:,} pixels off the canvas")
        area = ink_bounds(pixels[..., 3] > 0)
        art = pixels[area.slices]
        return cls(area.moved(*at), np.ascontiguousarray(art * (art[..., 3:] > 0)), cel)


@dataclass(eq=False)
class LayerRecord:
    name: str
    cels: dict[int, CelRecord] = field(default_factory=dict)  # by frame number
    members: "list[LayerRecord] | None" = None  # of a group, bottom first
    visible: bool = True
    opacity: int = 255
    blend: BlendMode = BlendMode.NORMAL
    clipped: bool = False
    others: dict[str, Any] = field(default_factory=dict)  # further fields of Layer
    operator: str = ""  # how it combines with what is below, if no blend mode does that; see `operators`
    inexact: bool = False  # it has something that cannot be shown here
    source: Any = None  # the reader's own object for it


def every_layer(layers: Iterable[LayerRecord], shown_only: bool = False) -> Iterator[LayerRecord]:
    """Bottom first, each group just before its members."""
    for layer in layers:
        if layer.visible or not shown_only:
            yield layer
            yield from every_layer(layer.members or (), shown_only)


def check_depth(depth: int) -> None:
    if depth > MAX_GROUP_DEPTH:
        raise UserError(f"its groups are nested deeper than the limit of {MAX_GROUP_DEPTH}")


def opacity_of(share: float) -> int:
    """Converts an opacity of 0 to 1 into one of 0 to 255, clamped."""
    return round(255 * max(0, share)) if share < 1 else 255


def parse_json(text: bytes | str, kind: type[Record]) -> Record:
    try:
        return msgspec.convert(json.loads(text), kind, strict=False)
    except (ValueError, RecursionError, OverflowError) as error:
        raise UserError(f"the file is damaged ({str(error)[:200]})") from error


def png_size(start: bytes) -> Size:
    signature, width, height = Cursor(start).fields("4s12xII", ">")
    if signature != b"\x89PNG":
        raise UserError("a layer's picture is not a PNG")
    check_size(width, height)
    return Size(width, height)


def still_png(content: bytes) -> StillPicture:
    png_size(content)
    picture = decode(BytesIO(content), Progress())
    if not isinstance(picture, StillPicture):
        raise UserError("a layer's picture is an animation")
    return picture
