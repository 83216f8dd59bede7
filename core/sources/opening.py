"""Opens files for the window and the command line: as the importers do, but a project also takes in its source."""

from collections.abc import Sequence
from pathlib import Path

from core.base.errors import file_errors
from core.base.progress import Progress
from core.importers.imported import Imported
from core.importers.opening import OpenOptions, PixelChoice, apply_options
from core.importers.reading import family_of, read_files
from core.importers.registry import Family


def open_up_to_date(paths: Sequence[Path], options: OpenOptions, progress: Progress) -> Imported:
    """`options.pixels` says whose pixels a project gets if its source has changed."""
    imported = read_files(paths, progress)
    if family_of(paths) is Family.PROJECT and imported.document.source:
        from core.sources.reload import update_from_source  # slow to import, and only projects need it

        with file_errors(paths[0]):
            imported = update_from_source(imported, options.pixels or PixelChoice.NEWEST, progress)
    return apply_options(imported, paths, options, progress)
