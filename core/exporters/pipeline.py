"""An export, step by step. Its files are made in memory, so that they can be previewed and a failure writes nothing.

The last two steps are the caller's, as it may have to ask the artist between them: `disk.write_plan.plan_writing`
checks what the files would replace, and the plan's `write` stores them.
"""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from core.base.errors import UserError
from core.base.file_lookup import file_key
from core.base.files import check_name
from core.base.progress import Progress, SubProgress
from core.compositor.variants import in_variant
from core.exporters.colours.reduction import with_fewer_colours
from core.exporters.frames.frame_list import FrameList, list_frames
from core.exporters.frames.rescaling import rescaled, rescaling_notes, with_layout_for_scale
from core.exporters.frames.shared_layout import Versions, in_set, versions_of
from core.exporters.job.file_names import check_not_inputs, expand_placeholders, first_page_path, source_paths
from core.exporters.job.options import format_of, layout_of, without_unused_options
from core.exporters.job.selection import chosen_variants, with_chosen_art
from core.exporters.losses import lost_colour_space, lost_in_layout, lost_playback, lost_variants
from core.exporters.output import FileSet, Output
from core.exporters.pages.layout import Atlas, lay_out, prepare_frames
from core.exporters.pages.page_images import page_images
from core.exporters.pages.palette_strip import strip_images
from core.importers.registry import Family
from core.model.document import Document
from core.model.export_job import Depth, ExportJob, ExportLayout


def export_job(document: Document, job: ExportJob, progress: Progress) -> Output:
    """The files of one job that has no placeholders: select, prepare the frames, lay out, write."""
    format = format_of(job)
    writer = import_module(f"core.exporters.writers.{format.writer}")
    art_notes = [*rescaling_notes(document, job), *lost_colour_space(format, document.colour_space)]
    document = _art_of(document, job, progress)
    if format.family not in (Family.SHEET, Family.ATLAS):  # it has no pages
        output = writer.write(document, job, progress)
        return Output(output.files, (*output.notes, *art_notes, *lost_variants(format, document)))
    if format.family is Family.ATLAS:
        check_not_inputs([first_page_path(job)], source_paths(document), f"the image that goes with {job.output.name}")
    frame_list = list_frames(document, job)
    if job.palette_strip:
        atlas, images = _with_palette_strip(document, job, frame_list, progress)
    else:
        atlas = _atlas(document, job, frame_list, SubProgress(progress, 0, 2))
        images = page_images(document, job, atlas.pages, SubProgress(progress, 1, 2))
    descriptors = writer.describe(document, job, atlas)
    notes = [*lost_in_layout(format, frame_list, atlas), *images.notes, *art_notes, *descriptors.notes]
    return Output(descriptors.files | images.files, (*notes, *lost_playback(format, document, frame_list)))


def _art_of(document: Document, job: ExportJob, progress: Progress) -> Document:
    if job.palette_strip and not job.is_whole_scale:
        raise UserError(f"a scale of {job.scale:g} mixes colours, so a palette strip cannot hold them")
    return rescaled(with_chosen_art(document, job), job, SubProgress(progress, 0, 100))


def _atlas(document: Document, job: ExportJob, frame_list: FrameList, progress: Progress) -> Atlas:
    frames = None if layout_of(job) is ExportLayout.SHEET else {step.frame for step in frame_list.entries}
    document = with_fewer_colours(document, job, frames, SubProgress(progress, 0, 3))
    sprites = prepare_frames(document, job, frame_list, SubProgress(progress, 1, 3))
    return lay_out(document, job, frame_list, sprites, SubProgress(progress, 2, 3))


def _with_palette_strip(
    document: Document, job: ExportJob, frame_list: FrameList, progress: Progress
) -> tuple[Atlas, Output]:
    variants = (each.but(shown=(), hidden=()) for each in chosen_variants(document, job) if each)
    rows = [document, *(in_variant(document, variant) for variant in variants)]
    beside = versions.documents if (versions := versions_of(job)) else ()
    recoloured = (in_variant(each, v.but(shown=(), hidden=())) for each in beside for v in document.variants)
    shared = in_set(job.but(depth=Depth.INDEXED), Versions([*beside, *recoloured] or rows))
    atlases = [_atlas(row, shared, frame_list, SubProgress(progress, n, len(rows))) for n, row in enumerate(rows)]
    return atlases[0], strip_images(rows, job, [atlas.pages for atlas in atlases])


def _with_shared_layout(document: Document, jobs: Sequence[ExportJob], progress: Progress) -> list[ExportJob]:
    """The jobs that one name stands for, made to share a layout at each scale whatever their layers and variants."""
    by_art = {(job.layers, job.variants): job for job in jobs}
    if len(by_art) == 1:
        return list(jobs)
    layouts = {(job.scale, job.layout) for job in jobs}
    versions = {
        scale: Versions([_art_of(document, job.but(scale=scale, layout=layout), progress) for job in by_art.values()])
        for scale, layout in layouts
    }
    return [in_set(job, versions[job.scale]) for job in jobs]


def export_files(document: Document, jobs: Iterable[ExportJob], name: str, progress: Progress) -> Output:
    """The files of all the jobs, in memory. `name` stands for {name} in their paths."""
    jobs = map(without_unused_options, jobs)
    singles = []
    for job in jobs:
        expanded = [with_layout_for_scale(document, each) for each in expand_placeholders(document, job, name)]
        sharing = _with_shared_layout(document, expanded, progress)
        singles += [(job.output, *pair) for pair in zip(expanded, sharing, strict=True)]
    files: dict[Path, bytes] = {}
    taken: set[str] = set()
    notes: list[str] = []
    sets: list[FileSet] = []
    for done, (pattern, job, shared) in enumerate(singles):
        check_name(job.output)  # before anything looks for it, which could open a device
        try:
            output = export_job(document, shared, SubProgress(progress, done, len(singles)))
        except (UserError, MemoryError) as error:
            cause = str(error) if isinstance(error, UserError) else "there is not enough memory for this export"
            raise UserError(f"{job.output.name}: {cause}" if len(singles) > 1 else cause) from error
        for path in output.files:
            check_name(path)
            if (key := file_key(path)) in taken:
                raise UserError(f"two files of this export would both be {path}; give them different names")
            taken.add(key)
        files |= output.files
        notes += output.notes
        sets.append(FileSet(job, pattern, tuple(output.files)))
    return Output(files, tuple(dict.fromkeys(notes)), tuple(sets))
