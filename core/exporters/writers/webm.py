"""WebM with VP9 and its alpha."""

from core.base.progress import Progress
from core.codecs.video.writing import WEBM
from core.exporters.frames.video_stream import write_video
from core.exporters.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    return write_video(document, job, progress, WEBM)
