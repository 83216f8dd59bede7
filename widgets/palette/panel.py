"""The Palette panel: a picker, the sheet's palette or swatches, and the colours in use."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.inks import Ink, entry_of, keyed_entries
from core.commands.palette import colours_in_use, in_shade_order, move_colour, palette_or_swatches
from core.commands.scope import Scope
from core.imaging.pixels import Rgba
from core.model.change import Change, ChangeKind
from core.model.document import Document
from core.tools.swatch_run import SwatchRun
from widgets.common.controls import action_button, icon_button, label, lay_out, one_shot, row, scroll_area
from widgets.painting.paint_context import PaintContext
from widgets.palette.colour_picker import ColourPicker
from widgets.palette.recolouring import Recolouring
from widgets.palette.swatch_grid import SwatchGrid
from widgets.session.actions import Actions
from widgets.session.tasks import LatestTask

_HOW = "Click: first colour. Right-click: second colour. Double-click: recolour.\nDrag or Shift-click: select a run."
_MAX_SHOWN = 512
_SETTLE_MS = 300  # the colours in use are counted again once the pixels have been left alone this long


class PalettePanel(QWidget):
    def __init__(self, paint_context: PaintContext, actions: Actions) -> None:
        super().__init__()
        self._paint_context, self._editor, self._actions = paint_context, paint_context.editor, actions
        self._recolouring = Recolouring(self._editor)
        self._counting = LatestTask()
        self._timer = one_shot(self, self._count)
        self._recolour = icon_button("palette-swatch-outline", "Recolour")
        self._recolour.setText("Recolour")
        self._recolour.setToolTip("Changing the colour changes it everywhere on the sheet, until you make another edit")
        self._recolour.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._recolour.setCheckable(True)
        self._picker = ColourPicker(self._recolour)
        self._title, self._used_title = label(role="heading"), label(role="heading")
        tip = f"{_HOW}\nCtrl with a drag or an arrow key: reorder."
        self._palette = SwatchGrid("Palette colours", tip, movable=True)
        self._used = SwatchGrid("Colours in use", _HOW)
        self._no_swatches = label("Add the first colour with +, or load a palette file.", "hint", wrap=True)
        more = icon_button("dots-horizontal", "More palette commands", lambda: self._menu(more.mapToGlobal(QPoint())))
        buttons = [action_button(actions[f"palette.{id}"]) for id in ("add", "remove", "ramp", "sort", "load", "save")]
        grids = scroll_area()  # so that the picker stays in sight, however many colours there are
        grids.setWidget(holder := QWidget(grids))
        lay_out(QVBoxLayout(holder), self._palette, self._no_swatches, self._used_title, self._used, None, spacing=4)
        heading = row(self._title, None, *buttons, more, spacing=0)
        lay_out(QVBoxLayout(self), self._picker, heading, grids, margins=(8, 8, 8, 8), spacing=4, grow=grids)

        for grid in (self._palette, self._used):
            grid.chosen.connect(lambda place, secondary, grid=grid: self._choose(grid, place, secondary))
            grid.run_chosen.connect(lambda places, grid=grid: self._choose_run(grid, places))
            grid.opened.connect(lambda: self._recolour.setChecked(True))
            grid.menu_wanted.connect(self._menu)
        self._palette.keeps_run = True  # a base colour is taken from the ramp that will shade it
        self._palette.moved.connect(self._move)
        self._picker.picked.connect(self._pick)
        self._picker.entered.connect(paint_context.viewer.setFocus)
        paint_context.inks_changed.connect(self._show_inks)
        self._editor.changed.connect(self._follow_change)
        self._editor.switched.connect(self._reset)

    def showEvent(self, event: QShowEvent) -> None:
        self._used.show_colours(())  # so that they are sorted afresh
        self._show_palette()
        self._count()

    def _reset(self) -> None:
        self._recolour.setChecked(False)
        self._used.show_colours(())

    def _menu(self, at: QPoint) -> None:
        self._actions.show_context_menu("palette", at)

    def _ink(self, grid: SwatchGrid, place: int) -> Ink:
        indexed = grid is self._palette and self._editor.document.sheet.palette is not None
        return Ink(grid.colours[place], place if indexed else None)

    def _choose(self, grid: SwatchGrid, place: int, secondary: bool) -> None:
        self._paint_context.set_colour(self._ink(grid, place), secondary)

    def _choose_run(self, grid: SwatchGrid, places: tuple[int, ...]) -> None:
        colours = tuple(grid.colours[place] for place in places)
        self._paint_context.set_ramp(SwatchRun(places) if grid is self._palette else SwatchRun(colours=colours))

    def _move(self, place: int, to: int) -> None:
        self._editor.apply_slowly(
            "Move colour",
            lambda document: move_colour(document, place, to),
            lambda: self._choose(self._palette, to, False),
        )

    def _pick(self, colour: Rgba) -> None:
        ink = Ink(colour)
        if self._recolour.isChecked():
            try:
                ink = self._recolouring.change(self._paint_context.colours[0], colour)
            except UserError as error:
                self._recolour.setChecked(False)
                self._editor.show_error(error)
        self._paint_context.set_colour(ink)

    def _follow_change(self, change: Change) -> None:
        if self._recolouring.stale:  # or the next colour that is mixed for a brush would repaint the sheet
            self._recolour.setChecked(False)
        if ChangeKind.PIXELS in change.kinds:
            self._counting.cancel()
        if self.isVisible():
            if change.kinds & (ChangeKind.PALETTE | ChangeKind.SWATCHES | ChangeKind.TRANSPARENCY):
                self._show_palette()
            if ChangeKind.PIXELS in change.kinds:
                self._timer.start(_SETTLE_MS)

    def _show_palette(self) -> None:
        document = self._editor.document
        colours, indexed = palette_or_swatches(document), document.sheet.palette is not None
        self._title.setText(f"Indexed palette: {len(colours)}" if indexed else "Swatches")
        self._palette.show_colours(colours, np.flatnonzero(keyed_entries(document)).tolist() if indexed else ())
        self._palette.setVisible(bool(colours))
        self._no_swatches.setVisible(not colours)
        self._mark_inks()

    def _show_inks(self) -> None:
        self._picker.show_value(self._paint_context.colours[0].colour)
        self._mark_inks()

    def _mark_inks(self) -> None:
        run = self._editor.tab.state(SwatchRun)
        self._palette.mark_run(run.places)
        self._used.mark_run([place for place, colour in enumerate(self._used.colours) if colour in run.colours])
        for grid in (self._palette, self._used):
            grid.mark(*(entry_of(grid.colours, ink) for ink in self._paint_context.colours))

    def _count(self) -> None:
        document = self._editor.document
        self._show_inks()
        self._counting.replace(self._editor.tasks.run("", partial(_in_use, document), self._show_used, queue="colours"))

    def _show_used(self, found: tuple[int, list[Rgba]]) -> None:
        count, colours = found
        some = f" ({len(colours)} shown)" if count > len(colours) else ""
        self._used_title.setText(f"In use: {count:,}{some}" if count else "In use: none yet")
        self._used.show_colours(_in_old_places(self._used.colours, colours, keep_gone=self._used.underMouse()))
        self._mark_inks()


def _in_old_places(old: Sequence[Rgba], new: Sequence[Rgba], keep_gone: bool) -> list[Rgba]:
    """`new`, in the order of `old`. A further colour takes the place of one that has gone, or else comes last."""
    known, staying = set(old), set(new)
    further = (colour for colour in new if colour not in known)
    placed = [colour if colour in staying else next(further, colour if keep_gone else None) for colour in old]
    return [*filter(None, placed), *further]


def _in_use(document: Document, progress: Progress) -> tuple[int, list[Rgba]]:
    words = colours_in_use(document, Scope(progress=progress))
    return len(words), in_shade_order(words[:: len(words) // (_MAX_SHOWN + 1) + 1])
