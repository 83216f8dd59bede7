"""Keeps a document's record of its source true while commands move pixels and layers about."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from core.base.geometry import ORIGIN, Point, Rect
from core.base.names import unique_names
from core.model.animation import Animation, Frame
from core.model.document import Document
from core.model.placement import SourcePart, copied, without
from core.model.sheet import Sheet

_UNRECORDED = "the sheet was resized or laid out again, and there is no record of how"
_UNEVEN = "the sheet was scaled down after its frames had been moved"


def parts_of(document: Document) -> tuple[SourcePart, ...]:
    """Where the source's pixels lie."""
    assert document.source
    return (SourcePart(document.sheet.rect, ORIGIN),) if document.source.parts is None else document.source.parts


def why_misplaced(document: Document) -> str:
    """Why it is not known where the source's pixels lie; empty if it is known."""
    source = document.source
    assert source
    if source.misplaced or source.parts is not None:
        return source.misplaced
    pairs = ((document.frames.get(id, frame).rect, frame.rect) for id, frame in source.frames.items())
    from_before_records = source.layers is None
    moved = from_before_records and any(ours.size == was.size and not ours.overlaps(was) for ours, was in pairs)
    return _UNRECORDED if moved or source.size not in (None, document.sheet.size) else ""


def track_copies(document: Document, copies: Iterable[tuple[Rect, Point]]) -> Document:
    """Call before making a new sheet out of these rectangles of the old one."""
    return _with_parts(document, lambda parts: copied(parts, copies))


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
    if (source := document.source) is None:
        return document
    misplaced, parts, down = why_misplaced(document), source.parts, factor.denominator
    if parts is not None:
        if any((part.rect.x - part.origin.x) % down or (part.rect.y - part.origin.y) % down for part in parts):
            misplaced = misplaced or _UNEVEN
        sampled = (p for p in parts if -p.rect.x % down < p.rect.w and -p.rect.y % down < p.rect.h)
        parts = tuple(SourcePart(rect(part.rect), rect(part.source_rect).origin) for part in sampled)
    scaled = source.but(
        size=source.size and rect(Rect(*ORIGIN, *source.size)).size,
        frames={id: frame(old) for id, old in source.frames.items()},
        animations=tuple(map(animation, source.animations)),
        scales=(*source.scales, factor),
        parts=parts,
        misplaced=misplaced,
    )
    return document.but(source=scaled)


def layer_record(theirs: Sheet, ours: Sheet) -> dict[str, str]:
    """`Source.layers` for two sheets whose layers pair off in order. Layers that share a name each get an entry."""
    names = unique_names(layer.name for layer in theirs.layers)
    return {name: layer.name for name, layer in zip(names, ours.layers, strict=True)}


def track_layer(document: Document, name: str, new_name: str) -> Document:
    """Notes that a layer is renamed, or merged into another; or deleted, if `new_name` is empty."""
    source = document.source
    if source is None or source.layers is None or name not in source.layers.values() or name == new_name:
        return document
    new_name = "" if new_name in source.layers.values() else new_name
    layers = {theirs: new_name if ours == name else ours for theirs, ours in source.layers.items()}
    return document.but(source=source.but(layers=layers))


def _with_parts(document: Document, change: Callable[[tuple[SourcePart, ...]], tuple[SourcePart, ...]]) -> Document:
    if (source := document.source) is None:
        return document
    return document.but(source=source.but(parts=change(parts_of(document)), misplaced=why_misplaced(document)))
