"""Says why paint does not show where the artist would expect it to."""

import numpy as np

from core.colour.inks import Ink, is_keyed, off_key, rgba_of
from core.model.transparency import Key
from core.tools.target import Target
from widgets.painting.easel import Easel


def explain_ink(easel: Easel, ink: Ink, secondary: bool) -> None:
    document = easel.editor.document
    rule = document.transparency
    if easel.on_mask or not ink.colour[3] or not isinstance(rule, Key) or rule.outside_only:
        return
    if is_keyed(document, ink):
        near = Ink(rgba_of(off_key(np.array([ink.colour], np.uint8), rule)[0]))
        cure = {"Use the Nearest That Shows": lambda: easel.set_colour(near, secondary)}
        easel.editor.tell("This colour is the key, so it erases.", cure if near.colour != ink.colour else None)


def explain_no_frame(easel: Easel, target: Target) -> None:
    if target.frame is None and easel.editor.document.frames:
        easel.editor.tell("There is no frame here, so the preview will not show this. Alt+N adds a frame.")


def explain_miss(easel: Easel) -> None:
    if easel.pixels.region is not None:
        easel.editor.tell("Only selected pixels can be painted. Press Esc to select none.")
