"""A layer and its cels as records."""

from dataclasses import replace
from uuid import NAMESPACE_OID, uuid5

from core.base.errors import UserError
from core.base.geometry import ORIGIN
from core.codecs.aseprite.images import packed_image, precise_bounds
from core.codecs.aseprite.records import INDEXED, AseCel, AseLayer, AseUserData, CelKind, LayerFlag, LayerKind
from core.exporters.writers.aseprite.colours import Colours
from core.exporters.writers.aseprite.kept_cels import KeptCels
from core.exporters.writers.aseprite.original import Original
from core.exporters.writers.aseprite.placed import PlacedLayer
from core.importers.aseprite.cels import user_data_of
from core.importers.aseprite.layers import BLEND_MODES, blending_of
from core.model.animation import Step
from core.model.layer import BlendMode, Layer, UserData

_KNOWN_FLAGS = sum(LayerFlag)


def layer_record(layer: Layer, level: int, tilemap: bool, original: Original, same_rules: bool) -> AseLayer:
    """With `same_rules`, the file reads a blend mode and an opacity as the original did."""
    own = original.layer(layer.id)
    record = replace(own) if own else AseLayer("", uuid=uuid5(NAMESPACE_OID, f"{layer.id} {layer.name!r}").bytes)
    solid = layer.background and (layer.blend, layer.opacity) == (BlendMode.NORMAL, 255)
    flags = {
        LayerFlag.VISIBLE: layer.visible,
        LayerFlag.EDITABLE: not layer.locked,
        LayerFlag.BACKGROUND: solid,
        LayerFlag.COLLAPSED: layer.collapsed,
        LayerFlag.REFERENCE: layer.reference,
    }
    record.flags = record.flags & ~_KNOWN_FLAGS | sum(flag for flag, is_set in flags.items() if is_set)
    same_kind = own and same_rules and bool(own.flags & LayerFlag.BACKGROUND) == solid
    if not (own and same_kind and blending_of(original.sprite, own) == (layer.blend, layer.opacity)):
        record.blend, record.opacity = (
            BLEND_MODES.index(layer.blend) if layer.blend in BLEND_MODES else 0,
            layer.opacity,
        )
    if layer.group or tilemap or record.kind in (LayerKind.GROUP, LayerKind.TILEMAP):
        record.kind = LayerKind.GROUP if layer.group else LayerKind.TILEMAP if tilemap else LayerKind.IMAGE
    return replace(record, name=layer.name, level=level, user_data=_user_data(layer.user_data, record.user_data))


def cel_records(
    layer: PlacedLayer, steps: list[Step], colours: Colours, original: Original, kept: KeptCels | None
) -> tuple[dict[int, AseCel], bool]:
    """The cels by frame number, and whether they are a tilemap's, which all are or none is."""
    own, found = original.layer(layer.layer.id), dict[int, AseCel | None]()
    if kept:
        known = dict[object, AseCel | None]()
        for number, cel in layer.cels.items():
            if (key := (cel.art, cel.link, id(colours.palettes[number]))) not in known:
                known[key] = kept.find(cel.art, steps[number].frame, number)
            found[number] = known[key]
    tilemap = bool(kept and own and own.kind == LayerKind.TILEMAP and all(found.values()))
    if not tilemap:
        found = {number: cel for number, cel in found.items() if cel and cel.image.kind != CelKind.TILES}
    if own and own.flags & LayerFlag.REFERENCE and not layer.layer.reference:
        found = {}
    return _linked(layer, steps, colours, original, found), tilemap


def _linked(
    layer: PlacedLayer, steps: list[Step], colours: Colours, original: Original, found: dict[int, AseCel | None]
) -> dict[int, AseCel]:
    cels, firsts = dict[int, AseCel](), dict[object, int]()
    by_palette = colours.depth == INDEXED and any(palette is not colours.palettes[0] for palette in colours.palettes)
    for number, (art, record, link) in layer.cels.items():
        kept = found.get(number)
        if by_palette:  # cels that were linked across palettes are not linked on the sheet
            link = (id(kept.image), kept.at) if kept else (art, link, id(colours.palettes[number]))
        first = firsts.setdefault((None if by_palette else art, link, record.opacity, record.user_data), number)
        if first != number:
            cels[number] = replace(cels[first], link=first, z_index=record.z_index, user_data=None)
            continue
        own = original.cel(layer.layer.id, steps[number].frame)
        if not (cel := kept):
            image = packed_image(colours.stored(art, number, layer.layer.background))
            extra = precise_bounds(art.rect) if art and layer.layer.reference else None
            cel = AseCel(image, art.at if art else ORIGIN, extra=extra, reserved=own.reserved if own else bytes(5))
        if not all(-(2**15) <= side < 2**15 for side in cel.at) or max(cel.image.size) >= 2**16:
            raise UserError(f'"{layer.layer.name}" has art more than 32,767 pixels out, which Aseprite cannot place')
        data = _user_data(record.user_data, own.user_data if own else None)
        cels[number] = replace(cel, opacity=record.opacity, z_index=record.z_index, user_data=data)
    return cels


def _user_data(data: UserData, own: AseUserData | None) -> AseUserData | None:
    """The original's properties stay, whatever became of its text and colour."""
    if user_data_of(own) == data:
        return own
    return replace(own or AseUserData(), text=data.text or None, colour=data.colour)
