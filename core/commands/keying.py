"""Commands that choose what is clear."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.analysis.keying.detect import guess_key
from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.commands.slicing import cut_automatically, cut_by_grid, without_cut
from core.commands.values import set_document
from core.compositor.render_plan import shown_layers
from core.imaging.pixels import Rgb
from core.model.document import Document
from core.model.transparency import ColourRange, Key


def key_at(document: Document, at: Point, add: bool = False) -> Key:
    """The key that clears this pixel, and with `add` also what the present one clears."""
    sheet, old = document.sheet, document.transparency
    old = old if isinstance(old, Key) else Key()
    stored = [sheet.layers[number].plane.read(Rect(*at, 1, 1)) for number in reversed(shown_layers(sheet))]
    pixel = next((pixel for pixel in stored if sheet.colours_of(pixel)[0, 0, 3]), None)
    if pixel is None or not sheet.rect.contains(at):
        raise UserError("There is no colour there: click the sheet's background.")
    if sheet.palette and old.index is not None and not add:
        return Key(index=int(pixel[0, 0]), outside_only=old.outside_only)
    red, green, blue, _ = sheet.colours_of(pixel)[0, 0].tolist()
    picked = ColourRange((red, green, blue), (red, green, blue))
    return old.but(ranges=tuple(dict.fromkeys([*old.ranges, picked]))) if add else old.but(ranges=(picked,), index=None)


def widened(colour: Rgb, tolerance: int) -> ColourRange:
    low, high = np.clip(np.add(colour, [[-tolerance], [tolerance]]), 0, 255).tolist()
    return ColourRange(tuple(low), tuple(high))


def key_automatically(document: Document, file_name: str, lossy: bool = False) -> Document:
    key = guess_key(document.sheet, lossy)
    if key is None:
        raise UserError("This sheet has no evident background colour. Pick one with the eyedropper.")
    return rekey(document, key, file_name)


def rekey(document: Document, key: Key, file_name: str) -> Document:
    """Set the key. A cut that the artist has not touched was made with the wrong key, so it is made again."""
    keyed = set_document(document, transparency=key)
    if keyed is document:
        return document
    cuts: list[Callable[[Document], Document]] = [lambda uncut: cut_automatically(uncut, file_name)]
    if document.grid:
        cuts.append(partial(cut_by_grid, grid=document.grid))
    for cut in cuts:
        try:
            fresh = cut(without_cut(document))
            if (fresh.frames, fresh.animations) == (document.frames, document.animations):
                again = cut(without_cut(keyed))
                return again if again.frames else keyed
        except UserError:  # a cut that cannot be made is no reason to refuse the key
            continue
    return keyed
