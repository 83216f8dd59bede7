"""MP4 with H.264, which has no transparency."""

from core.base.progress import Progress
from core.codecs.video.writing import MP4
from core.exporters.frames.video_stream import write_video
from core.exporters.output import Output
from core.importers.registry import VIDEO_GROUND
from core.model.document import Document
from core.model.export_job import ExportJob

_NOT_CLEAR = "MP4 has no transparency, so the background is grey; WebM keeps it clear."


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    output = write_video(document, job.but(background=job.background or VIDEO_GROUND), progress, MP4)
    return output if job.background else Output(output.files, (*output.notes, _NOT_CLEAR))
