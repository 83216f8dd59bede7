"""Encodes new pixels the way that an existing picture file is encoded."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile
from PIL.ExifTags import Base

from core.base.errors import UserError
from core.codecs.images import encoded
from core.codecs.png import chunks as png
from core.commands.inks import nearest, rgba_of
from core.imaging.pixels import ALPHA_BITS, Pixels, Rgba, as_rgba, as_words
from core.importers.images import animated, bmp, gif, kind_of, pillow
from core.importers.images.orientation import stated_change
from core.importers.images.rewrite import deep, metadata, pnm, tiff, webp
from core.importers.images.rewrite import png as png_parts
from core.model.document import Document
from core.model.sheet import Sheet

_PCX_BITS, _PCX_PLANES, _TGA_BITS = 3, 65, 16  # where the headers say so
_LOSSLESS = {"lossless": True, "exact": True}
_NO_LAYERS = "it holds layers or pages that Spriteloom cannot write; export the sheet instead"

Encode = Callable[[Pixels, tuple[Rgba, ...] | None], bytes]  # indices with a palette, else RGBA


@dataclass(frozen=True)
class Encoding:
    format: str  # as Pillow calls it
    name: str  # for the artist, such as "24-bit BMP"
    entries: int  # the most that its palette holds; 0 if it has none
    has_alpha: bool
    encode: Encode
    caveat: str = ""  # what changes besides the pixels
    deep: bool = False  # pixels that are unchanged and in their old places keep more than the sheet's 8 bits


def encoding_of(data: bytes, old: Document, new: Document, origins: Sequence[int | None] = ()) -> Encoding:
    """How to write the pixels of `new` in the way of the picture file `data`, which reads as `old`, with its metadata.

    An animation gets the frames and timing of `new`. A frame that has an origin keeps that old frame's stored delay.
    """
    change = None if old.frames else stated_change(_exif(data))
    stored = Sheet.of(_as_stored(old.sheet.layers[0].plane.read(), change), old.sheet.palette)
    encoding = _still(data, stored, change, keep_depth=not old.frames)
    if old.frames:
        encoding = _animated(data, encoding, new, origins)

    def encode(pixels: Pixels, palette: tuple[Rgba, ...] | None) -> bytes:
        return metadata.carried(encoding.format, data, encoding.encode(_as_stored(pixels, change), palette))

    return replace(encoding, encode=encode)


def _animated(data: bytes, still: Encoding, new: Document, origins: Sequence[int | None]) -> Encoding:
    if still.format == "GIF":
        join, stored = animated.joined_gif, [Fraction(patch.delay, 100) for patch in gif.parse(data)[1]]
    elif still.format == "PNG":
        join, stored = animated.joined_png, png_parts.delays(data)
        if next(kind for kind, _ in png.chunks(data) if kind in (b"fcTL", b"IDAT")) == b"IDAT":
            poster = "loses the still picture that it shows where it cannot be played"
            still = replace(still, caveat=", and ".join(filter(None, (still.caveat, poster))))
    else:
        join, stored = animated.joined_webp, webp.delays(data)
    rects, animation = [frame.rect for frame in new.frames.values()], new.animations[0]
    pairs = zip(animation.steps, origins or range(len(rects)), strict=True)
    delays = [step.duration if origin is None else stored[origin] for step, origin in pairs]

    def encode(pixels: Pixels, palette: tuple[Rgba, ...] | None) -> bytes:
        stills = [still.encode(pixels[rect.slices], palette) for rect in rects]
        return join(stills, rects[0].size, delays, animation.repeat)

    return replace(still, encode=encode)


def _still(data: bytes, old: Sheet, change: tuple[bool, int] | None, keep_depth: bool) -> Encoding:
    kind = kind_of(data[:18])
    if kind == "bmp":
        return _bmp(data)
    if data.startswith(png.SIGNATURE):
        return _png(data, old, keep_depth)
    if kind == "gif":
        return Encoding("GIF", "GIF", 256 * bool(old.palette), True, _gif)
    if kind == "qoi":
        mode = "RGBA" if data[12] == 4 else "RGB"
        return Encoding("QOI", f"{mode} QOI", 0, mode == "RGBA", partial(_by_pillow, "QOI", mode, {}))
    if data.startswith(b"8BPS"):
        raise UserError(_NO_LAYERS)
    with pillow.opened(io.BytesIO(data)) as image:
        if image.format == "MPO" or (image.format == "TIFF" and getattr(image, "is_animated", False)):
            raise UserError(_NO_LAYERS)
        if image.format == "PPM":
            return _pnm(data, old)
        if image.format == "TIFF" and (levels := deep.read_samples(data)) is not None:
            return _deep_tiff(_as_stored(levels, change), tiff.options(image), old)
        return _other(image, data, bool(old.palette))


def _exif(data: bytes) -> bytes:
    """What the picture was turned by when it was read."""
    if data.startswith(png.SIGNATURE):
        return bytes(dict(takewhile(lambda chunk: chunk[0] != b"IDAT", png.chunks(data))).get(b"eXIf", b""))
    if data.startswith((b"II", b"MM")):  # EXIF is a TIFF's own tags
        return data
    if kind_of(data[:18]) != "pillow":
        return b""
    with pillow.opened(io.BytesIO(data)) as image:
        return bytes(image.info.get("exif", b""))


def _as_stored(pixels: NDArray[Any], change: tuple[bool, int] | None) -> NDArray[Any]:
    """The file keeps its orientation tag, so upright pixels are turned back."""
    mirrored, turns = change or (False, 0)
    return np.ascontiguousarray(np.rot90(pixels, -turns)[:, :: -1 if mirrored else 1])


def _deep_tiff(old_levels: deep.Samples, options: dict[str, Any], old: Sheet) -> Encoding:
    def encode(rgba: Pixels, _: object) -> bytes:
        levels = deep.keep_untouched(deep.widened(rgba, old_levels.shape[2]), rgba, old_levels, _rgba(old))
        return tiff.encode_deep(levels, options)

    return Encoding("TIFF", "16-bit TIFF", 0, old_levels.shape[2] == 4, encode, deep=True)


def _pnm(data: bytes, old: Sheet) -> Encoding:
    is_deep = pnm.Header.of(data).top > 255
    return Encoding("PPM", "Netpbm", 0, False, lambda rgba, _: pnm.encode(rgba, data, _rgba(old)), deep=is_deep)


def _rgba(sheet: Sheet) -> Pixels:
    return sheet.colours_of(sheet.layers[0].plane.read())


def _bmp(data: bytes) -> Encoding:
    header = bmp.parse_header(data)
    if not header.bits:
        raise UserError("Spriteloom cannot write a BMP that has a PNG or JPEG inside it")
    entries, has_alpha = 1 << header.bits if header.bits <= 8 else 0, header.bits > 8 and bool(header.masks[3])
    return Encoding("BMP", f"{header.bits}-bit BMP", entries, has_alpha, partial(bmp.encode, like=header))


def _png(data: bytes, old: Sheet, keep_depth: bool) -> Encoding:
    header = png.Header.of(data)
    kinds = {png.GREY: "grey", png.RGB: "RGB", png.INDEXED: "indexed", png.GREY_ALPHA: "grey", png.RGBA: "RGBA"}
    has_alpha = header.kind not in (png.GREY, png.RGB) or any(kind == b"tRNS" for kind, _ in png.chunks(data))
    name, entries = f"{header.depth}-bit {kinds[header.kind]} PNG", (1 << header.depth) * (header.kind == png.INDEXED)
    plain = Encoding("PNG", name, entries, has_alpha, partial(png.encode, like=data))
    if header.depth < 16:
        return plain
    if not keep_depth:
        return replace(plain, caveat="was opened at 8 bits a channel, so the finer half of its 16 is lost")

    def encode(rgba: Pixels, _: object) -> bytes:
        coarse = plain.encode(rgba, None)
        levels = deep.keep_untouched(png_parts.samples(coarse), rgba, png_parts.samples(data), _rgba(old))
        return png_parts.with_samples(coarse, levels)

    return replace(plain, encode=encode, deep=True)


def _other(image: ImageFile.ImageFile, data: bytes, indexed: bool) -> Encoding:
    format, mode, caveat = str(image.format), image.mode, ""
    options: dict[str, Any] = {}
    if format == "JPEG":
        options |= {"qtables": getattr(image, "quantization", None), "subsampling": 0}
        options |= {"progressive": bool(image.info.get("progressive"))}
    elif format == "WEBP":
        options |= _LOSSLESS
        mode = "RGBA"  # it drops an alpha channel that is all solid, so lacking one is no choice of the artist's
    elif format == "TIFF":
        options |= tiff.options(image)
        bits = image.getexif().get(Base.BitsPerSample, 1)
        if mode != "1" and set(bits if isinstance(bits, tuple) else (bits,)) != {8}:
            caveat = "becomes a TIFF of 8 bits a channel"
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
