"""The formats that can be written, as a list under a few headings."""

from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox

from core.importers.registry import WRITABLE, Family, Format
from widgets.common.theme import theme

_PICTURES, _ENGINES, _ATLASES, _OTHERS = _HEADINGS = "Pictures", "Game engines", "Atlases", "Masks and other files"


def format_list() -> QComboBox:
    """Each item's data is its format's name."""
    box = QComboBox()
    model, bold = QStandardItemModel(box), box.font()
    box.setModel(model)
    bold.setBold(True)
    for heading in _HEADINGS:
        title = QStandardItem(heading)
        title.setFont(bold)
        title.setEnabled(False)
        title.setForeground(QColor(theme().faint))  # the colour of what is disabled is too pale for a heading
        model.appendRow(title)
        for format in sorted((each for each in WRITABLE if _heading(each) == heading), key=_order):
            box.addItem(format.label, format.name)
    box.setMaxVisibleItems(box.count())
    return box


def _heading(format: Format) -> str:
    if format.for_engine:
        return _ENGINES
    if format.family in (Family.ANIMATION, Family.SHEET, Family.FRAMES):
        return _PICTURES
    return _ATLASES if format.family is Family.ATLAS else _OTHERS


def _order(format: Format) -> tuple[int, str]:
    """Engines by name, with the template for any other last; the rest by family."""
    return (format.any_text_suffix, format.label.lower()) if format.for_engine else (format.family.value, "")
