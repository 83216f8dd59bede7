"""The ink that a pixel was painted with."""

from core.base.geometry import Point, Rect
from core.commands.inks import CLEAR, Ink, rgba_of
from core.commands.pixels import MASK, cut_layer
from core.compositor.cutout import cut_out
from core.compositor.render_plan import shown_layers
from core.model.document import Document
from core.model.frame_index import index_of

FIGURE_INK = Ink((255, 255, 255, 255))  # on the mask, any ink that shows paints the figure


def pick(document: Document, layer: int, at: Point) -> Ink:
    """What shows there, in whichever layer. On an indexed sheet it is the very entry of the topmost."""
    pixel, sheet = Rect(*at, 1, 1), document.sheet
    shown = cut_out(document, pixel, references=True)
    if layer == MASK:
        return FIGURE_INK if shown.figure[0, 0] else CLEAR
    if not shown.ink[0, 0]:
        return CLEAR
    if sheet.palette is not None:
        frame = index_of(document.frames).at(at)
        for number in reversed(shown_layers(sheet, frame.id if frame else None, references=True)):
            if (cutout := cut_layer(document, number, pixel)).ink[0, 0]:
                return Ink(rgba_of(cutout.stored[0, 0]), int(sheet.layers[number].plane.read(pixel)[0, 0]))
    return Ink(rgba_of(shown.stored[0, 0]))
