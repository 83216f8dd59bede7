"""Turns a sprite's layers into a sheet's, merging only those that the sheet cannot show as Aseprite does."""

from collections.abc import Iterator

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.limits import MAX_PIXELS
from core.base.progress import Progress
from core.compositor.blending import blend_onto, combined_opacity, faded
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels, Rgba
from core.importers.aseprite.cels import Cels
from core.importers.aseprite.order import DrawOrder
from core.importers.aseprite.parse import Sprite
from core.importers.sheet_layout import SheetLayout
from core.model.document import Document
from core.model.layer import BlendMode, Layer
from core.model.plane import Plane
from core.model.sheet import Arithmetic, Sheet

NORMAL = 0
_MOST_LAYERS = 256
_ROUNDING = 2  # levels in 255 by which two right ways to blend may differ


def sheet_of(sprite: Sprite, layout: SheetLayout, progress: Progress) -> tuple[Sheet, list[str]]:
    """The sheet, and notes on what was merged or left out."""
    drawn = [n for n, layer in enumerate(sprite.layers) if not (layer.group or layer.reference)]
    notes = ["Reference layers were left out."] if any(layer.reference for layer in sprite.layers) else []
    shown = [n for n in drawn if sprite.layers[n].visible]
    top, cause = max(_inexact(sprite, set(shown)), default=(-1, ""))
    if len(drawn) > max(1, min(_MOST_LAYERS, MAX_PIXELS // (layout.size.w * layout.size.h))):
        notes += ["Hidden layers were left out."] if shown != drawn else []
        drawn, top, cause = shown, len(sprite.layers), "so many would not fit in memory"
    merged = {n for n in shown if n <= top}
    sheet = _sheet(sprite, layout, drawn, merged, progress)
    if _rounds_otherwise(sheet, sprite, layout, set(shown), progress):
        merged, cause = set(shown), "their faint pixels would mix to other colours here"
        sheet = _sheet(sprite, layout, drawn, merged, progress)
    if len(merged) > 1:
        notes.append(f"{len(merged)} layers were merged into one, because {cause}.")
    if sprite.depth == 1 and not sheet.palette:
        notes.append("It was opened as RGBA, because one palette cannot show it exactly.")
    return sheet, notes


def _sheet(sprite: Sprite, layout: SheetLayout, drawn: list[int], merged: set[int], progress: Progress) -> Sheet:
    cels = Cels(sprite)
    kept = [n for n in drawn if n not in merged]
    palette, stand_in = (None, 0) if merged or not kept else _palette(sprite, cels, kept)
    planes = {n: layout.blank(sprite.clear_index if palette else None) for n in kept}
    flat = layout.blank() if merged or not kept else None
    for number, (frame, rect) in enumerate(zip(sprite.cels, layout.rects, strict=True)):
        progress.report(number, len(layout.rects))
        if flat is not None:
            _Merger(sprite, cels, number, merged, progress).draw(flat[rect.slices])
        for n, cel in frame.items():
            if n in planes and not (area := cels.area(n, cel)).empty:
                pixels = cels.stored(n, cel) if palette else faded(cels.rgba(number, n, cel), cel.opacity)
                if palette and sprite.layers[n].background:
                    pixels = np.where(pixels == sprite.clear_index, np.uint8(stand_in), pixels)
                planes[n][area.moved(rect.x, rect.y).slices] = pixels
    layers = {n: _layer(sprite, n, plane) for n, plane in planes.items()}
    if flat is not None:
        layers[max(merged, default=-1)] = Layer("Merged" if merged else "Layer 1", Plane(flat))
    if palette:
        used = max(int(plane.max()) for plane in planes.values())
        palette = (*palette, *[(0, 0, 0, 0)] * (used + 1 - len(palette)))
    return Sheet(tuple(layers[n] for n in sorted(layers)), palette)


def _rounds_otherwise(sheet: Sheet, sprite: Sprite, layout: SheetLayout, shown: set[int], progress: Progress) -> bool:
    """Aseprite rounds alpha before it mixes colours, which shifts them where faint pixels lie on faint ones."""
    upper = [layer for layer in sheet.layers if layer.visible][1:]
    if not upper:
        return False
    cels = Cels(sprite)
    for number, rect in enumerate(progress.through(layout.rects)):
        if any(layer.opacity < 255 or _is_soft(sheet.colours_of(layer.plane.read(rect))) for layer in upper):
            theirs, ours = np.zeros((rect.h, rect.w, 4), np.uint8), cut_out(Document(sheet), rect).stored
            _Merger(sprite, cels, number, shown, progress).draw(theirs)
            gaps = np.maximum(ours, theirs) - np.minimum(ours, theirs)
            if ((gaps > _ROUNDING) & (theirs[..., 3:] > 0)).any():
                return True
    return False


def _is_soft(rgba: Pixels) -> bool:
    return bool(((rgba[..., 3] > 0) & (rgba[..., 3] < 255)).any())


def _layer(sprite: Sprite, number: int, pixels: Pixels) -> Layer:
    layer = sprite.layers[number]
    return Layer(layer.name, Plane(pixels), layer.visible, layer.locked, layer.opacity)


def _inexact(sprite: Sprite, shown: set[int]) -> Iterator[tuple[int, str]]:
    """Layers that must be merged with all below them, and why."""
    lowest = min(shown, default=0)
    for number in shown:
        layer, groups = sprite.layers[number], [sprite.layers[group] for group in sprite.groups_of(number)]
        if layer.blend != NORMAL and number != lowest:
            yield number, f'"{layer.name}" has a blend mode'
        for group in groups:
            if group.blend != NORMAL or group.opacity < 255:
                yield number, f'the group "{group.name}" has its own blend mode or opacity'
    for frame, cels in enumerate(sprite.cels):
        if any(cel.z_index for cel in cels.values()):
            order = list(DrawOrder(sprite, frame, shown).layers())
            moved = (a for a, b in zip(sorted(order), order, strict=True) if a != b)
            yield from ((number, "a cel's z-index changes their order") for number in moved)


def _palette(sprite: Sprite, cels: Cels, kept: list[int]) -> tuple[tuple[Rgba, ...] | None, int]:
    """The palette, if one will do, and the entry that stands in for the clear index where the background is opaque."""
    first, clear, wanted = sprite.palettes[0], sprite.clear_index, set(kept)
    used = [
        (n, cel) for frame in sprite.cels for n, cel in frame.items() if n in wanted and not cels.area(n, cel).empty
    ]
    if sprite.depth != 1 or any(other != first for other in sprite.palettes) or any(c.opacity < 255 for _, c in used):
        return None, 0
    palette = [*first, *[(0, 0, 0, 0)] * (clear + 1 - len(first))]
    if all(sprite.layers[n].background for n in kept) and len(used) == len(sprite.cels):
        return tuple(palette), clear
    if any(sprite.layers[n].background and clear in cels.stored(n, cel) for n, cel in used):
        if any(cels.stored(n, cel).max() >= len(palette) for n, cel in used):  # the stand-in's index is in use
            return None, 0
        palette.append(palette[clear])
    palette[clear] = (*palette[clear][:3], 0)
    return (tuple(palette), len(palette) - 1) if len(palette) <= 256 else (None, 0)


class _Merger:
    """Draws one frame of some layers."""

    def __init__(self, sprite: Sprite, cels: Cels, frame: int, layers: set[int], progress: Progress) -> None:
        self._sprite, self._cels, self._frame, self._progress = sprite, cels, frame, progress
        self._order = DrawOrder(sprite, frame, layers)

    def draw(self, canvas: Pixels, group: int | None = None) -> None:
        frame = self._sprite.cels[self._frame]
        for number in self._order.members(group):
            self._progress.report(self._frame, len(self._sprite.cels))
            layer = self._sprite.layers[number]
            if layer.group:
                self._cels.spend(canvas.size)  # dearer than a cel: every open group holds a picture
                area = Rect(0, 0, canvas.shape[1], canvas.shape[0])
                pixels, opacity = np.zeros(canvas.shape, np.uint8), layer.opacity
                self.draw(pixels, number)
            elif (area := self._cels.area(number, frame[number])).empty:
                continue
            else:
                pixels = self._cels.rgba(self._frame, number, frame[number])
                opacity = combined_opacity(layer.opacity, frame[number].opacity)
            if layer.blend > 18:
                raise UserError(f"it uses blend mode {layer.blend}, which is newer than this version of Spriteloom")
            blend_onto(canvas[area.slices], pixels, list(BlendMode)[layer.blend], opacity, Arithmetic.ASEPRITE)
