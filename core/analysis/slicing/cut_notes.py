"""Notes for the artist on frames that overhang the sheet and on art that lies in no frame."""

import numpy as np

from core.analysis.slicing.cut import Suggestion
from core.base.wording import count_text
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


def unsure_note(runner_up: Suggestion) -> str:
    """For the command line, with the options that give the runner-up."""
    grid, frames = runner_up.grid, count_text(len(runner_up.rects), "frame")
    if grid is None:
        return f"The cut is unsure. Islands ({frames}) fit nearly as well: compare them in the window."
    options = f"--grid {grid.cell.w}x{grid.cell.h}"
    options += "".join(
        f" --{name}={x},{y}" for name, (x, y) in (("offset", grid.offset), ("spacing", grid.spacing)) if x or y
    )
    return f"The cut is unsure. {options if len(runner_up.rects) > 1 else '--whole'} ({frames}) fits nearly as well."


def stray_note(document: Document) -> str:
    """Empty unless some art or lettering lies in no frame. An extruded rim is not art, and nor is a guide box."""
    from core.analysis.slicing.annotations import AnnotatedSheet

    sheet = AnnotatedSheet.of(document)
    stray = sheet.picture.art  # a new array, so it may be changed
    rim = min(2, min(document.grid.spacing) // 2) if document.grid else 0
    edges = (index_of(document.frames).edges.T + np.array([-rim, -rim, rim, rim])).clip(0)
    for left, top, right, bottom in edges.tolist():
        stray[top:bottom, left:right] = False
    if not (count := np.count_nonzero(stray)):
        rects = [frame.rect for frame in document.frames.values()]
        left_out = next((label.rect for label in sheet.labels if not any(map(label.rect.overlaps, rects))), None)
        return f"The lettering at {left_out.x}, {left_out.y} lies in no frame." if left_out else ""
    y, x = divmod(int(stray.argmax()), stray.shape[1])
    return f"{count:,} pixel{'s lie' if count > 1 else ' lies'} in no frame, from {x}, {y}."
