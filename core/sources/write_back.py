"""Write Sheet Back: the only way in which a source picture is ever replaced."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.base.errors import UserError, file_errors
from core.base.geometry import Rect, bands
from core.base.progress import Progress
from core.commands.source_tracking import cuts_of, why_misplaced
from core.compositor.cutout import cut_out
from core.compositor.flat_sheet import flat_sheet
from core.compositor.render_plan import shown_layers
from core.importers import images
from core.importers.imported import Imported, PageRegion
from core.importers.page_regions import paste_region, polygon_mask
from core.importers.registry import layered_format
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.source import Source
from core.model.source_digests import layer_records
from core.model.transparency import Mask
from core.sources.animation_write_back import AnimationFile, animation_file
from core.sources.comparison import compare
from core.sources.layered_write_back import plan_layered
from core.sources.pixel_placement import rects_of
from core.sources.reencoding import reencode
from core.sources.reload import read_again
from core.sources.write_back_plan import CHANGES_LOST, LAID_OUT_DIFFERENTLY, WriteBack


@dataclass(frozen=True)
class _PictureWriteBack(WriteBack):
    whole_sheet: bool = False  # the file becomes the sheet, as it lies
    animation: AnimationFile | None = None

    def recorded(self, state: Document, theirs: Document) -> Document:
        """Any undo state of the document, with a true record of its source, which now reads as `theirs`."""
        ours, written, now = state.source, self.document.source, self._record(theirs)
        assert written
        if ours is None or ours.paths != now.paths:
            return state
        if _layout(ours) == _layout(written):
            return state.but(source=now)
        if _layout(now) == _layout(written):
            cels = {"layers": now.layers, "cuts": now.cuts, "palette": now.palette}
            return state.but(source=ours.but(files=now.files, pixels="", **cels))
        return state.but(source=ours.but(files=now.files, misplaced=LAID_OUT_DIFFERENTLY))

    def _record(self, theirs: Document) -> Source:
        written, now = self.document.source, theirs.source
        assert written and now
        if self.animation:
            now = self.animation.linked(self.document, now)
        elif self.whole_sheet:
            now = now.but(frames=written.frames, animations=written.animations, cuts=cuts_of(self.document))
        else:
            now = written.but(files=now.files, pixels="", palette=now.palette)
        own = self.document.sheet.layers[self.document.sheet.pixel_layers[0]]
        layer = theirs.sheet.layers[0].but(id=next(iter(written.layers or ()), own.id))
        return now.but(layers=layer_records(theirs.sheet.but(layers=(layer,)), now.areas))


def _layout(source: Source) -> object:
    return source.size, source.scales, source.parts, source.misplaced, rects_of(source)


def plan_write_back(document: Document, progress: Progress) -> WriteBack:
    """Works out the files' new contents and what they would lose. Nothing is written yet."""
    base = document.source
    if base is None:
        raise UserError("this sheet was not opened from a file; export it instead")
    if base.video:
        raise UserError(f"{base.path.name} is a video, which is never written back; export the animation instead")
    if base.restoration:
        raise UserError(f"this sheet was restored from {base.path.name}, which is kept as it is; export it instead")
    theirs = read_again(base, progress)
    if format := layered_format(base):
        with file_errors(base.path):
            plan = plan_layered(document, theirs.document, format, progress)
        lost = () if theirs.document.carried else theirs.notes
        return replace(plan, warnings=(*plan.warnings, *(f"This will now be so in the file too: {n}" for n in lost)))
    old, now = theirs.document, theirs.document.source
    with file_errors(base.path):
        if now is None or not theirs.pages:
            raise UserError("Spriteloom cannot write this kind of file back; export the sheet instead")
        warnings = list(_left_out(document))
        retimed = _timing(now) != _timing(base) and theirs.pages == base.paths
        if retimed or (now.files != base.files and compare(document, old).there):
            warnings.insert(0, CHANGES_LOST)
        flat, animation, pages = flat_sheet(document), None, list[tuple[Path, Document, Document]]()
        shifted = bool(base.scales or why_misplaced(document)) or any(p.rect != p.source_rect for p in base.parts or ())
        whole_sheet = not theirs.regions and not (old.frames and (shifted or flat.size != old.sheet.size))
        if old.frames and theirs.pages == (base.path,):
            animation = animation_file(document, flat, old)
            warnings += animation.warnings
            pages.append((base.path, old, animation.document))
        elif whole_sheet:
            pages.append((theirs.pages[0], Document(old.sheet), Document(flat)))
            if any(id in document.frames and document.frames[id].rect != f.rect for id, f in base.frames.items()):
                warnings.append(f"Frames have moved, but {base.path.name} is not rewritten; export the atlas for that.")
        if old.frames and not animation and _timing(document) != _timing(base):
            warnings.append("Only pixels are written: changes to steps, timing and repeats are left out.")
        files = {}
        for path, was, new in pages or _pasted_pages(document, flat, theirs, warnings, progress):
            if _differs(was, new):
                origins, new = animation.origins if animation else (), new.but(transparency=document.transparency)
                with file_errors(path):
                    files[path], losses = reencode(path, was, new, progress, origins, moved=whole_sheet and shifted)
                warnings += losses
    return _PictureWriteBack(now, files, tuple(warnings), document, whole_sheet, animation)


def _timing(holder: Document | Source) -> object:
    """The animations, whatever they are called and however their frames are numbered."""
    numbers = {id: number for number, id in enumerate(holder.frames)}
    return [([s.but(frame=numbers[s.frame]) for s in a.steps], a.direction, a.repeat) for a in holder.animations]


def _differs(old: Document, new: Document) -> bool:
    if (old.sheet.palette, old.sheet.size, _timing(old)) != (new.sheet.palette, new.sheet.size, _timing(new)):
        return True
    areas = [frame.rect for frame in old.frames.values()] or bands(old.sheet.rect)
    was, now = old.sheet.layers[0].plane, new.sheet.layers[0].plane
    return not all(np.array_equal(was.read(area), now.read(area)) for area in areas)


def _left_out(document: Document) -> Iterator[str]:
    if (shown := len(shown_layers(document.sheet))) > 1:
        yield f"The file has no layers: it gets the {shown} that show, merged."
    if shown < len(document.sheet.pixel_layers):
        yield "Hidden layers are left out of the file."
    if document.sheet.effects_reach is not None:
        yield "The file has no live effects: it gets them as pixels."
    if isinstance(document.transparency, Mask):
        yield "The mask is not part of the picture; Export Mask writes that."


def _pasted_pages(
    document: Document, flat: Sheet, theirs: Imported, warnings: list[str], progress: Progress
) -> Iterator[tuple[Path, Document, Document]]:
    """Each page as it is, and with the document's frames put back where they came from."""
    by_page = _places(document, theirs, warnings)
    for number, path in enumerate(progress.through(theirs.pages)):
        page = images.read(path, Progress()).document
        old = page.sheet
        by_index = old.palette is not None and (flat.palette or ())[: len(old.palette)] == old.palette
        by_index &= not any(region.premultiplied for region, _ in by_page.get(number, ()))
        pixels = old.layers[0].plane.read()
        before = pixels if by_index else old.colours_of(pixels)
        pixels = before.copy()
        for region, rect in by_page.get(number, ()):
            piece = flat.layers[0].plane.read(region.in_frame.moved(rect.x, rect.y))
            piece = np.rot90(piece if by_index else flat.colours_of(piece), -region.turns)
            paste_region(piece, region, before, pixels)
        if not np.array_equal(pixels, before):
            palette = (
                flat.palette[: max(len(old.palette or ()), int(pixels.max()) + 1)]
                if by_index and flat.palette
                else None
            )
            yield path, page, page.but(sheet=Sheet.of(pixels, palette))


def _places(document: Document, theirs: Imported, warnings: list[str]) -> dict[int, list[tuple[PageRegion, Rect]]]:
    """By page: each region, and the rectangle on the sheet that belongs there."""
    assert document.source
    if document.source.scales:
        raise UserError("the sheet was scaled, so its frames no longer fit their old places; export it instead")
    base = document.source.frames
    if [(f.rect, f.name) for f in base.values()] != [(f.rect, f.name) for f in theirs.document.frames.values()]:
        raise UserError("its frames have changed since it was loaded; reload it first")
    places: dict[int, list[tuple[PageRegion, Rect]]] = {}
    homeless, cropped = len(document.frames), 0
    regions = theirs.regions or [PageRegion(0, frame.rect, frame.rect.size) for frame in base.values()]
    for id, region in zip(base, regions, strict=True):
        frame = document.frames.get(id)
        if frame is None or frame.rect.size != region.size:
            continue
        homeless -= 1
        if not region.rect.empty:
            places.setdefault(region.page, []).append((region, frame.rect))
        if region.in_frame.size != region.size or region.triangles:
            ink = cut_out(document, frame.rect).ink
            own = np.rot90(polygon_mask(region), region.turns)
            cropped += int(np.count_nonzero(ink) - np.count_nonzero(ink[region.in_frame.slices] & own))
    if homeless:
        warnings.append(f"Frames that were added or resized here have no place in it, and are left out ({homeless:,}).")
    if cropped:
        warnings.append(
            f"Pixels outside the frames' trimmed edges are left out ({cropped:,}); export the atlas to keep them."
        )
    return places
