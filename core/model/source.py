"""The files that a document was made from, and what they held when it was last in step with them."""

from pathlib import Path

from msgspec import field

from core.base.geometry import Size
from core.model.animation import Animation, Frame
from core.model.value import Model


class SourceFile(Model, frozen=True):
    path: Path
    digest: str  # of its bytes; empty if they are not known


class Source(Model, frozen=True):
    """Paths are absolute in memory, and relative to the project in its file."""

    path: Path  # the file or folder that was opened
    others: tuple[Path, ...] = ()  # numbered pictures that were opened with it
    files: tuple[SourceFile, ...] = ()  # all that were read
    pixels: str = ""  # a digest of the sheet that they gave
    size: Size | None = None  # of that sheet
    # What they gave if they were more than a picture, by the document's own ids. It tells whose an edit is.
    frames: dict[int, Frame] = field(default_factory=dict)
    animations: tuple[Animation, ...] = ()

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.path, *self.others

    @property
    def lossy(self) -> bool:
        """Whether its flat colours have been blurred by compression."""
        return any(file.path.suffix.lower() in (".jpg", ".jpeg") for file in self.files)
