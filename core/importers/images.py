"""Picture files as documents: a still is a sheet, and an animation's frames are laid out on one."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import IO

from core.base.errors import UserError, file_errors
from core.base.names import valid_text
from core.base.progress import Progress
from core.codecs.binary import check_readable
from core.codecs.images import decode
from core.codecs.records import AnimatedPicture, StillPicture
from core.codecs.unsupported import explaining_unsupported
from core.compositor.cutout import cut_out
from core.compositor.flat_sheet import flat_sheet
from core.imaging.palettes import covering
from core.imaging.pixels import Pixels
from core.importers.imported import Imported, PageRegion
from core.importers.registry import DEFAULTS, LAYERED, Family, format_for
from core.importers.sheet_layout import SheetLayout
from core.model.animation import MAX_REPEAT, Animation, Step
from core.model.document import Document
from core.model.sheet import Sheet

# Chromium, Firefox and Safari all play 10 whole milliseconds or fewer as 100, and files are made to suit them.
_SHORTEST_DELAY, _DELAY_INSTEAD = Fraction(11, 1000), Fraction(1, 10)


def read(path: Path, progress: Progress) -> Imported:
    """Any file as a picture or an animation of one layer: a layered file gives its flattened look."""
    with file_errors(path), explaining_unsupported(path):
        check_readable(path)
        if format := format_for(path, LAYERED):
            imported = _flattened(format.read(path, progress), format.layered_picture)
        else:
            with path.open("rb", buffering=0) as file:
                if path.suffix.lower() in DEFAULTS[Family.PROJECT].suffixes and file.read(2) == b"PK":
                    raise UserError("this is a Spriteloom project, not a picture; export a PNG from it")
                imported = import_picture(file, path.stem, progress)
    regions = tuple(PageRegion(0, frame.rect, frame.rect.size) for frame in imported.document.frames.values())
    return replace(imported, inputs=(path,), pages=(path,), regions=regions)


def _flattened(imported: Imported, whole: bool) -> Imported:
    document = imported.document
    flat = Document(flat_sheet(document), colour_space=document.colour_space)
    return Imported(flat if whole else flat.but(frames=document.frames, animations=document.animations))


def import_picture(file: IO[bytes], name: str, progress: Progress) -> Imported:
    """`name` is for its animation, if it has one."""
    picture = decode(file, progress)
    if isinstance(picture, StillPicture):
        document = Document(Sheet.of(picture.pixels, picture.palette))
    else:
        document = _laid_out(picture, name)
    return Imported(document.but(colour_space=picture.colour_space), picture.notes)


def read_rgba(path: Path) -> Pixels:
    """A picture, or an animation's first frame. Copy it before changing it."""
    document = read(path, Progress()).document
    return cut_out(document, document.frames[0].rect if document.frames else None).stored


def _laid_out(picture: AnimatedPicture, name: str) -> Document:
    layout = SheetLayout([picture.size] * picture.length)
    pixels, steps = layout.blank(picture.clear_index), []
    for number, (frame, delay) in enumerate(picture.frames):
        pixels[layout.rects[number].slices] = frame
        steps.append(Step(number, delay if delay >= _SHORTEST_DELAY else _DELAY_INSTEAD))
    animation = Animation(valid_text(name), tuple(steps), repeat=min(picture.repeat, MAX_REPEAT))
    return layout.document(Sheet.of(pixels, picture.palette and covering(picture.palette, pixels)), [animation])
