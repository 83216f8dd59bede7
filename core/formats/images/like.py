"""Encodes new pixels the way that an existing picture file is encoded."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PIL import Image, ImageFile

from core.errors import Refusal
from core.export.images import encoded
from core.formats.images import bmp, kind_of, pillow, png
from core.pixels import Pixels, Rgba

_PCX_BITS, _PCX_PLANES, _TGA_BITS = 3, 65, 16  # where the headers say so


@dataclass(frozen=True)
class Encoding:
    name: str  # for the artist, such as "24-bit BMP"
    entries: int  # the most that its palette holds; 0 if it has none
    has_alpha: bool
    encode: Callable[[Pixels, tuple[Rgba, ...] | None], bytes]  # indices with a palette, else RGBA
    caveat: str = ""  # what changes besides the pixels


def encoding_of(data: bytes, indexed: bool) -> Encoding:
    """`data` is a still picture that has been read, and was `indexed` or not."""
    kind = kind_of(data[:6])
    if kind == "bmp":
        return _bmp(data)
    if data.startswith(png.SIGNATURE):
        return _png(data)
    if kind == "gif":
        return Encoding("GIF", 256 * indexed, True, partial(_by_pillow, "GIF", "RGBA", {"optimize": False}))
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
    if format in ("PSD", "MPO") or getattr(image, "n_frames", 1) > 1:
        raise Refusal("it holds layers or pages that Spriteloom cannot write; export the sheet instead")
    options: dict[str, Any] = {key: image.info[key] for key in ("icc_profile", "dpi") if image.info.get(key)}
    if format == "JPEG":
        options |= {"qtables": getattr(image, "quantization", None), "subsampling": 0}
    elif format == "WEBP":
        options |= {"lossless": True, "exact": True}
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
    soft = mode == "RGBA" and format != "GIF"
    image.putpalette(b"".join(bytes(colour if soft else colour[:3]) for colour in palette), "RGBA" if soft else "RGB")
    if format == "GIF" and (clear := [entry for entry, colour in enumerate(palette) if colour[3] == 0]):
        options = options | {"transparency": clear[0]}
    return encoded(image, format, **options)
