"""Numbered PNG files: every frame, or the steps of chosen animations as they are seen."""

from functools import partial
from pathlib import Path

from core.base.parallel import in_parallel
from core.base.progress import Progress, SubProgress
from core.codecs.png.writing import png_of
from core.exporters.frames.bitmap import cut_bitmap
from core.exporters.frames.frame_bitmaps import common_canvas, cut_frame_bitmaps
from core.exporters.frames.frame_list import frames_as_played
from core.exporters.job.selection import check_has_frames
from core.exporters.output import Output
from core.model.animation import DEFAULT_DURATION, Step
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    check_has_frames(document)
    steps = (
        frames_as_played(document, job).entries
        if job.animations
        else [Step(id, DEFAULT_DURATION) for id in document.frames]
    )
    sprites = cut_frame_bitmaps(
        document, steps, job, partial(cut_bitmap, document, job=job), SubProgress(progress, 0, 2)
    )
    canvas = common_canvas(sprites) if job.animations else None
    files: dict[Path, bytes] = {}
    for number, png in enumerate(
        in_parallel(
            lambda sprite: png_of(sprite.on_canvas(canvas or sprite.drawn).colours, space=document.colour_space),
            sprites,
        )
    ):
        progress.report(len(sprites) + number, 2 * len(sprites))
        files[job.output / f"{number:04}.png"] = png
    return Output(files)
