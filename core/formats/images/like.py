"""Encodes new pixels the way that an existing picture file is encoded."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PIL import Image, ImageFile

from core.base.errors import Refusal
from core.base.pixels import ALPHA_BITS, Pixels, Rgba, as_rgba, as_words
from core.colour.inks import nearest, rgba_of
from core.export.images import encoded
from core.formats.images import animated, bmp, kind_of, pillow, png
from core.model.document import Document

_PCX_BITS, _PCX_PLANES, _TGA_BITS = 3, 65, 16  # where the headers say so
_LOSSLESS = {"lossless": True, "exact": True}


@dataclass(frozen=True)
class Encoding:
    name: str  # for the artist, such as "24-bit BMP"
    entries: int  # the most that its palette holds; 0 if it has none
    has_alpha: bool
    encode: Callable[[Pixels, tuple[Rgba, ...] | None], bytes]  # indices with a palette, else RGBA
    caveat: str = ""  # what changes besides the pixels


def encoding_of(data: bytes, document: Document) -> Encoding:
    """`data` is a picture file, and `document` what it reads as. An animation's frames keep their places and timing."""
    still = _still(data, document.sheet.palette is not None)
    if not document.frames:
        return still
    rects, join = [frame.rect for frame in document.frames.values()], animated.joined_webp
    if kind_of(data[:6]) == "gif":
        join = animated.joined_gif
    elif data.startswith(png.SIGNATURE):
        join = animated.joined_png
        if next(kind for kind, _ in png.chunks(data) if kind in (b"fcTL", b"IDAT")) == b"IDAT":
            still = replace(still, caveat="loses the still picture that it shows where it cannot be played")
    else:
        still = replace(still, encode=partial(_by_pillow, "WEBP", "RGBA", _LOSSLESS))

    def encode(pixels: Pixels, palette: tuple[Rgba, ...] | None) -> bytes:
        stills = [still.encode(pixels[rect.slices], palette) for rect in rects]
        return join(stills, rects[0].size, document.animations[0])

    return replace(still, encode=encode)


def _still(data: bytes, indexed: bool) -> Encoding:
    kind = kind_of(data[:6])
    if kind == "bmp":
        return _bmp(data)
    if data.startswith(png.SIGNATURE):
        return _png(data)
    if kind == "gif":
        return Encoding("GIF", 256 * indexed, True, _gif)
    if kind == "qoi":
        mode = "RGBA" if data[12] == 4 else "RGB"
        return Encoding(f"{mode} QOI", 0, mode == "RGBA", partial(_by_pillow, "QOI", mode, {}))
    with pillow.opened(io.BytesIO(data)) as image:
        return _other(image, data, indexed)


def _bmp(data: bytes) -> Encoding:
    header = bmp.parse_header(data)
    if not header.bits:
        raise Refusal("Spriteloom cannot write a BMP that has a PNG or JPEG inside it")
    entries, has_alpha = 1 << header.bits if header.bits <= 8 else 0, header.bits > 8 and bool(header.masks[3])
    return Encoding(f"{header.bits}-bit BMP", entries, has_alpha, partial(bmp.encode, like=header))


def _png(data: bytes) -> Encoding:
    header = png.Header.of(data)
    kinds = {png.GREY: "grey", png.RGB: "RGB", png.INDEXED: "indexed", png.GREY_ALPHA: "grey", png.RGBA: "RGBA"}
    has_alpha = header.kind not in (png.GREY, png.RGB) or any(kind == b"tRNS" for kind, _ in png.chunks(data))
    return Encoding(
        f"{header.depth}-bit {kinds[header.kind]} PNG",
        1 << header.depth if header.kind == png.INDEXED else 0,
        has_alpha,
        partial(png.encode, like=data),
        "was opened at 8 bits a channel, so the finer half of its 16 is lost" if header.depth == 16 else "",
    )


def _other(image: ImageFile.ImageFile, data: bytes, indexed: bool) -> Encoding:
    format, mode, caveat = str(image.format), image.mode, ""
    if format in ("PSD", "MPO") or (format == "TIFF" and getattr(image, "is_animated", False)):
        raise Refusal("it holds layers or pages that Spriteloom cannot write; export the sheet instead")
    options: dict[str, Any] = {key: image.info[key] for key in ("icc_profile", "dpi") if image.info.get(key)}
    if format == "JPEG":
        options |= {"qtables": getattr(image, "quantization", None), "subsampling": 0}
    elif format == "WEBP":
        options |= _LOSSLESS
        mode = "RGBA"  # it drops an alpha channel that is all solid, so lacking one is no choice of the artist's
    elif format == "TIFF":
        options |= {"compression": "raw" if image.info.get("compression") == "raw" else "tiff_lzw"}
    elif format == "TGA":
        options |= {"rle": image.info.get("compression") == "tga_rle", "orientation": image.info["orientation"]}
        caveat = "becomes a 32-bit TGA" if data[_TGA_BITS] in (15, 16) and mode == "RGBA" else ""
    elif format == "PCX" and 1 < data[_PCX_BITS] * data[_PCX_PLANES] < 8:
        caveat = "becomes an 8-bit PCX"
    if mode not in ("1", "L", "LA", "P", "RGB", "RGBA"):
        mode, caveat = "RGB", "becomes RGB of 8 bits a channel"
    has_alpha = mode.endswith("A") or (format == "TGA" and image.palette is not None and image.palette.mode == "RGBA")
    return Encoding(
        format,
        256 * indexed,
        has_alpha,
        partial(_by_pillow, format, "RGBA" if has_alpha and indexed else mode, options),
        caveat,
    )


def _by_pillow(
    format: str, mode: str, options: dict[str, Any], pixels: Pixels, palette: tuple[Rgba, ...] | None
) -> bytes:
    """With a palette, `mode` says only whether its entries have alpha."""
    image = Image.fromarray(pixels)
    if palette is None:
        return encoded(image.convert(mode, dither=Image.Dither.NONE), format, **options)
    channels = 4 if mode == "RGBA" else 3
    image.putpalette(b"".join(bytes(colour[:channels]) for colour in palette), "RGBA"[:channels])
    return encoded(image, format, **options)


def _gif(pixels: Pixels, palette: tuple[Rgba, ...] | None) -> bytes:
    if palette is None:  # each frame has its own: the commonest colours, after one for clear
        words = np.where(pixels[..., 3] < 128, np.uint32(0), as_words(pixels) | ALPHA_BITS)
        colours, places, counts = np.unique(words, return_inverse=True, return_counts=True)
        chosen = as_rgba(colours[np.lexsort((-counts, colours != 0))[:256]])
        pixels, palette = nearest(as_rgba(colours), chosen).astype(np.uint8)[places], tuple(map(rgba_of, chosen))
    options: dict[str, Any] = {"optimize": False, "interlace": False}
    if clear := [entry for entry, colour in enumerate(palette) if colour[3] == 0]:
        options["transparency"] = clear[0]
    return _by_pillow("GIF", "RGB", options, pixels, palette)
