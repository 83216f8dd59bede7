"""Where layers that are dragged in the list would land."""

from collections.abc import Sequence
from typing import NamedTuple

from core.model.sheet import Sheet
from widgets.session.layer_edits import LayerRow


class DropPlace(NamedTuple):
    group: int | None  # this and `place` are as `move_layers` takes them
    place: int
    row: int  # the row that the layers land above, or with no `depth` the group's own
    depth: int | None


def drop_place(sheet: Sheet, rows: Sequence[LayerRow], y: float, depth: int) -> DropPlace:
    """For a pointer `y` rows down. Where groups end, the gap belongs to several, and `depth` chooses among them."""
    if 0 <= y < len(rows) and sheet.layers[group := rows[int(y)].number].group and 0.25 <= y % 1 < 0.75:
        return DropPlace(group, len(sheet.members_of(group)), int(y), None)
    gap = min(max(int(y + 0.5), 0), len(rows))
    above, below = rows[gap - 1] if gap else None, rows[gap] if gap < len(rows) else None
    around: list[int] = []  # the groups that are open at the gap, outermost first
    if above and y < len(rows):
        layer = sheet.layers[above.number]
        around = [*sheet.groups_of(above.number)][::-1] + [above.number] * (layer.group and not layer.collapsed)
    depth = max(min(depth, len(around)), below.depth if below else 0)
    parent = around[depth - 1] if depth else None
    place = sheet.members_of(parent).index(below.number) + 1 if below and below.depth == depth else 0
    return DropPlace(parent, place, gap, depth)
