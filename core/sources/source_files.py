"""Which files a source has now, and whether they are as they were read."""

from pathlib import Path

from core.base.errors import FileError, file_errors
from core.importers.digests import source_file
from core.model.source import Source


class SourceMissing(FileError):
    """The source has gone. The document holds its own pixels, so nothing is lost."""


def files_now(source: Source) -> list[Path]:
    """The files that reading the source would touch, as far as can be told without reading it."""
    with file_errors(source.path):
        if source.path.is_dir():
            from core.importers.image_sequence import pictures_in

            mask = source.recipe.mask if source.recipe else None
            return [*pictures_in(source.path), *([mask] if mask else [])]
    return list(dict.fromkeys([*(file.path for file in source.files), *source.others])) or list(source.paths)


def has_changed(source: Source) -> bool:
    """Whether any byte differs. Raises SourceMissing if the only change is that files have gone."""
    files = [source_file(path) for path in files_now(source)]
    missing = [file.path for file in files if not file.digest] if files else [source.path]
    known = set(source.files)
    if missing and all(file in known for file in files if file.digest):
        raise SourceMissing(missing[0], "it is missing or cannot be read")
    return bool(missing) or tuple(files) != source.files
