"""Keeps a document's record of its source true while commands move pixels about."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from core.base.geometry import ORIGIN, Point, Rect
from core.model.animation import Animation, Frame
from core.model.document import Document
from core.model.frame_index import FrameIndex
from core.model.placement import SourcePart, copied, without
from core.model.source import Source
from core.model.source_digests import layer_records

_MOST_CUTS = 4096  # past this a picture is merged as one cel, so that it opens no slower
UNRECORDED = "the sheet was resized or laid out again, and there is no record of how"
_UNEVEN = "the sheet was scaled down after its frames had been moved"


def parts_of(document: Document, source: Source | None = None) -> tuple[SourcePart, ...]:
    """Where a source's pixels lie; by default, those of the file that the sheet was opened from."""
    source = source or document.source
    assert source
    return (SourcePart(document.sheet.rect, ORIGIN),) if source.parts is None else source.parts


def why_misplaced(document: Document, source: Source | None = None) -> str:
    """Why it is not known where the source's pixels lie; empty if it is known."""
    source = source or document.source
    assert source
    if source.misplaced or source.parts is not None:
        return source.misplaced
    return "" if source.size in (None, document.sheet.size) else UNRECORDED


def track_cut(document: Document) -> Document:
    """Makes the frames the cels of a plain picture, if the sheet is still just what was read.

    Otherwise the earlier cels stay, and edits are merged by those.
    """
    source, cuts = document.source, cuts_of(document)
    if source is None or source.frames or source.cuts == cuts or source.parts is not None or source.scales:
        return document
    if source.layers is None or layer_records(document.sheet, source.cuts) != source.layers:
        return document
    return document.but(source=source.but(cuts=cuts, layers=layer_records(document.sheet, cuts)))


def cuts_of(document: Document) -> dict[int, Rect]:
    """`Source.cuts` for a sheet that lies as its source does."""
    return {id: frame.rect for id, frame in document.frames.items()} if len(document.frames) <= _MOST_CUTS else {}


def track_crop(document: Document, rect: Rect) -> Document:
    """Call before cutting off all but `rect` of the sheet."""

    def cropped(source: Source) -> Source:
        lost = tuple(part.source_rect for part in without(parts_of(document, source), rect))
        return source.but(cropped=(*source.cropped, *lost)) if lost else source

    return _with_sources(document, cropped)


def track_copies(document: Document, copies: Iterable[tuple[Rect, Point]]) -> Document:
    """Call before making a new sheet out of these rectangles of the old one."""
    copies = list(copies)
    if not document.pack.sources:
        return _with_parts(document, lambda parts: copied(parts, copies))
    # Each of many sources meets only a few of the copies.
    index = FrameIndex({number: Frame(number, rect, ORIGIN) for number, (rect, _) in enumerate(copies)})

    def near(parts: tuple[SourcePart, ...]) -> list[tuple[Rect, Point]]:
        return [copies[n] for n in sorted({each.id for part in parts for each in index.touching(part.rect)})]

    return _with_parts(document, lambda parts: copied(parts, near(parts)))


def track_move(document: Document, rect: Rect, to: Point) -> Document:
    """Notes that the pixels of `rect` move within the sheet."""
    target = Rect(*to, *rect.size)
    return _with_parts(document, lambda parts: without(without(parts, rect), target) + copied(parts, [(rect, to)]))


def track_new_art(document: Document, rect: Rect) -> Document:
    """Notes that `rect` now holds something that the source did not bring."""
    return _with_parts(document, lambda parts: without(parts, rect))


def track_scale(
    document: Document,
    factor: Fraction,
    rect: Callable[[Rect], Rect],
    frame: Callable[[Frame], Frame],
    animation: Callable[[Animation], Animation],
) -> Document:
    """Call before scaling the sheet. The functions scale one thing each."""

    def scaled(source: Source) -> Source:
        misplaced, parts, down = why_misplaced(document, source), source.parts, factor.denominator
        if parts is not None:
            if any((part.rect.x - part.origin.x) % down or (part.rect.y - part.origin.y) % down for part in parts):
                misplaced = misplaced or _UNEVEN
            sampled = (p for p in parts if -p.rect.x % down < p.rect.w and -p.rect.y % down < p.rect.h)
            parts = tuple(SourcePart(rect(part.rect), rect(part.source_rect).origin) for part in sampled)
        return source.but(
            size=source.size and rect(Rect(*ORIGIN, *source.size)).size,
            frames={id: frame(old) for id, old in source.frames.items()},
            animations=tuple(map(animation, source.animations)),
            scales=(*source.scales, factor),
            parts=parts,
            cropped=tuple(rect(r) for r in source.cropped if -r.x % down < r.w and -r.y % down < r.h),
            misplaced=misplaced,
        )

    return _with_sources(document, scaled)


def _with_parts(document: Document, change: Callable[[tuple[SourcePart, ...]], tuple[SourcePart, ...]]) -> Document:
    def moved(source: Source) -> Source:
        parts, misplaced = change(parts_of(document, source)), why_misplaced(document, source)
        return (
            source
            if (parts, misplaced) == (source.parts, source.misplaced)
            else source.but(parts=parts, misplaced=misplaced)
        )

    return _with_sources(document, moved)


def _with_sources(document: Document, change: Callable[[Source], Source]) -> Document:
    if pack := document.pack.sources:
        document = document.but(pack=document.pack.but(sources=tuple(map(change, pack))))
    return document.but(source=change(document.source)) if document.source else document
