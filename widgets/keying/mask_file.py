"""Gives the current document a ready-made mask."""

from functools import partial
from pathlib import Path

from widgets.session.editor import Editor


def use_mask_file(editor: Editor, path: Path) -> None:
    from core.importers.mask_files import with_mask_file

    editor.apply_slowly("Load a mask", partial(with_mask_file, path=path, convention=None))
