"""A copy of the project."""

from core.base.progress import Progress
from core.exporters.output import Output
from core.importers.loom import ProjectEncoder
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    return Output({job.output: ProjectEncoder().encode(document, job.output, progress)})
