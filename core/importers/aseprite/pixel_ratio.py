"""A sheet's pixels are square, so a sprite's wide or tall ones each become several."""

import math

from core.base.geometry import Point, Rect, Size
from core.base.names import valid_text
from core.codecs.aseprite.records import AseSliceKey, AseSprite
from core.importers.tags import Slice, SliceKey

SQUARE = Size(1, 1)
_MOST_STRETCH = 4  # 8:7 would take 56 pixels for each, to correct very little


def ratio_of(sprite: AseSprite) -> Size:
    """In lowest terms."""
    ratio = sprite.pixel_ratio
    return Size(*(side // math.gcd(*ratio) for side in ratio)) if all(ratio) else SQUARE


def stretch_of(sprite: AseSprite) -> Size:
    """The pixels that each of the sprite's becomes."""
    return ratio if max(ratio := ratio_of(sprite)) <= _MOST_STRETCH else SQUARE


def stretched(rect: Rect, by: Size) -> Rect:
    return Rect(rect.x * by.w, rect.y * by.h, rect.w * by.w, rect.h * by.h)


def frame_size(sprite: AseSprite) -> Size:
    return stretched(Rect(0, 0, *sprite.size), stretch_of(sprite)).size


def stretched_slices(sprite: AseSprite) -> list[Slice]:
    by = stretch_of(sprite)

    def key(own: AseSliceKey) -> SliceKey:
        return SliceKey(own.frame, stretched(own.rect, by), own.pivot and Point(own.pivot.x * by.w, own.pivot.y * by.h))

    return [Slice(valid_text(slice.name), [key(each) for each in slice.keys]) for slice in sprite.slices]


def ratio_notes(sprite: AseSprite) -> list[str]:
    width, height = ratio = ratio_of(sprite)
    if width == height:
        return []
    done = f"so each pixel became {width}x{height}" if stretch_of(sprite) == ratio else "but here pixels are square"
    return [f"Its pixel ratio is {width}:{height}, {done}."]
