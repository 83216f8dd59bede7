"""Photoshop's layers. The file's own flattened picture decides whether they can be shown as they are."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from psd_tools import PSDImage
from psd_tools.constants import ColorMode, Tag

from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.base.limits import check_layer_count
from core.base.progress import Progress
from core.codecs.psd import refusing_damage
from core.codecs.psd.colours import RgbConversion
from core.codecs.psd.flattened import check_layer_sizes
from core.codecs.psd.layers import drawn_alone, drawn_without, mask_levels, rect_of, stored_pixels
from core.compositor.blending import combined_opacity
from core.imaging.pixels import Pixels
from core.importers import images
from core.importers.imported import Imported
from core.importers.layered.builder import imported_picture
from core.importers.layered.merging import (
    clipping_runs,
    merge_note,
    merged_from_below,
    quoted,
    shown_names,
    without_shown,
    wrong_pixels,
)
from core.importers.layered.records import CelRecord, LayerRecord, check_depth, every_layer
from core.model.layer import BlendMode, UserData

_MODES = {mode.name.replace("COLOUR", "COLOR"): mode for mode in BlendMode} | {"LINEAR_DODGE": BlendMode.ADDITION}
_FILLS = ("solidcolorfill", "gradientfill", "patternfill")
_DRAWN_KINDS = ("pixel", "shape", "type", "smartobject", "group", "artboard", *_FILLS)  # the rest are adjustments
# In the order of Photoshop's numbers, from 1: red, orange, yellow, green, blue, violet, grey, and four newer ones.
_LABELS = "e5484d f08c2e e8c930 5bb450 4a90e2 9b6bdf 8e8e8e 3fc1b0 5c5ce0 d83790 c038cc"
_LOCKS_ALPHA, _LOCKS_PIXELS = 1, 2 | 1 << 31


def read(path: Path, progress: Progress) -> Imported:
    flat = images.read(path, progress)  # the picture that it stores
    with path.open("rb") as file, refusing_damage():
        if file.read(4) != b"8BPS":
            return flat
        file.seek(0)
        psd = PSDImage.open(file)
    flat = replace(flat, pages=())
    if not len(psd) or psd.color_mode in (ColorMode.INDEXED, ColorMode.BITMAP, ColorMode.MULTICHANNEL):
        return flat
    try:
        with refusing_damage():
            records, notes = _Reader(psd, progress).showing(flat.document.sheet.layers[0].plane.read())
    except UserError as error:
        return replace(flat, notes=(*flat.notes, f"Only its flattened picture was opened, not its layers: {error}."))
    imported = imported_picture(path, records, Size(*psd.size), (*flat.notes, *filter(None, [" ".join(notes)])))
    return replace(imported, document=imported.document.but(colour_space=flat.document.colour_space))


class _Reader:
    def __init__(self, psd: PSDImage, progress: Progress) -> None:
        self._psd, self._progress, self._conversion = psd, progress, RgbConversion(psd)
        self._done = 0
        self._count = sum(1 for _ in psd.descendants())
        check_layer_count(self._count)
        check_layer_sizes(psd.descendants())

    def showing(self, picture: Pixels) -> tuple[list[LayerRecord], list[str]]:
        """The least merged layers that show the picture, and what there is to say about them."""
        records, merged = [self._record(layer, ()) for layer in self._psd], list[str]()
        if wrong_pixels(records, picture).any():
            drawn = self._with_effects_drawn(records, merged)
            if merged and not wrong_pixels(drawn, picture).any():
                records = drawn
            else:
                records, merged = merged_from_below(records, picture, self._draw_without)
        notes = merge_note(merged)
        if plain := [record.name for record in every_layer(records) if record.inexact]:
            notes.append(f"Adjustments, effects and blend modes that change nothing now were left off {quoted(plain)}.")
        return records, notes

    def _record(self, layer: Any, groups: tuple[Any, ...]) -> LayerRecord:
        check_depth(len(groups))
        self._progress.report(self._done, self._count)
        locks, label = int(layer.tagged_blocks.get_data(Tag.PROTECTED_SETTING, 0)), int(layer.sheet_color)
        record = LayerRecord(
            layer.name.rstrip("\0"),
            visible=layer.visible,
            opacity=combined_opacity(layer.opacity, layer.fill_opacity),
            blend=_MODES.get(layer.blend_mode.name, BlendMode.NORMAL),
            clipped=layer.clipping,
            others={"locked": bool(locks & _LOCKS_PIXELS), "alpha_locked": bool(locks & _LOCKS_ALPHA)},
            inexact=_needs_backdrop(layer) or _needs_drawing(layer),
            source=layer,
        )
        self._done += 1
        if 0 < label <= len(labels := _LABELS.split()):
            red, green, blue = bytes.fromhex(labels[label - 1])
            record.others["user_data"] = UserData(colour=(red, green, blue, 255))
        if layer.is_group():
            record.members = [self._record(member, (*groups, layer)) for member in layer]
            record.others["collapsed"] = not layer.open_folder
        elif layer.has_pixels():
            record.cels[0] = _masked(stored_pixels(self._psd, layer, self._conversion), layer.bbox, (*groups, layer))
        return record

    def _with_effects_drawn(
        self, records: Sequence[LayerRecord], names: list[str], groups: tuple[Any, ...] = ()
    ) -> list[LayerRecord]:
        """Each layer or group that is inexact only within itself becomes plain pixels, and is added to `names`."""
        result: list[LayerRecord] = []
        for run in clipping_runs(records):
            base, layer = run[0], run[0].source
            if base.visible and self._is_drawn_alone(run):
                rect = rect_of(layer.effects_bbox).intersection(Rect(0, 0, *self._psd.size))
                with suppress(ImportError):  # psd-tools draws some effects with libraries that it may not have
                    pixels = np.zeros((0, 0, 4), np.uint8) if rect.empty else drawn_alone(layer, rect, self._conversion)
                    cel = _masked(pixels, (rect.x, rect.y, rect.right, rect.bottom), groups)
                    names += shown_names(run)
                    drawn = replace(base, cels={0: cel}, members=None, opacity=255, inexact=False)
                    run = [drawn, *without_shown(run, run)]
            elif base.visible and base.members:
                run = [replace(base, members=self._with_effects_drawn(base.members, names, (*groups, layer))), *run[1:]]
            result += run
        return result

    def _is_drawn_alone(self, run: Sequence[LayerRecord]) -> bool:
        base, layer = run[0], run[0].source
        if _needs_backdrop(layer):
            return False
        if _needs_drawing(layer) or any(record.inexact for record in every_layer(run[1:], True)):
            return True
        return base.blend is not BlendMode.PASS_THROUGH and self._reaches_below(base.members or ())

    def _reaches_below(self, records: Sequence[LayerRecord]) -> bool:
        return any(
            _needs_backdrop(base.source)
            or (base.blend is BlendMode.PASS_THROUGH and self._reaches_below(base.members or ()))
            for base, *_ in clipping_runs(records)
            if base.visible
        )

    def _draw_without(self, records: Sequence[LayerRecord]) -> Pixels:
        return drawn_without(self._psd, {id(record.source) for record in records}, self._conversion)


def _needs_backdrop(layer: Any) -> bool:
    """Whether it changes what is below it in a way that we lack."""
    return layer.kind not in _DRAWN_KINDS or layer.blend_mode.name not in _MODES


def _needs_drawing(layer: Any) -> bool:
    """Whether its stored pixels are not all that it shows. Those of a shape have its outline already."""
    outlined = layer.has_vector_mask() and layer.kind not in ("shape", *_FILLS)
    return bool(layer.has_effects() or outlined or (layer.kind in ("shape", *_FILLS) and not layer.has_pixels()))


def _masked(pixels: Pixels, box: Sequence[int], layers: Sequence[Any]) -> CelRecord:
    """The pixels through the masks of all these layers."""
    rect = rect_of(box)
    for layer in layers:
        if layer.has_mask() and not layer.mask.disabled:
            pixels[..., 3] = (pixels[..., 3] * mask_levels(layer, rect).astype(np.uint16) + 127) // 255
    return CelRecord.cropped(pixels, rect.origin)
