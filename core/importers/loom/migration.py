"""Brings a project of an earlier format up to the present one, looking exactly as it did."""

import zlib

import numpy as np

from core.base.geometry import bands
from core.commands.source_tracking import UNRECORDED, cuts_of
from core.imaging.pixels import one_per_pixel
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Arithmetic, Sheet
from core.model.source import Source
from core.model.source_digests import layer_records

_MOST_INK = 0.25  # the share of a plane that may differ from its corner if it is to be made sparse


def from_format_1(document: Document) -> Document:
    """Format 1 blended by the standard formulas. Its layers get their ids from the sheet."""
    if document.source:
        document = document.but(source=_source_from_format_1(document, document.source))
    if len(document.sheet.layers) < 2:
        return document
    return document.but(sheet=document.sheet.but(arithmetic=Arithmetic.STANDARD))


def plane_from_format_1(plane: Plane) -> Plane:
    """Format 1 stored every layer in full. One that is mostly blank becomes sparse, before the next is decoded."""
    pixels = plane.read()
    values = one_per_pixel(pixels)
    mostly_blank = np.count_nonzero(values != values[-1, -1]) <= _MOST_INK * values.size
    return Plane.sparse(pixels, np.array(pixels[-1, -1])) if mostly_blank else plane


def format_1_digest(sheet: Sheet) -> str:
    """The one checksum that format 1 kept of a source's sheet. It reads every layer in full."""
    settings = tuple(sheet.size), sheet.palette, [(layer.visible, layer.opacity) for layer in sheet.layers]
    checksum = zlib.crc32(repr(settings).encode())
    for layer in sheet.layers:
        for band in bands(sheet.rect):
            checksum = zlib.crc32(np.ascontiguousarray(layer.plane.read(band)).data, checksum)
    return f"{checksum:08x}"


def _source_from_format_1(document: Document, source: Source) -> Source:
    """A sheet that is still what the source gave yields a digest for each cel. Of any other, nothing is known."""
    sheet = document.sheet
    if format_1_digest(sheet) != source.pixels:
        pairs = ((document.frames.get(id, frame).rect, frame.rect) for id, frame in source.frames.items())
        moved = any(ours.size == was.size and not ours.overlaps(was) for ours, was in pairs)
        return source.but(misplaced=UNRECORDED) if moved else source
    # A lock may have been set here, and so may any other name for the one layer of a plain picture.
    layers = tuple(layer.but(locked=False, name=layer.name if source.frames else "Layer 1") for layer in sheet.layers)
    cuts = {} if source.frames else cuts_of(document)
    source = source.but(size=sheet.size, cuts=cuts, palette=sheet.palette)
    return source.but(layers=layer_records(sheet.but(layers=layers), source.areas))
