"""From jobs to the files that they make."""

import os
from collections.abc import Iterable
from pathlib import Path

from core.base.errors import UserError
from core.base.file_lookup import folded
from core.base.names import file_name, unique_names
from core.base.progress import Progress, SubProgress
from core.exporters.options import format_of, used_options, without_unused_options
from core.exporters.output import FileSet, Output
from core.exporters.placeholders import ANIMATION, NAME, check_placeholders, fill_placeholders
from core.exporters.selection import chosen_animations, with_chosen_layers
from core.importers.registry import FORMATS, format_for
from core.model.document import Document
from core.model.export_job import ExportJob


def export_files(document: Document, jobs: Iterable[ExportJob], name: str, progress: Progress) -> Output:
    """The files of all the jobs, in memory. `name` stands for {name} in their paths."""
    singles = [(job.output, single) for job in jobs for single in expanded(document, without_unused_options(job), name)]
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


def check_output_name(job: ExportJob) -> None:
    """Refuses an unknown placeholder, and a suffix that promises another format."""
    check_placeholders(job.output, (NAME, ANIMATION))
    check_placeholders(Path(job.sprite), (NAME,))
    format, promised = format_of(job), format_for(job.output, FORMATS)
    if promised and job.output.suffix.lower() not in (*format.suffixes, *format.other_suffixes):
        ending = f"end it in {' or '.join(format.suffixes)}" if format.suffixes else "name a folder"
        raise UserError(f"{job.output.name} is a name for {promised.name}, but the format is {format.name}; {ending}")


def expanded(document: Document, job: ExportJob, name: str) -> list[ExportJob]:
    """Jobs with no placeholders: one, or with {animation} one for each."""
    check_output_name(job)
    if not job.output.name and job.format != "frames":
        raise UserError(f"'{job.output}' is a folder, and this export needs a file's name")
    if ANIMATION not in str(job.output):
        return [_filled(job, name, "")]
    animations = chosen_animations(document, job)
    if not animations:
        raise UserError(f"there is no animation to put in place of {ANIMATION}")
    label_of = animation_labels(document)
    if "animations" not in used_options(job.but(animations=(animations[0].name,))):
        raise UserError(f"this export holds the whole sheet or stage, so {ANIMATION} has no place in its name")
    return [_filled(job.but(animations=(each.name,)), name, label_of[each.name]) for each in animations]


def animation_labels(document: Document) -> dict[str, str]:
    """What stands for each in a file's name. Numbered among all, so it is the same whichever others are exported."""
    labels = unique_names((file_name(animation.name) for animation in document.animations), "_", ignore_case=True)
    return {animation.name: label for animation, label in zip(document.animations, labels, strict=True)}


def source_paths(document: Document) -> list[Path]:
    """The files that the document was made from, which no export may replace."""
    return [*document.source.paths, *(file.path for file in document.source.files)] if document.source else []


def check_not_inputs(paths: Iterable[Path], inputs: Iterable[Path], subject: str = "this") -> None:
    """Refuses a path that is one of the inputs, however it is spelt."""
    by_name: dict[str, list[Path]] = {}
    for each in inputs:
        by_name.setdefault(folded(each.name), []).append(each)
    for path in paths:
        for same in filter(Path.exists, by_name.get(folded(path.name), ())):
            if file_key(same) == file_key(path):
                raise UserError(f"{subject} would replace {same.name}, which is an input; choose another name")


def file_key(path: Path) -> str:
    """Equal for two paths that are one file on some system: many ignore letter case and how accents are spelt."""
    return folded(os.path.realpath(path))


def _filled(job: ExportJob, name: str, animation: str) -> ExportJob:
    output, sprite = (fill_placeholders(text, name, animation) for text in (str(job.output), job.sprite))
    return job.but(output=Path(output), sprite=sprite)
