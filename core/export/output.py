"""What a format's writer gives back."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Output:
    files: dict[Path, bytes]  # not yet on disk
    notes: tuple[str, ...] = ()  # what the format could not hold, for the artist
