"""Gathers frames from the pictures that hold them onto one upright sheet."""

import math
from collections.abc import Sequence

import numpy as np

from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.progress import Progress
from core.imaging.palettes import with_clear_entry
from core.imaging.pixels import Rgba
from core.importers.imported import PageRegion
from core.importers.layout import SheetLayout
from core.importers.stored_pixels import own_pixels, unpremultiplied
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.grid import Grid
from core.model.sheet import Sheet


def lies_upright(regions: Sequence[PageRegion]) -> bool:
    """Whether one page can be the sheet, just as it is."""
    return all(not (region.page or region.turns or region.premultiplied) and _is_whole(region) for region in regions)


def on_one_page(page: Sheet, frames: Sequence[Frame], animations: Sequence[Animation]) -> Document:
    grid = _grid_of([frame.rect for frame in frames])
    return Document(page, frames={frame.id: frame for frame in frames}, animations=tuple(animations), grid=grid)


def gathered(
    pages: Sequence[Sheet],
    regions: Sequence[PageRegion],
    frames: Sequence[Frame],
    animations: Sequence[Animation],
    progress: Progress,
) -> Document:
    """Frames are numbered as their regions are. Those that shared their pixels still do."""
    places = {region: place for place, region in enumerate(dict.fromkeys(regions))}
    runs = [Animation("", tuple(Step(places[regions[s.frame]], s.duration) for s in a.steps)) for a in animations]
    layout = SheetLayout([region.size for region in places], runs)
    palette, ground = _shared_palette(pages, regions)
    pixels = layout.blank(ground)
    for (region, place), rect in zip(places.items(), layout.rects, strict=True):
        progress.report(place, len(places))
        if not region.rect.empty:
            page = pages[region.page]
            piece = page.layers[0].plane.read(region.rect)
            piece = piece if palette else page.colours_of(piece)
            if region.premultiplied:
                piece = unpremultiplied(piece)
            if region.triangles:
                piece = piece.copy()
                piece[~own_pixels(region)] = ground or 0
            pixels[region.in_frame.moved(rect.x, rect.y).slices] = np.rot90(piece, region.turns)
    placed = {f.id: f.but(rect=layout.rects[places[region]]) for f, region in zip(frames, regions, strict=True)}
    return Document(Sheet.of(pixels, palette), frames=placed, animations=tuple(animations), grid=layout.grid)


def _is_whole(region: PageRegion) -> bool:
    return region.in_frame == Rect(*ORIGIN, *region.size) and not region.triangles


def _shared_palette(
    pages: Sequence[Sheet], regions: Sequence[PageRegion]
) -> tuple[tuple[Rgba, ...] | None, int | None]:
    """The palette, if every page has the same, and the entry for what no region covers."""
    palette = pages[0].palette
    if palette is None or any(page.palette != palette for page in pages) or any(r.premultiplied for r in regions):
        return None, None
    if all(map(_is_whole, regions)) and all(colour[3] for colour in palette):  # only unused cells need filling
        return palette, int(pages[0].layers[0].plane.read(Rect(0, 0, 1, 1))[0, 0])
    return with_clear_entry(palette)


def _grid_of(rects: Sequence[Rect]) -> Grid | None:
    """The grid whose cells they all are, if there is one."""
    cell, corner = rects[0].size, Rect.around(rects).origin
    pitch = Size(math.gcd(*(rect.x - corner.x for rect in rects)), math.gcd(*(rect.y - corner.y for rect in rects)))
    spacing = Point(pitch.w and pitch.w - cell.w, pitch.h and pitch.h - cell.h)
    return Grid(cell, corner, spacing) if min(spacing) >= 0 and all(rect.size == cell for rect in rects) else None
