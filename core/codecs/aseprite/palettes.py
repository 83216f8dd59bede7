"""The three kinds of palette chunk."""

from core.base.errors import UserError
from core.codecs.aseprite.fields import pack, pack_text, read_text
from core.codecs.aseprite.records import OPAQUE_BLACK, AsePalette, Chunk, ChunkKind
from core.codecs.binary import Cursor
from core.imaging.pixels import Rgba

PALETTE_KINDS = ChunkKind.PALETTE, ChunkKind.OLD_PALETTE, ChunkKind.OLDEST_PALETTE
_MOST_PALETTES = 4096  # of 256 colours; each is kept whole, however little of it changes


class PaletteReader:
    """Follows a file's palette from chunk to chunk."""

    def __init__(self, length: int) -> None:
        self.palette = AsePalette((OPAQUE_BLACK,) * length)
        self._entries = 0
        self._has_new_kind = False

    def read(self, kind: int, chunk: Cursor) -> None:
        known = len(self.palette.colours)
        if kind == ChunkKind.PALETTE:
            length, entries, names = _entries(chunk)
            if length or entries:
                self._has_new_kind = True
                self._change(length or known, entries, names)
        elif not self._has_new_kind:
            entries = _old_entries(chunk, 255 if kind == ChunkKind.OLD_PALETTE else 63)
            self._change(max(known, max(entries, default=-1) + 1), entries, {})

    def _change(self, length: int, entries: dict[int, Rgba], names: dict[int, str]) -> None:
        self._entries += max(length, 256)
        if self._entries > 256 * _MOST_PALETTES:
            raise UserError(f"its palettes are past the limit of {_MOST_PALETTES:,} of 256 colours")
        known = dict(enumerate(self.palette.colours)) | entries
        names = {index: name for index, name in self.palette.names.items() if index not in entries} | names
        self.palette = AsePalette(tuple(known.get(index, OPAQUE_BLACK) for index in range(length)), names)


def palette_chunk(palette: AsePalette) -> Chunk:
    count, names = len(palette.colours), palette.names
    entries = (
        pack("H4B", index in names, *colour) + (pack_text(names[index]) if index in names else b"")
        for index, colour in enumerate(palette.colours)
    )
    return Chunk(ChunkKind.PALETTE, pack("III8x", count, 0, max(count - 1, 0)) + b"".join(entries))


def _entries(chunk: Cursor) -> tuple[int, dict[int, Rgba], dict[int, str]]:
    length, first, last = chunk.fields("III8x")
    entries, names = {}, {}
    for index in range(first, last + 1) if length or chunk.left else ():
        flags, red, green, blue, alpha = chunk.fields("H4B")
        entries[index] = red, green, blue, alpha
        if flags & 1:
            names[index] = read_text(chunk)
    return length, entries, names


def _old_entries(chunk: Cursor, brightest: int) -> dict[int, Rgba]:
    entries, index = {}, 0
    for _ in range(chunk.fields("H")[0]):
        index += chunk.byte()
        for _ in range(chunk.byte() or 256):
            red, green, blue = (min(255, round(level * 255 / brightest)) for level in chunk.take(3))
            entries[index] = red, green, blue, 255
            index += 1
    return entries
