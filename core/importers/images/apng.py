"""APNG. Pillow only unpacks the frames: it would blend palette indices, and clear to black or to entry 0."""

import io
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.limits import check_frame_count
from core.base.progress import Progress
from core.codecs.binary import CUT_SHORT, Cursor
from core.codecs.png import chunks as png
from core.compositor.cutout import source_over
from core.imaging.pixels import Rgba
from core.importers.images import pillow
from core.importers.images.delays import as_played
from core.importers.imported import Imported
from core.importers.layout import SheetLayout, played_in_order, with_clear_entry
from core.model.animation import MAX_REPEAT
from core.model.sheet import Sheet

_THEN_CLEAR, _THEN_RESTORE = 1, 2


@dataclass(frozen=True)
class _Patch:
    rect: Rect
    duration: Fraction
    disposal: int
    blends: bool
    packed: list[memoryview] = field(default_factory=list)


def read(data: bytes, name: str, progress: Progress) -> Imported:
    header = png.Header.of(data)
    screen = Rect(0, 0, header.width, header.height)
    patches, colours, repeat = _parse(data, screen)
    layout = SheetLayout([screen.size] * len(patches))

    def unpacked(patch: _Patch) -> Sheet:
        still = png.still(header._replace(width=patch.rect.w, height=patch.rect.h), colours, patch.packed)
        return pillow.decode(io.BytesIO(still))

    palette, clear = _shared_palette(unpacked(patches[0]).palette, patches, screen)
    pixels = layout.blank(clear)
    canvas = pixels[layout.rects[0].slices].copy()
    for number, (patch, rect) in enumerate(zip(patches, layout.rects, strict=True)):
        progress.report(number, len(patches))
        sheet, area = unpacked(patch), canvas[patch.rect.slices]
        stored = sheet.layers[0].plane.read()
        before = area.copy() if patch.disposal == _THEN_RESTORE else clear or 0
        if palette:
            np.copyto(area, stored, where=not patch.blends or sheet.colours_of(stored)[..., 3] > 0)
        else:
            area[:] = source_over(area, sheet.colours_of(stored)) if patch.blends else sheet.colours_of(stored)
        pixels[rect.slices] = canvas
        if patch.disposal in (_THEN_CLEAR, _THEN_RESTORE):
            area[:] = before
    animation = played_in_order(name, (patch.duration for patch in patches), min(repeat, MAX_REPEAT))
    document = layout.document(Sheet.of(pixels, palette and pillow.covering(palette, pixels)), [animation])
    return Imported(document)


def _parse(data: bytes, screen: Rect) -> tuple[list[_Patch], dict[bytes, bytes], int]:
    """The frames, the chunks that give their colours, and the number of plays. A poster before them is no frame."""
    patches: list[_Patch] = []
    colours: dict[bytes, bytes] = {}
    count = repeat = 0
    for kind, content in png.chunks(data):
        if kind == b"acTL":
            count, repeat = Cursor(content).fields("II", ">")
            check_frame_count(count)
        elif kind in (b"PLTE", b"tRNS"):
            colours[kind] = bytes(content)
        elif kind == b"fcTL" and len(patches) < count:
            w, h, x, y, delay, per_second, disposal, blend = Cursor(content).fields("4x4IHHBB", ">")
            if (rect := Rect(x, y, w, h)).empty or rect.intersection(screen) != rect:
                raise UserError(f"the file is damaged: frame {len(patches)} lies outside the picture")
            duration = as_played(Fraction(delay, per_second or 100))
            patches.append(_Patch(rect, duration, disposal, bool(blend and patches)))
        elif kind in (b"IDAT", b"fdAT") and patches:
            patches[-1].packed.append(content[4:] if kind == b"fdAT" else content)
    if not patches or len(patches) < count:
        raise UserError(CUT_SHORT)
    return patches, colours, repeat


def _shared_palette(
    palette: tuple[Rgba, ...] | None, patches: list[_Patch], screen: Rect
) -> tuple[tuple[Rgba, ...] | None, int | None]:
    """The palette and its clear entry, unless blending makes colours that it lacks."""
    if not palette or (any(p.blends for p in patches) and any(0 < colour[3] < 255 for colour in palette)):
        return None, None
    covered = patches[0].rect == screen and not any(patch.disposal for patch in patches[:-1])
    return (palette, 0) if covered and all(colour[3] for colour in palette) else with_clear_entry(palette)
