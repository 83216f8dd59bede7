"""The likeliest cuts, with a part of the sheet on which they can be told apart."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.analysis.slicing.annotations import AnnotatedSheet
from core.analysis.slicing.cut import Suggestion
from core.analysis.slicing.detect import runner_up_among, suggestions
from core.base.geometry import Rect
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels
from core.model.document import Document

_FRAMES_ACROSS = 3.2
_ASPECT = 0.75
_MOST_PIXELS_ACROSS = 256
_MOST_OUTLINES = 600


@dataclass(frozen=True)
class CutChoices:
    suggestions: list[Suggestion]
    area: Rect
    pixels: Pixels  # of the area, perhaps reduced
    outlines: list[list[Rect]]  # each suggestion's frames in the area

    @property
    def runner_up(self) -> Suggestion | None:
        """None unless the first cut is unsure."""
        return runner_up_among(self.suggestions)


def cut_choices(document: Document, file_name: str, count: int) -> CutChoices:
    """The `count` likeliest cuts. One is always by islands, if there are any, in case every grid is wrong."""
    found = suggestions(AnnotatedSheet.of(document), file_name)
    best = list(islice(found, count))
    if all(each.grid for each in best) and (islands := next((s for s in found if s.grid is None), None)):
        best[-1] = islands
    area = _preview_area(best, document.sheet.rect)
    pixels = cut_out(document, area, -(-max(area.size) // _MOST_PIXELS_ACROSS)).keyed
    outlines = [
        list(islice(filter(area.overlaps, each.rects), _MOST_OUTLINES)) if len(each.rects) > 1 else [area]
        for each in best
    ]
    return CutChoices(best, area, pixels, outlines)


def _preview_area(best: list[Suggestion], sheet: Rect) -> Rect:
    """A part of the sheet that starts at the first frame and is a few frames wide."""
    cuts = [each.rects for each in best if len(each.rects) > 1]
    if not cuts:
        return sheet
    w, h = np.median([np.median([rect.size for rect in rects[:50]], 0) for rects in cuts[:2]], 0)
    width = max(w, h / _ASPECT / 2) * _FRAMES_ACROSS
    height = max(width * _ASPECT, h * _FRAMES_ACROSS * (sheet.w < 2 * w))
    first = min(cuts[0][:50], key=lambda rect: rect.x + rect.y)
    x, y = max(0, min(first.x, sheet.w - int(width))), max(0, min(first.y, sheet.h - int(height)))
    return Rect(x, y, int(width), int(height)).intersection(sheet)
