"""Write Sheet Back for a pack: each file whose frames were painted here gets those pixels, in its own layout."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core.base.errors import FileError, UserError, file_errors
from core.base.files import write_files
from core.base.geometry import Rect
from core.base.progress import Progress
from core.commands.pixels import cut_layer, erase_unchecked, place_cutout, with_layers
from core.compositor.cutout import Cutout
from core.imaging.pixels import as_words
from core.imaging.region import Region
from core.importers.archives import Unpacked, archive_of
from core.importers.packs.replay import Member
from core.importers.registry import LAYERED, format_for, layered_format
from core.model.document import Document
from core.model.source import NO_ART, Source
from core.model.transparency import OwnAlpha
from core.sources.cel_places import CelPlaces
from core.sources.comparison import Comparison, Take
from core.sources.packs.reload import compare_member, merge_member, read_again, source_at, with_source
from core.sources.write_back import plan_write_back
from core.sources.write_back_plan import WriteBack


@dataclass(frozen=True)
class PackWriteBack:
    document: Document  # that is written
    plans: dict[Path, WriteBack] = field(default_factory=dict)  # by the path of each source that has changed here
    warnings: tuple[str, ...] = ()

    @property
    def files(self) -> dict[Path, bytes]:
        return {path: content for plan in self.plans.values() for path, content in plan.files.items()}

    def write(self, progress: Progress) -> dict[Path, Source]:
        """Replaces all the files or none, and gives the new record of each source that was written."""
        for plan in self.plans.values():
            plan.check_unchanged()
        write_files(self.files.items())
        records = {}
        for number, base in enumerate(self.document.pack.sources):
            if base.path in self.plans:
                comparison = compare_member(self.document, base, _read(base))
                records[base.path] = merge_member(self.document, comparison, Take.MINE).pack.sources[number]
        return records

    def recorded(self, state: Document, records: dict[Path, Source]) -> Document:
        """Any undo state of the document, with true records of its sources. `records` is what `write` gave."""
        for path, now in records.items():
            ours, written = source_at(state, path), source_at(self.document, path)
            if ours and written and (ours.recipe, ours.frames, ours.parts) == (written.recipe, now.frames, now.parts):
                state = with_source(state, path, now)
        return state


def plan_pack_write_back(document: Document, progress: Progress) -> PackWriteBack:
    """Only the layers that came from a file go back into it. Nothing is written yet."""
    plans, warnings = {}, list[str]()
    for base in progress.through(document.pack.sources):
        own, added = _painted_layers(document, base)
        if added:
            warnings.append(f"{base.path.name} has no layer “{added[0]}”, so the paint on that is left out.")
        try:
            if own:
                with file_errors(base.path):
                    plans[base.path] = plan = _plan(document, base, warnings)
                warnings += [f"{base.path.name}: {warning}" for warning in plan.warnings]
        except FileError as error:
            warnings.append(f"{base.path.name} is not written: {error.cause}.")
    return PackWriteBack(document, {path: plan for path, plan in plans.items() if plan.files}, tuple(warnings))


def _painted_layers(document: Document, base: Source) -> tuple[list[str], list[str]]:
    """The names of the file's own layers that differ in its frames, and of other layers that have paint there."""
    places, own, added = CelPlaces(document, base), [], []
    for layer in (document.sheet.layers[number] for number in document.sheet.pixel_layers):
        digests, record = places.digests(document.sheet, layer), (base.layers or {}).get(layer.id)
        if record is None:
            added += [layer.name] * (bool(digests) and not layer.reference)
        elif any(digests.get(id, NO_ART)[0] != (record.cel(id).here or record.cel(id).art)[0] for id in base.frames):
            own.append(layer.name)
    return own, added


def _read(source: Source) -> Member:
    with Unpacked() as unpacked:
        return read_again(source, unpacked)


def _plan(document: Document, base: Source, warnings: list[str]) -> WriteBack:
    assert base.recipe
    if archive_of(base.path):
        raise UserError("it is in a zip; unpack that, and relink the pack to the folder")
    if base.scales or base.recipe.scale != 1:
        raise UserError("it was scaled here, so its frames no longer fit their old places")
    member = _read(base)
    comparison = compare_member(document, base, member)
    if comparison.there:
        raise UserError("another program has changed it; take those changes in first")
    file = member.read.document
    if format_for(base.path, LAYERED) and not layered_format(file.source):
        raise UserError("Spriteloom cannot write this kind of file back")
    if base.recipe.mask:
        warnings.append(f"{base.recipe.mask.name} is not written, so what was erased or added shows as it did.")
    layers = file.sheet.layers
    open_to_paint = (layer.but(locked=False, alpha_locked=False) for layer in layers)
    file = with_layers(file, open_to_paint).but(transparency=base.recipe.key or OwnAlpha())
    for number, area, ours, theirs in _edited_cels(document, comparison):
        changed = (ours.ink != theirs.ink) | (ours.ink & (as_words(ours.stored) != as_words(theirs.stored)))
        file = erase_unchecked(file, number, [Region(area, changed & ~ours.ink)])
        file = place_cutout(file, number, Cutout(ours.stored, ~(changed & ours.ink)), area)
    as_they_were = zip(file.sheet.layers, layers, strict=True)
    file = with_layers(file, (new.but(locked=old.locked, alpha_locked=old.alpha_locked) for new, old in as_they_were))
    return plan_write_back(file, Progress())


def _edited_cels(document: Document, comparison: Comparison) -> Iterator[tuple[int, Rect, Cutout, Cutout]]:
    """For each part of a cel that was edited here: its layer's number and its place in the file, and both pictures."""
    theirs, base = comparison.theirs, comparison.base
    for layer, frame in sorted(comparison.here):
        if layer in theirs.sheet.numbers and layer in document.sheet.numbers and frame in theirs.frames:
            number, area = theirs.sheet.numbers[layer], theirs.frames[frame].rect
            on_sheet = document.frames[frame].rect if frame in document.frames else None
            for part in (part.inverted().clipped(area).inverted() for part in base.parts or ()):
                if not part.rect.empty and on_sheet and not (part := part.clipped(on_sheet)).rect.empty:
                    ours = cut_layer(document, document.sheet.numbers[layer], part.rect)
                    yield number, part.source_rect, ours, cut_layer(theirs, number, part.source_rect)
