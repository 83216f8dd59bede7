"""The command that adds another document's frames to a sheet."""

from itertools import count

from core.base.errors import UserError
from core.base.geometry import Point, Rect, bands
from core.base.limits import check_frame_count
from core.base.names import unique_names
from core.commands.inks import MAX_ENTRIES, rgba_of
from core.commands.layout import grow_to_hold
from core.commands.palette import colours_in_use
from core.commands.palette_modes import to_rgba
from core.commands.pixels import place_cutout
from core.compositor.cutout import cut_out
from core.imaging.pixels import as_rgba
from core.model.document import Document


def append_frames(document: Document, other: Document, layer: int, animation: int) -> Document:
    """What `other` shows goes below the sheet's art. Its animations come too; lone frames join `animation`."""
    if not other.frames:
        raise UserError("there is nothing in it to add")
    check_frame_count(len(document.frames) + len(other.frames))
    if (palette := document.sheet.palette) is not None:
        missing = set(map(rgba_of, as_rgba(colours_in_use(other)[: 2 * MAX_ENTRIES]))) - set(palette)
        if len(palette) + len(missing) > MAX_ENTRIES:  # rather than change their colours
            document = to_rgba(document)
    area = Rect.around(frame.rect for frame in other.frames.values())
    corner = _free_corner(document)
    document = grow_to_hold(document, Rect(*corner, *area.size))
    for band in bands(area):
        document = place_cutout(document, layer, cut_out(other, band), band.within(area).moved(*corner))
    ids = dict(zip(other.frames, count(document.next_frame_id), strict=False))
    frames = {ids[id]: f.but(id=ids[id], rect=f.rect.within(area).moved(*corner)) for id, f in other.frames.items()}
    added = [a.but(steps=tuple(step.but(frame=ids[step.frame]) for step in a.steps)) for a in other.animations]
    animations = list(document.animations)
    if animations and all(len(each.steps) == 1 for each in added):
        own = animations[animation].steps
        steps = (each.steps[0].but(duration=own[-1].duration) if own else each.steps[0] for each in added)
        animations[animation] = animations[animation].but(steps=(*own, *steps))
    else:
        names = unique_names(each.name for each in (*animations, *added))[len(animations) :]
        animations += [each.but(name=name) for each, name in zip(added, names, strict=True)]
    grid = document.grid
    on_grid = grid is not None and all(grid.cell_at(frame.rect.origin) == frame.rect for frame in frames.values())
    return document.but(frames=document.frames | frames, animations=tuple(animations), grid=grid if on_grid else None)


def _free_corner(document: Document) -> Point:
    """Below the sheet and its frames, on the grid's next row if there is a grid."""
    bottom = Rect.around([document.sheet.rect, *(frame.rect for frame in document.frames.values())]).bottom
    if (grid := document.grid) is None:
        return Point(0, bottom)
    return Point(max(grid.offset.x, 0), bottom + (grid.offset.y - bottom) % (grid.cell.h + grid.spacing.y))
