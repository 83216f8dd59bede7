"""An export, step by step. Its files are made in memory, so that they can be previewed and a failure writes nothing.

The last two steps are the caller's, as it may have to ask the artist between them: `disk.write_plan.plan_writing`
checks what the files would replace, and the plan's `write` stores them.
"""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from core.base.errors import UserError
from core.base.file_lookup import file_key
from core.base.progress import Progress, SubProgress
from core.exporters.frames.frame_list import list_frames
from core.exporters.job.file_names import check_not_inputs, expand_placeholders, first_page_path, source_paths
from core.exporters.job.options import format_of, without_unused_options
from core.exporters.job.selection import with_chosen_layers
from core.exporters.losses import lost_colour_space, lost_in_layout, lost_playback
from core.exporters.output import FileSet, Output
from core.exporters.pages.layout import lay_out, prepare_frames
from core.exporters.pages.page_images import page_images
from core.importers.registry import Family
from core.model.document import Document
from core.model.export_job import ExportJob


def export_job(document: Document, job: ExportJob, progress: Progress) -> Output:
    """The files of one job that has no placeholders: select, prepare the frames, lay out, write."""
    format = format_of(job)
    writer = import_module(f"core.exporters.writers.{format.writer}")
    document = with_chosen_layers(document, job)
    colour_notes = lost_colour_space(format, document.colour_space)
    if format.family not in (Family.SHEET, Family.ATLAS):  # it has no pages
        output = writer.write(document, job, progress)
        return Output(output.files, (*output.notes, *colour_notes))
    if format.family is Family.ATLAS:
        check_not_inputs([first_page_path(job)], source_paths(document), f"the image that goes with {job.output.name}")
    frame_list = list_frames(document, job)
    sprites = prepare_frames(document, job, frame_list, SubProgress(progress, 0, 4))
    atlas = lay_out(document, job, frame_list, sprites, SubProgress(progress, 1, 4))
    images = page_images(document, job, atlas.pages, SubProgress(progress, 1, 2))
    descriptors = writer.describe(document, job, atlas)
    notes = [*lost_in_layout(format, frame_list, atlas), *images.notes, *colour_notes, *descriptors.notes]
    return Output(descriptors.files | images.files, (*notes, *lost_playback(format, document, frame_list)))


def export_files(document: Document, jobs: Iterable[ExportJob], name: str, progress: Progress) -> Output:
    """The files of all the jobs, in memory. `name` stands for {name} in their paths."""
    jobs = map(without_unused_options, jobs)
    singles = [(job.output, single) for job in jobs for single in expand_placeholders(document, job, name)]
    files: dict[Path, bytes] = {}
    taken: set[str] = set()
    notes: list[str] = []
    sets: list[FileSet] = []
    for done, (pattern, job) in enumerate(singles):
        try:
            output = export_job(document, job, SubProgress(progress, done, len(singles)))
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
