"""Turns the grid's mouse, wheel and key events into selecting, moving and copying cels."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from core.commands.cel_ranges import CelRange
from widgets.cels.cel_edits import shown_pixel_layers
from widgets.cels.grid import CelGrid
from widgets.cels.tooltips import describe_cel
from widgets.common.arrow_keys import arrow_direction
from widgets.common.controls import plain_tip
from widgets.timeline.gesture_input import GestureInput
from widgets.timeline.track_input import COPYING, through

Button, Cursor, Key, Modifier, Type = Qt.MouseButton, Qt.CursorShape, Qt.Key, Qt.KeyboardModifier, QEvent.Type


class Cell(NamedTuple):
    row: int
    step: int


class GridInput(GestureInput):
    context_menu_wanted = Signal(QPoint)  # a global position
    properties_wanted = Signal()

    def __init__(self, grid: CelGrid, select_none: Callable[[], object]) -> None:
        """Escape calls `select_none`, when there is no drag to take back."""
        super().__init__(grid)
        self._grid, self._rows, self._track, self._edits = grid, grid.rows, grid.track, grid.edits
        self._editor, self._select_none = grid.edits.editor, select_none
        grid.setMouseTracking(True)
        grid.installEventFilter(self)
        self._editor.interrupted.connect(self._end_gesture)
        self._editor.changed.connect(lambda _: self._end_gesture() if self._drag else None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._mouse(event, can_press=bool(self._editor.steps))
        elif isinstance(event, QWheelEvent):
            self._wheel(event)
        elif isinstance(event, QNativeGestureEvent):
            self._track.follow_pinch(event)
        elif isinstance(event, QContextMenuEvent):
            self.context_menu_wanted.emit(event.globalPos())
        elif isinstance(event, QHelpEvent) and event.type() == Type.ToolTip:
            cell = None if self._drag else self._cell_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), plain_tip(self._describe(cell)) if cell else "", self._grid)
        elif isinstance(event, QKeyEvent):
            return self._key(event)
        else:
            if event.type() == Type.FocusOut:
                self._end_gesture()
            return False
        return True

    @property
    def _current(self) -> Cell:
        steps = self._edits.steps
        return Cell(self._rows.current, steps[-1] if steps else self._edits.step_edits.playback.step or 0)

    @property
    def _anchor(self) -> Cell:
        """The corner of the selection from which Shift extends it."""
        first, steps = self._editor.selection.other_layers[:1], self._edits.steps
        row = next((place for place, row in enumerate(self._rows.list) if row.number in first), self._rows.current)
        return Cell(row, steps[0] if steps else self._current.step)

    def _describe(self, cell: Cell) -> str:
        return describe_cel(self._editor, self._rows.list[cell.row].number, cell.step, self._track.frame_uses)

    def _cell_at(self, at: QPointF) -> Cell | None:
        row, step = self._rows.at(at.y()), self._grid.step_at(at.x())
        return Cell(row, step) if row is not None and 0 <= step < len(self._editor.steps) else None

    def _clamped(self, row: int, step: int) -> Cell:
        return Cell(min(max(row, 0), len(self._rows.list) - 1), min(max(step, 0), len(self._editor.steps) - 1))

    def _is_selected(self, cell: Cell) -> bool:
        selection, sheet = self._editor.selection, self._editor.document.sheet
        return cell.step in selection.steps and self._rows.list[cell.row].number in sheet.with_members(selection.layers)

    def _select(self, first: Cell, last: Cell) -> None:
        layers = [self._rows.list[row].number for row in through(first.row, last.row)]
        self._edits.select(layers, through(first.step, last.step))
        self._grid.setAccessibleDescription(self._describe(last))

    def _hover(self) -> None:
        cell = self._cell_at(self._at)
        self._grid.setCursor(Cursor.OpenHandCursor if cell and self._is_selected(cell) else Cursor.ArrowCursor)

    def _press(self, event: QMouseEvent) -> None:
        cell, self._track.follows_head = self._cell_at(self._at), False
        if event.button() == Button.MiddleButton:
            self._begin_pan()
        elif cell is None:
            if event.button() == Button.LeftButton:
                self._edits.deselect()
        elif event.button() != Button.LeftButton:
            if not self._is_selected(cell):
                self._select(cell, cell)
        elif event.type() == Type.MouseButtonDblClick and self._keys == Modifier.NoModifier:
            self._select(cell, cell)
            self.properties_wanted.emit()
        elif Modifier.ShiftModifier in self._keys:
            self._begin_sweep(self._anchor)
        elif self._is_selected(cell):
            self._grab(cell)
        elif self._keys & COPYING:
            self._add(cell) if Modifier.ControlModifier in self._keys else self._select(cell, cell)
            self._grab(cell, click=False)
        else:
            self._begin_sweep(cell)

    def _add(self, cell: Cell) -> None:
        layer, selection = self._rows.list[cell.row].number, self._editor.selection
        layers = [each for each in (*selection.other_layers, selection.layer) if each != layer and selection.steps]
        self._edits.select([*layers, layer], [*(step for step in selection.steps if step != cell.step), cell.step])

    def _remove(self, cell: Cell) -> None:
        """Its step leaves the selection; or its layer, if only one step is selected."""
        layer, selection = self._rows.list[cell.row].number, self._editor.selection
        layers, steps = [*selection.other_layers, selection.layer], selection.steps
        if len(steps) == 1 and (others := [each for each in layers if each != layer]):
            self._edits.select(others, steps)
        else:
            self._edits.select(layers, [step for step in steps if step != cell.step])

    def _begin_sweep(self, anchor: Cell) -> None:
        def sweep() -> None:
            self._select(anchor, self._clamped(self._rows.nearest(self._at.y()), self._grid.step_at(self._at.x())))

        sweep()
        self._wait_for_drag(sweep)

    def _grab(self, held: Cell, click: bool = True) -> None:
        shown, selection = shown_pixel_layers(self._editor.document.sheet), self._editor.selection

        def drop(target: CelRange) -> None:
            if self._editor.selection is selection:  # a shortcut may have selected something else meanwhile
                self._edits.drop(target, copy=bool(self._keys & COPYING))

        def place_of(row: int) -> int:
            """Among the rows that have cels."""
            return sum(number > self._rows.list[row].number for number in shown)

        def carry() -> None:
            step = min(self._grid.step_at(self._at.x()), len(self._editor.steps))
            rows = place_of(self._rows.nearest(self._at.y())) - place_of(held.row)
            target = self._edits.shifted(rows, step - held.step)
            self._grid.mark_target(target)
            self._grid.setCursor(Cursor.DragCopyCursor if self._keys & COPYING else Cursor.ClosedHandCursor)
            self._drop = lambda: drop(target)

        def clicked() -> None:
            self._remove(held) if Modifier.ControlModifier in self._keys else self._select(held, held)

        self._wait_for_drag(carry)
        self._drop = clicked if click else None

    def _wait_for_drag(self, drag: Callable[[], None]) -> None:
        pressed = self._at

        def wait() -> None:
            if (self._at - pressed).manhattanLength() >= QApplication.startDragDistance():
                self._begin(drag)
                drag()

        self._drag = wait

    def _begin_pan(self) -> None:
        x, y = self._at.x() + self._track.scale.scroll, self._at.y() + self._rows.scroll_bar.value()

        def pan() -> None:
            self._track.scroll_to(x - self._at.x())
            self._rows.scroll_bar.setValue(round(y - self._at.y()))

        self._drag = pan
        self._grid.setCursor(Cursor.ClosedHandCursor)

    def _end_gesture(self) -> None:
        super()._end_gesture()
        self._grid.mark_target(None)
        self._grid.unsetCursor()

    def _scroll_at_ends(self) -> None:
        if self._drag and self._track.scroll_if_at_end(self._at.x()) | self._rows.scroll_if_at_end(self._at.y()):
            self._drag()

    def _wheel(self, event: QWheelEvent) -> None:
        turned, keys = event.angleDelta(), event.modifiers()
        if keys == Modifier.NoModifier and abs(turned.y()) > abs(turned.x()) and self._rows.scroll_bar.maximum():
            self._rows.follow_wheel(event)
        else:
            self._track.follow_wheel(event, zooming=Modifier.ControlModifier in keys)

    def _key(self, event: QKeyEvent) -> bool:
        act = self._handler_for(event) if self._editor.steps else None
        if act is None or event.type() == Type.KeyRelease:
            return False
        event.accept()  # of a ShortcutOverride, this keeps the key from the window's shortcuts
        if event.type() == Type.KeyPress:
            act()
        return True

    def _handler_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        if event.key() == Key.Key_Escape:
            return self._end_gesture if self._drag else self._select_none
        if self._drag or event.modifiers() & COPYING:
            return None
        (row, step), way = self._current, arrow_direction(event)
        if way:
            to = self._clamped(row + way.y, step + way.x * bool(self._edits.steps))
        elif event.key() in (Key.Key_Home, Key.Key_End):
            to = Cell(row, 0 if event.key() == Key.Key_Home else len(self._editor.steps) - 1)
        else:
            return None

        def go() -> None:
            self._select(self._anchor if Modifier.ShiftModifier in event.modifiers() else to, to)
            self._track.follows_head = False
            self._track.reveal(to.step)

        return go
