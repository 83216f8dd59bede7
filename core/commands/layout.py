"""Commands that make a sheet, or change its size."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect, Size, bands
from core.base.limits import check_frame_count, check_size
from core.commands.cel_links import split_links, without_broken_links
from core.commands.inks import CLEAR, MAX_ENTRIES, erased_pixel
from core.commands.pixels import MASK, NO_FIGURE, plane_of, with_layers
from core.commands.source_tracking import track_copies, track_crop, track_scale
from core.compositor.cutout import is_blank_where_unwritten
from core.imaging.pixels import Pixels, Rgba, enlarged, filled_with
from core.imaging.region import Region, RegionPixels
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.document import Document
from core.model.effects import MAX_OUTLINE, MAX_SHADOW
from core.model.frame_index import index_of
from core.model.grid import Grid
from core.model.layer import Layer
from core.model.pack import Pack
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Mask

Copy = tuple[Rect, Point]  # a part of the old sheet, and where it goes on the new one


def new_sheet(cell: Size, columns: int, rows: int, colours: Sequence[Rgba] = (), indexed: bool = False) -> Document:
    """Blank frames, with an animation for each row. `colours` are its swatches, or its palette after a clear entry."""
    width, height = cell.w * columns, cell.h * rows
    check_size(width, height)
    check_frame_count(columns * rows)
    shown = tuple(colour for colour in colours if colour[3])
    if not indexed:
        sheet = Sheet.of(np.zeros((height, width, 4), np.uint8))
    elif len(shown) < MAX_ENTRIES:
        sheet = Sheet.of(np.zeros((height, width), np.uint8), (CLEAR.colour, *shown))
    else:
        raise UserError(f"an indexed sheet has room for {MAX_ENTRIES - 1} colours and a clear one, not {len(shown)}")
    ids = range(columns * rows)
    frames = {id: Frame.standing(id, Rect(id % columns * cell.w, id // columns * cell.h, *cell)) for id in ids}
    runs = [ids] if columns == 1 else [ids[start : start + columns] for start in ids[::columns]]
    animations = tuple(
        Animation(f"Animation {number}", tuple(Step(id, DEFAULT_DURATION) for id in run))
        for number, run in enumerate(runs, 1)
    )
    return Document(sheet, frames=frames, animations=animations, grid=Grid(cell), swatches=() if indexed else shown)


def resize_sheet(document: Document, rect: Rect) -> Document:
    """Make the sheet cover `rect`, which may reach past it on any side. Frames stay on their pixels."""
    if rect == document.sheet.rect:
        return document
    resized = rearranged(track_crop(document, rect), rect.size, [(rect, ORIGIN)])
    if rect.origin == (0, 0):
        return (
            resized if rect.intersection(document.sheet.rect) == document.sheet.rect else without_broken_links(resized)
        )
    frames = {id: frame.but(rect=frame.rect.within(rect)) for id, frame in document.frames.items()}
    grid = document.grid and document.grid.but(offset=Rect(*document.grid.offset, 0, 0).within(rect).origin)
    return without_broken_links(resized.but(frames=frames, grid=grid))


def excerpt(document: Document, rect: Rect) -> Document:
    """A part of the sheet and its frames as a small document, on which to try a command."""
    frames = {frame.id: frame for frame in index_of(document.frames).touching(rect)}
    layers = (
        layer.but(cels={}).with_cels({id: layer.cels[id] for id in frames if id in layer.cels})
        for layer in document.sheet.layers
    )
    return resize_sheet(with_layers(document, layers).but(frames=frames, animations=(), source=None, pack=Pack()), rect)


def grow_to_hold(document: Document, rect: Rect) -> Document:
    return resize_sheet(document, Rect.around([document.sheet.rect, rect]))


def scale_up(document: Document, factor: int) -> Document:
    check_size(document.sheet.size.w * factor, document.sheet.size.h * factor)
    return _scaled(document, factor, 1)


def scale_down(document: Document, factor: int) -> Document:
    """Keeps the top-left pixel of each block, which undoes an enlargement exactly."""
    return _scaled(document, 1, factor)


def _resampled(at: Point, pixels: NDArray[Any], up: int, down: int) -> tuple[Point, NDArray[Any]]:
    """An array that lies at `at`, and its place, at the new scale."""
    kept = pixels[-at.y % down :: down, -at.x % down :: down]
    return Point(-(-at.x * up // down), -(-at.y * up // down)), enlarged(kept.copy() if down > 1 else kept, up)


def _scaled_plane(plane: Plane, up: int, down: int) -> Plane:
    size = Size(*(-(-side * up // down) for side in plane.size))
    if plane.is_sparse:
        pieces = (_resampled(rect.origin, pixels, up, down) for rect, pixels in plane.pieces(plane.rect))
        return Plane.filled(size, plane.fill).with_pieces(pieces)
    scaled = np.empty((size.h, size.w, *plane.fill.shape), np.uint8)
    for band in bands(plane.rect, 2**18):  # numpy holds the interpreter's lock, so all at once would stall the window
        at, pixels = _resampled(band.origin, plane.read(band), up, down)
        scaled[at.y : at.y + len(pixels)] = pixels
    return Plane(scaled)


def _scaled_art(art: RegionPixels, up: int, down: int) -> RegionPixels:
    (at, bits), (_, pixels) = (_resampled(art.region.rect.origin, a, up, down) for a in (art.region.bits, art.pixels))
    return RegionPixels(Region(Rect(*at, bits.shape[1], bits.shape[0]), bits), pixels)


def _with_scaled_effects(layer: Layer, up: int, down: int) -> Layer:
    """No distance shrinks to nothing."""
    if (effects := layer.effects) is None:
        return layer

    def scaled(distance: int, most: int) -> int:
        if (length := -(-abs(distance) * up // down)) > most:
            raise UserError(f"the effects of “{layer.name}” would be too wide at this scale; bake them first")
        return length if distance > 0 else -length

    outline, shadow = effects.outline, effects.shadow
    outline = outline and outline.but(width=scaled(outline.width, MAX_OUTLINE))
    shadow = shadow and shadow.but(offset=Point(*(scaled(each, MAX_SHADOW) for each in shadow.offset)))
    return layer.but(effects=effects.but(outline=outline, shadow=shadow))


def _scaled(document: Document, up: int, down: int) -> Document:
    if up == down:
        return document

    def point(at: Point) -> Point:
        return Point(-(-at.x * up // down), -(-at.y * up // down))

    def rect(old: Rect) -> Rect:
        (x, y), (right, bottom) = point(old.origin), point(Point(old.right, old.bottom))
        return Rect(x, y, max(1, right - x), max(1, bottom - y))

    def frame(old: Frame) -> Frame:
        boxes = tuple(box.but(rect=rect(box.rect)) for box in old.boxes)
        points = tuple(each.but(at=point(each.at)) for each in old.points)
        return Frame(old.id, rect(old.rect), point(old.pivot), old.name, boxes, points)

    def step(old: Step) -> Step:
        return Step(old.frame, old.duration, point(old.offset), old.flip_x, old.flip_y, old.event)

    def animation(old: Animation) -> Animation:
        return old.but(steps=tuple(map(step, old.steps)))

    try:
        document = track_scale(document, Fraction(up, down), rect, frame, animation)
        frames = {id: frame(old) for id, old in document.frames.items()}
        animations = tuple(map(animation, document.animations))
    except ValueError as error:
        raise UserError("a frame, pivot, box, point or offset would be too far out at this scale") from error
    grid = document.grid
    if grid is not None:
        whole = not any(value % down for value in (*grid.cell, *grid.offset, *grid.spacing))
        grid = Grid(rect(Rect(0, 0, *grid.cell)).size, point(grid.offset), point(grid.spacing)) if whole else None
    planes = [_scaled_plane(plane_of(document, layer), up, down) for layer in plane_numbers(document)]
    scaled = with_planes(document, planes).but(frames=frames, animations=animations, grid=grid)
    layers = (layer.with_overflows(partial(_scaled_art, up=up, down=down)) for layer in scaled.sheet.layers)
    scaled = with_layers(scaled, (_with_scaled_effects(layer, up, down) for layer in layers))
    # Scaled down, frames that lay differently among the blocks keep different pixels.
    return split_links(
        without_broken_links(scaled), lambda id: (document.frames[id].rect.x % down, document.frames[id].rect.y % down)
    )


def plane_numbers(document: Document) -> list[int]:
    """Every layer's number, and the mask's if there is one."""
    return [*range(len(document.sheet.layers)), *([MASK] if isinstance(document.transparency, Mask) else [])]


def blank_value(document: Document, layer: int) -> tuple[Document, Pixels]:
    """What is stored where this layer, or the mask, has nothing."""
    if layer == MASK:
        return document, NO_FIGURE
    own = document.sheet.layers[layer]
    if own.group or is_blank_where_unwritten(document, own.plane):
        return document, own.plane.fill
    return erased_pixel(document, layer)


def rearranged(document: Document, size: Size, copies: Sequence[Copy]) -> Document:
    """A blank sheet of `size`, with parts of every layer and the mask copied onto it. Frames are not moved."""
    check_size(*size)
    grows = list(copies) == [(Rect(0, 0, *size), ORIGIN)] and min(np.subtract(size, document.sheet.size)) >= 0
    document = track_copies(document, copies)
    planes = []
    for layer in plane_numbers(document):
        old = plane_of(document, layer)
        document, value = blank_value(document, layer)
        if grows and old.can_grow_with(value):
            planes.append(old.grown(size, value))
        elif old.is_sparse and old.can_grow_with(value):
            planes.append(Plane.filled(size, value).with_pieces(moved_pieces(old, copies)))
        else:
            pixels = filled_with(size, value)
            for source, to in copies:
                for band in bands(source.intersection(old.rect)):
                    pixels[band.within(source).moved(*to).slices] = old.read(band)
            planes.append(Plane(pixels))
    return with_planes(document, planes)


def moved_pieces(plane: Plane, copies: Sequence[Copy]) -> list[tuple[Point, Pixels]]:
    """What a plane holds in each part, and where it goes."""
    return [(rect.within(part).moved(*to).origin, pixels) for part, to in copies for rect, pixels in plane.pieces(part)]


def with_planes(document: Document, planes: list[Plane]) -> Document:
    """With a new plane for each of `plane_numbers`."""
    layers = [layer.but(plane=plane) for layer, plane in zip(document.sheet.layers, planes, strict=False)]
    rule = Mask(planes[-1]) if len(planes) > len(layers) else document.transparency
    return with_layers(document, layers).but(transparency=rule)
