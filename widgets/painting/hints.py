"""Says why paint does not show where the artist would expect it to."""

import numpy as np

from core.base.errors import UserError
from core.commands.inks import Ink, is_keyed, rgba_of
from core.model.transparency import Key, off_key
from core.tools.floating import Floating
from core.tools.paint import InkMode, Paint
from core.tools.target import Target
from widgets.painting.paint_context import PaintContext
from widgets.session.tab import Tab

NO_RAMP = "Select a ramp first: drag over two or more colours in the Palette panel"


def check_ramp(paint: Paint) -> None:
    if paint.mode is InkMode.SHADE and len(paint.ramp) < 2:
        raise UserError(NO_RAMP)


def hint_key_colour(paint_context: PaintContext, paint: Paint, secondary: bool) -> None:
    document, ink = paint_context.editor.document, paint_context.inks[secondary]
    rule = document.transparency
    if paint_context.on_mask or not ink.colour[3] or not isinstance(rule, Key) or rule.outside_only:
        return
    if paint.mode is InkMode.REPLACE and paint.inks == (ink,) and is_keyed(document, ink):
        near = Ink(rgba_of(off_key(np.array([ink.colour], np.uint8), rule)[0]))
        buttons = {"Use the Nearest That Shows": lambda: paint_context.set_colour(near, secondary)}
        differs = near.colour != ink.colour
        paint_context.editor.notify("This colour is the key, so it erases.", buttons if differs else None)


def hint_no_frame(paint_context: PaintContext, target: Target) -> None:
    if target.frame is None and paint_context.editor.document.frames:
        paint_context.editor.notify("There is no frame here, so the preview will not show this. Alt+N adds a frame.")


def hint_cropped(paint_context: PaintContext, held: Floating, tab: Tab) -> None:
    if held.confined and held.cropped:
        text = (
            "The part outside the frame does not show, but is kept with the cel: Move (V) brings it back. "
            "To reach other frames, turn off Keep Paint Inside the Frame and try again."
        )
        paint_context.editor.notify(text, tab=tab)


def hint_nothing_shaded(paint_context: PaintContext) -> None:
    """The Shade ink is easily left on, and then the pencil seems not to work."""
    stop = {"Stop Shading": lambda: paint_context.set_ink_options(mode=InkMode.REPLACE)}
    paint_context.editor.notify("Nothing there on this layer can move further along the ramp.", stop)


def hint_outside_selection(paint_context: PaintContext) -> None:
    if paint_context.pixels.region is not None:
        paint_context.editor.notify("Only selected pixels can be painted. Press Esc to select none.")
