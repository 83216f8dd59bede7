"""The files of an export, before they are written."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.model.export_job import ExportJob


class FileSet(NamedTuple):
    """The files that belong together at one output path, such as an atlas's descriptor and its pages."""

    job: ExportJob  # with its placeholders filled in
    pattern: Path  # the job's output with its placeholders still in it
    paths: tuple[Path, ...]


@dataclass(frozen=True)
class Output:
    files: dict[Path, bytes]  # not yet on disk
    notes: tuple[str, ...] = ()  # what the format could not hold, for the artist
    sets: tuple[FileSet, ...] = ()  # a format's writer leaves these to `export_files`

    @classmethod
    def of_text(cls, texts: dict[Path, str], *notes: str) -> "Output":
        return cls({path: text.encode(errors="surrogateescape") for path, text in texts.items()}, notes)
