"""Colours in rows: the left button takes one as the first colour, and the right as the second.

A drag, or Shift with a click or an arrow, selects a run of them.
"""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from core.codecs.palettes import hex_text
from core.imaging.pixels import Rgba
from widgets.common.arrow_keys import arrow_direction
from widgets.common.controls import named
from widgets.common.drawing import outline_pen
from widgets.common.images import fill_swatch
from widgets.common.theme import theme

_PITCH = 21


class SwatchGrid(QWidget):
    chosen = Signal(int, bool)  # a place, and whether for the second colour
    run_chosen = Signal(object)  # a tuple of places, from where the run began; empty for none
    opened = Signal()  # a double click
    moved = Signal(int, int)
    menu_wanted = Signal(QPoint)

    def __init__(self, name: str, how: str, movable: bool = False) -> None:
        super().__init__()
        named(self, name, how)
        self.colours: Sequence[Rgba] = ()
        self._keyed: Collection[int] = ()
        self._marks: Sequence[int | None] = (None, None)
        self._how, self._movable = how, movable
        self.keeps_run = False  # whether choosing another colour of the run leaves the run selected
        self._dragged: int | None = None
        self._over: int | None = None
        self._run: Collection[int] = ()
        self._run_start: int | None = None
        self._run_end: int | None = None
        self._selecting = False
        self._pressed = QPoint()
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the keys are still for the sheet

    def show_colours(self, colours: Sequence[Rgba], keyed: Collection[int] = ()) -> None:
        self.colours, self._keyed = colours, keyed
        self.updateGeometry()
        self.update()

    def mark(self, first: int | None, second: int | None) -> None:
        self._marks = first, second
        self.update()

    def mark_run(self, places: Collection[int]) -> None:
        self._run = frozenset(places)
        self.update()

    def cell(self, place: int) -> QRect:
        row, column = divmod(place, self._columns)
        return QRect(column * _PITCH + 1, row * _PITCH + 1, _PITCH - 1, _PITCH - 1)

    def heightForWidth(self, width: int) -> int:
        return -(-len(self.colours) // max(1, (width - 1) // _PITCH)) * _PITCH + 1

    def sizeHint(self) -> QSize:
        return QSize(_PITCH * 8, _PITCH)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (place := self._place_at(event.pos())) is not None:
            key = ", the key" if place in self._keyed else ""
            tip = f"{place}: #{hex_text(self.colours[place])}{key}\n{self._how}"
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = (y // _PITCH * self._columns for y in (event.rect().top() - 1, event.rect().bottom() + _PITCH))
        with QPainter(self) as painter:
            for place in range(max(0, first), min(last, len(self.colours))):
                self._paint_swatch(painter, place)
            ring = theme().accent if self.hasFocus() else theme().text
            for marked, colour in ((self._marks[0], ring), (self._over, theme().playhead)):
                if marked is not None:
                    for inset, pen in ((2, outline_pen(theme().window)), (0, outline_pen(colour, 2))):
                        painter.setPen(pen)
                        painter.drawRect(self.cell(marked).adjusted(inset // 2, inset // 2, -inset, -inset))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        if (place := self._place_at(self._pressed)) is not None:
            secondary = event.button() == Qt.MouseButton.RightButton
            ctrl = Qt.KeyboardModifier.ControlModifier in event.modifiers()
            self._dragged = place if self._movable and ctrl and not secondary else None
            self._selecting = not secondary and self._dragged is None
            if secondary:
                self.chosen.emit(place, True)
            else:
                self._go_to(place, Qt.KeyboardModifier.ShiftModifier in event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._place_at(event.position().toPoint()) is not None:
            self.opened.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        slipped = (at - self._pressed).manhattanLength() < QApplication.startDragDistance()
        over = None if slipped else self._place_at(at)
        if self._dragged is not None:
            self._over = None if over == self._dragged else over
            self.update()
        elif self._selecting and over is not None and over != self._run_end:
            self._go_to(over, extend=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, over, self._dragged, self._over, self._selecting = self._dragged, self._over, None, None, False
        if dragged is not None and over is not None:
            self.moved.emit(dragged, over)
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse or self._place_at(event.pos()) is None:
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        extend = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
        way, here = arrow_direction(event), self._run_end if extend and self._run else self._marks[0]
        if way is None or not self.colours:
            super().keyPressEvent(event)
            return
        to = 0 if here is None else min(max(here + way.x + way.y * self._columns, 0), len(self.colours) - 1)
        if Qt.KeyboardModifier.ControlModifier not in event.modifiers():
            self._go_to(to, extend)
        elif self._movable and here is not None:
            self.moved.emit(here, to)

    def _go_to(self, place: int, extend: bool) -> None:
        """Chooses one colour, or the run from the one that was chosen."""
        start = self._run_start if self._run or (self._selecting and self._marks[0] is None) else self._marks[0]
        if extend and start is not None and start < len(self.colours):
            step = 1 if place >= start else -1
            self._run_start, self._run_end = start, place
            self.run_chosen.emit(tuple(range(start, place + step, step)) if place != start else ())
        else:
            self._run_start = self._run_end = place
            if not (self.keeps_run and place in self._run and place != self._marks[0]):
                self.run_chosen.emit(())
            self.chosen.emit(place, False)

    @property
    def _columns(self) -> int:
        return max(1, (self.width() - 1) // _PITCH)

    def _place_at(self, at: QPoint) -> int | None:
        column, place = at.x() // _PITCH, at.y() // _PITCH * self._columns + at.x() // _PITCH
        return place if 0 <= column < self._columns and 0 <= place < len(self.colours) else None

    def _paint_swatch(self, painter: QPainter, place: int) -> None:
        cell, colour = self.cell(place), self.colours[place]
        fill_swatch(painter, cell, colour)
        contrast = QColor("black" if QColor(*colour).lightness() > 110 and colour[3] else "white")
        if place in self._keyed:
            painter.setPen(contrast)
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, "K")
        if place in self._run:
            for edge in (cell.top() - 1, cell.bottom() - 1):
                painter.fillRect(cell.left() - 1, edge, _PITCH + 1, 3, QColor(theme().accent))
        if place == self._marks[1]:
            painter.fillRect(cell.adjusted(_PITCH - 7, _PITCH - 7, -1, -1), contrast)
