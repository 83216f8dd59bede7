"""Puts loose sprites in reading order, and gives them pivots with which a row plays without jumping."""

from collections.abc import Callable

import numpy as np

from core.analysis.slicing.axis_profile import premultiplied
from core.analysis.slicing.cut import Cut, CutFrame
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Point, Rect
from core.base.limits import check_frame_count
from core.imaging.pixels import Words

_COMPARED_ROWS = 24


def islands_cut(picture: SheetInk, rects: list[Rect], steady: bool = True) -> Cut:
    """Unless `steady`, the rectangles say where the art stands, and each pivot is at the middle of the bottom."""

    def art(rect: Rect) -> Words:
        return picture.words[rect.slices] * picture.ink[rect.slices]

    check_frame_count(len(rects))
    rows = reading_rows([rect for rect in rects if picture.art[rect.slices].any()])
    if all(len(row) == 1 for row in rows):
        rows = [[rect for row in rows for rect in row]]
    if not steady:
        return Cut([[CutFrame(rect, Point(rect.w // 2, rect.h)) for rect in row] for row in rows if row])
    return Cut([list(map(CutFrame, row, steady_pivots(art, row))) for row in rows if row])


def reading_rows(rects: list[Rect]) -> list[list[Rect]]:
    """A sprite joins the row above if it is level with it for half the height of either."""
    rows: list[list[Rect]] = []
    top = bottom = 0.0  # the mean of the last row's
    for rect in sorted(rects, key=lambda rect: (2 * rect.y + rect.h, rect.x)):
        if not rows or min(bottom, rect.bottom) - max(top, rect.y) < min(rect.h, bottom - top) / 2:
            rows.append([])
        rows[-1].append(rect)
        top += (rect.y - top) / len(rows[-1])
        bottom += (rect.bottom - bottom) / len(rows[-1])
    return [sorted(row) for row in rows]


def steady_pivots(art: Callable[[Rect], Words], rects: list[Rect]) -> list[Point]:
    """Pivots that lay each sprite where it best covers those before it, so an outstretched arm does not shift it."""
    baselines = _baselines(rects)
    if len(rects) == 1:
        return [Point(rects[0].w // 2, baselines[0])]
    reach = max(rect.w for rect in rects) // 2  # the first sprite's middle may lie beside a narrower one
    width = 4 * reach + 4
    heights = np.unique(np.linspace(1, max(baselines), _COMPARED_ROWS).astype(int))
    turns = np.exp(2j * np.pi * np.fft.rfftfreq(width))
    xs: list[int] = []
    seen = np.zeros((4, len(heights), len(turns)), complex)  # the spectrum of the sprites so far, on their pivots
    for rect, baseline in zip(rects, baselines, strict=True):
        ys = baseline - heights
        strips = art(rect)[ys.clip(0, rect.h - 1)] * ((ys >= 0) & (ys < rect.h))[:, None]
        spectrum = np.fft.rfft(premultiplied(strips), width)
        places = np.arange(-reach, rect.w + reach + 1)
        match = np.fft.irfft((spectrum * seen.conj()).sum((0, 1)), width)[places]
        # Where nothing tells, as for the first sprite, the middle wins.
        xs.append(int(places[(match - 1e-3 * np.abs(places - rect.w // 2)).argmax()]))
        seen = 0.7 * seen + spectrum * turns ** xs[-1]
    bias = sorted(x - rect.w // 2 for x, rect in zip(xs, rects, strict=True))[len(xs) // 2]
    return [Point(x - bias, baseline) for x, baseline in zip(xs, baselines, strict=True)]


def _baselines(rects: list[Rect]) -> list[int]:
    """How far below each sprite's top the ground is: the line that the row is drawn on, if any, else its own bottom."""
    tops, bottoms = np.array([(rect.y, rect.bottom) for rect in rects]).T
    scatter = [np.abs(edge - np.median(edge)).mean() for edge in (tops, bottoms, (tops + bottoms) / 2)]
    on_feet = np.mean(bottoms == np.median(bottoms)) > 0.5 and scatter[1] <= scatter[0]
    if tops.max() < bottoms.min() and (on_feet or scatter[2] <= 0.5 < scatter[0]):
        return [int(np.median(bottoms)) - rect.y for rect in rects]
    return [rect.h for rect in rects]
