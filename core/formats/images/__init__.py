"""Picture files, still or animated. They are known by their content, whatever their suffix."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from core.base.errors import naming
from core.base.pixels import Pixels
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.formats.binary import check_readable
from core.formats.imported import Imported, Region

# The module for each way in which a file can start. A DIB starts with the length of its header.
_READERS = {
    "gif": (b"GIF87a", b"GIF89a"),
    "bmp": (b"BM", *(length.to_bytes(4, "little") for length in (12, 40, 52, 56, 108, 124))),
    "qoi": (b"qoif",),
    "psd": (b"8BPS",),
}


def read(path: Path, progress: Progress) -> Imported:
    with naming(path):
        check_readable(path)
        with path.open("rb") as file:
            reader = kind_of(file.read(6))
        module = "core.formats.psd" if reader == "psd" else f"{__package__}.{reader}"
        imported: Imported = import_module(module).read(path, progress)
    regions = tuple(Region(0, frame.rect, frame.rect.size) for frame in imported.document.frames.values())
    return replace(imported, inputs=(path,), pages=(path,), regions=regions)


def kind_of(start: bytes) -> str:
    return next((name for name, starts in _READERS.items() if start.startswith(starts)), "pillow")


def read_rgba(path: Path) -> Pixels:
    """A picture, or an animation's first frame. Copy it before changing it."""
    document = read(path, Progress()).document
    return cut_out(document, document.frames[0].rect if document.frames else None).stored
