"""More frames for an open sheet, from files."""

from collections.abc import Sequence
from pathlib import Path

from core.base.errors import naming
from core.base.progress import Progress
from core.commands.append import append_frames
from core.formats.reading import family_of, read_files
from core.model.document import Document
from core.opening.documents import OpenOptions, made_ready
from core.opening.grouping import group_paths


def with_files_added(
    document: Document, paths: Sequence[Path], layer: int, animation: int, progress: Progress
) -> Document:
    """Each is keyed and cut as if it were opened, except that a picture the size of a frame here is one frame."""
    sizes = {frame.rect.size for frame in document.frames.values()}
    for group in group_paths(paths):
        other = read_files(group, progress).document
        with naming(group[0]):
            other = made_ready(other, group[0].name, OpenOptions(whole=other.sheet.size in sizes), family_of(group))
            document = append_frames(document, other, layer, animation)
    return document
