"""The rows of the layer list, as Qt's views and screen readers ask for them."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from core.model.layer import BlendMode, Layer
from core.model.sheet import Sheet
from widgets.common.controls import plain_tip
from widgets.common.user_data_field import shortened_note
from widgets.session.layer_edits import Switch, layer_rows

EYE, LOCK, NAME = range(3)
MARKS: dict[Switch, tuple[str, str]] = {  # each one's icon and name
    "clipped": ("arrow-down-left", "Clipped to the layer below"),
    "alpha_locked": ("checkerboard", "Alpha locked"),
    "reference": ("image-outline", "Reference"),
    "background": ("wall", "Background"),
}
EFFECTS_ICON = "creation"

Index = QModelIndex | QPersistentModelIndex


def blend_name(mode: BlendMode) -> str:
    return mode.replace("-", " ").title()


def percent_of(opacity: int) -> int:
    return round(opacity * 100 / 255)


def blending_text(layer: Layer) -> str:
    """The blend mode and the opacity, where they are not the usual ones."""
    mode = "" if layer.blend in (BlendMode.NORMAL, BlendMode.PASS_THROUGH) else blend_name(layer.blend)
    return f"{mode} {percent_of(layer.opacity)}%".strip() if layer.opacity < 255 else mode


def effects_text(layer: Layer) -> str:
    names = [name for name in ("outline", "shadow", "overlay") if getattr(layer.effects, name, None)]
    return f"Effects: {', '.join(names)}" if names else ""


class RowModel(QAbstractTableModel):
    def __init__(self, sheet: Sheet, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet, self.rows = sheet, layer_rows(sheet)

    def show_sheet(self, sheet: Sheet) -> None:
        self.beginResetModel()
        self.sheet, self.rows = sheet, layer_rows(sheet)
        self.endResetModel()

    def layer(self, row: int) -> Layer:
        return self.sheet.layers[self.rows[row].number]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return NAME + 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        lines = _describe(self.layer(index.row()), index.column())
        return plain_tip("\n".join(lines)) if role == Qt.ItemDataRole.ToolTipRole else ", ".join(lines)


def _describe(layer: Layer, column: int) -> list[str]:
    if column == EYE:
        return ["Shown" if layer.visible else "Hidden", "Alt-click shows only this layer"]
    if column == LOCK:
        return ["Locked" if layer.locked else "Unlocked"]
    kind = ("Folded group" if layer.collapsed else "Group") if layer.group else ""
    marks = [name for switch, (_, name) in MARKS.items() if getattr(layer, switch)]
    marks.append(effects_text(layer))
    return list(filter(None, [layer.name, kind, blending_text(layer), *marks, shortened_note(layer.user_data.text)]))
