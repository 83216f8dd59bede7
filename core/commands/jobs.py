"""Commands on the export jobs that a project remembers."""

from pathlib import Path
from typing import Literal

from core.commands.values import set_document
from core.model.document import Document
from core.model.export_job import ExportJob


def put_job(document: Document, job: ExportJob) -> Document:
    """It replaces the job that has the same output, and goes last."""
    return set_document(document, jobs=(*remove_job(document, job.output).jobs, job))


def remove_job(document: Document, output: Path) -> Document:
    return set_document(document, jobs=tuple(job for job in document.jobs if job.output != output))


def rename_in_jobs(document: Document, field: Literal["animations", "layers"], old: str, new: str) -> Document:
    renamed = (job.but(**{field: tuple(new if n == old else n for n in getattr(job, field))}) for job in document.jobs)
    return set_document(document, jobs=tuple(renamed))
