"""Gives a newly opened document the key that was asked for, or a guessed one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from core.base.errors import UserError
from core.base.geometry import Rect
from core.compositor.flat_sheet import flat_sheet
from core.importers.registry import READABLE, Family, Holds, format_for, is_lossy
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key, OwnAlpha

KeyChoice: TypeAlias = Key | Literal["auto", "none", "corner"]

_FRAMES_LOOKED_AT = 7


def corner_key(sheet: Sheet) -> Key:
    """The bottom-left pixel, which is the first that a BMP file stores."""
    pixel = flat_sheet(Document(sheet), Rect(0, sheet.size.h - 1, 1, 1)).layers[0].plane.read()[0, 0]
    return Key(index=int(pixel)) if pixel.ndim == 0 else Key.of((int(pixel[0]), int(pixel[1]), int(pixel[2])))


def with_key(document: Document, choice: KeyChoice | tuple[KeyChoice, ...], laid_out: bool) -> Document:
    """`laid_out` says that Spriteloom arranged the sheet, so that only its frames are looked at."""
    sheet = document.sheet
    if isinstance(choice, tuple):
        rules = [with_key(document, each, laid_out).transparency for each in choice]
        keys = [rule for rule in rules if isinstance(rule, Key)]
        return document.but(transparency=_joined(keys, sheet) if keys else OwnAlpha())
    if isinstance(choice, Key):
        if choice.index is not None and choice.index >= len(sheet.palette or ()):
            has = f"only {len(sheet.palette)} entries in its palette" if sheet.palette else "no palette"
            raise UserError(f"palette index {choice.index} cannot be the key, because this picture has {has}")
        return document.but(transparency=choice)
    if choice == "none":
        return document.but(transparency=OwnAlpha())
    rects = [frame.rect for frame in document.frames.values()] if laid_out else []
    plain, lossy = document.but(transparency=OwnAlpha()), is_lossy(document.source)
    if choice == "corner":  # on a sheet that we laid out, the corners may be padding
        return document.but(transparency=corner_key(flat_sheet(plain, rects[0]) if rects else sheet))
    from core.analysis.keying.detect import guess_key
    from core.analysis.keying.frames import guess_frames_key

    frames = (flat_sheet(plain, rect) for rect in rects[:: len(rects) // _FRAMES_LOOKED_AT + 1])
    return document.but(
        transparency=(guess_frames_key(frames, lossy) if rects else guess_key(sheet, lossy)) or OwnAlpha()
    )


def has_flat_frames(path: Path, family: Family) -> bool:
    """Whether it is a sequence, an animated picture or a video. Atlases and layered files say what is clear."""
    format = format_for(path, READABLE)
    return family is Family.FRAMES or (family is Family.ANIMATION and not (format and Holds.LAYERS in format.holds))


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
