"""Numbered PNG files: every frame, or the steps of chosen animations as they are seen."""

from functools import partial
from pathlib import Path

from core.base.parallel import in_parallel
from core.base.progress import Progress, SubProgress
from core.codecs.png.writing import png_of
from core.exporters.art import cut_art
from core.exporters.frame_art import common_canvas, cut_frame_art
from core.exporters.listing import as_played
from core.exporters.output import Output
from core.exporters.selection import check_has_frames
from core.model.animation import DEFAULT_DURATION, Step
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    check_has_frames(document)
    steps = (
        as_played(document, job).entries if job.animations else [Step(id, DEFAULT_DURATION) for id in document.frames]
    )
    pieces = cut_frame_art(document, steps, job, partial(cut_art, document, job=job), SubProgress(progress, 0, 2))
    canvas = common_canvas(pieces) if job.animations else None
    files: dict[Path, bytes] = {}
    for number, png in enumerate(
        in_parallel(
            lambda piece: png_of(piece.on_canvas(canvas or piece.drawn).colours, space=document.colour_space), pieces
        )
    ):
        progress.report(len(pieces) + number, 2 * len(pieces))
        files[job.output / f"{number:04}.png"] = png
    return Output(files)
