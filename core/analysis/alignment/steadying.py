"""Finds the pivots that take the noise out of an animation's placement, and keep its bobs, jumps and lunges."""

from collections.abc import Collection, Iterable

import numpy as np

from core.analysis.alignment.jitter import jitter
from core.analysis.alignment.registration import Figure
from core.analysis.figure import figure_pixels
from core.base.geometry import Point
from core.base.progress import Progress, SubProgress
from core.imaging.pixels import ink_bounds
from core.model.animation import Frame
from core.model.document import Document

_LEAST_FRAMES = 3  # of two, neither is the one that is out of place


def steadied_pivots(
    document: Document, frames: Iterable[Frame], progress: Progress, fixed: Collection[int] = ()
) -> dict[int, Point]:
    """A pivot for each of these frames that has a figure. Those in `fixed` get none, and the others join them."""
    distinct = {frame.id: frame for frame in frames}.values()
    drawn = [(f, figure) for f in SubProgress(progress, 0, 2).through(distinct) if (figure := _figure(document, f))]
    shifts = np.zeros((len(drawn), 2), np.int64)
    if len(drawn) >= _LEAST_FRAMES:
        shifts = jitter([figure for _, figure in drawn], SubProgress(progress, 1, 2))
    if held := [number for number, (frame, _) in enumerate(drawn) if frame.id in fixed]:
        shifts = shifts - np.sort(shifts[held], 0)[len(held) // 2]
    return {
        frame.id: Point(frame.pivot.x + x, frame.pivot.y + y)
        for (frame, _), (x, y) in zip(drawn, shifts.tolist(), strict=True)
        if frame.id not in fixed
    }


def _figure(document: Document, frame: Frame) -> Figure | None:
    pixels = figure_pixels(document, frame.rect)
    box = ink_bounds(pixels[..., 3] > 0)
    return None if box.empty else Figure(pixels[box.slices].copy(), (box.x - frame.pivot.x, box.y - frame.pivot.y))
