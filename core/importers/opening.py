"""From files to a document that is keyed, cut and ready to play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Literal, TypeAlias

from core.base.errors import UserError, file_errors
from core.base.geometry import Rect
from core.base.progress import Progress
from core.importers.imported import Imported
from core.importers.reading import family_of, read_files
from core.importers.registry import Family, is_lossy
from core.model.blit import Convention
from core.model.document import Document
from core.model.grid import Grid
from core.model.sheet import Sheet
from core.model.transparency import Key, OwnAlpha

KeyChoice: TypeAlias = Key | Literal["auto", "none", "corner"]


class PixelChoice(StrEnum):
    """Whose pixels to use when a project's source has changed."""

    NEWEST = "newest"  # the source's, unless the project's were edited too, which is refused
    SOURCE = "source"
    PROJECT = "project"


@dataclass(frozen=True)
class OpenOptions:
    """Whatever is left unset comes from the file if it says, and is otherwise guessed."""

    grid: Grid | None = None
    whole: bool = False
    fps: Fraction | None = None
    key: KeyChoice | tuple[KeyChoice, ...] | None = None  # several clear all that any of them does
    mask: Path | None = None
    mask_convention: Convention | None = None
    pixels: PixelChoice | None = None  # unset is the newest


def open_document(paths: Sequence[Path], options: OpenOptions, progress: Progress) -> Imported:
    """`paths` are one of the groups of `group_paths`."""
    imported = read_files(paths, progress)
    with file_errors(paths[0]):
        family = family_of(paths)
        if family is Family.PROJECT and imported.document.source:
            from core.sources.reload import brought_up_to_date

            imported = brought_up_to_date(imported, options.pixels or PixelChoice.NEWEST, progress)
        inputs = (*imported.inputs, *filter(None, [options.mask]))
        progress.report(0, 0)
        document, notes = key_and_cut(imported.document, paths[0].name, options, family), imported.notes
    if document.frames is not imported.document.frames:
        from core.analysis.slicing.cut_notes import padding_note

        notes += tuple(filter(None, [padding_note(document)]))
    return replace(imported, document=document, notes=notes, inputs=inputs)


def key_and_cut(document: Document, name: str, options: OpenOptions, family: Family = Family.SHEET) -> Document:
    """Keyed and cut. `name` may hint at the grid."""
    plain = family is not Family.PROJECT and not document.frames
    if options.mask:
        from core.importers.mask_files import with_mask_file

        document = with_mask_file(document, options.mask, options.mask_convention)
    elif options.key or plain or family is Family.FRAMES:  # the other formats say for themselves what is clear
        document = _keyed(document, options.key or "auto", laid_out=family in (Family.FRAMES, Family.ANIMATION))
    if options.grid or plain:
        document = _cut(document, name, options)
    return _at_rate(document, options.fps) if options.fps else document


def corner_key(sheet: Sheet) -> Key:
    """The bottom-left pixel, which is the first that a BMP file stores."""
    layer = next((layer for layer in sheet.layers if layer.visible), sheet.layers[0])
    pixel = layer.plane.read(Rect(0, sheet.size.h - 1, 1, 1))[0, 0]
    return Key(index=int(pixel)) if sheet.palette else Key.of((int(pixel[0]), int(pixel[1]), int(pixel[2])))


def _keyed(document: Document, choice: KeyChoice | tuple[KeyChoice, ...], laid_out: bool) -> Document:
    sheet = document.sheet
    if isinstance(choice, tuple):
        rules = [_keyed(document, each, laid_out).transparency for each in choice]
        keys = [rule for rule in rules if isinstance(rule, Key)]
        return document.but(transparency=_joined(keys, sheet) if keys else OwnAlpha())
    if isinstance(choice, Key):
        if choice.index is not None and choice.index >= len(sheet.palette or ()):
            has = f"only {len(sheet.palette)} entries in its palette" if sheet.palette else "no palette"
            raise UserError(f"palette index {choice.index} cannot be the key, because this picture has {has}")
        return document.but(transparency=choice)
    if choice == "none":
        return document.but(transparency=OwnAlpha())
    if laid_out and document.frames and len(sheet.layers) == 1:
        first = next(iter(document.frames.values()))  # on a sheet that we laid out, the corners may be padding
        sheet = Sheet.of(sheet.layers[0].plane.read(first.rect).copy(), sheet.palette)
    if choice == "corner":
        return document.but(transparency=corner_key(sheet))
    from core.analysis.keying.detect import guess_key

    return document.but(transparency=guess_key(sheet, is_lossy(document.source)) or OwnAlpha())


def _joined(keys: Sequence[Key], sheet: Sheet) -> Key:
    """One key that clears what any of them does. It has room for one palette index, so others go by their colours."""
    indices = sorted({key.index for key in keys if key.index is not None})
    colours = [entry[:3] for entry in sheet.palette or ()]
    shared = [n for n in indices if any(c == colours[n] and m not in indices for m, c in enumerate(colours))]
    if len(shared) > 1:
        entries = f"palette entries {shared[0]} and {shared[1]}"
        raise UserError(f"{entries} cannot both be keys, because other entries have their colours; key the colours")
    index = next(iter(shared or indices), None)
    by_colour = Key.of(*(colours[other] for other in indices if other != index))
    ranges = dict.fromkeys(each for key in (*keys, by_colour) for each in key.ranges)
    return Key(tuple(ranges), index, all(key.outside_only for key in keys))


def _cut(document: Document, name: str, options: OpenOptions) -> Document:
    from core.commands.slicing import cut_automatically, cut_by_grid, cut_whole  # most formats need no slicing

    if options.grid:
        return cut_by_grid(document, options.grid)
    return cut_whole(document) if options.whole else cut_automatically(document, name)


def _at_rate(document: Document, fps: Fraction) -> Document:
    duration = 1 / fps
    animations = (a.but(steps=tuple(step.but(duration=duration) for step in a.steps)) for a in document.animations)
    return document.but(animations=tuple(animations))
