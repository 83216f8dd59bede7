"""The heads of the grid's rows: each layer's eye, lock, colour label and name."""

from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from core.compositor.render_plan import hidden_by
from widgets.cels.cel_edits import CelEdits
from widgets.cels.cel_look import ROW_HEIGHT
from widgets.cels.rows import Rows
from widgets.common.controls import plain_tip
from widgets.common.drawing import set_text_size
from widgets.common.theme import icon, theme
from widgets.session.layer_edits import toggle_fold, toggle_layer, toggle_solo
from widgets.timeline.track_input import through

Part = Literal["eye", "lock", "fold", "name"]
Modifier = Qt.KeyboardModifier

WIDTH = 150
_BUTTON, _ICON, _INDENT, _LABEL = 19, 14, 9, 4
_DEEPEST = 5  # further groups are not indented, or no room would be left for a name


class LayerHeads(QWidget):
    context_menu_wanted = Signal(QPoint)  # a global position

    def __init__(self, edits: CelEdits, rows: Rows) -> None:
        super().__init__()
        self._edits, self._editor, self._rows = edits, edits.editor, rows
        self.setAccessibleName("Layers of the timeline")
        self.setFixedWidth(WIDTH)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        rows.changed.connect(self.update)
        self._editor.selection_changed.connect(self.update)

    def part_rect(self, row: int, part: Part) -> QRect:
        number, depth = self._rows.list[row]
        group = self._editor.document.sheet.layers[number].group
        top, fold = self._rows.top_of(row), _LABEL + 2 * _BUTTON + min(depth, _DEEPEST) * _INDENT
        name = fold + (_ICON + 1 if group else 3)
        left, right = {
            "eye": (_LABEL, _LABEL + _BUTTON),
            "lock": (_LABEL + _BUTTON, _LABEL + 2 * _BUTTON),
            "fold": (fold, name if group else fold),
            "name": (name, WIDTH - 3),
        }[part]
        return QRect(left, top, right - left, ROW_HEIGHT - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme().canvas))
            set_text_size(painter, 12)
            current, selected = self._rows.current, set(self._editor.selection.layers)
            for row in self._rows.between(event.rect().top(), event.rect().bottom()):
                self._paint_head(painter, row, row == current, self._rows.list[row].number in selected)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self._rows.at(event.position().y())) is None:
            return
        editor, number, part = self._editor, self._rows.list[row].number, self._part_at(row, event.position().toPoint())
        if part == "name":
            self.setFocus()
        if event.button() != Qt.MouseButton.LeftButton:
            if number not in editor.selection.layers:
                editor.select(layer=number)
        elif part == "eye" and Modifier.AltModifier in event.modifiers():
            toggle_solo(editor, number)
        elif part in ("eye", "lock"):
            toggle_layer(editor, number, "visible" if part == "eye" else "locked")
        elif part == "fold":
            toggle_fold(editor, number)
        elif event.type() == QEvent.Type.MouseButtonDblClick and event.modifiers() == Modifier.NoModifier:
            self._edits.select([number], range(len(editor.steps)))
        else:
            self._choose(row, event.modifiers())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._rows.follow_wheel(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.context_menu_wanted.emit(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = self._rows.at(event.y())
            QToolTip.showText(event.globalPos(), "" if row is None else plain_tip(self._tip(row, event.pos())), self)
            return True
        return super().event(event)

    def _part_at(self, row: int, at: QPoint) -> Part:
        parts: tuple[Part, ...] = "eye", "lock", "fold"
        areas = {part: self.part_rect(row, part) for part in parts}
        return next((part for part, area in areas.items() if area.left() <= at.x() <= area.right()), "name")

    def _choose(self, row: int, keys: Qt.KeyboardModifier) -> None:
        selection, rows = self._editor.selection, self._rows.list
        layers, before = [rows[row].number], [*selection.other_layers, selection.layer]
        if Modifier.ShiftModifier in keys:
            anchor = next((place for place, each in enumerate(rows) if each.number == before[0]), self._rows.current)
            layers = [rows[place].number for place in through(anchor, row)]
        elif Modifier.ControlModifier in keys:
            others = [each for each in before if each not in layers]
            layers = others if others and others != before else others + layers
        self._editor.select(layer=layers[-1], other_layers=tuple(layers[:-1]))

    def _tip(self, row: int, at: QPoint) -> str:
        sheet, number = self._editor.document.sheet, self._rows.list[row].number
        layer = sheet.layers[number]
        return {
            "eye": f"{'Hide' if layer.visible else 'Show'} {layer.name}. Alt+click: show it alone",
            "lock": f"{'Unlock' if layer.locked else 'Lock'} {layer.name}",
            "fold": f"{'Unfold' if layer.collapsed else 'Fold'} {layer.name}",
            "name": f"{sheet.paths[number]}\nDouble-click to select all its cels",
        }[self._part_at(row, at)]

    def _paint_head(self, painter: QPainter, row: int, current: bool, selected: bool) -> None:
        colours, sheet, number = theme(), self._editor.document.sheet, self._rows.list[row].number
        layer, area = sheet.layers[number], QRect(0, self._rows.top_of(row), WIDTH - 1, ROW_HEIGHT - 1)
        hidden = hidden_by(sheet, number) is not None
        painter.fillRect(area, QColor(colours.selected if selected or current else colours.window))
        if current:
            painter.fillRect(area.adjusted(area.width() - 3, 0, 0, 0), QColor(colours.accent))
        if layer.user_data.colour:
            painter.fillRect(0, area.top(), _LABEL, area.height(), QColor(*layer.user_data.colour[:3]))
        self._paint_icon(painter, row, "eye", "eye" if layer.visible else "eye-off-outline", not hidden)
        lock = "lock" if sheet.locked_by(number) else "lock-open-variant-outline"
        self._paint_icon(painter, row, "lock", lock, layer.locked)
        if layer.group:
            self._paint_icon(painter, row, "fold", "chevron-right" if layer.collapsed else "chevron-down", True)
        font, name = painter.font(), self.part_rect(row, "name")
        font.setBold(current)
        font.setItalic(layer.reference)
        painter.setFont(font)
        painter.setPen(QColor(colours.faint if hidden else colours.text))
        text = painter.fontMetrics().elidedText(layer.name, Qt.TextElideMode.ElideRight, name.width() - 2)
        painter.drawText(name, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

    def _paint_icon(self, painter: QPainter, row: int, part: Part, name: str, strong: bool) -> None:
        area = QRect(0, 0, _ICON, _ICON)
        area.moveCenter(self.part_rect(row, part).center())
        painter.setOpacity(0.9 if strong else 0.35)
        icon(name).paint(painter, area)
        painter.setOpacity(1)
