"""The art in no more colours than a job allows. One palette serves every frame, so nothing flickers."""

import numpy as np

from core.base.geometry import Rect, bands
from core.base.progress import Progress, SubProgress
from core.compositor.cutout import cut_out
from core.imaging.pixels import Words, as_rgba, as_words
from core.imaging.quantising import Histogram, in_palette, reduced_palette
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.sheet import Sheet
from core.model.transparency import OwnAlpha
from core.tools.dither import DITHER_STEPS, bayer_thresholds, repeated_over

_DITHER = (bayer_thresholds(8) / DITHER_STEPS).astype(np.float32)


def with_fewer_colours(document: Document, job: ExportJob, frames: set[int] | None, progress: Progress) -> Document:
    """With one RGBA layer, unless its colours already fit. The palette is made for `frames`, or else the whole sheet.

    Dither is laid out from each frame's pivot, so art that stands still is the same in every frame.
    """
    if not job.colours:
        return document
    strips = bands(document.sheet.rect)
    rects = strips if frames is None else list({document.frames[id].rect for id in frames})
    histogram = Histogram.of(_words(document, rect) for rect in SubProgress(progress, 0, 2).through(rects))
    if len(histogram.colours) <= job.colours:
        return document
    palette, pixels = reduced_palette(histogram, job.colours), np.empty(document.sheet.size[::-1], np.uint32)
    for strip in SubProgress(progress, 1, 2).through(strips):
        thresholds = repeated_over(document, strip, _DITHER) if job.dither else None
        pixels[strip.slices] = in_palette(_words(document, strip), palette, thresholds)
    return document.but(sheet=Sheet.of(as_rgba(pixels)), transparency=OwnAlpha(), variants=())


def picture_in_palette(picture: Words, palette: Words, dither: bool) -> Words:
    """For the pictures of an animation, which all have their pivot in one place."""
    rows, columns = (np.arange(side) % len(_DITHER) for side in picture.shape)
    return in_palette(picture, palette, _DITHER[rows][:, columns] if dither else None)


def _words(document: Document, rect: Rect) -> Words:
    return as_words(cut_out(document, rect).keyed)
