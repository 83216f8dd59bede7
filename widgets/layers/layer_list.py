"""The tree of layers, top first, each with its eye and its lock."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QWidget

from core.commands.layers import rename_layer
from core.model.change import ChangeKind
from widgets.common.controls import named
from widgets.layers.row_drag import RowDrag
from widgets.layers.row_model import EYE, LOCK, NAME, RowModel
from widgets.layers.row_painter import INDENT, MARGIN, RowPainter
from widgets.session.editor import Editor
from widgets.session.layer_edits import row_of, select_layers, toggle_fold, toggle_layer, toggle_solo, unfold_to
from widgets.session.typed_field import InlineField, apply_typed

_ICON_COLUMN, _ROW_HEIGHT = 24, 24
Key, Modifier = Qt.Key, Qt.KeyboardModifier


class LayerList(QTableView):
    """It shows the editor's selection and has none of its own, so it handles the mouse and the keys itself."""

    delete_wanted = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._rows = RowModel(editor.document.sheet, self)
        self._drag = RowDrag(self, self._rows, editor)
        self._anchor = 0  # the id of the layer from which Shift selects
        self._name_field = InlineField(self.viewport())
        self._name_field.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self._name_field.done.connect(lambda: self._focus_before.setFocus())
        self._focus_before: QWidget = self
        named(self, "Layer list", "Click a layer to paint on it. Ctrl and Shift select several; dragging reorders.")
        self.setModel(self._rows)
        self.setItemDelegate(RowPainter(editor, self._rows, self))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the keys are still for the sheet
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setAutoScroll(False)
        self.setTabKeyNavigation(False)
        for header, size in ((self.horizontalHeader(), _ICON_COLUMN), (self.verticalHeader(), _ROW_HEIGHT)):
            header.hide()
            header.setMinimumSectionSize(size)
            header.setDefaultSectionSize(size)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalScrollBar().valueChanged.connect(self._name_field.clearFocus)
        editor.watch(ChangeKind.LAYERS, self._show_layers)
        editor.selection_changed.connect(self._show_current)

    def rename(self) -> None:
        """Opens a field over the current layer's name."""
        editor = self._editor
        layer = editor.document.sheet.layers[editor.selection.layer]

        def commit(name: str) -> None:
            if (number := editor.document.sheet.numbers.get(layer.id)) is not None:
                apply_typed(editor, "Rename layer", lambda document: rename_layer(document, number, name))

        unfold_to(editor, editor.selection.layer)
        self._show_current()
        indent = self._rows.rows[self._current_row].depth * INDENT + MARGIN
        self._focus_before = QApplication.focusWidget() or self
        self._name_field.open(
            "Layer name", layer.name, self.visualRect(self.currentIndex()).adjusted(indent, 0, 0, 0), commit
        )

    def event(self, event: QEvent) -> bool:
        """While the list has the focus, these keys are its own and not the window's."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and self.hasFocus():
            ours = event.key() in (Key.Key_F2, Key.Key_Delete) or event.matches(QKeySequence.StandardKey.SelectAll)
            event.setAccepted(ours)
            return ours
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, last = self._current_row, len(self._rows.rows) - 1
        moves: dict[int, int] = {Key.Key_Up: row - 1, Key.Key_Down: row + 1, Key.Key_Home: 0, Key.Key_End: last}
        if event.key() in moves:
            self._choose(min(max(moves[event.key()], 0), last), event.modifiers() & Modifier.ShiftModifier)
        elif event.key() in (Key.Key_Left, Key.Key_Right):
            self._fold_by_key(row, event.key() == Key.Key_Left)
        elif event.key() == Key.Key_F2:
            self.rename()
        elif event.key() == Key.Key_Delete:
            self.delete_wanted.emit()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            select_layers(self._editor, [each.number for each in self._rows.rows], self._rows.rows[row].number)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The eye, the lock and a group's arrow do not choose their layer."""
        at, editor = event.position().toPoint(), self._editor
        if (row := self.rowAt(at.y())) < 0:
            return
        number, column = self._rows.rows[row].number, self.columnAt(at.x())
        if event.button() != Qt.MouseButton.LeftButton:
            self._make_current(row)
        elif column == EYE and event.modifiers() & Modifier.AltModifier:
            toggle_solo(editor, number)
        elif column in (EYE, LOCK):
            toggle_layer(editor, number, "visible" if column == EYE else "locked")
        elif self._is_on_arrow(row, at):
            toggle_fold(editor, number)
        elif event.modifiers() & (Modifier.ShiftModifier | Modifier.ControlModifier):
            self._choose(row, event.modifiers())
        else:
            self._make_current(row)
            self._drag.press(at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag.move(event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag.is_click:
            self._choose(self._current_row)
        self._drag.release()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._drag.is_click:
            self._drag.cancel()
            self.rename()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._drag.paint()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_current()

    @property
    def _current_row(self) -> int:
        return row_of(self._rows.sheet, self._rows.rows, self._editor.selection.layer)

    def _is_on_arrow(self, row: int, at: QPoint) -> bool:
        x = at.x() - self.columnViewportPosition(NAME) - self._rows.rows[row].depth * INDENT
        return self._rows.layer(row).group and 0 <= x < MARGIN + INDENT

    def _make_current(self, row: int) -> None:
        """A selected layer keeps the others with it, for a drag or a menu."""
        number, selected = self._rows.rows[row].number, self._editor.selection.layers
        select_layers(self._editor, selected if number in selected else [number], number)

    def _choose(self, row: int, modifiers: Qt.KeyboardModifier = Modifier.NoModifier) -> None:
        sheet, rows, selected = self._rows.sheet, self._rows.rows, set(self._editor.selection.layers)
        number, anchor = rows[row].number, sheet.numbers.get(self._anchor)
        if modifiers & Modifier.ShiftModifier:
            anchor = anchor if anchor is not None and anchor in selected else self._editor.selection.layer
            first, last = sorted((row, row_of(sheet, rows, anchor)))
            chosen, self._anchor = {each.number for each in rows[first : last + 1]}, sheet.layers[anchor].id
        else:
            chosen = (selected ^ {number} if modifiers & Modifier.ControlModifier else None) or {number}
            self._anchor = sheet.layers[number].id
        select_layers(self._editor, chosen, number if number in chosen else self._editor.selection.layer)

    def _fold_by_key(self, row: int, fold: bool) -> None:
        """With nothing to fold, Left goes to the layer's group."""
        layer, number = self._rows.layer(row), self._rows.rows[row].number
        if layer.group and layer.collapsed != fold:
            toggle_fold(self._editor, number)
        elif fold and layer.parent:
            self._editor.select(layer=self._rows.sheet.numbers[layer.parent])

    def _show_layers(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self._rows.show_sheet(self._editor.document.sheet)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self.setCurrentIndex(self._rows.index(self._current_row, NAME))

    def _show_current(self) -> None:
        self.setCurrentIndex(self._rows.index(self._current_row, NAME))
        self.scrollTo(self.currentIndex())
        self.viewport().update()
