"""Picture files, still or animated. They are known by their content, whatever their suffix."""

from dataclasses import replace
from pathlib import Path

from core.compositor.cutout import cut_out
from core.errors import naming
from core.formats.binary import check_readable
from core.formats.images import bmp, gif, pillow
from core.formats.imported import Imported
from core.pixels import Pixels
from core.progress import Progress


def read(path: Path, progress: Progress) -> Imported:
    with naming(path):
        check_readable(path)
        with path.open("rb") as file:
            start = file.read(6)
        reader = gif if gif.recognises(start) else bmp if bmp.recognises(start) else pillow
        imported = reader.read(path, progress)
    return replace(imported, inputs=(path,), pages=() if imported.document.frames else (path,))


def read_rgba(path: Path) -> Pixels:
    """A picture, or an animation's first frame. Copy it before changing it."""
    document = read(path, Progress()).document
    return cut_out(document, document.frames[0].rect if document.frames else None).stored
