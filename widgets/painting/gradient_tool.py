"""The gradient tool."""

from dataclasses import replace
from typing import Any

from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QComboBox, QWidget

from core.base.errors import UserError
from core.base.geometry import Rect
from core.commands.inks import CLEAR
from core.tools.gradient import Gradient, GradientOptions
from core.tools.mark import Mark
from core.tools.paint import InkMode, Paint, as_shown
from core.tools.pointer import Pointer
from core.tools.target import Target
from widgets.common.controls import label, named
from widgets.painting.brush_cursor import draw_two_tone
from widgets.painting.hints import NO_RAMP
from widgets.painting.ink_controls import RampStrip, ink_button
from widgets.painting.mark_tool import MarkTool
from widgets.painting.pixel_tool import FloodTool, switch
from widgets.viewer.viewport import Viewport

_DITHERS = {"No dither": 0, "Bayer 2": 2, "Bayer 4": 4, "Bayer 8": 8}


class GradientTool(MarkTool, FloodTool):
    id, name, icon, keys, order, shares_button = "gradient", "Gradient", "gradient-horizontal", "Shift+G", 22, "fill"
    hint = "Drag from the first colour to the second, over the selection or an area of one colour. Shift snaps."
    gradient_options = GradientOptions()
    along_ramp = False
    _line: Rect | None = None

    def paint_for(self, secondary: bool) -> Paint:
        context, document, paint = self._paint_context, self._editor.document, super().paint_for(secondary)
        if paint.mode is InkMode.SHADE:  # a shadow that fades out
            return replace(paint, inks=(*paint.inks, CLEAR))
        inks = context.ramp if self.along_ramp and not context.on_mask else context.inks
        if len(inks) < 2:
            raise UserError(NO_RAMP)
        shown = tuple(as_shown(document, context.layer, ink) for ink in inks)
        return replace(paint, inks=shown[::-1] if secondary else shown)

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        return Gradient(self._editor.document, target, paint, pointer.pixel, self.gradient_options, self.flood_options)

    def drag(self, pointer: Pointer) -> None:
        super().drag(pointer)
        self._repaint_line()

    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        self._repaint_line()

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if isinstance(mark := self.mark, Gradient):
            start, end = (viewport.point(x + 0.5, y + 0.5) for x, y in (mark.start, mark.end))
            path = QPainterPath(start)
            path.lineTo(end)
            for point in (start, end):
                path.addEllipse(point, 3, 3)
            painter.setClipping(False)
            draw_two_tone(painter, path)

    def controls(self) -> list[QWidget]:
        def set_option(**fields: Any) -> None:
            self.gradient_options = replace(self.gradient_options, **fields)

        def follow_ramp(on: bool) -> None:
            self.along_ramp = on

        dither = named(QComboBox(), "Dither", "The size of the ordered dither; with none, the colours are mixed")
        dither.addItems(list(_DITHERS))
        dither.setCurrentIndex(list(_DITHERS.values()).index(self.gradient_options.dither))
        dither.currentTextChanged.connect(lambda text: set_option(dither=_DITHERS[text]))
        dither.activated.connect(self._viewer.setFocus)
        ramp_tip = "Through the run of colours selected in the palette, not from the first colour to the second"
        return [
            dither,
            switch("blur-radial", "Radial", "In rings round the start", False, lambda on: set_option(radial=on)),
            switch("palette-swatch-variant", "Along the ramp", ramp_tip, False, follow_ramp),
            label(" "),
            *super().controls(),
            ink_button(self._paint_context, self._actions),
            RampStrip(self._paint_context),
        ]

    def _repaint_line(self) -> None:
        mark, before = self.mark, self._line
        self._line = Rect.spanning(mark.start, mark.end) if isinstance(mark, Gradient) else None
        for rect in filter(None, (before, self._line)):
            self._viewer.update_sheet(rect, margin=6)
