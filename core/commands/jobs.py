"""Commands on the export jobs that a project remembers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from core.commands.values import set_document
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.sheet import Sheet


def put_job(document: Document, job: ExportJob) -> Document:
    """It replaces the job that has the same output, and goes last."""
    return set_document(document, jobs=(*remove_job(document, job.output).jobs, job))


def remove_job(document: Document, output: Path) -> Document:
    return set_document(document, jobs=tuple(job for job in document.jobs if job.output != output))


def rename_in_jobs(
    document: Document, field: Literal["animations", "layers", "variants"], names: Mapping[str, str]
) -> Document:
    renamed = (
        job.but(**{field: tuple(names.get(name, name) for name in getattr(job, field))}) for job in document.jobs
    )
    return set_document(document, jobs=tuple(renamed))


def follow_layer_paths(before: Document, after: Document) -> Document:
    """Jobs name layers by their paths, which change when a layer or its group is renamed, moved or grouped."""
    return rename_in_jobs(after, "layers", _new_paths(before.sheet, after.sheet))


def job_as_named_in(job: ExportJob, own: Document, other: Document) -> ExportJob:
    """A job of `own`, with the names that its layers and animations have in another version of that document."""
    paths = _new_paths(own.sheet, other.sheet) if job.layers else {}
    ours, theirs = (dict.fromkeys(animation.name for animation in each.animations) for each in (own, other))
    names = dict(zip((n for n in ours if n not in theirs), (n for n in theirs if n not in ours), strict=False))
    names = names if len(ours) == len(theirs) else {}
    return job.but(
        layers=tuple(paths.get(path, path) for path in job.layers),
        animations=tuple(names.get(name, name) for name in job.animations),
    )


def _new_paths(old: Sheet, new: Sheet) -> dict[str, str]:
    return {old.paths[number]: new.paths[new.numbers[id]] for id, number in old.numbers.items() if id in new.numbers}
