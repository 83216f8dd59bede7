"""A sprite's layers as a sheet's."""

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.limits import MAX_GROUP_DEPTH
from core.base.names import valid_text
from core.base.progress import Progress, SubProgress
from core.codecs.aseprite.records import GREY, AseLayer, AseSprite, FileFlag, LayerFlag, LayerKind
from core.importers.aseprite.cels import Cels, user_data_of
from core.importers.sheet_layout import SheetLayout
from core.model.layer import BlendMode, Layer
from core.model.plane import Plane
from core.model.sheet import Sheet

BLEND_MODES = [mode for mode in BlendMode if mode is not BlendMode.PASS_THROUGH]  # by Aseprite's numbers
HSL_MODES = BlendMode.HUE, BlendMode.SATURATION, BlendMode.COLOUR, BlendMode.LUMINOSITY


def sheet_of(sprite: AseSprite, layout: SheetLayout, progress: Progress) -> Sheet:
    cels = Cels(sprite, SubProgress(progress, 0, 2))
    clear = sprite.clear_index if cels.palette else None
    blank = Plane.filled(layout.size, np.array((0, 0, 0, 0) if clear is None else clear, np.uint8))
    layers, open_groups = [], list[int]()
    for number, own in enumerate(SubProgress(progress, 1, 2).through(sprite.layers)):
        del open_groups[own.level :]
        layer = _layer(sprite, own, blank).but(id=number + 1, parent=open_groups[-1] if open_groups else 0)
        if layer.group:
            open_groups.append(layer.id)
            if len(open_groups) > MAX_GROUP_DEPTH:
                raise UserError(f"its layer groups are nested more than {MAX_GROUP_DEPTH} deep")
        pieces, records = [], {}
        for frame, at, pixels, record in cels.of_layer(number):
            records[frame], rect = record, layout.rects[frame]
            if pixels is not None:
                pieces.append((Point(rect.x + at.x, rect.y + at.y), pixels))
        if len(sprite.layers) == 1 and not layer.group:
            whole = layout.blank(clear)
            for at, pixels in pieces:
                whole[Rect(*at, pixels.shape[1], pixels.shape[0]).slices] = pixels
            layers.append(layer.but(plane=Plane(whole)).with_cels(records))
        else:
            layers.append(layer.but(plane=blank.with_pieces(pieces)).with_cels(records))
    if all(layer.group for layer in layers):
        layers.append(Layer("Layer 1", blank))
    return Sheet(tuple(layers), cels.palette)


def blending_of(sprite: AseSprite, layer: AseLayer) -> tuple[BlendMode, int]:
    """The blend mode and the opacity with which Aseprite draws it."""
    if layer.kind == LayerKind.GROUP and not sprite.flags & FileFlag.GROUPS_BLEND:
        return BlendMode.PASS_THROUGH, 255
    if layer.flags & LayerFlag.BACKGROUND:
        return BlendMode.NORMAL, 255
    if layer.blend >= len(BLEND_MODES):
        raise UserError(f"it uses blend mode {layer.blend}, which is newer than this version of Spriteloom")
    blend = BLEND_MODES[layer.blend]
    if sprite.depth == GREY and blend in HSL_MODES:  # grey has no hue
        blend = BlendMode.NORMAL
    return blend, layer.opacity if sprite.flags & FileFlag.LAYER_OPACITY else 255


def _layer(sprite: AseSprite, layer: AseLayer, plane: Plane) -> Layer:
    (blend, opacity), group = blending_of(sprite, layer), layer.kind == LayerKind.GROUP
    return Layer(
        valid_text(layer.name),
        plane,
        visible=bool(layer.flags & LayerFlag.VISIBLE),
        locked=not layer.flags & LayerFlag.EDITABLE,
        opacity=opacity,
        group=group,
        blend=blend,
        background=bool(layer.flags & LayerFlag.BACKGROUND) and not group,
        reference=bool(layer.flags & LayerFlag.REFERENCE),
        collapsed=bool(layer.flags & LayerFlag.COLLAPSED),
        user_data=user_data_of(layer.user_data),
    )
