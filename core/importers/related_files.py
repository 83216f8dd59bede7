"""Finds the files that go with a newly opened picture: its atlas descriptor, its mask, or its numbered series."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from core.base.errors import UserError
from core.importers.atlas import find_descriptor
from core.importers.file_groups import group_paths
from core.importers.image_sequence import pictures_in
from core.importers.mask_files import mask_beside
from core.model.document import Document
from core.model.transparency import Mask

_FRAMES_OF_A_SHEET = 4  # fewer may be the loose parts of one figure


class RelatedFiles(NamedTuple):
    descriptor: Path | None = None  # an atlas that cuts this picture
    mask: Path | None = None
    series: tuple[Path, ...] = ()  # the numbered frames of which this picture is one


def find_related_files(document: Document) -> RelatedFiles:
    source = document.source
    assert source
    with suppress(OSError, UserError):  # these are only suggestions
        if not source.frames:
            descriptor = find_descriptor(source.path)
            mask = None if isinstance(document.transparency, Mask) else mask_beside(source.path)
            lone = descriptor is None and len(document.frames) < _FRAMES_OF_A_SHEET
            return RelatedFiles(descriptor, mask, _series_of(source.path) if lone else ())
    return RelatedFiles()


def _series_of(picture: Path) -> tuple[Path, ...]:
    groups = group_paths(pictures_in(picture.parent, depth=0))
    return next((tuple(group) for group in groups if picture in group and len(group) > 1), ())
