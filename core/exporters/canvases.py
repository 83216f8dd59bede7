"""Keeps frames steady in engines that know no pivots, and place each frame by its corner or its middle."""

from collections.abc import Collection, Iterable, Sequence

from core.base.geometry import Rect, Size
from core.exporters.art import Art
from core.exporters.frame_art import FrameArt
from core.exporters.listing import Listing, moving_entries
from core.exporters.options import format_of
from core.model.animation import Step
from core.model.document import Document
from core.model.export_job import ExportJob


def entries_to_align(document: Document, job: ExportJob, listing: Listing) -> set[int]:
    """Those that get one canvas about their pivots."""
    return moving_entries(document, listing) if job.align and not _placed_as_read(document, job, listing) else set()


def on_one_canvas(pieces: Sequence[FrameArt], entries: Collection[int]) -> list[FrameArt]:
    canvas = Rect.around(pieces[entry].whole for entry in entries)
    return [piece._replace(whole=canvas) if entry in entries else piece for entry, piece in enumerate(pieces)]


def stored_at_one_size(pieces: Sequence[FrameArt], entries: Iterable[int]) -> list[FrameArt]:
    """These entries get clear edges, until all whose frames have one size are stored at one size too."""
    groups: dict[Size, list[int]] = {}
    for entry in entries:
        groups.setdefault(pieces[entry].whole.size, []).append(entry)
    evened = list(pieces)
    arts: dict[tuple[int, Rect], Art] = {}
    for group in groups.values():
        inks = {n: pieces[n].drawn.within(pieces[n].whole) for n in group if not pieces[n].blank}
        if not inks:
            continue
        bounds, w, h = Rect.around(inks.values()), max(r.w for r in inks.values()), max(r.h for r in inks.values())
        for entry in group:
            piece, ink = pieces[entry], inks.get(entry, bounds)
            drawn = Rect(min(ink.x, bounds.right - w), min(ink.y, bounds.bottom - h), w, h).moved(*piece.whole.origin)
            key = id(piece.art), drawn.within(piece.drawn)
            if key not in arts:
                arts[key] = piece.on_canvas(drawn)
            evened[entry] = FrameArt(arts[key], drawn, piece.whole, False)
    return evened


def _placed_as_read(document: Document, job: ExportJob, listing: Listing) -> bool:
    """Whether it came from this format and no frame has moved since. A game may rely on where they were."""
    source = document.source
    if source is None or source.path.suffix.lower() not in format_of(job).suffixes:
        return False

    def pose(step: Step) -> tuple[object, ...]:
        return step.frame, step.offset, step.flip_x, step.flip_y

    poses = {pose(step) for animation in source.animations for step in animation.steps}
    for step in listing.entries:
        now, then = document.frames[step.frame], source.frames.get(step.frame)
        if then is None or (now.rect.size, now.pivot) != (then.rect.size, then.pivot) or pose(step) not in poses:
            return False
    return True
