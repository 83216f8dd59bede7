"""The fill and the picker."""

from PySide6.QtWidgets import QWidget

from core.base.geometry import Rect
from core.commands.pixels import check_paintable
from core.imaging.region import Region
from core.tools.flood import fill
from core.tools.picker import pick
from core.tools.pointer import Pointer
from core.tools.tiling import wrapped_point
from widgets.painting.hints import check_ramp, hint_key_colour, hint_outside_selection
from widgets.painting.ink_controls import RampStrip, ink_button, pattern_button
from widgets.painting.pixel_tool import FloodTool, PixelTool


class Fill(FloodTool):
    id, name, icon, keys, order = "fill", "Fill", "format-color-fill", "G", 22
    hint = "Fill an area of one colour; the right button uses the second colour. Alt picks."

    def press(self, pointer: Pointer) -> None:
        target, paint = self._paint_context.begin_at(pointer.pixel), self._paint_context.paint(pointer.secondary)
        at, flood_options = wrapped_point(target, pointer.pixel), self.flood_options
        check_ramp(paint)
        check_paintable(self._editor.document, target.layer)
        if target.selection is not None and not target.selection.contains(at):
            hint_outside_selection(self._paint_context)
            return
        hint_key_colour(self._paint_context, paint, pointer.secondary)
        self._paint_context.tracker.apply(
            "Fill", target, Region.of(Rect(*at, 1, 1)), lambda before, to: fill(before, to, at, flood_options, paint)
        )

    def controls(self) -> list[QWidget]:
        shared = self._paint_context, self._actions
        return [*super().controls(), pattern_button(*shared), ink_button(*shared), RampStrip(self._paint_context)]


class Picker(PixelTool):
    id, name, icon, keys, order = "picker", "Picker", "eyedropper-variant", "I", 23
    hint = "Take a colour from the sheet; the right button takes the second colour. Alt does this with any brush."
    switches = ()

    def press(self, pointer: Pointer) -> None:
        document, at = self._editor.document, wrapped_point(self._paint_context.frame_target(), pointer.pixel)
        if (self._viewer.focus_rect or document.sheet.rect).contains(at):
            self._paint_context.set_ink(pick(document, self._paint_context.layer, at), pointer.secondary)

    def drag(self, pointer: Pointer) -> None:
        self.press(pointer)
