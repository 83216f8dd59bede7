"""A mask, and the prepared sprite that goes with it."""

from core.compositor.modes import mask_is_white, sprite_on_ground
from core.document import Document
from core.export.art import cut_art
from core.export.images import image_file
from core.export.job import ExportJob
from core.export.output import Output
from core.progress import Progress


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    art = cut_art(document, document.sheet.rect, job, cover=True)
    assert art.cover is not None
    files = {job.output: image_file(job.output, mask_is_white(art.cover > 0, job.convention))}
    if job.sprite:
        path = job.output.parent / job.sprite
        files[path] = image_file(path, sprite_on_ground(art.colours, art.cover > 0, job.convention)[..., :3])
    return Output(files)
