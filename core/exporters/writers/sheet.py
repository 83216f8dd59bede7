"""A plain sheet, PNG or BMP: as it is in the document, or with its frames laid out anew."""

from core.base.progress import Progress, SubProgress
from core.exporters.frames.frame_list import FrameList, frames_as_stored
from core.exporters.job.options import layout_of
from core.exporters.losses import lost_parts, lost_timing
from core.exporters.output import Output
from core.exporters.pages.layout import DescriptorKind, lay_out
from core.exporters.pages.page_images import page_images
from core.model.document import Document
from core.model.export_job import ExportJob, ExportLayout

_NAME = "A plain sheet"


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    layout = layout_of(job)
    frame_list = FrameList([], []) if layout is ExportLayout.SHEET else frames_as_stored(document, job)
    atlas = lay_out(document, job, frame_list, DescriptorKind.NONE, SubProgress(progress, 0, 2))
    images = page_images(document, job, atlas.pages, job.output, SubProgress(progress, 1, 2))
    notes = list(images.notes)
    if layout is ExportLayout.PACKED:
        notes.append(f"{_NAME} does not say where packed frames are; an atlas does.")
    elif atlas.regions:
        width, height = atlas.regions[0].rect.size
        notes.append(f"Each frame is {width}x{height}.")
    notes += lost_timing(frame_list, _NAME, "a JSON atlas can hold that")
    notes += lost_parts(document, frame_list, _NAME, ("directions", "repeat counts", "boxes", "events"))
    return Output(images.files, tuple(notes))
