"""Makes a sparse layered document of layer and cel records."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from core.base.geometry import Point, Rect, Size
from core.base.limits import check_layer_count
from core.base.names import valid_text
from core.compositor.blending import combined_opacity
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels
from core.imaging.region import Region, RegionPixels
from core.importers.imported import Imported
from core.importers.layered.records import CelRecord, LayerRecord, every_layer
from core.importers.sheet_layout import SheetLayout
from core.importers.tags import uniquely_named
from core.model.animation import Animation
from core.model.document import Document
from core.model.layer import BlendMode, Layer, Overflow
from core.model.plane import Plane
from core.model.sheet import Arithmetic, Sheet


def imported_picture(path: Path, records: Sequence[LayerRecord], size: Size, notes: Sequence[str] = ()) -> Imported:
    """One canvas, as a plain sheet that has yet to be cut."""
    canvas = Rect(0, 0, *size)
    numbered = enumerate(every_layer(records), 1)
    outside = {id: art for id, record in numbered if 0 in record.cels and (art := _outside(record.cels[0], canvas))}
    return Imported(Document(_sheet_of(records, size, {0: canvas}, False)), tuple(notes), (path,), off_sheet=outside)


def imported_frames(
    path: Path,
    records: Sequence[LayerRecord],
    size: Size,
    count: int,
    animations: Sequence[Animation],
    notes: Sequence[str] = (),
) -> Imported:
    """`count` canvases, laid out on a sheet. A single one is a picture, unless it needs a frame for its z-indices."""
    if count == 1 and not any(cel.z_index for record in every_layer(records) for *_, cel in record.cels.values()):
        return imported_picture(path, records, size, notes)
    layout = SheetLayout([size] * count, animations)
    sheet = _sheet_of(records, layout.size, dict(enumerate(layout.rects)), True)
    return Imported(layout.document(sheet, uniquely_named(animations)), tuple(notes), (path,))


def flattened(records: Sequence[LayerRecord], size: Size, frame: int = 0) -> Pixels:
    """What the layers show in one frame, whatever the z-indices. Read-only."""
    return cut_out(Document(_sheet_of(records, size, {frame: Rect(0, 0, *size)}, False))).stored


def _sheet_of(records: Sequence[LayerRecord], size: Size, places: dict[int, Rect], with_cels: bool) -> Sheet:
    """`places` has the rectangles of the frames. Without cels there is one, and a cel's opacity joins its layer's."""
    check_layer_count(sum(1 for _ in every_layer(records)))
    blank, layers = Plane.filled(size, np.zeros(4, np.uint8)), list[Layer]()
    for record, parent in _with_parents(records, 0, layers):
        cels = {frame: cel for frame, cel in record.cels.items() if frame in places}
        group, opacity = record.members is not None, record.opacity
        if not with_cels and cels:
            opacity = combined_opacity(opacity, next(iter(cels.values())).cel.opacity)
        layer = Layer(
            valid_text(record.name) or ("Group" if group else "Layer"),
            blank.with_pieces(_piece(cel, places[frame]) for frame, cel in cels.items()),
            visible=record.visible,
            opacity=opacity,
            id=len(layers) + 1,
            parent=parent,
            group=group,
            blend=record.blend if group or record.blend is not BlendMode.PASS_THROUGH else BlendMode.NORMAL,
            clipped=record.clipped,
            **record.others,
        )
        if with_cels and cels:
            canvas = Rect(0, 0, *places[0].size)
            distinct = {(id(cel.pixels), cel.rect): cel for cel in cels.values()}  # linked cels share an overflow
            overflows = {key: _outside(cel, canvas) for key, cel in distinct.items()}
            layer = layer.with_cels(
                {frame: cel.but(overflow=overflows[id(pixels), rect]) for frame, (rect, pixels, cel) in cels.items()}
            )
        layers.append(layer)
    if all(layer.group for layer in layers):
        layers.append(Layer("Layer 1", blank, id=len(layers) + 1))
    return Sheet(tuple(layers), arithmetic=Arithmetic.STANDARD)


def _with_parents(records: Sequence[LayerRecord], parent: int, made: list[Layer]) -> Iterator[tuple[LayerRecord, int]]:
    """Each record with its group's id. The caller adds each one's layer to `made` before taking the next."""
    for record in records:
        yield record, parent
        yield from _with_parents(record.members or (), made[-1].id, made)


def _piece(cel: CelRecord, place: Rect) -> tuple[Point, Pixels]:
    inside = cel.rect.intersection(Rect(0, 0, *place.size))
    pixels = cel.pixels if inside == cel.rect else cel.pixels[inside.within(cel.rect).slices].copy()
    return inside.moved(*place.origin).origin, pixels


def _outside(cel: CelRecord, canvas: Rect) -> Overflow | None:
    if cel.rect.empty or cel.rect.intersection(canvas) == cel.rect:
        return None
    return Overflow.of(RegionPixels(Region(cel.rect, cel.pixels[..., 3] > 0), cel.pixels).without(Region.of(canvas)))
