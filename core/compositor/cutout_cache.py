"""Flattens again only the pixels that an edit changed, so that a stroke costs the same under any number of layers."""

from threading import Lock

import numpy as np

from core.base.geometry import Rect
from core.compositor.cutout import Cutout, cut_out
from core.compositor.render_plan import sole_layer
from core.model.change import change_between
from core.model.document import Document

_MOST_KEPT = 16
_LARGEST = 512 * 512


class _LatestCutout:
    """The sheet, the timeline and the preview all want the same pixels after an edit. The first flattens them."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._made: tuple[Document, bool, Rect, Cutout] | None = None

    def cut_out(self, document: Document, rect: Rect, references: bool) -> Cutout:
        references = references and any(layer.reference for layer in document.sheet.layers)
        with self._lock:
            made = self._made
            if not (made and made[0] is document and made[1] == references and made[2].intersection(rect) == rect):
                made = self._made = document, references, rect, cut_out(document, rect, 1, references)
        part, whole = rect.within(made[2]).slices, made[3]
        return Cutout(whole.stored[part], whole.cleared[part], whole.masked)

    def forget(self) -> None:
        self._made = None


_latest = _LatestCutout()


class CutoutCache:
    """The last few cutouts that a view asked for. For one thread."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Rect, bool], tuple[Document, Cutout]] = {}

    def cut_out(self, document: Document, rect: Rect, step: int = 1, references: bool = False) -> Cutout:
        """What `cut_out` gives."""
        if step > 1 or rect.w * rect.h > _LARGEST or sole_layer(document.sheet, references):
            self._kept.clear()
            _latest.forget()
            return cut_out(document, rect, step, references)
        before, cutout = self._kept.pop((rect, references), (None, None))
        stale = rect
        if before and before.sheet.rect == document.sheet.rect:
            stale = Rect.around(
                part.intersection(rect) for part in change_between(before, document, exact=True).regions
            )
        if cutout is None or stale == rect:
            cutout = _latest.cut_out(document, rect, references)
        elif not stale.empty:
            cutout = _patched(cutout, _latest.cut_out(document, stale, references), stale.within(rect))
        self._kept[rect, references] = document, cutout
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return cutout


def _patched(cutout: Cutout, part: Cutout, at: Rect) -> Cutout:
    stored, cleared = np.array(cutout.stored), np.array(cutout.cleared)
    stored[at.slices], cleared[at.slices] = part.stored, part.cleared
    return Cutout(stored, cleared, cutout.masked)
