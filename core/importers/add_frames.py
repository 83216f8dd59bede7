"""Adds the frames of other files to an open document."""

from collections.abc import Sequence
from pathlib import Path

from core.base.errors import file_errors
from core.base.progress import Progress
from core.commands.append import append_frames
from core.importers.file_groups import group_paths
from core.importers.opening import OpenOptions, key_and_cut
from core.importers.reading import family_of, read_files
from core.model.document import Document


def with_files_added(
    document: Document, paths: Sequence[Path], layer: int, animation: int, progress: Progress
) -> Document:
    """Each is keyed and cut as if it were opened, except that a picture the size of a frame here is one frame."""
    sizes = {frame.rect.size for frame in document.frames.values()}
    for group in group_paths(paths):
        other = read_files(group, progress).document
        with file_errors(group[0]):
            other = key_and_cut(other, group[0].name, OpenOptions(whole=other.sheet.size in sizes), family_of(group))
            document = append_frames(document, other, layer, animation)
    return document
