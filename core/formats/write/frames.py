"""Numbered PNG files, one a frame."""

from core.document import Document
from core.export.art import cut_art
from core.export.images import png_of
from core.export.job import ExportJob
from core.export.output import Output
from core.progress import Progress


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    files = {}
    for number, frame in enumerate(document.frames.values()):
        progress.report(number, len(document.frames))
        files[job.output / f"{number:04}.png"] = png_of(cut_art(document, frame.rect, job).scaled(job.scale).colours)
    return Output(files)
