"""Opens files for the window and the command line: as the importers do, but a project also takes in its source."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from core.base.errors import UserError, file_errors
from core.base.progress import Progress
from core.importers.file_groups import group_paths
from core.importers.imported import Imported
from core.importers.opening import OpenOptions, PixelChoice, apply_options
from core.importers.reading import family_of, read_files
from core.importers.registry import Family
from core.model.document import Document

OnDecoded = Callable[[Document], object]


def open_up_to_date(
    paths: Sequence[Path], options: OpenOptions, progress: Progress, decoded: OnDecoded | None = None
) -> Imported:
    """One document of all the paths. `options.pixels` says whose pixels a project gets if a source has changed.

    A lone picture that has yet to be keyed and cut is passed to `decoded` first.
    """
    namesakes = len(paths) > 1 and all(path.stem == paths[0].stem for path in paths)
    if namesakes and len(groups := group_paths(paths)) == 1 and len(groups[0]) == 1:
        paths = groups[0]  # an atlas and its picture
    if len(paths) > 1 or paths[0].is_dir() or ".zip" in str(paths[0]).lower():
        from core.importers.archives import archive_of  # a lone file needs none of these
        from core.importers.packs.opening import open_pack

        if len(paths) > 1 or paths[0].is_dir() or archive_of(paths[0]):
            return open_pack(paths, options, progress, _open_one)
    return _open_one(paths, options, progress, decoded)


def _open_one(
    paths: Sequence[Path], options: OpenOptions, progress: Progress, decoded: OnDecoded | None = None
) -> Imported:
    imported = read_files(paths, progress, options.video)
    if decoded and family_of(paths) is not Family.PROJECT and not imported.document.frames:
        decoded(imported.document)
    if family_of(paths) is Family.PROJECT and imported.document.source:
        from core.sources.reload import update_from_source  # slow to import, and only projects need it

        with file_errors(paths[0]):
            imported = update_from_source(imported, options.pixels or PixelChoice.NEWEST, progress)
    if family_of(paths) is Family.PROJECT and imported.document.pack.sources:
        with file_errors(paths[0]):
            imported = _with_pack_up_to_date(imported, options.pixels or PixelChoice.NEWEST, progress)
    return apply_options(imported, paths, options, progress)


def _with_pack_up_to_date(project: Imported, choice: PixelChoice, progress: Progress) -> Imported:
    """As `update_from_source`, for each file of a pack."""
    from core.importers.archives import archive_of
    from core.sources.comparison import Take
    from core.sources.packs.membership import new_files
    from core.sources.packs.reload import update_pack
    from core.sources.source_files import SourceMissing

    document, notes = project.document, list(project.notes)
    if choice is not PixelChoice.PROJECT:
        update = update_pack(document, progress, Take.ALL if choice is PixelChoice.SOURCE else None)
        for path, cels in update.conflicts.items():
            both = f"its source {path} has changed, and {cels} was edited in both"
            raise UserError(f"{both}; choose with --pixels source or --pixels project")
        for error in update.problems.values():
            if not isinstance(error, SourceMissing):
                raise UserError(f"a source cannot be reloaded ({error}); give --pixels project to go on without it")
            notes.append(f"Its source {error.path} is missing, so the project's own pixels are used.")
        notes += [f"Its source {path} was read again for the newest pixels." for path in update.reloaded]
        notes += [f"{path} is new, and is not in the project." for path in new_files(update.after)]
        document = update.after
    files = (archive_of(file.path) or file.path for source in document.pack.sources for file in source.files)
    return replace(project, document=document, notes=tuple(notes), inputs=(*project.inputs, *dict.fromkeys(files)))
