"""Encodes new pixels in the format, depth and compression of an existing picture file, and with its metadata."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from PIL import Image, ImageFile
from PIL.ExifTags import Base

from core.base.errors import UserError
from core.base.geometry import Rect
from core.codecs import jpeg, pillow, pnm, tga, tiff, webp
from core.codecs.bit_depth import Samples, keep_untouched, samples_of
from core.codecs.bmp import metadata as bmp_metadata
from core.codecs.bmp import pixels as bmp
from core.codecs.gif import blocks as gif_blocks
from core.codecs.gif import frames as gif
from core.codecs.images import format_of
from core.codecs.orientation import as_stored
from core.codecs.png import animation as apng
from core.codecs.png import chunks as png
from core.codecs.png import metadata as png_metadata
from core.codecs.png.reading import read_samples
from core.codecs.png.writing import encode_like, png_of
from core.codecs.records import EncodedFrame, StillPicture
from core.imaging.palettes import Palette
from core.imaging.pixels import Pixels

# The modules with each format's `metadata` and `copy_metadata`; and the formats whose metadata is one header field.
_METADATA = {"BMP": bmp_metadata, "GIF": gif_blocks, "PNG": png_metadata, "WEBP": webp}
_METADATA |= {"JPEG": jpeg, "PPM": pnm, "TGA": tga, "TIFF": tiff}
_HEADER_FIELDS = {"PCX": slice(12, 16), "QOI": slice(13, 14)}  # the resolution; the colour space
_ANIMATIONS = {"GIF": gif, "PNG": apng, "WEBP": webp}  # the modules with `delays` and `join_frames`
_PCX_BITS, _PCX_PLANES, _TGA_BITS, _QOI_CHANNELS = 3, 65, 16, 12  # where the headers say so
_NO_LAYERS = "it holds layers or pages that Spriteloom cannot write; export the sheet instead"


@dataclass(frozen=True)
class Encoding:
    name: str  # for the artist, such as "24-bit BMP"
    entries: int  # the most that its palette holds; 0 if it has none
    has_alpha: bool
    encode: Callable[[Pixels, Palette | None], bytes]  # indices with a palette, else RGBA
    caveat: str = ""  # what changes besides the pixels
    deep: bool = False  # pixels that are unchanged and in their old places keep more than the sheet's 8 bits


def still_encoding(data: bytes, old: StillPicture) -> Encoding:
    """For replacing the still picture file `data`, which decodes as `old`."""
    exif = _exif(data)  # the file keeps its orientation tag, so upright pixels are turned back
    still = _without_metadata(data, StillPicture(as_stored(old.pixels, exif), old.palette), exif, keep_depth=True)
    return replace(still, encode=lambda new, palette: _copy_metadata(data, still.encode(as_stored(new, exif), palette)))


def animation_encoding(
    data: bytes, old: StillPicture, frames: Sequence[tuple[Rect, Fraction, int | None]], repeat: int
) -> Encoding:
    """For replacing the animation file `data`, whose frames are laid out in `old`. Each frame is written whole.

    A frame is its place in the new pixels, its duration, and the number of an old frame whose stored delay it keeps.
    """
    still, format = _without_metadata(data, old, b"", keep_depth=False), format_of(data)
    stored, whole, caveats = _ANIMATIONS[format].delays(data), Rect(0, 0, *frames[0][0].size), [still.caveat]
    if format == "PNG" and b"fcTL" not in png.before_pixels(data):
        caveats.append("loses the still picture that it shows where it cannot be played")

    def encode(pixels: Pixels, palette: Palette | None) -> bytes:
        stills = [
            EncodedFrame(whole, still.encode(pixels[rect.slices], palette), duration if was is None else stored[was])
            for rect, duration, was in frames
        ]
        return _copy_metadata(data, _ANIMATIONS[format].join_frames(stills, repeat))

    return replace(still, encode=encode, caveat=", and ".join(filter(None, caveats)))


def lost_metadata(old: bytes, new: bytes) -> list[str]:
    """The names of what the file `old` holds and its replacement does not."""
    if not (module := _METADATA.get(format_of(old))):
        return []
    had, kept = module.metadata(old), module.metadata(new)
    return list(dict.fromkeys(item[0] for item in had if item not in kept))


def _copy_metadata(old: bytes, new: bytes) -> bytes:
    if place := _HEADER_FIELDS.get(format := format_of(old)):
        return new[: place.start] + old[place] + new[place.stop :]
    return bytes(_METADATA[format].copy_metadata(old, new))


def _exif(data: bytes) -> bytes:
    """What the picture was turned by when it was read."""
    match format_of(data):
        case "PNG":
            return bytes(png.before_pixels(data).get(b"eXIf", b""))
        case "TIFF":  # EXIF is a TIFF's own tags
            return data
        case "JPEG" | "WEBP":
            with pillow.opened(io.BytesIO(data)) as image:
                return bytes(image.info.get("exif", b""))
    return b""


def _without_metadata(data: bytes, old: StillPicture, exif: bytes, keep_depth: bool) -> Encoding:
    match format_of(data):
        case "BMP":
            return _bmp(data)
        case "PNG":
            return _png(data, old, keep_depth)
        case "GIF":
            return Encoding("GIF", 256 * bool(old.palette), True, gif.encode_still)
        case "WEBP":  # it drops an alpha channel that is all solid, so lacking one is no choice of the artist's
            return Encoding("WEBP", 0, True, lambda rgba, _: webp.encode_still(rgba))
        case "QOI":
            mode = "RGBA" if data[_QOI_CHANNELS] == 4 else "RGB"
            return Encoding(f"{mode} QOI", 0, mode == "RGBA", partial(_by_pillow, "QOI", mode, {}))
        case "PPM":
            deep = pnm.PnmHeader.of(data).top > 255
            return Encoding("Netpbm", 0, False, lambda rgba, _: pnm.encode(rgba, data, old.rgba()), deep=deep)
        case "PSD":
            raise UserError(_NO_LAYERS)
    with pillow.opened(io.BytesIO(data)) as image:
        if image.format == "MPO" or (image.format == "TIFF" and getattr(image, "is_animated", False)):
            raise UserError(_NO_LAYERS)
        if image.format == "TIFF" and (levels := pillow.read_samples(io.BytesIO(data))) is not None:
            return _deep_tiff(as_stored(levels, exif), tiff.options(image), old)
        return _pillow_format(image, data, bool(old.palette))


def _deep_tiff(old_levels: Samples, options: dict[str, Any], old: StillPicture) -> Encoding:
    def encode(rgba: Pixels, _: object) -> bytes:
        levels = keep_untouched(samples_of(rgba, old_levels.shape[2]), rgba, old_levels, old.rgba())
        return tiff.encode_deep(levels, options)

    return Encoding("16-bit TIFF", 0, old_levels.shape[2] == 4, encode, deep=True)


def _bmp(data: bytes) -> Encoding:
    header = bmp.parse_header(data)
    if not header.bits:
        raise UserError("Spriteloom cannot write a BMP that has a PNG or JPEG inside it")
    entries, has_alpha = 1 << header.bits if header.bits <= 8 else 0, header.bits > 8 and bool(header.masks[3])
    return Encoding(f"{header.bits}-bit BMP", entries, has_alpha, partial(bmp.encode, like=header))


def _png(data: bytes, old: StillPicture, keep_depth: bool) -> Encoding:
    if png.is_full_colour(png.before_pixels(data)):  # an export of ours, which opened as RGBA
        return Encoding("RGBA PNG", 0, True, lambda rgba, _: png_of(rgba, compact=True, quick=True))
    header = png.PngHeader.of(data)
    kinds = {png.GREY: "grey", png.RGB: "RGB", png.INDEXED: "indexed", png.GREY_ALPHA: "grey", png.RGBA: "RGBA"}
    has_alpha = header.kind not in (png.GREY, png.RGB) or any(kind == b"tRNS" for kind, _ in png.chunks(data))
    name, entries = f"{header.depth}-bit {kinds[header.kind]} PNG", (1 << header.depth) * (header.kind == png.INDEXED)
    if header.depth == 16 and keep_depth:
        encode = partial(encode_like, data, old=(read_samples(data), old.rgba()))
        return Encoding(name, entries, has_alpha, encode, deep=True)
    caveat = "was opened at 8 bits a channel, so the finer half of its 16 is lost" * (header.depth == 16)
    return Encoding(name, entries, has_alpha, partial(encode_like, data), caveat)


def _pillow_format(image: ImageFile.ImageFile, data: bytes, indexed: bool) -> Encoding:
    format, mode, caveat = str(image.format), image.mode, ""
    options: dict[str, Any] = {}
    if format == "JPEG":
        options |= {"qtables": getattr(image, "quantization", None), "subsampling": 0}
        options |= {"progressive": bool(image.info.get("progressive"))}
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
    encode = partial(_by_pillow, format, "RGBA" if has_alpha and indexed else mode, options)
    return Encoding(format, 256 * indexed, has_alpha, encode, caveat)


def _by_pillow(format: str, mode: str, options: dict[str, Any], pixels: Pixels, palette: Palette | None) -> bytes:
    """With a palette, `mode` says only whether its entries have alpha."""
    image = pillow.image_of(pixels, palette or (), "RGBA" if mode == "RGBA" else "RGB")
    return pillow.encode(image if palette else image.convert(mode, dither=Image.Dither.NONE), format, **options)
