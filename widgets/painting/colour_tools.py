"""The fill and the picker."""

from core.commands.pixels import check_paintable
from core.tools.flood import fill
from core.tools.picker import pick
from core.tools.pointer import Pointer
from widgets.painting.explanations import explain_ink, explain_miss
from widgets.painting.tool import FloodTool, PixelTool


class Fill(FloodTool):
    id, name, icon, keys, order = "fill", "Fill", "format-color-fill", "G", 22
    hint = "Fill an area of one colour; the right button uses the second colour. Alt picks."

    def press(self, pointer: Pointer) -> None:
        at, ink, likeness = pointer.pixel, self._paint_context.inks[pointer.secondary], self.likeness
        target = self._paint_context.begin_at(at)
        check_paintable(self._editor.document, target.layer)
        if target.selection is not None and not target.selection.contains(at):
            explain_miss(self._paint_context)
            return
        explain_ink(self._paint_context, ink, pointer.secondary)
        self._editor.apply_slowly(
            "Fill", lambda document: fill(document, target, at, likeness, ink), pixels=target.area
        )


class Picker(PixelTool):
    id, name, icon, keys, order = "picker", "Picker", "eyedropper-variant", "I", 23
    hint = "Take a colour from the sheet; the right button takes the second colour. Alt does this with any brush."
    switches = ()

    def press(self, pointer: Pointer) -> None:
        document = self._editor.document
        if (self._viewer.only or document.sheet.rect).contains(pointer.pixel):
            self._paint_context.set_ink(pick(document, self._paint_context.layer, pointer.pixel), pointer.secondary)

    def drag(self, pointer: Pointer) -> None:
        self.press(pointer)
