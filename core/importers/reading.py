"""Runs the right importer for some files, and records them as the document's source. Nothing is keyed or cut."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.base.errors import file_errors
from core.base.progress import Progress
from core.codecs.unsupported import explaining_unsupported
from core.importers.digests import source_file
from core.importers.imported import Imported
from core.importers.registry import DEFAULTS, READABLE, Family, format_for
from core.model.source import Source
from core.model.source_digests import recorded
from core.model.video_choice import VideoChoice


def family_of(paths: Sequence[Path]) -> Family:
    if len(paths) > 1 or paths[0].is_dir():
        return Family.FRAMES
    format = format_for(paths[0], READABLE)
    return format.family if format else Family.SHEET


def read_files(paths: Sequence[Path], progress: Progress, video: VideoChoice | None = None) -> Imported:
    """One file, one folder, or several pictures. A file whose suffix says nothing is tried as a picture."""
    started = time.time()
    with file_errors(paths[0]), explaining_unsupported(paths[0]):
        family = family_of(paths)
        if family is Family.FRAMES:
            from core.importers import image_sequence

            imported = image_sequence.read(paths, progress)
        else:
            format = format_for(paths[0], READABLE) or DEFAULTS[Family.SHEET]
            imported = format.read(paths[0], progress, *[video or VideoChoice()] * format.video)
    if family is Family.PROJECT:
        return imported
    document = imported.document
    first, *others = map(absolute, paths)
    files = tuple(source_file(absolute(path), started) for path in imported.inputs)
    source = (document.source or Source(first)).but(path=first, others=tuple(others), files=files)
    return replace(imported, document=document.but(source=recorded(source, document)))


def absolute(path: Path) -> Path:
    """With no "..", which a project would lose; and that has to go by the folders as they really are."""
    return Path(os.path.realpath(path.parent), path.name) if ".." in path.parts else path.absolute()
