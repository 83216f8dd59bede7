"""Puts the frames of a pack's files on one sheet, and records which are whose."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from core.base.geometry import Rect, Size
from core.base.limits import check_layer_count
from core.base.names import unique_names
from core.base.progress import Progress
from core.commands.inks import MAX_ENTRIES
from core.imaging.colour_space import shared_colour_space
from core.imaging.palettes import Palette
from core.imaging.pixels import Pixels, Rgba, filled_with
from core.importers.packs.layer_joining import with_layers_joined
from core.importers.packs.replay import Member
from core.importers.sheet_layout import SheetLayout
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.document import Document
from core.model.layer import Cel, Layer
from core.model.pack import Pack
from core.model.placement import SourcePart
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import Source
from core.model.source_digests import layer_records

_CLEAR: Rgba = 0, 0, 0, 0


def compose(members: Sequence[Member], progress: Progress) -> tuple[Document, tuple[str, ...]]:
    """The members have been through their recipes. Gives the document, and notes for the artist."""
    layout, places = _layout(members)
    palette = _joined_palette([member.document.sheet for member in members])
    blank = np.zeros(4, np.uint8) if palette is None else np.array(palette.index(_CLEAR), np.uint8)
    stack: list[Layer] = []
    copies: dict[int, list[tuple[Plane, Rect, Rect]]] = {}
    cels: dict[int, dict[int, Cel]] = {}
    frames: dict[int, Frame] = {}
    animations: list[Animation] = []
    sources, first_link = [], 0
    for member, place in zip(progress.through(members), places, strict=True):
        document = member.document
        layer_ids = with_layers_joined(stack, document.sheet)
        check_layer_count(len(stack))
        ids = dict(zip(document.frames, count(len(frames)), strict=False))
        own = _with_ids(document, _stored_as(document.sheet, palette), ids, layer_ids, first_link)
        for layer in own.sheet.layers:
            cels.setdefault(layer.id, {}).update(layer.cels)
            copies.setdefault(layer.id, []).extend((layer.plane, *pair) for pair in place.items() if not layer.group)
            first_link = max([first_link, *layer.links])
        frames |= {id: frame.but(rect=place[frame.rect]) for id, frame in own.frames.items()}
        animations += own.animations
        parts = tuple(SourcePart(to, rect.origin) for rect, to in place.items())
        sources.append(record_of(member, own).but(parts=parts))
    flat = len(stack) == 1
    layers = tuple(
        each.but(plane=_plane(copies[each.id], layout.size, blank, flat), cels=cels[each.id]) for each in stack
    )
    layered = max((member.document.sheet for member in members), key=lambda sheet: len(sheet.layers))
    space, notes = shared_colour_space([member.document.colour_space for member in members])
    named = tuple(a.but(name=n) for a, n in zip(animations, unique_names(a.name for a in animations), strict=True))
    sheet = Sheet(layers, palette, layered.arithmetic)
    document = Document(sheet, frames=frames, animations=named, grid=layout.grid, colour_space=space)
    return document.but(pack=Pack(tuple(sources))), tuple(notes)


def record_of(member: Member, document: Document) -> Source:
    """The record of a member that reads as `document`. Art outside its frames is not brought, so not recorded."""
    layers = layer_records(document.sheet, {id: frame.rect for id, frame in document.frames.items()}, loose=False)
    held = {"size": document.sheet.size, "frames": document.frames, "animations": document.animations}
    return member.source.but(recipe=member.recipe, layers=layers, **held)


def _layout(members: Sequence[Member]) -> tuple[SheetLayout, list[dict[Rect, Rect]]]:
    """Also, for each member, where each of its frames' rectangles goes."""
    sizes: list[Size] = []
    rows, numbers = [], []
    for document in (member.document for member in members):
        rects = dict.fromkeys(frame.rect for frame in document.frames.values())
        numbers.append(own := dict(zip(rects, count(len(sizes)), strict=False)))
        sizes += [rect.size for rect in own]
        runs = [[own[document.frames[step.frame].rect] for step in each.steps] for each in document.animations]
        rows += [Animation("", tuple(Step(number, DEFAULT_DURATION) for number in run)) for run in runs]
    layout = SheetLayout(sizes, rows)
    return layout, [{rect: layout.rects[number] for rect, number in own.items()} for own in numbers]


def _joined_palette(sheets: Sequence[Sheet]) -> Palette | None:
    """The first one's, then what the others add to it. None if one has none, or if their colours do not fit."""
    if any(sheet.palette is None for sheet in sheets):
        return None
    for entries_of in (lambda sheet: sheet.palette, _used_entries):
        first = entries_of(sheets[0])
        added = dict.fromkeys([*(colour for sheet in sheets[1:] for colour in entries_of(sheet)), _CLEAR])
        if len(joined := (*first, *(colour for colour in added if colour not in first))) <= MAX_ENTRIES:
            return joined
    return None


def _used_entries(sheet: Sheet) -> Palette:
    used = np.zeros(MAX_ENTRIES, bool)
    for layer in sheet.layers:
        for plane in (layer.plane, *(overflow.pixels for overflow in layer.overflows.values())):
            used[plane.fill] |= plane.is_sparse
            for _, pixels in plane.pieces(plane.rect):
                used[pixels] = True
    return tuple(dict.fromkeys(colour for colour, is_used in zip(sheet.palette or (), used, strict=False) if is_used))


def _stored_as(sheet: Sheet, palette: Palette | None) -> Sheet:
    if sheet.palette is None or (palette and palette[: len(sheet.palette)] == sheet.palette):
        return sheet.but(palette=palette)
    entries = {colour: entry for entry, colour in reversed(list(enumerate(palette or ())))}
    table = np.array([entries.get(colour, 0) for colour in sheet.palette], np.uint8)

    def stored(pixels: Pixels) -> Pixels:
        return table.take(pixels, mode="clip") if palette else sheet.colours_of(pixels)

    return sheet.but(layers=tuple(layer.mapped(stored) for layer in sheet.layers), palette=palette)


def _with_ids(document: Document, sheet: Sheet, frames: dict[int, int], layers: dict[int, int], links: int) -> Document:
    """`links` is the highest link that other files have used."""
    own = tuple(
        layer.but(
            id=layers[layer.id],
            parent=layers.get(layer.parent, 0),
            background=False,
            cels={frames[id]: cel.but(link=cel.link and cel.link + links) for id, cel in layer.cels.items()},
        )
        for layer in sheet.layers
    )
    return Document(
        sheet.but(layers=own),
        frames={frames[id]: frame.but(id=frames[id]) for id, frame in document.frames.items()},
        animations=tuple(
            each.but(steps=tuple(step.but(frame=frames[step.frame]) for step in each.steps))
            for each in document.animations
        ),
    )


def _plane(copies: Sequence[tuple[Plane, Rect, Rect]], size: Size, blank: Pixels, flat: bool) -> Plane:
    """Each copy is a plane, a part of it, and where that goes."""
    pieces = []
    for plane, rect, to in copies:
        inside = rect.intersection(plane.rect)
        sparse = plane.is_sparse and np.array_equal(plane.fill, blank)
        found = plane.pieces(inside) if sparse else [] if inside.empty else [(inside, plane.read(inside))]
        pieces += [(area.within(rect).moved(to.x, to.y), pixels) for area, pixels in found]
    if not flat:
        return Plane.filled(size, blank).with_pieces((area.origin, pixels) for area, pixels in pieces)
    whole = filled_with(size, blank)
    for area, pixels in pieces:
        whole[area.slices] = pixels
    return Plane(whole)
