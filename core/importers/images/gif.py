"""GIF. Pillow only unpacks the pixels: its own frames lose the palette, and stay opaque after an opaque first one."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.limits import check_frame_count, check_size
from core.base.progress import Progress
from core.codecs.binary import CUT_SHORT, Cursor
from core.codecs.colour_spaces import rgb_profile
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Pixels, Rgba, Words, as_words
from core.importers.images.delays import as_played
from core.importers.images.pillow import covering
from core.importers.imported import Imported
from core.importers.layout import SheetLayout, check_area, played_in_order
from core.model.animation import MAX_REPEAT
from core.model.document import Document
from core.model.sheet import Sheet

_EXTENSION, _IMAGE, _TRAILER = 0x21, 0x2C, 0x3B
_CONTROL, _APPLICATION = 0xF9, 0xFF
_LOOPING = (b"NETSCAPE2.0\x01", b"ANIMEXTS1.0\x01")
_THEN_CLEAR, _THEN_RESTORE = 2, 3
_OLD_RESTORE = 4  # an early specification's number for it, which browsers honour
ICC_BLOCK = b"ICCRGBG1012"
_INTERLACED = 0x40


@dataclass(frozen=True)
class Patch:
    """What one frame draws over the last."""

    rect: Rect
    palette: bytes
    interlaced: bool
    code_size: int
    packed: memoryview
    disposal: int
    delay: int  # hundredths of a second
    transparent: int | None

    def unpack(self) -> Pixels:
        if self.rect.empty:
            return np.zeros((self.rect.h, self.rect.w), np.uint8)
        try:
            image = Image.frombytes("P", self.rect.size, bytes(self.packed), "gif", self.code_size, self.interlaced, -1)
        except ValueError as error:
            raise UserError(f"{CUT_SHORT} ({error})") from error
        return np.asarray(image)


class Parsed(NamedTuple):
    screen: Rect
    patches: list[Patch]
    repeat: int
    icc: bytes


def read(path: Path, progress: Progress) -> Imported:
    screen, patches, repeat, icc = parse(path.read_bytes())
    layout = SheetLayout([screen.size] * len(patches))
    check_area(sum(patch.rect.w * patch.rect.h for patch in patches))
    pictures = []
    for number, patch in enumerate(patches):
        progress.report(number, 2 * len(patches))
        pictures.append(patch.unpack())
    palette, clear = _shared_palette(screen, patches, pictures)
    pixels = layout.blank(clear if palette else None)
    for number, frame in enumerate(_frames(screen, patches, pictures, clear if palette else None)):
        progress.report(len(patches) + number, 2 * len(patches))
        (pixels if palette else as_words(pixels))[layout.rects[number].slices] = frame
    sheet = Sheet.of(pixels, palette and covering(palette, pixels))
    animation = played_in_order(path.stem, (as_played(Fraction(patch.delay, 100)) for patch in patches), repeat)
    document = layout.document(sheet, [animation]) if len(patches) > 1 else Document(sheet)
    return Imported(document.but(colour_space=ColourSpace(rgb_profile(icc))))


def parse(data: bytes) -> Parsed:
    cursor = Cursor(data)
    width, height, flags = cursor.fields("6xHHB2x")
    shared = _colour_table(cursor, flags)
    patches: list[Patch] = []
    repeat, control, icc = 1, (0, 0, 0), b""
    while cursor.left and (kind := cursor.byte()) != _TRAILER:
        if kind == _EXTENSION:
            label, content = cursor.byte(), b"".join(_blocks(cursor))
            if label == _CONTROL:
                control = Cursor(content).fields("BHB")
            elif label == _APPLICATION and content.startswith(_LOOPING):
                (again,) = Cursor(content).fields("12xH")
                repeat = again and min(again + 1, MAX_REPEAT)
            elif label == _APPLICATION and content.startswith(ICC_BLOCK):
                icc = content.removeprefix(ICC_BLOCK)
        elif kind == _IMAGE:
            *box, flags = cursor.fields("HHHHB")
            palette, code_size, start = _colour_table(cursor, flags) or shared, cursor.byte(), cursor.position
            _blocks(cursor)
            packed = memoryview(data)[start : cursor.position]
            options, delay, index = control
            disposal = options >> 2 & 7
            timing = _THEN_RESTORE if disposal == _OLD_RESTORE else disposal, delay, index if options & 1 else None
            patches.append(Patch(Rect(*box), palette, bool(flags & _INTERLACED), code_size, packed, *timing))
            check_frame_count(len(patches))
            control = 0, 0, 0
    if not patches:
        raise UserError(CUT_SHORT)
    screen = Rect(0, 0, max(width, patches[0].rect.right), max(height, patches[0].rect.bottom))
    check_size(*screen.size)
    return Parsed(screen, patches, repeat, icc)


def _colour_table(cursor: Cursor, flags: int) -> bytes:
    return bytes(cursor.take(6 << (flags & 7))) if flags & 0x80 else b""


def _blocks(cursor: Cursor) -> list[memoryview]:
    return [cursor.take(length) for length in iter(cursor.byte, 0)]


def _shared_palette(screen: Rect, patches: list[Patch], pictures: list[Pixels]) -> tuple[tuple[Rgba, ...] | None, int]:
    """The palette and its clear index, if one palette can show every frame."""
    first = patches[0]
    if any(patch.palette != first.palette for patch in patches):
        return None, 0
    table = first.palette
    palette = [(*colour, 255) for colour in zip(table[0::3], table[1::3], table[2::3], strict=True)]
    drawn: set[int] = set()
    for patch, picture in zip(patches, pictures, strict=True):
        drawn |= set(np.flatnonzero(Image.fromarray(picture).histogram()).tolist()) - {patch.transparent}
    named = [patch.transparent for patch in patches if patch.transparent is not None]
    clear = next((index for index in (*named, *range(len(palette), 256), *range(256)) if index not in drawn), None)
    covered = first.rect == screen and first.transparent is None and first.disposal != _THEN_RESTORE
    if covered and not any(patch.disposal == _THEN_CLEAR for patch in patches[:-1]):
        return tuple(palette) or None, 0
    if clear is None:
        return None, 0
    palette += [(0, 0, 0, 255)] * (clear + 1 - len(palette))
    palette[clear] = (*palette[clear][:3], 0)
    return tuple(palette), clear


def _frames(screen: Rect, patches: list[Patch], pictures: list[Pixels], clear: int | None) -> Iterator[np.ndarray]:
    """The screen after each patch: as indices if `clear` is one, else as words of RGBA."""
    canvas = np.full((screen.h, screen.w), clear or 0, np.uint32 if clear is None else np.uint8)
    for patch, picture in zip(patches, pictures, strict=True):
        part = patch.rect.intersection(screen)
        area, indices = canvas[part.slices], picture[: part.h, : part.w]
        before = area.copy() if patch.disposal == _THEN_RESTORE else clear or 0
        values: Pixels | Words = indices
        if clear is None:
            table = np.full((256, 4), (0, 0, 0, 255), np.uint8)
            table[: len(patch.palette) // 3, :3] = np.frombuffer(patch.palette, np.uint8).reshape(-1, 3)
            values = as_words(table)[indices]
        np.copyto(area, values, where=patch.transparent is None or indices != patch.transparent)
        yield canvas
        if patch.disposal in (_THEN_CLEAR, _THEN_RESTORE):
            area[:] = before
