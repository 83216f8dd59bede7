"""The fill and the picker."""

from core.commands.pixels import check_paintable
from core.tools.flood import fill
from core.tools.picker import pick
from core.tools.pointer import Pointer
from widgets.painting.hints import hint_key_colour, hint_outside_selection
from widgets.painting.pixel_tool import FloodTool, PixelTool


class Fill(FloodTool):
    id, name, icon, keys, order = "fill", "Fill", "format-color-fill", "G", 22
    hint = "Fill an area of one colour; the right button uses the second colour. Alt picks."

    def press(self, pointer: Pointer) -> None:
        at, ink, flood_options = pointer.pixel, self._paint_context.inks[pointer.secondary], self.flood_options
        target = self._paint_context.begin_at(at)
        check_paintable(self._editor.document, target.layer)
        if target.selection is not None and not target.selection.contains(at):
            hint_outside_selection(self._paint_context)
            return
        hint_key_colour(self._paint_context, ink, pointer.secondary)
        self._editor.apply_slowly(
            "Fill", lambda document: fill(document, target, at, flood_options, ink), pixels=target.area
        )


class Picker(PixelTool):
    id, name, icon, keys, order = "picker", "Picker", "eyedropper-variant", "I", 23
    hint = "Take a colour from the sheet; the right button takes the second colour. Alt does this with any brush."
    switches = ()

    def press(self, pointer: Pointer) -> None:
        document = self._editor.document
        if (self._viewer.focus_rect or document.sheet.rect).contains(pointer.pixel):
            self._paint_context.set_ink(pick(document, self._paint_context.layer, pointer.pixel), pointer.secondary)

    def drag(self, pointer: Pointer) -> None:
        self.press(pointer)
