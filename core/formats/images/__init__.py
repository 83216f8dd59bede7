"""Picture files, still or animated. They are known by their content, whatever their suffix."""

import stat
from dataclasses import replace
from pathlib import Path

from core.compositor.cutout import cut_out
from core.errors import Refusal, naming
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
    return replace(imported, inputs=(path,), image=None if imported.document.frames else path)


def read_rgba(path: Path) -> Pixels:
    """A picture, or an animation's first frame. Copy it before changing it."""
    document = read(path, Progress()).document
    return cut_out(document, document.frames[0].rect if document.frames else None).stored


def check_readable(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Refusal("this is a folder or a device, not a file")
    if not status.st_size:
        raise Refusal("the file is empty")
