"""The descriptor that goes with a picture."""

from contextlib import suppress
from pathlib import Path

from core.base.errors import UserError
from core.base.file_lookup import files_named
from core.importers.atlas import PARSERS, describe
from core.importers.atlas.pages import find_page


def descriptor_beside(picture: Path) -> Path | None:
    """One of the picture's name, or of that less a page number, that really cuts this picture."""
    stems = dict.fromkeys((picture.stem, picture.name, picture.stem.rstrip("0123456789").rstrip("-_ ")))
    with suppress(OSError):
        for path in files_named(picture.parent, (stem + suffix for stem in stems for suffix in PARSERS)):
            with suppress(UserError, OSError):
                pages = enumerate(describe(path).pages)
                if any(find_page(page, only=number == 0).samefile(picture) for number, page in pages):
                    return path
    return None
