"""Notes for the artist on frames that overhang the sheet and on art that lies in no frame."""

import numpy as np

from core.analysis.slicing.sheet_ink import SheetInk
from core.model.document import Document
from core.model.frame_index import index_of


def padding_note(document: Document) -> str:
    """Empty unless some frames hang over the sheet's edge."""
    left, top, right, bottom = index_of(document.frames).edges
    width, height = document.sheet.size
    count = np.count_nonzero((left < 0) | (top < 0) | (right > width) | (bottom > height))
    if not count:
        return ""
    subject = "1 frame reaches" if count == 1 else f"{count:,} frames reach"
    return f"{subject} past the sheet's edge, padded with clear pixels."


def stray_note(document: Document) -> str:
    """Empty unless some art lies in no frame. An extruded rim is not art."""
    stray = SheetInk.of(document).art  # a new array, so it may be changed
    rim = min(2, min(document.grid.spacing) // 2) if document.grid else 0
    edges = (index_of(document.frames).edges.T + np.array([-rim, -rim, rim, rim])).clip(0)
    for left, top, right, bottom in edges.tolist():
        stray[top:bottom, left:right] = False
    if not (count := np.count_nonzero(stray)):
        return ""
    y, x = divmod(int(stray.argmax()), stray.shape[1])
    return f"{count:,} pixel{'s lie' if count > 1 else ' lies'} in no frame, from {x}, {y}."
