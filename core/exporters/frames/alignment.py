"""Keeps frames steady in engines that know no pivots, and place each frame by its corner or its middle."""

from collections.abc import Collection, Iterable, Sequence

from core.base.geometry import Rect, Size
from core.exporters.frames.bitmap import Bitmap, FrameBitmap
from core.exporters.frames.frame_list import FrameList, moving_entries
from core.exporters.job.options import format_of
from core.model.animation import Step
from core.model.document import Document
from core.model.export_job import ExportJob


def entries_to_align(document: Document, job: ExportJob, frame_list: FrameList) -> set[int]:
    """The entries that are to be widened to one canvas, so that their pivots coincide."""
    return (
        moving_entries(document, frame_list) if job.align and not _placed_as_read(document, job, frame_list) else set()
    )


def on_one_canvas(sprites: Sequence[FrameBitmap], entries: Collection[int]) -> list[FrameBitmap]:
    canvas = Rect.around(sprites[entry].whole for entry in entries)
    return [sprite._replace(whole=canvas) if entry in entries else sprite for entry, sprite in enumerate(sprites)]


def stored_at_one_size(sprites: Sequence[FrameBitmap], entries: Iterable[int]) -> list[FrameBitmap]:
    """These entries get clear edges, until all whose frames have one size are stored at one size too."""
    groups: dict[Size, list[int]] = {}
    for entry in entries:
        groups.setdefault(sprites[entry].whole.size, []).append(entry)
    evened = list(sprites)
    bitmaps: dict[tuple[int, Rect], Bitmap] = {}
    for group in groups.values():
        inks = {n: sprites[n].drawn.within(sprites[n].whole) for n in group if not sprites[n].blank}
        if not inks:
            continue
        bounds, w, h = Rect.around(inks.values()), max(r.w for r in inks.values()), max(r.h for r in inks.values())
        for entry in group:
            sprite, ink = sprites[entry], inks.get(entry, bounds)
            drawn = Rect(min(ink.x, bounds.right - w), min(ink.y, bounds.bottom - h), w, h).moved(*sprite.whole.origin)
            key = id(sprite.bitmap), drawn.within(sprite.drawn)
            if key not in bitmaps:
                bitmaps[key] = sprite.on_canvas(drawn)
            evened[entry] = FrameBitmap(bitmaps[key], drawn, sprite.whole, False)
    return evened


def _placed_as_read(document: Document, job: ExportJob, frame_list: FrameList) -> bool:
    """Whether the document came from this format and no frame has moved since. A game may rely on that."""
    source = document.source
    if source is None or source.path.suffix.lower() not in format_of(job).suffixes:
        return False

    def pose(step: Step) -> tuple[object, ...]:
        return step.frame, step.offset, step.flip_x, step.flip_y

    poses = {pose(step) for animation in source.animations for step in animation.steps}
    for step in frame_list.entries:
        now, then = document.frames[step.frame], source.frames.get(step.frame)
        if then is None or (now.rect.size, now.pivot) != (then.rect.size, then.pivot) or pose(step) not in poses:
            return False
    return True
