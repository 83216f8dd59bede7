"""What Write Sheet Back is about to do to a source, of whatever kind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from core.base.errors import UserError
from core.base.files import write_files
from core.base.progress import Progress
from core.importers.digests import source_file
from core.importers.reading import read_files
from core.model.document import Document
from core.model.source import Source

CHANGES_LOST = "Another program has changed it since it was loaded. Those changes will be lost."
LAID_OUT_DIFFERENTLY = "it was written back from a sheet that was laid out differently"


@dataclass(frozen=True)
class WriteBack(ABC):
    source: Source  # as it was read for this plan
    files: dict[Path, bytes]  # none if they already hold these pixels
    warnings: tuple[str, ...]  # what the artist must hear first
    document: Document  # that is written
    whole_document: ClassVar[bool] = False  # the file gets frames and timing too, not only the sheet

    def check_unchanged(self) -> None:
        for file in self.source.files:
            if file.path in self.files and file.digest and source_file(file.path) != file:
                raise UserError(f"{file.path.name} has just been saved by another program, so nothing was written")

    def write(self, progress: Progress) -> Document:
        """Replaces the files, and returns the source as it then reads."""
        self.check_unchanged()
        write_files(self.files.items())
        return read_files(self.source.paths, progress).document

    @abstractmethod
    def recorded(self, state: Document, theirs: Document) -> Document:
        """Any undo state of the document, with a true record of its source. `theirs` is what `write` returned."""
