"""Numbered PNG files: every frame, or the steps of chosen animations as they are seen."""

import math
from functools import partial

from core.base.parallel import in_parallel
from core.base.progress import Progress, SubProgress
from core.codecs.png.writing import MOST_THOROUGH_FRAME_PIXELS, png_of
from core.exporters.colours.reduction import with_fewer_colours
from core.exporters.frames.bitmap import common_canvas, cut_bitmap, cut_frame_bitmaps
from core.exporters.frames.frame_list import frames_as_played
from core.exporters.job.options import is_compact
from core.exporters.job.selection import check_has_frames, frames_as_steps
from core.exporters.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    check_has_frames(document)
    steps = frames_as_played(document, job).entries if job.animations else frames_as_steps(document)
    art = with_fewer_colours(document, job, {step.frame for step in steps}, SubProgress(progress, 0, 3))
    cut = partial(cut_bitmap, art, job=job)
    sprites = cut_frame_bitmaps(document, steps, job, cut, SubProgress(progress, 1, 3))
    canvas, space = common_canvas(sprites) if job.animations else None, document.colour_space
    quick = sum(math.prod((canvas or sprite.drawn).size) for sprite in sprites) > MOST_THOROUGH_FRAME_PIXELS
    encode = partial(png_of, space=space, compact=is_compact(job), quick=quick)
    pngs = in_parallel(lambda sprite: encode(sprite.on_canvas(canvas or sprite.drawn).colours), sprites)
    paths = [job.output / f"{number:04}.png" for number in range(len(sprites))]
    return Output(dict(zip(SubProgress(progress, 2, 3).through(paths), pngs, strict=True)))
