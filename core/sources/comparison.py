"""Works out which cels were changed here and which in the source, since the two were last in step."""

from dataclasses import dataclass
from enum import Enum, auto

from core.commands.layout import scale_down, scale_up
from core.commands.source_tracking import why_misplaced
from core.importers.loom.migration import format_1_digest
from core.model.document import Document
from core.model.source import NO_ART, Source, SourceLayer
from core.model.source_digests import layer_records
from core.sources.cel_places import CelPlaces
from core.sources.colour_merge import indices_agree
from core.sources.matching import Ids, match_frames, match_layers, renumbered, with_new_ids
from core.sources.shared_layers import with_layers_rejoined

CelId = tuple[int, int]  # the ids of its layer and its frame


class Take(Enum):
    """Whose cels a merge takes."""

    THEIRS = auto()  # where both sides changed one
    MINE = auto()  # where both sides changed one
    ALL = auto()  # the source's everywhere, whatever was painted here


@dataclass(frozen=True)
class Comparison:
    document: Document
    theirs: Document  # the source as it now reads, at the document's scale and with the document's ids
    unscaled: Document  # the same at its own scale
    base: Source  # what it held before
    now: Source  # and what it holds now
    by_index: bool  # a palette index means the same on both sides
    here: frozenset[CelId]  # changed here; that includes all art on layers that were added here
    there: frozenset[CelId]
    conflicts: frozenset[CelId]

    @property
    def base_layers(self) -> dict[int, SourceLayer]:
        return self.base.layers or {}

    @property
    def now_layers(self) -> dict[int, SourceLayer]:
        return self.now.layers or {}

    @property
    def deleted_frames(self) -> set[int]:
        """Those that the source no longer has."""
        return self.base.frames.keys() - self.now.frames.keys()


def compare(document: Document, theirs: Document) -> Comparison:
    """`theirs` is the document's source, freshly read."""
    base, now = document.source, theirs.source
    assert base and now and now.layers
    known = base.layers is not None
    base = base if known else _guessed_record(document, theirs)
    known = known or not base.pixels
    base = _without_merged_groups(document, base)
    by_index = indices_agree(base.palette, document.sheet.palette, theirs.sheet.palette)
    if base.frames and not now.frames:  # the program that saved it knows no frames, so they are now the document's
        base = base.but(frames={}, animations=(), cuts=base.areas)
    if not (framed := bool(base.frames or base.recipe)):
        now = now.but(layers=layer_records(theirs.sheet, base.cuts), cuts={} if now.frames else base.cuts)
    assert base.layers is not None and now.layers
    layers = match_layers(base.layers, now.layers, by_index)
    frames = match_frames(base, now, layers, by_index) if framed else {}
    if base.recipe:
        base, layers = with_layers_rejoined(document, base, theirs, layers)
    frames = with_new_ids(frames, now.frames, document.next_frame_id)
    layers = with_new_ids(layers, now.layers, max([document.next_layer_id - 1, *(base.layers or ())]) + 1)
    compared = renumbered(now if framed else now.but(frames={}, animations=()), frames if framed else {}, layers)
    now = renumbered(now, frames, layers).but(layers=compared.layers)
    scaled = unscaled = _with_ids(theirs, now, frames, layers)
    for scale in base.scales:
        scaled = scale_up(scaled, scale.numerator) if scale > 1 else scale_down(scaled, scale.denominator)
    assert scaled.source
    changes = _changed_cels(document, base, scaled.source, by_index, known)
    return Comparison(document, scaled, unscaled, base, scaled.source, by_index, *changes)


def _without_merged_groups(document: Document, base: Source) -> Source:
    """A group that was merged here lends its id to the new layer, which is not the source's group."""
    was = base.layers or {}
    merged = [layer.id for layer in document.sheet.layers if layer.id in was and was[layer.id].group != layer.group]
    ids = with_new_ids({}, merged, document.next_layer_id)
    return renumbered(base, {id: id for id in base.frames}, ids) if merged else base


def _changed_cels(
    document: Document, base: Source, now: Source, by_index: bool, known: bool
) -> tuple[frozenset[CelId], frozenset[CelId], frozenset[CelId]]:
    """Those changed here, those changed there, and those that conflict."""
    was, new, sheet, places = base.layers or {}, now.layers or {}, document.sheet, CelPlaces(document, base)
    ours = {layer.id: places.digests(sheet, layer) for layer in sheet.layers if not layer.group}
    resized = {id for id, frame in base.frames.items() if frame.rect.size != now.frames.get(id, frame).rect.size}
    deleted = base.frames.keys() - now.frames.keys()
    here, there, conflicts, nothing = set(), set(), set(), SourceLayer("")
    for layer in was.keys() | new.keys() | ours.keys():
        before, after, own = was.get(layer, nothing), new.get(layer, nothing), ours.get(layer, {})
        shown_links = {cel.link for frame, cel in after.cels.items() if frame in document.frames}
        for frame in before.cels.keys() | after.cels.keys() | own.keys():
            old, cel = before.cel(frame), (layer, frame)
            mine, theirs = own.get(frame, NO_ART)[by_index], after.cel(frame).art[by_index]
            unknown = not known and layer in was
            if unknown or mine != (old.here or old.art)[by_index]:
                here.add(cel)
            gone = frame in deleted or (layer in was and layer not in new)
            if unknown or gone or theirs != old.art[by_index] or (frame in resized and layer in new):
                there.add(cel)
            if frame in base.frames and frame not in document.frames:  # deleted here
                link = after.cel(frame).link
                if theirs not in (0, old.art[by_index]) and not (link and link in shown_links):
                    conflicts.add(cel)
            elif cel in here and cel in there and mine != theirs:
                conflicts.add(cel)
    return frozenset(here), frozenset(there), frozenset(conflicts)


def _guessed_record(document: Document, theirs: Document) -> Source:
    """For a format 1 project whose sheet was edited. `pixels` is cleared if the guess is known to be right."""
    base, sheet = document.source, document.sheet
    assert base
    names = {*theirs.sheet.paths, *(layer.name for layer in theirs.sheet.layers), "Merged"}
    if not base.frames or len(theirs.sheet.layers) == 1:
        names.add("Layer 1")
    layers = [layer for layer in sheet.layers if layer.name in names] or [sheet.layers[sheet.pixel_layers[0]]]
    base = base.but(palette=sheet.palette, misplaced=why_misplaced(document))
    if len(theirs.sheet.layers) == 1 and format_1_digest(theirs.sheet) == base.pixels:
        as_read = theirs.sheet.but(layers=(theirs.sheet.layers[0].but(id=layers[0].id),))
        areas = {id: frame.rect for id, frame in base.frames.items()} if not base.scales else {}
        return base.but(pixels="", palette=as_read.palette, layers=layer_records(as_read, areas))
    records = layer_records(sheet.but(layers=tuple(layer.but(parent=0) for layer in layers)), base.areas)
    return base.but(pixels=base.pixels or "unknown", layers=records)


def _with_ids(theirs: Document, record: Source, frames: Ids, layers: Ids) -> Document:
    own = tuple(
        layer.but(
            id=layers[layer.id],
            parent=layers.get(layer.parent, 0),
            cels={frames.get(id, id): cel for id, cel in layer.cels.items()},
        )
        for layer in theirs.sheet.layers
    )
    carried = theirs.carried and theirs.carried.renumbered(layers, frames)
    sheet = theirs.sheet.but(layers=own)
    return theirs.but(sheet=sheet, frames=record.frames, animations=record.animations, source=record, carried=carried)
