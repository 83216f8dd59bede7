"""A clip as the rectangles that change from one picture to the next, for formats whose frames replace pixels."""

from collections.abc import Callable, Iterable, Iterator

from core.base.geometry import Rect
from core.base.parallel import in_parallel
from core.exporters.animation_stream import TimedPicture, changed_area
from core.imaging.pixels import Pixels, as_rgba, enlarged


def encoded_patches(
    shots: Iterable[TimedPicture], scale: int, encode: Callable[[Pixels], bytes], grid: int = 1
) -> Iterator[tuple[Rect, bytes, int]]:
    """Each patch's scaled area, bytes and ticks. Its corner lies on a multiple of `grid`."""

    def areas() -> Iterator[tuple[Rect, TimedPicture]]:
        before = None
        for shot in shots:
            x, y, w, h = changed_area(before, shot.picture)
            yield Rect(x - x % grid, y - y % grid, w + x % grid, h + y % grid), shot
            before = shot.picture

    def finish(patch: tuple[Rect, TimedPicture]) -> tuple[Rect, bytes, int]:
        area, (picture, ticks) = patch
        return Rect(*(value * scale for value in area)), encode(enlarged(as_rgba(picture[area.slices]), scale)), ticks

    return in_parallel(finish, areas())
