"""Which pixels an exported mask covers, and how its file shows them."""

import numpy as np

from core.base.geometry import Rect
from core.compositor.cutout import SOLID_ALPHA, Cutout
from core.imaging.morphology import grown
from core.imaging.pixels import Bits, Pixels, as_words
from core.model.blit import Convention
from core.model.document import Document
from core.model.export_job import ExportJob


def plain_cover(cutout: Cutout, job: ExportJob) -> Pixels:
    """255 on the figure and 0 off it; a soft mask has the alpha between."""
    if job.soft:
        return cutout.stored[..., 3] * ~cutout.cleared
    if cutout.masked and job.threshold == SOLID_ALPHA:
        return cutout.figure * np.uint8(255)
    return ((as_words(cutout.stored) >= job.threshold << 24) & ~cutout.cleared) * np.uint8(255)


def reshaped(cover: Pixels, document: Document, rect: Rect, job: ExportJob) -> Pixels:
    """The cover of `rect`, grown or shrunk as the job asks."""
    if not job.grow:
        return cover
    result = grown(cover, job.grow)
    if rect == document.sheet.rect:  # a frame's mask must not reach into its neighbour's
        for frame in document.frames.values():
            if not (area := frame.rect.intersection(rect)).empty:
                result[area.slices] = grown(cover[area.slices], job.grow)
    return result


def mask_image(cover: Pixels, job: ExportJob) -> Pixels | Bits:
    """As its file holds it: 1-bit, or grey if it is soft."""
    if job.convention is Convention.AND_OR:
        return ~cover if job.soft else np.equal(cover, 0)
    return cover if job.soft else np.not_equal(cover, 0)
