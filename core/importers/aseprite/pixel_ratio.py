"""A sheet's pixels are square, so a sprite's wide or tall ones each become several."""

from core.base.geometry import Point, Rect, Size
from core.importers.aseprite.parse import Sprite
from core.importers.tags import Slice, SliceKey

_MOST_STRETCH = 4  # 8:7 would take 56 pixels for each, to correct very little


def stretch_of(sprite: Sprite) -> Size:
    """The pixels that each of the sprite's becomes."""
    return sprite.pixel_ratio if max(sprite.pixel_ratio) <= _MOST_STRETCH else Size(1, 1)


def stretched(rect: Rect, by: Size) -> Rect:
    return Rect(rect.x * by.w, rect.y * by.h, rect.w * by.w, rect.h * by.h)


def frame_size(sprite: Sprite) -> Size:
    return stretched(Rect(0, 0, *sprite.size), stretch_of(sprite)).size


def stretched_slices(sprite: Sprite) -> list[Slice]:
    by = stretch_of(sprite)

    def key(frame: int, rect: Rect, pivot: Point | None) -> SliceKey:
        return SliceKey(frame, stretched(rect, by), pivot and Point(pivot.x * by.w, pivot.y * by.h))

    return [Slice(name, [key(*each) for each in keys]) for name, keys in sprite.slices]


def ratio_notes(sprite: Sprite) -> list[str]:
    width, height = ratio = sprite.pixel_ratio
    if width == height:
        return []
    done = f"so each pixel became {width}x{height}" if stretch_of(sprite) == ratio else "but here pixels are square"
    return [f"Its pixel ratio is {width}:{height}, {done}."]
