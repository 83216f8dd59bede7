"""What a format's reader gives back."""

from dataclasses import dataclass
from pathlib import Path

from core.document import Document


@dataclass(frozen=True)
class Imported:
    document: Document  # with no frames if the file is a plain sheet that has yet to be cut
    notes: tuple[str, ...] = ()  # what was guessed or could not be kept, for the artist
    inputs: tuple[Path, ...] = ()  # every file that was read, which no export may replace
    image: Path | None = None  # the picture file that holds the sheet just as it lies, if there is one
