"""The three-way merge of a document and its source: each cel and each setting comes from the side that changed it."""

from collections.abc import Collection
from functools import partial

from core.commands.cel_links import without_broken_links
from core.commands.jobs import follow_layer_paths
from core.commands.pixels import has_ink, with_layer, with_layers
from core.commands.source_tracking import cuts_of, why_misplaced
from core.model.document import Document
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import NO_ART, NO_CEL, Source, SourceLayer
from core.model.source_digests import cel_digest, layer_records
from core.model.transparency import Mask, OwnAlpha
from core.sources.cel_places import CelPlaces
from core.sources.colour_merge import in_common_colours, in_their_colours
from core.sources.comparison import CelId, Comparison, Take
from core.sources.frame_merge import merge_frames
from core.sources.frame_placement import place_frames
from core.sources.pixel_placement import CannotPlace, is_laid_out_anew, make_room
from core.sources.shared_layers import shared_layers, with_art_moved_off_key, with_own_clear_values
from core.sources.stack_merge import merged_stack, with_merged_cels


def merge(comparison: Comparison, take: Take) -> Document:
    """Raises CannotPlace if there is no right place for the source's pixels."""
    document, theirs, now = comparison.document, comparison.theirs, comparison.now
    disputed = {frame for _, frame in comparison.conflicts} & comparison.base.frames.keys()
    # A frame that one side deleted and the other painted stays, if the painter's side is taken, as if newly added.
    lost = {Take.MINE: comparison.deleted_frames, Take.THEIRS: comparison.base.frames.keys() - document.frames.keys()}
    rescued = disputed.intersection(lost.get(take, ()))
    base = _without_frames(comparison.base, rescued)
    was, new = base.layers or {}, comparison.now_layers
    mine = frozenset(cel for cel in _kept_cels(comparison, take) if take is Take.MINE or cel[1] not in rescued)
    relaid = is_laid_out_anew(base, now)
    if misplaced := why_misplaced(document):
        if take is Take.ALL or comparison.there or relaid:
            raise CannotPlace(misplaced)
        return merge_frames(document, now).but(source=base.but(files=now.files, animations=now.animations))
    if base.scales and not now.frames and relaid:
        raise CannotPlace("its size has changed, and the sheet was scaled here")

    after = document.but(source=base)
    after, placed = place_frames(after, theirs) if now.recipe else make_room(after, theirs, {id for _, id in mine})

    # With no art to keep, the sheet can simply take the source's palette and mode.
    afresh = not mine and placed.parts is None and document.sheet.numbers.keys() <= was.keys()
    afresh &= take is Take.ALL or (document.sheet.palette == base.palette and not comparison.by_index)
    afresh &= document.sheet.palette != theirs.sheet.palette
    after = in_their_colours(after, theirs.sheet) if afresh else after
    if now.recipe:
        after, given = with_own_clear_values(
            *in_common_colours(after, with_art_moved_off_key(after, theirs.sheet), None)
        )
    else:
        after, given = in_common_colours(after, theirs.sheet, base.palette)

    places = CelPlaces(after, placed)
    revived = {Take.ALL: new.keys(), Take.THEIRS: {layer for layer, _ in comparison.conflicts}}.get(take, ())
    spared = {layer for layer, _ in mine}
    before, after = after, _with_merged_stack(after, was, given, places, revived, spared)
    added = after.sheet.numbers.keys() - before.sheet.numbers.keys()
    for layer in given.layers:
        if layer.id in after.sheet.numbers and not layer.group:
            whole = afresh or layer.id in added or take is Take.ALL or bool(base.frames) != bool(now.frames)
            stale = (
                id for id in places.cels if whole or (layer.id, id) in comparison.there or _is_new(id, base, relaid)
            )
            after = _put(after, places, layer, given, [id for id in stale if (layer.id, id) not in mine])
            after = _with_linked_paint(after, comparison, layer, mine, base)
            after = _with_cels(after, SourceLayer("") if layer.id in added else was[layer.id], layer, places)
    after = _tidied(after, document)
    after = after if now.recipe else _with_their_sheet_settings(comparison, after)
    converted = given.layers is not theirs.sheet.layers
    return after.but(source=_record(comparison, after, placed, given if converted or placed.parts else None))


def _with_merged_stack(
    document: Document,
    was: dict[int, SourceLayer],
    given: Sheet,
    places: CelPlaces,
    revived: Collection[int],
    spared: Collection[int],
) -> Document:
    """Layers that one side deleted go, except the `revived` of theirs and the `spared` of ours. New ones are blank."""
    ours = {layer.id: layer for layer in document.sheet.layers}
    kept = ours.keys() | {id for id in given.numbers if id not in was or id in revived}
    for id in (was.keys() & ours.keys()).difference(given.numbers, spared):
        document = _put(document, places, _blank(ours[id], given), given, places.cels)
        if id not in shared_layers(document) and not _has_ink(document, id):  # else it stays for what else is on it
            kept.remove(id)
    if not any(layer.id in kept and not layer.group for layer in (*ours.values(), *given.layers)):
        kept.update(given.numbers)  # each side deleted the layers that the other kept
    stack = merged_stack(was, document.sheet, given, kept, partial(_blank, sheet=document.sheet))
    return follow_layer_paths(document, with_layers(document, stack))


def _kept_cels(comparison: Comparison, take: Take) -> frozenset[CelId]:
    """The cels whose art stays as it is here, though it is not the source's."""
    if take is Take.ALL:
        return frozenset(cel for cel in comparison.here if cel[0] not in comparison.base_layers)
    gone = comparison.base.frames.keys() - comparison.document.frames.keys()
    deleted_here = {cel for cel in comparison.conflicts if cel[1] in gone}
    kept = comparison.here - comparison.there
    own_layers = frozenset(cel for cel in comparison.here if cel[0] not in comparison.base_layers)
    kept |= comparison.conflicts if take is Take.MINE else own_layers
    return frozenset(cel for cel in kept if cel[0] in comparison.document.sheet.numbers and cel not in deleted_here)


def _is_new(frame: int, base: Source, relaid: bool) -> bool:
    """Whether a cel has just been given its place on the sheet."""
    return relaid and (frame not in base.frames or not base.frames)


def _without_frames(source: Source, ids: set[int]) -> Source:
    """The record as if the source had never held these frames."""
    if not ids:
        return source
    return source.but(
        frames={id: frame for id, frame in source.frames.items() if id not in ids},
        animations=tuple(a.but(steps=tuple(s for s in a.steps if s.frame not in ids)) for a in source.animations),
        layers={
            id: layer.but(cels={frame: cel for frame, cel in layer.cels.items() if frame not in ids})
            for id, layer in (source.layers or {}).items()
        },
    )


def _blank(layer: Layer, sheet: Sheet) -> Layer:
    return layer.but(plane=Plane.filled(sheet.size, layer.plane.fill), cels={})


def _has_ink(document: Document, layer: int) -> bool:
    number = document.sheet.numbers[layer]
    return not document.sheet.layers[number].group and has_ink(document, number, document.sheet.rect)


def _put(document: Document, places: CelPlaces, layer: Layer, given: Sheet, cels: list[int]) -> Document:
    """Replaces cels with those of the source's layer that has the same id."""
    if layer.group:
        return document
    rule = OwnAlpha() if isinstance(document.transparency, Mask) else document.transparency
    theirs = Document(given.but(layers=(layer.but(parent=0),)), rule)
    return places.put(document, document.sheet.numbers[layer.id], theirs, cels)


def _with_linked_paint(
    document: Document, comparison: Comparison, theirs: Layer, mine: frozenset[CelId], base: Source
) -> Document:
    """A frame that is new there, and links to a cel that was painted here, gets that paint."""
    number, frames = document.sheet.numbers[theirs.id], document.frames
    for ids in theirs.links.values():
        cels = ((theirs.id, id) for id in ids if id in frames)
        painted = next((cel[1] for cel in cels if cel in mine and cel not in comparison.there), None)
        if painted is not None:
            layer, rect = document.sheet.layers[number], frames[painted].rect
            new = [id for id in ids if id not in base.frames and id in frames and frames[id].rect.size == rect.size]
            plane = layer.plane.written_at([frames[id].rect.origin for id in new], layer.plane.read(rect))
            records = {id: layer.cel(id).but(overflow=layer.cel(painted).overflow) for id in new}
            document = (
                with_layer(document, number, layer.but(plane=plane, cels=layer.cels | records)) if new else document
            )
    return document


def _with_cels(document: Document, base: SourceLayer, theirs: Layer, places: CelPlaces) -> Document:
    sheet, frames = document.sheet, document.frames
    ours = sheet.layers[sheet.numbers[theirs.id]]
    if not (ours.cels or theirs.cels):
        return document

    def art(id: int) -> object:
        return frames[id].rect.size, cel_digest(sheet, ours.plane, frames[id].rect, ours.cel(id).overflow)

    merged = with_merged_cels(base, _within(ours, document), theirs, places.areas.keys() & frames.keys(), art)
    return with_layer(document, sheet.numbers[theirs.id], merged)


def _within(layer: Layer, document: Document) -> Layer:
    """Without the cels of frames that have gone."""
    if layer.cels.keys() <= document.frames.keys():
        return layer
    return layer.but(cels={}).with_cels({id: cel for id, cel in layer.cels.items() if id in document.frames})


def _tidied(after: Document, before: Document) -> Document:
    """With no cel in a frame that has gone, and with the very same sheet if nothing in it has changed."""
    layers, old = [_within(layer, after) for layer in after.sheet.layers], before.sheet
    same = len(layers) == len(old.layers) and all(a is b for a, b in zip(layers, old.layers, strict=True))
    if same and after.sheet.palette == old.palette:
        return after.but(sheet=old)
    return without_broken_links(with_layers(after, layers))


def _with_their_sheet_settings(comparison: Comparison, after: Document) -> Document:
    theirs, sheet = comparison.theirs, after.sheet
    if len(theirs.sheet.layers) > 1 and sheet.arithmetic != theirs.sheet.arithmetic:
        sheet = sheet.but(arithmetic=theirs.sheet.arithmetic)
    if after.swatches == comparison.base.swatches != theirs.swatches:
        after = after.but(swatches=theirs.swatches)
    if after.colour_space != theirs.colour_space:
        after = after.but(colour_space=theirs.colour_space)
    return after.but(sheet=sheet, carried=after.carried if after.carried == theirs.carried else theirs.carried)


def _record(comparison: Comparison, after: Document, placed: Source, given: Sheet | None) -> Source:
    """`given` is the source's sheet as it is stored here, if its cels may have other digests on the document's."""
    as_read = comparison.unscaled
    if given is None and placed.scales:
        given = comparison.theirs.sheet
    if bool(placed.frames) != bool(comparison.base.frames) and placed.frames and not placed.recipe:
        placed = placed.but(layers=layer_records(as_read.sheet, {id: f.rect for id, f in as_read.frames.items()}))
    elif not placed.frames and placed.parts is None and not placed.scales and placed.cuts != cuts_of(after):
        placed = placed.but(cuts=cuts_of(after), layers=layer_records(as_read.sheet, cuts_of(after)))
    if given is None:
        return placed
    places, records = CelPlaces(after, placed), dict(placed.layers or {})
    for layer in given.layers:
        if layer.id in after.sheet.numbers and not layer.group:
            sheet = _put(after, places, layer, given, places.cels).sheet
            here, record = places.digests(sheet, sheet.layers[sheet.numbers[layer.id]]), records[layer.id]
            differing = (id for id in here.keys() | record.cels.keys() if here.get(id, NO_ART) != record.cel(id).art)
            cels = {id: record.cels.get(id, NO_CEL).but(here=here.get(id, NO_ART)) for id in differing}
            records[layer.id] = record.but(cels={**record.cels, **cels})
    return placed.but(layers=records)
