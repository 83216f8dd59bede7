"""From files to a document that is keyed, cut and ready to play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal, TypeAlias

from core.animation import DEFAULT_DURATION
from core.blit import Convention
from core.commands.slicing import cut_automatically, cut_by_grid, cut_whole
from core.document import Document
from core.errors import Refusal, naming
from core.formats.imported import Imported
from core.formats.registry import BY_NAME, READABLE, format_for
from core.geometry import Rect
from core.keying import guess_key
from core.masks import with_mask_file
from core.progress import Progress
from core.sheet import Sheet
from core.slicing.grid import Grid
from core.source import Source
from core.transparency import Key, OwnAlpha

KeyChoice: TypeAlias = Key | Literal["auto", "none", "corner"]


@dataclass(frozen=True)
class OpenOptions:
    """Whatever is left unset comes from the file if it says, and is otherwise guessed."""

    grid: Grid | None = None
    whole: bool = False
    fps: Fraction | None = None
    key: KeyChoice | None = None
    mask: Path | None = None
    mask_convention: Convention | None = None


def group_paths(paths: Sequence[Path]) -> list[list[Path]]:
    return [[path] for path in paths]


def open_document(paths: Sequence[Path], options: OpenOptions, progress: Progress) -> Imported:
    path = paths[0]
    with naming(path):
        format = format_for(path, READABLE) or BY_NAME["png"]
        imported = format.read(path, progress)
        document = imported.document
        project = format.name == "loom"
        if not project:
            document = document.but(source=Source(path.absolute()))
        if options.mask:
            document = with_mask_file(document, options.mask, options.mask_convention)
        elif options.key or not project:
            document = _keyed(document, options.key or "auto")
        duration = 1 / options.fps if options.fps else DEFAULT_DURATION
        if options.grid:
            document = cut_by_grid(document, options.grid, duration)
        elif not project and not document.frames:
            document = (
                cut_whole(document, duration) if options.whole else cut_automatically(document, path.name, duration)
            )
    return replace(imported, document=document)


def corner_key(sheet: Sheet) -> Key:
    """The bottom-left pixel, which is the first that a BMP file stores."""
    layer = next((layer for layer in sheet.layers if layer.visible), sheet.layers[0])
    pixel = layer.plane.read(Rect(0, sheet.size.h - 1, 1, 1))[0, 0]
    return Key(index=int(pixel)) if sheet.palette else Key.of((int(pixel[0]), int(pixel[1]), int(pixel[2])))


def _keyed(document: Document, choice: KeyChoice) -> Document:
    sheet = document.sheet
    if isinstance(choice, Key):
        if choice.index is not None and sheet.palette is None:
            raise Refusal("a palette index cannot be the key, because this picture has no palette")
        return document.but(transparency=choice)
    key = None if choice == "none" else corner_key(sheet) if choice == "corner" else guess_key(sheet)
    return document.but(transparency=key or OwnAlpha())
