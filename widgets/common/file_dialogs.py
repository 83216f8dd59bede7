"""Asks for files, starting where the artist last was."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from core.importers.registry import READABLE, Family
from widgets.common import settings

Filters = Mapping[str, Iterable[str]]  # label -> suffixes


def readable_filters(*families: Family) -> Filters:
    """For these families of formats, by default all."""
    formats = [format for format in READABLE if not families or format.family in families]
    everything = [suffix for format in formats for suffix in format.suffixes]
    kinds = {format.label: format.suffixes for format in formats} | ({} if families else {"Zip of a pack": (".zip",)})
    return {"All that Spriteloom reads": [*everything, *[".zip"] * (not families)], **kinds}


def image_filters() -> Filters:
    return readable_filters(Family.SHEET, Family.ANIMATION)


def ask_to_open(parent: QWidget, title: str, filters: Filters, several: bool = False) -> list[Path]:
    dialog = _dialog(parent, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title, {})
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_chosen(dialog)), None)


def ask_to_save(parent: QWidget, title: str, filters: Filters, suggested: Path, confirm: bool = True) -> Path | None:
    """A name typed with no suffix gets the suggested one. Without `confirm`, the caller asks before replacing."""
    dialog = _dialog(parent, title, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm)
    dialog.setDefaultSuffix(suggested.suffix)
    if suggested.is_absolute():
        dialog.setDirectory(str(suggested.parent))
    dialog.selectFile(suggested.name)
    return next(iter(_chosen(dialog)), None)


def _dialog(parent: QWidget, title: str, filters: Filters) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(settings.LAST_FOLDER.get()))
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters(
        [
            f"{label.replace('(', '[').replace(')', ']')} ({' '.join(f'*{s} *{s.upper()}' for s in suffixes)})"
            for label, suffixes in filters.items()
        ]
    )
    return dialog


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        settings.LAST_FOLDER.set(paths[0].parent)
    return paths
