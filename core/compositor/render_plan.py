"""Decides which layers show, in what order and how strongly. Nothing else does."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from core.compositor.blending import combined_opacity
from core.model.layer import PLAIN_CEL, BlendMode, Layer
from core.model.sheet import Sheet


@dataclass(slots=True)
class PlanItem:
    """A layer, or a group that is drawn by itself first and then blended like a layer."""

    number: int
    layer: Layer
    opacity: int  # the layer's and the cel's together
    z_index: int = 0
    members: list["PlanItem"] = field(default_factory=list)
    clipped: list["PlanItem"] = field(default_factory=list)  # drawn onto this one, only where it shows

    @property
    def passes_through(self) -> bool:
        """Clipping and effects need the group's own picture, so with them it blends as a normal one."""
        layer = self.layer
        return layer.blend is BlendMode.PASS_THROUGH and not (self.clipped or layer.clipped or layer.effects)


def render_plan(sheet: Sheet, frame: int | None = None, references: bool = False) -> list[PlanItem]:
    """What is blended, bottom first. A frame's id brings in its cels' opacity and z-index. Do not change the result."""
    if frame is not None and any(frame in layer.adjusted_frames for layer in sheet.layers):
        return _plan(sheet, frame, references)
    plans: dict[bool, list[PlanItem]] = sheet.__dict__.setdefault("_plans", {})
    if references not in plans:
        plans[references] = _plan(sheet, None, references)
    return plans[references]


def shown_layers(sheet: Sheet, frame: int | None = None, references: bool = False) -> list[int]:
    """The numbers of the layers whose pixels are drawn, bottom first."""
    return [item.number for item in plan_layers(render_plan(sheet, frame, references))]


def sole_layer(sheet: Sheet, references: bool = False) -> Layer | None:
    """The layer whose stored pixels are all that the sheet shows, if there is such a layer."""
    plan = render_plan(sheet, None, references)
    if len(plan) != 1 or plan[0].opacity < 255 or plan[0].clipped:
        return None
    layer = plan[0].layer
    return None if layer.group or layer.effects or layer.adjusted_frames else layer


def hidden_by(sheet: Sheet, number: int) -> Layer | None:
    """What keeps a layer from showing on the sheet: itself, a group that holds it, or what it is clipped to."""
    for each in (number, *sheet.groups_of(number)):
        layer = sheet.layers[each]
        if not _is_on(layer):
            return layer
        if (base := clipping_base(sheet, each)) is not None and not _is_on(sheet.layers[base]):
            return sheet.layers[base]
    return None


def clipping_base(sheet: Sheet, number: int) -> int | None:
    """The layer that this one is clipped to, if it is clipped to any."""
    layer = sheet.layers[number]
    below = (other for other in range(number)[::-1] if sheet.layers[other].parent == layer.parent)
    return next((other for other in below if not sheet.layers[other].clipped), None) if layer.clipped else None


def showing_only(sheet: Sheet, chosen: Collection[int]) -> Sheet:
    """The sheet with these layers shown, even if they were hidden, and no others. A group brings its shown members."""
    inside, around = set(sheet.with_members(chosen)), {group for n in chosen for group in sheet.groups_of(n)}
    layers, bases = [], {}
    for number, layer in enumerate(sheet.layers):
        visible = number in chosen or number in around or (number in inside and layer.visible)
        if not layer.clipped:
            bases[layer.parent] = visible or (number in inside and number not in chosen)
        clipped = layer.clipped and bases.get(layer.parent, False)  # without its base, it shows whole
        layers.append(layer.but(visible=visible, clipped=clipped, reference=layer.reference and number not in chosen))
    return sheet.but(layers=tuple(layers))


def _is_on(layer: Layer) -> bool:
    return layer.visible and layer.opacity > 0


def _plan(sheet: Sheet, frame: int | None, references: bool) -> list[PlanItem]:
    """The layers as a tree, hidden ones too, since a z-index counts their rows."""
    groups: dict[int, list[PlanItem]] = {0: []}
    for number, layer in enumerate(sheet.layers):
        cel = PLAIN_CEL if frame is None else layer.cel(frame)
        shown = layer.visible and (references or not layer.reference)
        item = PlanItem(number, layer, combined_opacity(layer.opacity, cel.opacity) if shown else 0, cel.z_index)
        siblings = groups[layer.parent]
        (siblings[-1].clipped if layer.clipped and siblings else siblings).append(item)
        if layer.group:
            groups[layer.id] = item.members
    return _ordered(groups[0])


def _ordered(items: Sequence[PlanItem]) -> list[PlanItem]:
    """A z-index moves a cel by that many rows, which count those of open groups and their members, as in Aseprite."""
    rows = [(place, item) for place, item in enumerate(_rows(items, True)) if item]
    rows.sort(key=lambda row: (not row[1].layer.background, row[0] + row[1].z_index, row[1].z_index))
    for _, item in rows:
        if item.members or item.clipped:
            item.members, item.clipped = _ordered(item.members), _ordered(item.clipped)
    return [item for _, item in rows if item.members or not item.layer.group]


def _rows(items: Sequence[PlanItem], shown: bool) -> Iterator[PlanItem | None]:
    """None for a row that draws nothing itself. An opaque group that passes through gives way to its members."""
    for item in items:
        if item.layer.group and item.passes_through and item.layer.opacity == 255:
            yield None
            yield from _rows(item.members, shown and item.opacity > 0)
        else:
            yield item if shown and item.opacity else None
            yield from [None] * len(item.clipped)


def plan_layers(plan: Sequence[PlanItem]) -> Iterator[PlanItem]:
    """The items that are not groups, in the order in which they are drawn."""
    for item in plan:
        yield from plan_layers(item.members) if item.layer.group else (item,)
        yield from plan_layers(item.clipped)
