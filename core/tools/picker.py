"""The ink that a pixel was painted with."""

from core.base.geometry import Point, Rect
from core.commands.inks import CLEAR, Ink, rgba_of
from core.commands.pixels import MASK, cut_layer
from core.compositor.cutout import cut_out
from core.model.document import Document

FIGURE_INK = Ink((255, 255, 255, 255))  # on the mask, any ink that shows paints the figure


def pick(document: Document, layer: int, at: Point) -> Ink:
    """What shows there, in whichever layer. On an indexed sheet it is the very entry of the topmost."""
    pixel, sheet = Rect(*at, 1, 1), document.sheet
    shown = cut_out(document, pixel)
    if layer == MASK:
        return FIGURE_INK if shown.figure[0, 0] else CLEAR
    if not shown.ink[0, 0]:
        return CLEAR
    if sheet.palette is not None:
        for number, each in reversed(list(enumerate(sheet.layers))):
            cutout = cut_layer(document, number, pixel)
            if each.visible and each.opacity and cutout.ink[0, 0]:
                return Ink(rgba_of(cutout.stored[0, 0]), int(each.plane.read(pixel)[0, 0]))
    return Ink(rgba_of(shown.stored[0, 0]))
