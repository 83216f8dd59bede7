"""Flattens again only the pixels that an edit changed, so that a stroke costs the same under any number of layers."""

from collections.abc import Iterable
from dataclasses import dataclass
from threading import Lock

import numpy as np

from core.base.geometry import Rect
from core.compositor.cutout import Cutout, cut_out
from core.compositor.render_plan import sole_layer
from core.model.change import Change, ChangeKind, change_between
from core.model.document import Document

_MOST_KEPT = 64
_LARGEST = 512 * 512  # of one cutout that is kept, and of what is flattened at once
_MOST_PIXELS = 4 * _LARGEST
_CALL_COST = 96 * 96  # flattening so many more pixels costs about as much as starting again
_NEW_LOOK = ChangeKind.SIZE | ChangeKind.LAYERS | ChangeKind.PALETTE | ChangeKind.TRANSPARENCY
_NOWHERE = Rect(0, 0, 0, 0)


class _Latest:
    """The sheet, the timeline and the preview all ask the same after an edit. The first to ask works it out."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._change: tuple[Document, Document, Change] | None = None
        self._made: tuple[Document, bool, Rect, Cutout] | None = None

    def change(self, before: Document, after: Document) -> Change:
        with self._lock:
            known = self._change
            if not (known and known[0] is before and known[1] is after):
                known = self._change = before, after, change_between(before, after, exact=True)
        return known[2]

    def cut_out(self, document: Document, rect: Rect, references: bool, others: Iterable[Rect]) -> tuple[Rect, Cutout]:
        """An area that holds `rect`, and those of the `others` that cost less now than they would by themselves."""
        references = references and any(layer.reference for layer in document.sheet.layers)
        with self._lock:
            made = self._made
            if not (made and made[0] is document and made[1] == references and made[2].intersection(rect) == rect):
                area = _with_neighbours(rect, others)
                made = self._made = document, references, area, cut_out(document, area, 1, references)
        return made[2], made[3]

    def forget(self) -> None:
        self._change = self._made = None


_latest = _Latest()


@dataclass(slots=True)
class _Kept:
    cutout: Cutout
    stale: Rect = _NOWHERE


class CutoutCache:
    """The last few cutouts that a view asked for. For one thread."""

    def __init__(self) -> None:
        self._document: Document | None = None
        self._kept: dict[tuple[Rect, bool], _Kept] = {}
        self._edited: tuple[Rect, ...] = ()  # by the last change

    def cut_out(self, document: Document, rect: Rect, step: int = 1, references: bool = False) -> Cutout:
        """What `cut_out` gives."""
        if step > 1 or _area(rect) > _LARGEST or sole_layer(document.sheet, references):
            self._document, self._kept = None, {}
            _latest.forget()
            return cut_out(document, rect, step, references)
        self._follow(document)
        if (kept := self._kept.pop(key := (rect, references), None)) is None:
            area, whole = _latest.cut_out(document, rect, references, ())
            kept = _Kept(whole if area == rect else _copy(whole, rect.within(area)))
            self._make_room(_area(rect))
        self._kept[key] = kept
        if not kept.stale.empty:
            self._freshen(document, kept.stale, references)
        return kept.cutout

    def _follow(self, document: Document) -> None:
        before, self._document = self._document, document
        if before is None or before is document:
            return
        change = _latest.change(before, document)
        self._edited = change.regions
        if change.kinds & _NEW_LOOK and change.regions:  # little of what is kept may be asked for again
            self._kept, self._edited = {}, ()
        for (rect, _), kept in self._kept.items():
            if parts := [region.intersection(rect) for region in change.regions if region.overlaps(rect)]:
                kept.stale = Rect.around([kept.stale, *parts])

    def _freshen(self, document: Document, stale: Rect, references: bool) -> None:
        """An edit across frames is flattened in one go, since the time goes into each layer's calls, not its pixels."""
        waiting = [(key[0], kept) for key, kept in self._kept.items() if key[1] == references and not kept.stale.empty]
        area, whole = _latest.cut_out(
            document, stale, references, [*self._edited, *(kept.stale for _, kept in waiting)]
        )
        for rect, kept in waiting:
            if area.intersection(kept.stale) == kept.stale:
                here, there = kept.stale.within(rect).slices, kept.stale.within(area).slices
                kept.cutout, kept.stale = _copy(kept.cutout, rect.within(rect)), _NOWHERE
                kept.cutout.stored[here], kept.cutout.cleared[here] = whole.stored[there], whole.cleared[there]

    def _make_room(self, pixels: int) -> None:
        while len(self._kept) >= _MOST_KEPT or pixels + sum(_area(rect) for rect, _ in self._kept) > _MOST_PIXELS:
            del self._kept[next(iter(self._kept))]


def _area(rect: Rect) -> int:
    return rect.w * rect.h


def _with_neighbours(rect: Rect, others: Iterable[Rect]) -> Rect:
    for other in sorted(others, key=lambda other: abs(other.x - rect.x) + abs(other.y - rect.y)):
        both = Rect.around([rect, other])
        if _area(both) <= min(_LARGEST, _area(rect) + _area(other) + _CALL_COST):
            rect = both
    return rect


def _copy(cutout: Cutout, part: Rect) -> Cutout:
    return Cutout(np.array(cutout.stored[part.slices]), np.array(cutout.cleared[part.slices]), cutout.masked)
