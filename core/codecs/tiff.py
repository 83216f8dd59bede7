"""A TIFF's tags, and a writer for 16 bits a channel, which Pillow has only for grey."""

import io
from typing import Any

from PIL import Image, TiffImagePlugin, TiffTags
from PIL.ExifTags import IFD, Base

from core.codecs import pillow
from core.codecs.bit_depth import Samples
from core.codecs.records import Metadata

# How the pixels are stored: size, depth, compression, strips, tiles, palette, and JPEG's and YCbCr's tables.
_OF_PIXELS = {256, 257, 258, 259, 262, 266, 273, 277, 278, 279, 280, 281, 284, 288, 289, 292, 293, 317, 320}
_OF_PIXELS |= {322, 323, 324, 325, 332, 338, 339, 340, 341, 347, *range(512, 522), 529, 530, 531, 532}
_OF_OLD_PIXELS = {330: "reduced copies", 37724: "Photoshop layers"}
_LOSSLESS = ("raw", "packbits", "tiff_lzw", "tiff_adobe_deflate", "tiff_deflate")
_GREY, _RGB, _CMYK, _LAB, _STRAIGHT_ALPHA = 1, 2, 5, 8, 2


def metadata(data: bytes) -> Metadata:
    names = _OF_OLD_PIXELS | {Base.InterColorProfile: "colour profile"}
    return [
        (names.get(tag) or f"tag {tag} ({TiffTags.lookup(tag).name})", repr(value))
        for tag, (value, _) in _tags(data).items()
        if tag not in _OF_PIXELS
    ]


def copy_metadata(old: bytes, new: bytes) -> bytes:
    """`new` has one strip."""
    was = _tags(old)
    dropped = _OF_PIXELS | _OF_OLD_PIXELS.keys()
    if was.get(Base.PhotometricInterpretation, (_GREY,))[0] in (_CMYK, _LAB):  # its profile would be wrong for RGB
        dropped.add(Base.InterColorProfile)
    return _with_tags(new, {tag: entry for tag, entry in was.items() if tag not in dropped})


def options(image: Image.Image) -> dict[str, Any]:
    """For Pillow to write one strip, compressed as `image` is unless that loses pixels."""
    compression = image.info.get("compression")
    return {"compression": compression if compression in _LOSSLESS else "tiff_lzw", "strip_size": 2**31 - 1}


def encode_deep(levels: Samples, options: dict[str, Any]) -> bytes:
    """Pillow compresses the rows as if their bytes were grey pixels, and the tags then say what they are."""
    height, width, channels = levels.shape
    rows = Image.frombytes("L", (2 * width * channels, height), levels.astype("<u2").tobytes())
    tags: dict[int, tuple[Any, int]] = {
        Base.ImageWidth: (width, TiffTags.LONG),
        Base.BitsPerSample: ((16,) * channels, TiffTags.SHORT),
        Base.SamplesPerPixel: (channels, TiffTags.SHORT),
        Base.PhotometricInterpretation: (_GREY if channels == 1 else _RGB, TiffTags.SHORT),
    }
    if channels == 4:
        tags[Base.ExtraSamples] = _STRAIGHT_ALPHA, TiffTags.SHORT
    return _with_tags(pillow.encode(rows, "TIFF", **options), tags)


def _tags(data: bytes) -> dict[int, tuple[Any, int]]:
    """Each tag's value and type. The value of a tag that points to more tags is those."""
    with pillow.opened(io.BytesIO(data)) as image:
        assert isinstance(image, TiffImagePlugin.TiffImageFile)
        tags = {tag: (value, image.tag_v2.tagtype[tag]) for tag, value in image.tag_v2.items()}
        for group in {IFD.Exif, IFD.GPSInfo} & tags.keys():
            inner = dict(sorted(image.getexif().get_ifd(group).items()))
            if IFD.Interop in inner:
                inner[IFD.Interop] = image.getexif().get_ifd(IFD.Interop)
            tags[group] = inner, TiffTags.LONG
    return tags


def _with_tags(data: bytes, more: dict[int, tuple[Any, int]]) -> bytes:
    tags, directory, out = _tags(data), TiffImagePlugin.ImageFileDirectory_v2(), io.BytesIO()
    (start,), (length,) = tags[Base.StripOffsets][0], tags[Base.StripByteCounts][0]
    # Pillow counts a strip's offset from the end of the tags.
    for tag, (value, kind) in (tags | more | {Base.StripOffsets: (0, TiffTags.LONG)}).items():
        directory.tagtype[tag] = kind
        directory[tag] = value.encode("latin-1") if isinstance(value, str) else value  # as Pillow decoded it
    directory.save(out)
    return out.getvalue() + data[start : start + length]
