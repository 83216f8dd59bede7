"""Copies frames from the pictures that hold them to one upright sheet, and back."""

import math
from collections.abc import Sequence

import numpy as np

from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.progress import Progress
from core.imaging.palettes import with_clear_entry
from core.imaging.pixels import Bits, Pixels, Rgba, unpremultiply
from core.importers.imported import PageRegion
from core.importers.sheet_layout import SheetLayout
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.grid import Grid
from core.model.sheet import Sheet


def page_is_the_sheet(regions: Sequence[PageRegion]) -> bool:
    """Whether one page can be the sheet: no frame is on another page, rotated, trimmed or premultiplied."""
    return all(not (region.page or region.turns or region.premultiplied) and _is_whole(region) for region in regions)


def document_on_page(page: Sheet, frames: Sequence[Frame], animations: Sequence[Animation]) -> Document:
    grid = _grid_of([frame.rect for frame in frames])
    return Document(page, frames={frame.id: frame for frame in frames}, animations=tuple(animations), grid=grid)


def gather_frames(
    pages: Sequence[Sheet],
    regions: Sequence[PageRegion],
    frames: Sequence[Frame],
    animations: Sequence[Animation],
    progress: Progress,
) -> Document:
    """Copies each frame's region to a new sheet. Frames that share a region share their place there."""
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
                piece = _unpremultiplied(piece)
            if region.triangles:
                piece = piece.copy()
                piece[~polygon_mask(region)] = ground or 0
            pixels[region.in_frame.moved(rect.x, rect.y).slices] = np.rot90(piece, region.turns)
    placed = {f.id: f.but(rect=layout.rects[places[region]]) for f, region in zip(frames, regions, strict=True)}
    return Document(Sheet.of(pixels, palette), frames=placed, animations=tuple(animations), grid=layout.grid)


def _unpremultiplied(stored: Pixels) -> Pixels:
    unpremultiply(colours := stored.copy())
    return colours


def _premultiplied(colours: Pixels) -> Pixels:
    stored = colours.copy()
    stored[..., :3] = (colours[..., :3] * colours[..., 3:].astype(np.uint16) + 127) // 255
    return stored


def paste_region(piece: Pixels, region: PageRegion, before: Pixels, page: Pixels) -> None:
    """Stores the region's pixels, turned as they lie, on the page.

    Only pixels that differ from `before` are stored, so that an unedited frame on the same region undoes no edit.
    """
    inside = region.rect.intersection(Rect(0, 0, page.shape[1], page.shape[0]))
    part = inside.within(region.rect).slices
    piece, old = piece[part], before[inside.slices]
    differs = piece != (_unpremultiplied(old) if region.premultiplied else old)
    changed = (differs.any(2) if page.ndim == 3 else differs) & polygon_mask(region)[part]
    page[inside.slices][changed] = (_premultiplied(piece) if region.premultiplied else piece)[changed]


def polygon_mask(region: PageRegion) -> Bits:
    """Over the region's rectangle, as it lies on the page: the pixels whose middles are in its polygon."""
    own = np.full((region.rect.h, region.rect.w), not region.triangles)
    for corners in region.triangles:
        xs, ys = zip(*corners, strict=True)
        left, top = int(np.floor(min(xs))), int(np.floor(min(ys)))
        box = Rect(left, top, int(np.ceil(max(xs))) - left, int(np.ceil(max(ys))) - top).intersection(region.rect)
        turn = np.sign((xs[1] - xs[0]) * (ys[2] - ys[0]) - (ys[1] - ys[0]) * (xs[2] - xs[0]))
        if turn and not box.empty:
            x, y = np.arange(box.x, box.right) + 0.5, np.arange(box.y, box.bottom)[:, None] + 0.5
            inside = np.ones((box.h, box.w), bool)
            for (ax, ay), (bx, by) in zip(corners, (*corners[1:], corners[0]), strict=True):
                inside &= turn * (bx - ax) * (y - ay) >= turn * (by - ay) * (x - ax)
            own[box.within(region.rect).slices] |= inside
    return own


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
