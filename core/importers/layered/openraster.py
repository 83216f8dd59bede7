"""OpenRaster, as Krita, GIMP, MyPaint and Pinta write it: a zip archive of PNG layers and an XML stack."""

import posixpath
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Size
from core.base.limits import MAX_LAYERS, check_layer_area, check_layer_count, check_size
from core.base.progress import Progress
from core.codecs.archive import Archive, open_archive
from core.codecs.binary import check_readable
from core.codecs.records import StillPicture
from core.commands.source_tracking import cuts_of
from core.imaging.colour_space import ColourSpace
from core.importers.atlas.descriptor import whole_number
from core.importers.imported import Imported
from core.importers.layered.after_cutting import with_off_sheet_art
from core.importers.layered.builder import imported_picture
from core.importers.layered.merging import merge_note, merged_from_below, quoted, wrong_pixels
from core.importers.layered.openraster_schema import (
    COMPOSITE_OPS,
    FRAMES_MEMBER,
    LAYER_ATTRIBUTE,
    MERGED_IMAGE,
    STACK,
    LayerExtras,
    StoredFrames,
)
from core.importers.layered.operators import with_operators_applied
from core.importers.layered.records import (
    MAX_TEXT_BYTES,
    PNG_HEADER_BYTES,
    CelRecord,
    LayerRecord,
    Record,
    check_depth,
    every_layer,
    png_size,
    still_png,
)
from core.importers.loom.validation import validate_document
from core.importers.tags import uniquely_named
from core.model.document import Document
from core.model.layer import BlendMode

_MODES = {op: mode for mode, op in COMPOSITE_OPS.items() if mode is not BlendMode.PASS_THROUGH} | {
    "svg:add": BlendMode.ADDITION,
    "svg:exclusion": BlendMode.EXCLUSION,
    "krita:linear_dodge": BlendMode.ADDITION,
}
_OPERATORS = {f"svg:{name}": name for name in ("dst-out", "dst-in", "dst-atop", "src-atop")} | {
    "krita:erase": "dst-out",
    "krita:linear_burn": "linear-burn",
}
_MOST_ELEMENTS = 16 * MAX_LAYERS
_DEEPEST_PIXEL = 9  # bytes: 16 bits a channel, and a filter byte if the row is that short
_METADATA_BYTES = 2**24


def read(path: Path, progress: Progress) -> Imported:
    check_readable(path)
    with open_archive(path) as archive:
        image = _parsed(archive.read(STACK, MAX_TEXT_BYTES))
        size = Size(whole_number(image.get("w", ""), "its width"), whole_number(image.get("h", ""), "its height"))
        check_size(*size)
        if (stack := image.find("stack")) is None:
            raise UserError("it has no stack of layers")
        reader = _Reader(archive, image, progress)
        records, merged = with_operators_applied(reader.members(stack, ORIGIN, 0), size, progress)
        if any(record.inexact for record in every_layer(records, True)) and MERGED_IMAGE in archive:
            picture = reader.picture(MERGED_IMAGE).rgba()
            if picture.shape[1::-1] == size and wrong_pixels(records, picture).any():
                records, more = merged_from_below(records, picture)
                merged += more
        notes = [*reader.notes, *merge_note(merged)]
        if names := [record.name for record in every_layer(records) if record.inexact or record.operator]:
            notes.append(f"Blend modes, filters and vectors that Spriteloom lacks were left out of {quoted(names)}.")
        imported = imported_picture(path, records, size, notes)
        document = imported.document.but(colour_space=reader.colour_space)
        if FRAMES_MEMBER in archive:
            document = _with_frames(document, archive.read(FRAMES_MEMBER, MAX_TEXT_BYTES))
    try:
        validate_document(document)
    except ValueError as error:
        raise UserError(f"the file is damaged ({error})") from error
    if not document.frames:
        return replace(imported, document=document)
    return replace(imported, document=with_off_sheet_art(document, imported.off_sheet, cuts_of(document)), off_sheet={})


def _parsed(content: bytes) -> Element:
    def refuse_entity(*_: object) -> None:
        raise UserError("it declares XML entities, which no stack of layers needs")

    if content.count(b"<") > _MOST_ELEMENTS:
        raise UserError(f"it holds more than is needed for the limit of {MAX_LAYERS:,} layers")
    parser, tree = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = tree.start, tree.end, refuse_entity
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise UserError(f"its stack of layers is not well-formed XML ({str(error)[:200]})") from error
    return tree.close()


class _Reader:
    def __init__(self, archive: Archive, image: Element, progress: Progress) -> None:
        self._archive, self._progress = archive, progress
        self._stacks_move = image.get("version", "") < "0.0.6"  # which dropped a stack's x and y
        self.notes: dict[str, None] = {}
        self.colour_space = ColourSpace()
        names = [name for layer in image.iter("layer") if (name := _png_name(layer))]
        check_layer_count(len(names))
        check_layer_area(sum(w * h for w, h in map(self._size_of, names)))
        self._done, self._count = 0, len(names)

    def members(self, stack: Element, at: Point, depth: int, isolated: bool = True) -> list[LayerRecord]:
        check_depth(depth)
        drawn = (each for each in reversed(stack) if each.tag in ("stack", "layer", "filter", "text"))
        records = [self._record(element, at, depth) for element in drawn]
        if isolated:
            _clip_to_bottom(records)
        for record in records:
            # Inherit Alpha together with a blend mode is more than an operator does.
            if record.operator and (record.inexact or record.blend is not BlendMode.NORMAL):
                record.operator, record.inexact = "", True
        return records

    def picture(self, name: str) -> StillPicture:
        width, height = self._size_of(name)
        return still_png(self._archive.read(name, _DEEPEST_PIXEL * width * height + _METADATA_BYTES))

    def _size_of(self, name: str) -> Size:
        return png_size(self._archive.start_of(name, PNG_HEADER_BYTES))

    def _record(self, element: Element, at: Point, depth: int) -> LayerRecord:
        op = element.get("composite-op", COMPOSITE_OPS[BlendMode.NORMAL])
        extras = _decoded(element.get(LAYER_ATTRIBUTE, "{}").encode(), LayerExtras)
        locks = {"locked": _is_set(element, "edit-locked"), "alpha_locked": _is_set(element, "alpha-locked")}
        record = LayerRecord(
            element.get("name", ""),
            visible=element.get("visibility") != "hidden" or extras.reference,
            # Some programs write a decimal comma, where their user's language has one.
            opacity=max(0, min(whole_number(element.get("opacity", "1").replace(",", "."), "opacity", 255), 255)),
            blend=_MODES.get(op, BlendMode.NORMAL),
            others=msgspec.structs.asdict(extras) | locks,
            operator=_OPERATORS.get(op, ""),
            inexact=op not in _MODES and op not in _OPERATORS,
        )
        if _is_set(element, "alpha-preserve") and not record.operator:  # Krita's Inherit Alpha
            record.operator = "src-atop"
        if element.tag != "stack" or self._stacks_move:
            at = Point(at.x + whole_number(element.get("x", "0"), "x"), at.y + whole_number(element.get("y", "0"), "y"))
        if element.tag == "stack":
            passes = element.get("isolation") == "auto" and op == COMPOSITE_OPS[BlendMode.PASS_THROUGH]
            record.members = self.members(element, at, depth + 1, isolated=not passes)
            record.blend = BlendMode.PASS_THROUGH if passes else record.blend
        elif element.tag == "layer" and (name := _png_name(element)):
            self._progress.report(self._done, self._count)
            picture, self._done = self.picture(name), self._done + 1
            record.cels[0] = CelRecord.cropped(picture.rgba(), at)
            self.notes |= dict.fromkeys(picture.notes)
            self.colour_space = picture.colour_space if self.colour_space == ColourSpace() else self.colour_space
        else:
            record.inexact = True
        return record


def _clip_to_bottom(members: list[LayerRecord]) -> None:
    """In an isolated stack, to be drawn atop the bottom layer alone is to be clipped to it."""
    for member in members[1:]:
        if member.operator != "src-atop" or members[0].operator:
            break
        member.operator, member.clipped = "", True


def _png_name(layer: Element) -> str:
    name = posixpath.normpath(layer.get("src", "").replace("\\", "/")).lstrip("/")
    return "" if name == "." or name.lower().endswith(".svg") else name


def _is_set(element: Element, attribute: str) -> bool:
    return element.get(attribute) in ("true", "1")


def _decoded(content: bytes, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(content, type=kind, dec_hook=_fraction)
    except (ValueError, RecursionError) as error:
        raise UserError(f"the file is damaged ({str(error)[:200]})") from error


def _fraction(_: type, text: object) -> Fraction:
    if not isinstance(text, str) or not re.fullmatch(r"\d{1,30}(/[1-9]\d{0,30})?", text):
        raise ValueError("not a duration")
    return Fraction(text)


def _with_frames(document: Document, content: bytes) -> Document:
    """If the canvas has been resized, the frames no longer fit, and it is cut afresh."""
    stored = _decoded(content, StoredFrames)
    if stored.size != document.sheet.size:
        return document
    frames = {frame.id: frame for frame in stored.frames}
    return document.but(frames=frames, animations=tuple(uniquely_named(stored.animations)), grid=stored.grid)
