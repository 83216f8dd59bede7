"""Linear and radial gradients, over the selection or over the area that a fill would reach."""

from dataclasses import dataclass, replace

import numpy as np

from core.base.geometry import Point, Rect, bands
from core.commands.inks import CLEAR, Ink, nearest_stored, rgba_of, stored_ink
from core.commands.pixels import MASK
from core.compositor.blending import cross_faded
from core.compositor.cutout import SOLID_ALPHA
from core.imaging.region import Region
from core.model.document import Document
from core.tools import raster
from core.tools.brush import Brush
from core.tools.coloured_region import ColouredRegion
from core.tools.dither import DITHER_STEPS, Pattern
from core.tools.flood import FloodOptions, flooded
from core.tools.mark import Mark
from core.tools.paint import InkMode, Paint, apply_paint
from core.tools.pointer import Pointer
from core.tools.target import Target
from core.tools.tiling import wrapped_point

_LIVE_AREA = 2**17  # a gradient that could cover more than this shows on release


@dataclass(frozen=True)
class GradientOptions:
    radial: bool = False
    dither: int = 4  # the side of the Bayer matrix; 0 for none


class Gradient(Mark):
    """Runs through the paint's inks from where the drag starts to where it ends. Shift snaps its angle.

    With no dither, two inks are mixed smoothly, and more than two make bands.
    """

    def __init__(
        self,
        document: Document,
        target: Target,
        paint: Paint,
        start: Point,
        options: GradientOptions,
        flood_options: FloodOptions,
    ) -> None:
        inks = paint.inks
        if not options.dither and len(inks) == 2 and target.layer != MASK and paint.mode is not InkMode.SHADE:
            inks = _mixes(document, *inks)
        paint = replace(paint, inks=inks, pattern=Pattern.SOLID, dither=options.dither)
        super().__init__(document, target, paint, Brush())
        self.start = self.end = start
        self._radial, self._flood_options = options.radial, flood_options
        self._is_live = self._live.area <= _LIVE_AREA
        self._areas = self._areas_in(document, self._live) if self._is_live else None

    def move_to(self, pointer: Pointer) -> None:
        end = raster.snapped_line_end(self.start, pointer.pixel) if pointer.shift else pointer.pixel
        if end != self.end:
            self.end = end
            if self._is_live:
                self.document = self._drawn(self._before, self._live, self._areas)

    @property
    def area_left(self) -> int:
        complete = self._is_live and len(self._live.others) == len(self._target.others)
        return 0 if complete or self.start == self.end else self._target.area

    @property
    def missed(self) -> bool:
        return False

    @property
    def covered(self) -> Region:
        """Where it starts, since that decides what it fills."""
        return Region.of(Rect(*wrapped_point(self._target, self.start), 1, 1))

    def finished(self, document: Document) -> Document:
        return self._drawn(document, self._target, self._areas_in(document, self._target))

    def _areas_in(self, document: Document, target: Target) -> list[Region] | None:
        """What a fill would reach; None if there is a selection to fill."""
        return flooded(document, target, self.start, self._flood_options) if target.selection is None else None

    def _drawn(self, document: Document, target: Target, areas: list[Region] | None) -> Document:
        if self.start == self.end:
            return document
        start, painted = wrapped_point(target, self.start), document
        rects = np.array([(*area.rect.origin, area.rect.right, area.rect.bottom) for area in areas or ()]).reshape(
            -1, 4
        )
        for band in bands(self._extent(target, start, areas)):
            regions = target.spread([self._coloured(band, start)])
            if areas is not None:
                regions = [region & areas[number] for region in regions for number in _touching(rects, region.rect)]
            painted = apply_paint(painted, target.layer, regions, self._paint, document)
        return painted

    def _extent(self, target: Target, start: Point, areas: list[Region] | None) -> Rect:
        """Where the gradient has to be worked out. With a mirror that is only the side on which it starts."""
        rect = target.reach
        needed = [target.selection] if target.selection else None if target.others else areas
        if needed is not None:
            rect = rect.intersection(Rect.around(copy.rect for part in needed for copy in target.mirrored(part)))
        about = target.frame.rect if target.frame else target.bounds
        left, right = _side(rect.x, rect.right, about.x + about.right, start.x, target.mirror_x)
        top, bottom = _side(rect.y, rect.bottom, about.y + about.bottom, start.y, target.mirror_y)
        return rect.intersection(Rect.from_edges(left, top, right, bottom))

    def _coloured(self, rect: Rect, start: Point) -> ColouredRegion:
        dx, dy = self.end.x - self.start.x, self.end.y - self.start.y
        xs = np.arange(rect.x - start.x, rect.right - start.x, dtype=float)
        ys = np.arange(rect.y - start.y, rect.bottom - start.y, dtype=float)[:, None]
        length = dx * dx + dy * dy
        share = np.sqrt((xs * xs + ys * ys) / length) if self._radial else (xs * dx + ys * dy) / length
        last = len(self._paint.inks) - 1
        if self._paint.dither:
            last *= DITHER_STEPS
        numbers = (share * last + 0.5).clip(0, last).astype(np.int32)
        return ColouredRegion(rect, Region.of(rect).bits, numbers)


def _touching(edges: raster.Path, rect: Rect) -> list[int]:
    """Which rows of left, top, right and bottom edges overlap `rect`."""
    hits = (edges[:, :2] < (rect.right, rect.bottom)) & (edges[:, 2:] > rect.origin)
    return list(np.flatnonzero(hits.all(1)))


def _side(low: int, high: int, twice_middle: int, at: int, mirrored: bool) -> tuple[int, int]:
    """The part of a span that is on the same side of a mirror as `at`. A pixel on the mirror is on both."""
    if not mirrored:
        return low, high
    return (low, (twice_middle + 1) // 2) if 2 * at < twice_middle else (twice_middle // 2, high)


def _mixes(document: Document, first: Ink, last: Ink) -> tuple[Ink, ...]:
    """256 inks from one to the other. On an indexed sheet they are the palette's nearest, and add nothing to it."""
    ends = np.array([[first.colour], [last.colour]], np.uint8)
    colours = np.concatenate([cross_faded(ends[0], ends[1], amount) for amount in range(1, 255)])
    if document.sheet.palette is None:
        return first, *(Ink(rgba_of(colour)) for colour in colours), last
    for ink in (first, last):
        document = stored_ink(document, ink)[0] if ink.colour[3] else document
    palette, shows = document.sheet.palette or (), (colours[:, 3] >= SOLID_ALPHA).tolist()
    entries = nearest_stored(document, colours).tolist() if any(shows) else shows
    return first, *(Ink(palette[e], e) if shown else CLEAR for e, shown in zip(entries, shows, strict=True)), last
