"""OpenRaster, for Krita and GIMP. The canvas is the sheet."""

import re
from collections.abc import Container, Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, tostring
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import msgspec
import numpy as np
from PIL import Image

from core.base.geometry import Rect
from core.base.limits import MAX_PIXELS, MAX_SIDE
from core.base.progress import Progress, SubProgress
from core.base.wording import count_text
from core.codecs.png.writing import png_of
from core.compositor.cutout import cut_out
from core.exporters.frames.baked_layers import CORRECTIONS, baked_layers
from core.exporters.output import Output
from core.imaging.pixels import Pixels, ink_bounds
from core.imaging.region import Region, RegionPixels
from core.importers.layered.openraster_schema import (
    COMPOSITE_OPS,
    FRAMES_MEMBER,
    KRITA_MODES,
    LAYER_ATTRIBUTE,
    MERGED_IMAGE,
    STACK,
    LayerExtras,
    StoredFrames,
)
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.layer import BlendMode, Layer
from core.model.transparency import OwnAlpha

_THUMBNAIL_SIDE = 256
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    sheet, corrected = baked_layers(document, SubProgress(progress, 0, 2))
    image = Element("image", version="0.0.5", w=str(sheet.size.w), h=str(sheet.size.h))
    stacks, pictures = {0: Element("stack")}, dict[str, bytes]()
    image.append(stacks[0])
    outside = dict(_off_sheet_art(document))
    for layer in SubProgress(progress, 1, 2).through(sheet.layers):
        stacks[layer.parent].insert(0, element := _element(layer))  # the topmost comes first
        if layer.group:
            stacks[layer.id] = element
        else:
            art, name = _art(layer, outside.get(layer.id)), f"data/layer{len(pictures)}.png"
            element.attrib |= {"src": name, "x": str(art.region.rect.x), "y": str(art.region.rect.y)}
            pictures[name] = png_of(art.pixels, space=document.colour_space, quick=True)
    merged = cut_out(document).keyed
    frames = StoredFrames(sheet.size, list(document.frames.values()), document.animations, document.grid)
    members = {
        "mimetype": b"image/openraster",  # first and not compressed, so that it is at a fixed place in the file
        STACK: tostring(image, "utf-8", xml_declaration=True),
        **pictures,
        MERGED_IMAGE: png_of(merged, space=document.colour_space, quick=True),
        "Thumbnails/thumbnail.png": png_of(_thumbnail(merged), quick=True),
        FRAMES_MEMBER: msgspec.json.encode(frames, enc_hook=str),
    }
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED if name in (STACK, FRAMES_MEMBER) else ZIP_STORED)
    return Output({job.output: content.getvalue()}, tuple(_notes(document, corrected, outside.keys())))


def _element(layer: Layer) -> Element:
    extras = LayerExtras(layer.background, layer.collapsed, layer.reference and layer.visible, layer.user_data)
    attributes = {
        "name": layer.name,
        "visibility": "visible" if layer.visible and not layer.reference else "hidden",
        "opacity": f"{layer.opacity / 255:.6g}",
        "composite-op": COMPOSITE_OPS[layer.blend],
        "isolation": layer.group and ("auto" if layer.blend is BlendMode.PASS_THROUGH else "isolate"),
        "edit-locked": layer.locked and "true",
        "alpha-locked": layer.alpha_locked and "true",
        LAYER_ATTRIBUTE: extras != LayerExtras() and msgspec.json.encode(extras).decode(),
    }
    text = {name: _NOT_IN_XML.sub("\ufffd", value) for name, value in attributes.items() if isinstance(value, str)}
    return Element("stack" if layer.group else "layer", text)


def _art(layer: Layer, outside: RegionPixels | None) -> RegionPixels:
    """The layer cropped to its art. An empty one has one pixel, as a PNG cannot have none."""
    pieces = layer.plane.pieces(layer.plane.rect)
    area = Rect.around(ink_bounds(pixels[..., 3] > 0).moved(*part.origin) for part, pixels in pieces)
    area = Rect(0, 0, 1, 1) if area.empty else area
    inside = RegionPixels(Region.of(area), layer.plane.read(area))
    return RegionPixels.stacked([inside, outside]) if outside else inside


def _off_sheet_art(document: Document) -> Iterator[tuple[int, RegionPixels]]:
    """By layer id. A layer's only overflow can lie off the canvas, if none of it would show on the canvas."""
    sheet = document.sheet
    for layer in sheet.layers:
        if len(layer.overflows) == 1:
            ((id, overflow),) = layer.overflows.items()
            art = overflow.art.moved(*document.frames[id].rect.origin)
            w, h = Rect.around([art.region.rect, sheet.rect]).size
            if art.region.clipped(sheet.rect).empty and max(w, h) <= MAX_SIDE and w * h <= MAX_PIXELS:
                yield layer.id, art.mapped(sheet.colours_of)


def _thumbnail(merged: Pixels) -> Pixels:
    image = Image.fromarray(merged)
    image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    return np.asarray(image)


def _notes(document: Document, corrected: int, kept_outside: Container[int]) -> Iterator[str]:
    layers = document.sheet.layers
    cels = [cel for layer in layers for cel in layer.cels.values()]
    baked = {
        "the palette": document.sheet.palette is not None,
        "the key or mask": not isinstance(document.transparency, OwnAlpha),
        "live effects": any(layer.effects for layer in layers),
        "clipping": any(layer.clipped for layer in layers),
        "cels' opacity": any(cel.opacity < 255 for cel in cels),
    }
    lost = {
        "links between cels": any(cel.link for cel in cels),
        "z-indices": any(cel.z_index for cel in cels),
        "cels' user data": any(cel.user_data.text or cel.user_data.colour for cel in cels),
        "art outside the frames": any(layer.overflows and layer.id not in kept_outside for layer in layers),
    }
    if names := ", ".join(name for name, used in baked.items() if used):
        yield f"OpenRaster has no place for these, so they were applied to the pixels: {names}."
    if names := ", ".join(name for name, used in lost.items() if used):
        yield f"OpenRaster cannot hold {names}."
    if corrected:
        pixels = count_text(corrected, "pixel")
        yield f"Its layers alone would show {pixels} differently, so the layer “{CORRECTIONS}” on top holds the look."
    if modes := sorted({layer.blend.value for layer in layers if layer.blend in KRITA_MODES}):
        yield f"These blend modes are written as Krita's own, which other programs may not show: {', '.join(modes)}."
    if len(document.frames) > 1:
        yield "Frames and animations return when Spriteloom opens this file, but not once another program has saved it."
