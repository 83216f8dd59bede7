"""From jobs to the files that they make."""

from collections.abc import Iterable
from pathlib import Path

from core.base.errors import UserError
from core.base.progress import Progress, SubProgress
from core.exporters.job.file_names import expand_placeholders, file_key
from core.exporters.job.options import format_of, without_unused_options
from core.exporters.job.selection import with_chosen_layers
from core.exporters.output import FileSet, Output
from core.model.document import Document
from core.model.export_job import ExportJob


def export_files(document: Document, jobs: Iterable[ExportJob], name: str, progress: Progress) -> Output:
    """The files of all the jobs, in memory. `name` stands for {name} in their paths."""
    singles = [
        (job.output, single)
        for job in jobs
        for single in expand_placeholders(document, without_unused_options(job), name)
    ]
    files: dict[Path, bytes] = {}
    taken: set[str] = set()
    notes: list[str] = []
    sets: list[FileSet] = []
    for done, (pattern, job) in enumerate(singles):
        try:
            output = format_of(job).write(
                with_chosen_layers(document, job), job, SubProgress(progress, done, len(singles))
            )
        except (UserError, MemoryError) as error:
            cause = str(error) if isinstance(error, UserError) else "there is not enough memory for this export"
            raise UserError(f"{job.output.name}: {cause}" if len(singles) > 1 else cause) from error
        for path in output.files:
            if (key := file_key(path)) in taken:
                raise UserError(f"two files of this export would both be {path}; give them different names")
            taken.add(key)
        files |= output.files
        notes += output.notes
        sets.append(FileSet(job, pattern, tuple(output.files)))
    return Output(files, tuple(dict.fromkeys(notes)), tuple(sets))
