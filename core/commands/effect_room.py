"""Finds the frames that are cut too tightly for their live effects, and gives them room."""

from collections.abc import Sequence

from core.base.geometry import ORIGIN, Rect, Size
from core.commands.frame_rect import loosen_frames
from core.commands.layout_cells import Cells, lay_out, present_places
from core.commands.pixels import cut_layer, ink_area
from core.compositor.render_plan import PlanItem, render_plan
from core.imaging.pixels import ink_bounds
from core.model.document import Document


def cramped_frames(document: Document) -> dict[int, Rect]:
    """By id, the rectangle that each frame would need if it cuts off an outline or a shadow."""
    if not document.sheet.effects_reach:
        return {}
    needed = {
        id: Rect.around([frame.rect, _drawn(document, render_plan(document.sheet, id), frame.rect, False)])
        for id, frame in document.frames.items()
    }
    return {id: rect for id, rect in needed.items() if rect != document.frames[id].rect}


def make_room_for_effects(document: Document) -> Document:
    """Frames grow where they lie if all can. If not, the sheet is laid out in larger cells. Pivots keep to the art."""
    if not (needed := cramped_frames(document)):
        return document
    loosened = loosen_frames(document, needed, document.sheet.effects_reach or 0)
    if all(loosened.frames[id].rect == rect for id, rect in needed.items()):
        return loosened
    sizes = [_centred(frame.rect, needed.get(id, frame.rect)) for id, frame in document.frames.items()]
    cell = Size(max(size.w for size in sizes), max(size.h for size in sizes))
    return lay_out(
        document, present_places(document), Cells(cell, (1, 1), document.grid.spacing if document.grid else ORIGIN)
    )


def _centred(frame: Rect, needed: Rect) -> Size:
    """The size that holds `needed` with the frame in its middle."""
    across, down = (
        max(frame.x - needed.x, needed.right - frame.right),
        max(frame.y - needed.y, needed.bottom - frame.bottom),
    )
    return Size(frame.w + 2 * across, frame.h + 2 * down)


def _drawn(document: Document, plan: Sequence[PlanItem], frame: Rect, under_effects: bool) -> Rect:
    """The bounds of the art that has effects, and of those effects, if the frame did not cut them off."""
    parts = []
    for item in plan:
        effects = item.layer.effects
        if item.layer.group:
            art = _drawn(document, item.members, frame, under_effects or effects is not None)
        elif (effects or under_effects) and not (area := ink_area(document, item.number, frame)).empty:
            art = ink_bounds(cut_layer(document, item.number, area).ink).moved(*area.origin)
        else:
            continue
        parts.append(effects.bounds(art) if effects and not art.empty else art)
    return Rect.around(parts)
