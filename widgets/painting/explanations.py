"""Says why paint does not show where the artist would expect it to."""

import numpy as np

from core.colour.inks import Ink, is_keyed, off_key, rgba_of
from core.model.transparency import Key
from core.tools.floating import Floating
from core.tools.target import Target
from widgets.hub.tab import Tab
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


def explain_crop(easel: Easel, held: Floating, tab: Tab) -> None:
    if held.confined and held.cropped:
        text = (
            "Only the part inside the frame is kept. For all of it, turn off Keep Paint Inside the Frame and try again."
        )
        easel.editor.tell(text, tab=tab)


def explain_miss(easel: Easel) -> None:
    if easel.pixels.region is not None:
        easel.editor.tell("Only selected pixels can be painted. Press Esc to select none.")
