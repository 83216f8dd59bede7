"""Draws a row of the layer list."""

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from core.compositor.render_plan import hidden_by
from core.model.layer import Layer
from widgets.common.drawing import faded
from widgets.common.theme import icon, theme
from widgets.layers.row_model import EFFECTS_ICON, EYE, LOCK, MARKS, Index, RowModel, blending_text
from widgets.session.editor import Editor

INDENT = 16  # for each group that holds a layer; also the side of an icon
MARGIN = 6  # before the outermost names, where the colour label is
_FAINT = 0.35
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class RowPainter(QStyledItemDelegate):
    def __init__(self, editor: Editor, model: RowModel, parent: QObject) -> None:
        super().__init__(parent)
        self._editor, self._model = editor, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sheet, (number, depth) = self._model.sheet, self._model.rows[index.row()]
        area = QRect(option.rect)  # type: ignore[attr-defined]
        layer = sheet.layers[number]
        painter.save()
        painter.setClipRect(area)
        self._paint_ground(painter, area, number)
        if index.column() == EYE:
            _paint_icon(painter, "eye-outline" if layer.visible else "eye-off-outline", area, hidden_by(sheet, number))
        elif index.column() == LOCK:
            _paint_icon(
                painter, "lock" if sheet.locked_by(number) else "lock-open-variant-outline", area, not layer.locked
            )
        else:
            if colour := layer.user_data.colour:
                painter.fillRect(area.x(), area.y() + 2, 3, area.height() - 4, QColor(*colour[:3]))
            arrow = not layer.group and len(sheet.pixel_layers) < len(sheet.layers)  # left blank, to line names up
            area.adjust(MARGIN + (depth + arrow) * INDENT, 0, -4, 0)
            _paint_name(painter, area, layer, hidden_by(sheet, number) is not None)
        painter.restore()

    def _paint_ground(self, painter: QPainter, area: QRect, number: int) -> None:
        """The current layer is the strongest. A folded group is tinted while that layer is in it."""
        selection, sheet = self._editor.selection, self._editor.document.sheet
        if number == selection.layer:
            painter.fillRect(area, QColor(theme().selected))
        elif number in selection.other_layers:
            painter.fillRect(area, faded(theme().selected, 160))
        elif self._model.sheet.layers[number].collapsed and number in sheet.groups_of(selection.layer):
            painter.fillRect(area, faded(theme().selected, 80))


def _paint_name(painter: QPainter, area: QRect, layer: Layer, hidden: bool) -> None:
    """Icons come off both ends of the area; the name has the rest, and the blending whatever the name leaves."""
    leading = ["chevron-right" if layer.collapsed else "chevron-down"] * layer.group
    for name in leading + [MARKS["clipped"][0]] * layer.clipped:
        _paint_icon(painter, name, QRect(area.x(), area.y(), INDENT, area.height()), hidden)
        area.setLeft(area.left() + INDENT)
    trailing = [name for switch, (name, _) in MARKS.items() if switch != "clipped" and getattr(layer, switch)]
    trailing += [EFFECTS_ICON] * bool(layer.effects)
    for name in trailing + ["note-text-outline"] * bool(layer.user_data.text):
        _paint_icon(painter, name, QRect(area.right() - INDENT, area.y(), INDENT, area.height()), hidden)
        area.setRight(area.right() - INDENT - 4)
    area.adjust(2, 0, 0, 0)
    font = painter.font()
    font.setBold(layer.group)
    painter.setFont(font)
    metrics, blending = painter.fontMetrics(), blending_text(layer)
    painter.setPen(QColor(theme().faint if hidden else theme().text))
    painter.drawText(area, _MIDDLE, metrics.elidedText(layer.name, Qt.TextElideMode.ElideRight, area.width()))
    if blending and metrics.horizontalAdvance(f"{layer.name}  {blending}") <= area.width():
        painter.setPen(QColor(theme().faint))
        painter.drawText(area, _MIDDLE | Qt.AlignmentFlag.AlignRight, blending)


def _paint_icon(painter: QPainter, name: str, area: QRect, faint: object) -> None:
    square = QRect(0, 0, INDENT, INDENT)
    square.moveCenter(area.center())
    painter.setOpacity(_FAINT if faint else 1)
    icon(name).paint(painter, square)
    painter.setOpacity(1)
