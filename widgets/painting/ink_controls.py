"""The ink, pattern and brush that the drawing tools share: their actions, and their buttons on the options strip."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from core.base.errors import UserError
from core.imaging.pixels import as_rgba, enlarged
from core.model.change import ChangeKind
from core.tools.brush import picture_from
from core.tools.dither import Pattern
from core.tools.paint import InkMode
from widgets.common.controls import ICON_SIZE, named
from widgets.common.images import fill_swatch, to_qimage
from widgets.painting.paint_context import PaintContext
from widgets.session.actions import Actions, Menu

_MODES = {
    InkMode.REPLACE: ("water", "Each pixel becomes the colour, alpha included"),
    InkMode.BLEND: ("water-opacity", "A faint colour is laid over what is there, once in a stroke"),
    InkMode.LOCK_ALPHA: ("water-check", "Recolours what is there, and leaves its outline and alpha alone"),
    InkMode.SHADE: ("circle-half-full", "Moves pixels one step along the run of colours selected in the palette"),
}
_RAMP_WIDTH = 48


def add_ink_actions(paint_context: PaintContext, actions: Actions) -> None:
    def option(id: str, text: str, menu: Menu, field: str, value: object, icon: str = "", tip: str = "") -> None:
        choose = partial(paint_context.set_ink_options, **{field: value})
        chosen = lambda: getattr(paint_context.ink_options, field) == value  # noqa: E731
        actions.add(id, text, choose, menu=menu, group=20, icon=icon, tip=tip, checked=chosen)

    for mode, (icon, tip) in _MODES.items():
        option(f"ink.{mode.name.lower()}", f"{mode.value} Ink", Menu.INK, "mode", mode, icon, tip)
        actions[f"ink.{mode.name.lower()}"].setIconText(mode.value)
    for pattern in Pattern:
        option(id := f"pattern.{pattern.name.lower()}", pattern.value, Menu.PATTERN, "pattern", pattern)
        actions[id].setIcon(_pattern_icon(pattern))
        actions[id].setIconVisibleInMenu(True)
    actions.add(
        "pattern.two_colours",
        "Other Colour in the Gaps",
        lambda: paint_context.set_ink_options(two_colours=not paint_context.ink_options.two_colours),
        menu=Menu.PATTERN,
        group=30,
        tip="Off, a pattern leaves its gaps as they are",
        checked=lambda: paint_context.ink_options.two_colours,
    )
    _add_brush_actions(paint_context, actions)
    paint_context.inks_changed.connect(actions.refresh)


def _add_brush_actions(paint_context: PaintContext, actions: Actions) -> None:
    def from_selection() -> None:
        if (region := paint_context.pixels.region) is None:
            raise UserError("Select the pixels to make a brush from first")
        paint_context.set_brush_picture(picture_from(paint_context.editor.document, paint_context.layer, region))
        paint_context.select_region(None)
        actions["tool.pencil"].trigger()

    def add_switch(field: str, text: str, tip: str) -> None:
        def toggle() -> None:
            if picture := paint_context.brush_picture:
                change: dict[str, Any] = {field: not getattr(picture, field)}
                paint_context.set_brush_picture(replace(picture, **change))

        on = lambda: getattr(paint_context.brush_picture, field, False)  # noqa: E731
        with_picture(f"brush.{field}", text, toggle, tip=tip, checked=on)

    add = partial(actions.add, menu=Menu.BRUSH, group=20)
    with_picture = partial(add, enabled=lambda: paint_context.brush_picture)
    add("brush.from_selection", "Brush from Selection", from_selection, keys="Ctrl+B", icon="stamper")
    add_switch("own_colours", "Brush Keeps Its Own Colours", "Off, it paints its shape in the current colour")
    add_switch("repeats", "Brush Repeats as a Texture", "Uncovers copies side by side; off, it stamps as it goes")
    with_picture("brush.plain", "Plain Brush", partial(paint_context.set_brush_picture, None), icon="brush")


def ink_button(paint_context: PaintContext, actions: Actions) -> QToolButton:
    button = _menu_button(actions, Menu.INK, "Ink")

    def show() -> None:
        action = actions[f"ink.{paint_context.ink_options.mode.name.lower()}"]
        button.setIcon(action.icon())
        button.setText(action.iconText())
        button.setToolTip(f"Ink: {action.iconText()}\n{action.statusTip()}")

    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    paint_context.inks_changed.connect(show)
    show()
    return button


def pattern_button(paint_context: PaintContext, actions: Actions) -> QToolButton:
    button = _menu_button(actions, Menu.PATTERN, "Pattern")

    def show() -> None:
        pattern = paint_context.ink_options.pattern
        button.setIcon(actions[f"pattern.{pattern.name.lower()}"].icon())
        button.setToolTip(f"Pattern: {pattern.value}")

    paint_context.inks_changed.connect(show)
    show()
    return button


def brush_button(paint_context: PaintContext, actions: Actions) -> QToolButton:
    button = _menu_button(actions, Menu.BRUSH, "Brush")
    button.setCheckable(True)

    def show() -> None:
        has_picture = paint_context.brush_picture is not None
        button.setIcon(actions["brush.from_selection" if has_picture else "brush.plain"].icon())
        button.setChecked(has_picture)
        button.setToolTip(
            "Brush: from a selection; Esc drops it" if has_picture else "Brush: Ctrl+B takes the selection"
        )

    paint_context.inks_changed.connect(show)
    show()
    return button


class RampStrip(QWidget):
    """The colours that shading moves along. It shows only with that ink."""

    def __init__(self, paint_context: PaintContext) -> None:
        super().__init__()
        named(self, "Shading ramp", "The left button moves pixels to the left, and the right button to the right")
        self._paint_context = paint_context
        paint_context.inks_changed.connect(self._follow)
        paint_context.editor.watch(ChangeKind.PALETTE | ChangeKind.SWATCHES, self._follow)
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        ramp = self._paint_context.ramp
        edges = np.linspace(0, self.width(), len(ramp) + 1).astype(int).tolist()
        with QPainter(self) as painter:
            for ink, left, right in zip(ramp, edges, edges[1:], strict=False):
                fill_swatch(painter, QRect(left, 0, right - left, self.height()), ink.colour)

    def _follow(self) -> None:
        shading = self._paint_context.ink_options.mode is InkMode.SHADE
        self.setFixedSize(_RAMP_WIDTH if shading and self._paint_context.ramp else 0, 16)
        self.update()


def _menu_button(actions: Actions, menu: Menu, name: str) -> QToolButton:
    button = named(QToolButton(), name)
    button.setIconSize(ICON_SIZE)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(popup := QMenu(button))
    popup.addActions([entry.action for entry in actions.entries.values() if entry.menu is menu])
    return button


def _pattern_icon(pattern: Pattern) -> QIcon:
    """Light on dark, with a rim, so that it reads in either theme."""
    dark, light = (np.uint32(QColor(grey, grey, grey).rgba()) for grey in (40, 205))
    words = np.pad(enlarged(np.where(np.tile(pattern.tile, (2, 2))[:7, :7], light, dark), 2), 1, constant_values=dark)
    return QIcon(QPixmap.fromImage(to_qimage(as_rgba(words))))
