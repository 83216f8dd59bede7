"""Sizes and lists, in words."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QLocale

_MOST_LISTED = 3


def size_text(files: Mapping[Path, bytes]) -> str:
    size = QLocale().formattedDataSize(sum(map(len, files.values())), 1, QLocale.DataSizeFormat.DataSizeSIFormat)
    return size if len(files) == 1 else f"{len(files):,} files, {size}"


def listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "…")) else ".")
