"""Write Sheet Back for a format that holds layers: the whole document goes through that format's own writer."""

from dataclasses import dataclass
from typing import ClassVar

from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.source_tracking import cuts_of
from core.exporters.pipeline import export_job
from core.importers.registry import Format
from core.model.animation import shift_between
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.placement import SourcePart
from core.model.source import Source
from core.model.source_digests import layer_records, recorded
from core.sources.colour_merge import indices_agree
from core.sources.comparison import compare
from core.sources.matching import Ids, match_frames, match_layers, renumbered, with_new_ids
from core.sources.reload import update_between
from core.sources.write_back_plan import CHANGES_LOST, LAID_OUT_DIFFERENTLY, WriteBack

_FROM_FORMAT_1 = (
    "Spriteloom 1.0 read only part of it, so its groups, links, tilesets and merged layers will be lost. "
    "Reload Source brings them in."
)


@dataclass(frozen=True)
class _LayeredWriteBack(WriteBack):
    whole_document: ClassVar[bool] = True

    def recorded(self, state: Document, theirs: Document) -> Document:
        ours, written, now = state.source, self.document.source, theirs.source
        assert written and now
        if ours is None or ours.paths != now.paths:
            return state
        if ours.scales != written.scales or not (now.frames or ours.parts == written.parts):
            return state.but(source=ours.but(files=now.files, misplaced=LAID_OUT_DIFFERENTLY))
        return state.but(source=_placed(now, state), carried=theirs.carried)

    def write(self, progress: Progress) -> Document:
        """The result has the ids of the document that was written."""
        theirs, written = super().write(progress), self.document
        assert theirs.source and theirs.source.layers
        now, was = theirs.source, recorded(theirs.source, written)
        if not now.frames:
            now = now.but(cuts=cuts_of(written), layers=layer_records(theirs.sheet, cuts_of(written)))
        by_index = indices_agree(was.palette, was.palette, now.palette)
        layers = match_layers(was.layers or {}, now.layers or {}, by_index)
        frames = match_frames(was, now, layers, by_index, _by_step(was, now)) if now.frames else {}
        frames = with_new_ids(frames, now.frames, written.next_frame_id)
        layers = with_new_ids(layers, now.layers or {}, written.next_layer_id)
        carried = theirs.carried and theirs.carried.renumbered(layers, frames)
        return theirs.but(source=renumbered(now, frames, layers), carried=carried)


def plan_layered(document: Document, theirs: Document, format: Format, progress: Progress) -> WriteBack:
    """`theirs` is the source as it now reads. Changes in it that have not been taken in are never overwritten."""
    base, now = document.source, theirs.source
    assert base and now
    declined = not base.pixels and bool(compare(document, theirs).there)
    if now.files != base.files and (declined or update_between(document, theirs)):
        raise UserError("another program has changed it, so nothing was written; take those changes in first")
    output = export_job(document, ExportJob(output=base.path, format=format.name), progress)
    warnings = [CHANGES_LOST] if declined else []
    if base.pixels:
        warnings.append(_FROM_FORMAT_1)
    files = {path: content for path, content in output.files.items() if content != path.read_bytes()}
    return _LayeredWriteBack(now, files, (*warnings, *output.notes), document)


def _by_step(was: Source, now: Source) -> Ids:
    """Each written frame is that of the same step of the same animation, which tells equal frames apart."""
    steps, firsts = {animation.name: animation.steps for animation in was.animations}, Ids()
    for animation in now.animations:
        if len(own := steps.get(animation.name, ())) == len(animation.steps):
            for old, new in zip(own, animation.steps, strict=True):
                if not (old.flip_x or old.flip_y or any(old.offset)):
                    firsts.setdefault(old.frame, new.frame)
    return {new: old for old, new in firsts.items()}


def _placed(now: Source, document: Document) -> Source:
    """The record with where each of the file's frames lies on the document's sheet."""
    parts = []
    for id in (id for id in now.frames if id in document.frames):
        ours, theirs = document.frames[id], now.frames[id]
        same_size = ours.rect.size == theirs.rect.size
        origin = theirs.rect.origin if same_size else ours.rect.moved(*shift_between(ours, theirs)).origin
        parts.append(SourcePart(ours.rect, origin).inverted().clipped(theirs.rect).inverted())
    unmoved = now.size == document.sheet.size and all(part.rect == part.source_rect for part in parts)
    unmoved = unmoved and (not now.frames or len(parts) == len(document.frames))
    return now if unmoved or not now.frames else now.but(parts=tuple(part for part in parts if not part.rect.empty))
