"""Recognises the files of an earlier export that has no record: one made by 1.0, or fresh from version control."""

import re
from html import escape
from itertools import count
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.base.file_lookup import Spellings, folded
from core.compositor.cutout import SOLID_ALPHA
from core.exporters.job.file_names import first_page_path, mask_path, page_path
from core.exporters.job.options import format_of
from core.importers.images import read_rgba
from core.model.export_job import ExportJob


def earlier_export_files(job: ExportJob, spellings: Spellings) -> list[Path]:
    """The descriptors at the job's output that Spriteloom wrote, and the pictures that they name."""
    texts: dict[Path, str] = {}
    for number in count():
        path = spellings.existing(page_path(job.output, number))
        if path is None or not (text := _own_text(path, job)):
            break
        if number and not _names(next(iter(texts.values())), path):
            break
        texts[path] = text
    if not texts:
        return []
    pictures = []
    for number in count():
        path = spellings.existing(page_path(first_page_path(job), number))
        if path is None or not any(_names(text, path) for text in texts.values()):
            break
        pictures.append(path)
    return [*texts, *pictures]


def is_plain_mask(mask: Path, pictures: list[Path]) -> bool:
    """Whether it is the mask of one of these pictures and shows only that picture's alpha, so it is nobody's work."""
    picture = next((each for each in pictures if folded(mask_path(each).name) == folded(mask.name)), None)
    if picture is None or not picture.exists():
        return False
    try:
        alpha, grey = read_rgba(picture)[..., 3], read_rgba(mask)[..., 0]
    except UserError:
        return False
    solid = (alpha >= SOLID_ALPHA) * np.uint8(255)
    return any(np.array_equal(grey, each) for each in (solid, ~solid, alpha, ~alpha))


def _own_text(path: Path, job: ExportJob) -> str:
    """The file's text, if it has the mark that Spriteloom leaves in this format."""
    if not (mark := format_of(job).mark) or not path.is_file():
        return ""
    text = path.read_text("utf-8", errors="replace")
    return text if re.search(mark, text) else ""


def _names(text: str, path: Path) -> bool:
    spellings = {path.name, escape(path.name), path.name.replace("\\", "\\\\").replace('"', '\\"')}
    names = "|".join(re.escape(folded(name)) for name in spellings)
    return bool(re.search(rf'(^|["/])({names})("|$)', folded(text), re.MULTILINE))
