"""The size of an export, in words."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QLocale


def size_text(files: Mapping[Path, bytes]) -> str:
    size = QLocale().formattedDataSize(sum(map(len, files.values())), 1, QLocale.DataSizeFormat.DataSizeSIFormat)
    return size if len(files) == 1 else f"{len(files):,} files, {size}"
