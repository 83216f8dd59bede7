"""Writes PNG. Pillow's writer lacks most depths, and its files of sprites are much larger.

Exports use `png_of`, a sheet that is written back `encode_like`, and projects `deflate_band` and `join_bands`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Size
from core.base.progress import Progress
from core.codecs.binary import packed_rows
from core.codecs.bit_depth import Samples, keep_untouched, samples_of
from core.codecs.png.chunks import FULL_COLOUR, GREY, INDEXED, RGB, RGBA, PngHeader, chunk, chunks, png_file
from core.codecs.png.compression import EMPTY_LAST_BLOCK, DeflatedBand, open_band, zlib_stream
from core.codecs.png.filters import Filter, filtered
from core.codecs.png.metadata import colour_chunks
from core.codecs.png.packing import CHANNELS, Form, packed_pixels
from core.imaging.colour_space import ColourSpace
from core.imaging.palettes import Palette, exact_palette, palette_indices
from core.imaging.pixels import ALPHA_BITS, Bits, Pixels, Rgba, as_rgba, one_per_pixel

MOST_THOROUGH_FRAME_PIXELS = 2**22  # in all of an export's frames. With more, they should be written quickly
_PROJECT_LEVEL = 3
_FEW_PIXELS = 2**14  # in no more than these, a palette may cost more than it saves


def png_of(
    pixels: Pixels | Bits,
    palette: Sequence[Rgba] = (),
    space: ColourSpace | None = None,
    *,
    compact: bool = False,
    quick: bool = False,
    progress: Progress | None = None,
) -> bytes:
    """1-bit, grey, RGB or RGBA, as the array is; with a palette, 8-bit indices into it.

    With `compact`, RGBA may be stored with a palette or without alpha, if every pixel stays the same. It never becomes
    grey, which libGDX loads as a texture of another kind. `quick` takes a tenth of the time, for a larger file.
    """
    if palette:
        forms = [_form(pixels, INDEXED, 8, _palette_chunks(palette))]
    elif pixels.ndim == 2:
        forms = [_form(pixels, GREY, 1 if pixels.dtype == bool else 8)]
    elif pixels.shape[2] == 3:
        forms = [_form(pixels, RGB, 8)]
    else:
        forms = _compact_forms(np.asarray(pixels, np.uint8)) if compact else [_form(pixels, RGBA, 8)]
    form, packed = packed_pixels(forms, quick, progress or Progress())
    return png_file(form.header, colour_chunks(space) if space else b"", form.chunks, chunk(b"IDAT", packed))


def encode_like(
    like: bytes, pixels: Pixels, palette: Palette | None, old: tuple[Samples, Pixels] | None = None
) -> bytes:
    """With the colour type and depth of the file `like`. A palette must fit that depth.

    `old` is a 16-bit file's samples and the RGBA that they read as. Pixels that are unchanged keep those samples.
    """
    header = PngHeader.of(like)._replace(width=pixels.shape[1], height=pixels.shape[0], interlace=0)
    clear = next((bytes(content) for kind, content in chunks(like) if kind == b"tRNS" and not palette), b"")

    def rows(part: slice) -> Pixels:
        levels: NDArray[Any] = pixels[part] if palette else _samples(pixels[part], header, clear)
        if old:
            levels = keep_untouched(levels, pixels[part], old[0][part], old[1][part])
        return _rows(levels, header.depth)

    _, packed = packed_pixels([Form(header, rows)], quick=True, progress=Progress())  # the artist is waiting
    return png_file(header, _palette_chunks(palette or (), clear), chunk(b"IDAT", packed))


def deflate_band(pixels: Pixels) -> DeflatedBand:
    """Rows that can be replaced without deflating the rest of the picture again."""
    return open_band(filtered(pixels.reshape(len(pixels), -1), Filter.NONE).tobytes(), _PROJECT_LEVEL)


def join_bands(bands: Sequence[DeflatedBand], size: Size, is_rgba: bool) -> bytes:
    """An 8-bit file of RGBA, or else of grey."""
    header = PngHeader(*size, 8, RGBA if is_rgba else GREY, 0)
    return png_file(header, chunk(b"IDAT", zlib_stream(bands, EMPTY_LAST_BLOCK)))


def _form(pixels: Pixels | Bits, kind: int, depth: int, before: bytes = b"") -> Form:
    return Form(
        PngHeader(pixels.shape[1], len(pixels), depth, kind, 0), lambda part: _rows(pixels[part], depth), before
    )


def _compact_forms(rgba: Pixels) -> list[Form]:
    words, forms = one_per_pixel(rgba), []
    if (colours := exact_palette(words)) is not None:
        # Every row starts with its filter's number, usually 0. If the ground is 0 too, its runs go on across rows.
        edges, counts = np.unique(words[:, [0, -1]], return_counts=True)
        colours = colours[np.argsort(colours != edges[counts.argmax()], kind="stable")]
        indices, before = palette_indices(words, colours), _palette_chunks(as_rgba(colours).tolist())
        # Fewer bits are not always smaller: deflate then misses a repeat that starts within a byte.
        depths = [8, *[depth for depth in (1, 2, 4) if len(colours) <= 1 << depth][:2]]
        forms += [_form(indices, INDEXED, depth, before + chunk(FULL_COLOUR)) for depth in depths]
    if not forms or words.size <= _FEW_PIXELS:
        forms.append(_form(rgba, RGBA, 8))
        if words.min() >= ALPHA_BITS:
            forms.append(_form(rgba[..., :3], RGB, 8, chunk(FULL_COLOUR)))
    return forms


def _palette_chunks(palette: Sequence[Rgba], clear_colour: bytes = b"") -> bytes:
    table = b"".join(bytes(colour[:3]) for colour in palette)
    alphas = clear_colour or bytes(colour[3] for colour in palette).rstrip(b"\xff")
    return (table and chunk(b"PLTE", table)) + (alphas and chunk(b"tRNS", alphas))


def _samples(rgba: Pixels, header: PngHeader, clear: bytes) -> Samples:
    levels = samples_of(rgba, CHANNELS[header.kind], (1 << header.depth) - 1)
    if len(clear) == 2 * levels.shape[2]:  # one colour stands for clear
        levels[rgba[..., 3] < 128] = np.frombuffer(clear, ">u2")
    return levels


def _rows(levels: NDArray[Any], depth: int) -> Pixels:
    flat = levels.reshape(len(levels), -1)
    if depth == 16:
        return np.ascontiguousarray(flat, ">u2").view(np.uint8)
    return packed_rows(flat, depth)
