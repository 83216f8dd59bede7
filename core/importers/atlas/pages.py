"""Finds a descriptor's pictures. Files get moved and renamed after they are exported."""

import os
from pathlib import Path, PureWindowsPath

from core.base.errors import UserError
from core.base.file_lookup import files_named
from core.importers.atlas.descriptor import AtlasPage
from core.importers.registry import PICTURE_SUFFIXES


def find_page(page: AtlasPage, only: bool) -> Path:
    """The picture as named; else one of that name beside the descriptor; else, if `only`, of the descriptor's name."""
    folder, written = page.descriptor.parent, PureWindowsPath(page.name.strip())  # which takes either kind of slash
    if not written.anchor:
        places = [folder / written.as_posix(), folder / written.name]
    elif written.drive.startswith("\\\\"):  # a file must not make us call on a server
        places = [folder / written.name]
    else:  # the exporting machine's path: if the pair was copied, it still leads to the old picture
        places = [folder / written.name, Path(written.as_posix())]
    # Unlike Path.is_file, this does not raise on a name that is too long.
    if found := next(filter(os.path.isfile, places), None):
        return found
    stems = filter(None, (written.name, written.stem, page.descriptor.stem if only else ""))
    names = (stem + suffix for stem in stems for suffix in ("", *PICTURE_SUFFIXES))
    if found := next((path for path in files_named(folder, names) if path.suffix.lower() in PICTURE_SUFFIXES), None):
        return found
    missing = f"its picture {written.name[:200]} is missing" if written.name else "it names no picture"
    namesake = f"{page.descriptor.stem}.png"
    raise UserError(missing + (f", and there is no {namesake} beside it" if only and namesake != written.name else ""))
