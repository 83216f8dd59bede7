"""Commands that move every frame into a new grid. Pixels, pivots and boxes go with their frames."""

from dataclasses import dataclass

import numpy as np

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect, Size, bands
from core.base.limits import check_size
from core.commands.cel_links import split_links
from core.commands.layout import Copy, rearranged
from core.commands.overflow import cel_art, overflow_of
from core.commands.pixels import cut_layer, ink_areas, show_pixels, with_layer
from core.commands.source_tracking import track_cut
from core.imaging.region import Region
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.grid import Grid

Anchor = tuple[int, int] | None  # 0, 1 or 2 halves across and down; None lines up the pivots
Places = dict[int, Point]  # each frame's column and row


@dataclass(frozen=True)
class Cells:
    size: Size
    anchor: Anchor = (1, 2)
    spacing: Point = ORIGIN


def smallest_cell(document: Document, anchor: Anchor) -> Size:
    """The size that crops no frame."""
    if anchor is None:
        return _round_pivots(document).size
    sizes = [frame.rect.size for frame in document.frames.values()]
    return Size(max((size.w for size in sizes), default=1), max((size.h for size in sizes), default=1))


def present_places(document: Document) -> Places:
    """The frames' own columns and rows, as near as a grid can keep them."""
    if document.grid is not None:
        (w, h), (left, top), (gap_x, gap_y) = document.grid.cell, document.grid.offset, document.grid.spacing
        cells = {
            id: Point((frame.rect.x - left) // max(1, w + gap_x), (frame.rect.y - top) // max(1, h + gap_y))
            for id, frame in document.frames.items()
        }
        if len(set(cells.values())) == len(cells) and all(min(cell) >= 0 for cell in cells.values()):
            return cells
    rows: list[list[Frame]] = []
    for frame in sorted(document.frames.values(), key=lambda frame: frame.rect.y):
        if not rows or frame.rect.y >= rows[-1][0].rect.bottom:
            rows.append([])
        rows[-1].append(frame)
    return _places([[frame.id for frame in sorted(row, key=lambda frame: frame.rect.x)] for row in rows])


def places_by_animation(document: Document) -> Places:
    """A row for each animation. A shared frame stays with the first, and frames that none shows come last."""
    left, rows = dict(document.frames), []
    for animation in document.animations:
        rows.append([step.frame for step in animation.steps if left.pop(step.frame, None)])
    return _places([row for row in (*rows, list(left)) if row])


def places_in_columns(document: Document, columns: int) -> Places:
    return {id: Point(number % columns, number // columns) for number, id in enumerate(document.frames)}


def _places(rows: list[list[int]]) -> Places:
    return {id: Point(column, row) for row, ids in enumerate(rows) for column, id in enumerate(ids)}


def grid_size(places: Places, cells: Cells) -> Size:
    (w, h), (gap_x, gap_y) = cells.size, cells.spacing
    width = max(place.x for place in places.values()) * (w + gap_x) + w
    height = max(place.y for place in places.values()) * (h + gap_y) + h
    check_size(width, height)
    return Size(width, height)


def lay_out(document: Document, places: Places, cells: Cells, keep_loose: bool = True) -> Document:
    """With `keep_loose`, art that is in no frame, such as a credit, is kept under the new grid."""
    if not document.frames:
        raise UserError("there are no frames to lay out; slice the sheet first")
    (w, h), (gap_x, gap_y) = cells.size, cells.spacing
    width, height = grid_size(places, cells)
    copies: list[Copy] = []
    frames = {}
    for frame, window in _windows(document, cells):
        cell = Rect(places[frame.id].x * (w + gap_x), places[frame.id].y * (h + gap_y), w, h)
        kept = frame.rect.intersection(window)
        copies.append((kept, kept.within(window).moved(*cell.origin).origin))
        frames[frame.id] = frame.reframed(window).but(rect=cell)
    if keep_loose and (loose := _loose_art(document)):
        around = Rect.around(loose)
        copies += [(rect, rect.within(around).moved(0, height + gap_y).origin) for rect in loose]
        width, height = max(width, around.w), height + gap_y + around.h
    after = rearranged(track_cut(document), Size(width, height), copies).but(
        frames=frames, grid=Grid(cells.size, ORIGIN, cells.spacing)
    )
    windows = {frame.id: window.within(frame.rect) for frame, window in _windows(document, cells)}
    return _with_overflow(document, split_links(after, windows.__getitem__), windows)


def _with_overflow(before: Document, after: Document, windows: dict[int, Rect]) -> Document:
    """Art that a smaller cell cuts off is kept with its cel, and overflow that a larger cell reaches comes back."""
    cropped = {id for id, window in windows.items() if _crops(window, before.frames[id])}
    for layer in before.sheet.pixel_layers:
        old, changed = before.sheet.layers[layer], {}
        for id in sorted(cropped | old.overflows.keys()):
            frame, window = after.frames[id], windows[id]
            art = cel_art(before, layer, before.frames[id]).moved(-window.x, -window.y)
            if id in old.overflows:
                back = art.moved(*frame.rect.origin).clipped(frame.rect)
                after = show_pixels(after, layer, back.region, back.pixels)
            changed[id] = after.sheet.layers[layer].cel(id).but(overflow=overflow_of(after, frame, [art]))
        after = with_layer(after, layer, after.sheet.layers[layer].with_cels(changed)) if changed else after
    return after


def _crops(window: Rect, frame: Frame) -> bool:
    """Whether a window, measured from the frame's corner, leaves some of the frame out."""
    return window.intersection(whole := Rect(0, 0, *frame.rect.size)) != whole


def cropped_frames(document: Document, cells: Cells) -> int:
    """How many frames would have art outside these cells."""

    def overflows(frame: Frame, window: Rect) -> bool:
        arts = (
            cel_art(document, layer, frame).clipped(Rect(0, 0, *frame.rect.size))
            for layer in document.sheet.pixel_layers
        )
        return any(not art.without(Region.of(window)).region.empty for art in arts)

    windows = ((frame, window.within(frame.rect)) for frame, window in _windows(document, cells))
    return sum(_crops(window, frame) and overflows(frame, window) for frame, window in windows)


def _round_pivots(document: Document) -> Rect:
    return Rect.around(Rect(-f.pivot.x, -f.pivot.y, *f.rect.size) for f in document.frames.values())


def _windows(document: Document, cells: Cells) -> list[tuple[Frame, Rect]]:
    """For each frame, the part of the old sheet that its new cell looks onto."""
    w, h = cells.size
    common, (across, down) = _round_pivots(document), cells.anchor or (1, 2)
    windows = []
    for frame in document.frames.values():
        held = frame.rect if cells.anchor else common.moved(*frame.rect.origin).moved(*frame.pivot)
        # Halved separately, so that a centred pivot stays centred and resizing back restores the frame.
        left, top = held.x + held.w * across // 2 - w * across // 2, held.y + held.h * down // 2 - h * down // 2
        windows.append((frame, Rect(left, top, w, h)))
    return windows


def _loose_art(document: Document) -> list[Rect]:
    """Rectangles, a row high, that hold the ink outside every frame and nothing inside one."""
    runs = []
    for band in bands(document.sheet.rect):
        loose = np.ones((band.h, band.w), bool)
        for frame in index_of(document.frames).touching(band):
            loose[frame.rect.intersection(band).within(band).slices] = False
        if loose.any():
            ink = np.zeros_like(loose)
            for layer in document.sheet.pixel_layers:
                for area in ink_areas(document, layer, band):
                    ink[area.within(band).slices] |= cut_layer(document, layer, area).ink
            loose &= ink
            rows, columns = np.nonzero(np.diff(loose, prepend=False, append=False))
            edges = zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)
            runs += [Rect(start, band.y + row, end - start, 1) for row, start, end in edges]
    return runs
