"""The transform's numbers and its method, for the strip of tool options."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QMenu, QToolButton, QWidget

from core.base.geometry import ORIGIN, Point
from core.base.limits import MAX_SIDE
from core.imaging.resampling import Method
from core.tools.transform import MOST_SKEW, Transform
from widgets.common.controls import DecimalBox, icon_button, lay_out, named
from widgets.painting.paint_context import PaintContext
from widgets.painting.selection_edits import SelectionEdits
from widgets.session.actions import Actions

_FIELDS = {  # the prefix, the least and the most, and the tooltip
    "X": ("x ", -MAX_SIDE, MAX_SIDE, "The selection's left edge, from its frame's"),
    "Y": ("y ", -MAX_SIDE, MAX_SIDE, "The selection's top edge, from its frame's"),
    "Width": ("w ", 1, MAX_SIDE, "Width"),
    "Height": ("h ", 1, MAX_SIDE, "Height"),
    "Angle": ("∠ ", -360, 360, "Angle: degrees anticlockwise about the pivot"),
    "Skew across": ("⇌ ", -MOST_SKEW, MOST_SKEW, "Skew: degrees by which the sides lean"),
    "Skew down": ("⇅ ", -MOST_SKEW, MOST_SKEW, "Skew: degrees by which the top and bottom slope"),
}
_MENU = (
    ("pixels.transform", "pixels.commit", "pixels.take_back"),
    ("pixels.flip_x", "pixels.flip_y", "pixels.rotate_left", "pixels.rotate_right"),
    tuple(f"pixels.method_{method.name.lower()}" for method in Method),
)


class TransformFields(QWidget):
    def __init__(self, paint_context: PaintContext, actions: Actions, edits: SelectionEdits) -> None:
        super().__init__()
        self._paint_context, self._edits = paint_context, edits
        self._fields = {name: self._field(name) for name in _FIELDS}
        self._more = more = icon_button("vector-square-edit", "Transform options")
        more.setMenu(menu := QMenu(more))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for ids in _MENU:
            menu.addSeparator()
            menu.addActions([actions[id] for id in ids])
        lay_out(QHBoxLayout(self), *self._fields.values(), more, None, spacing=1)
        self.setMinimumWidth(self._width_of(("Width", "Height", "Angle")))
        paint_context.region_changed.connect(self._show)
        edits.dragged.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def sizeHint(self) -> QSize:
        return QSize(self._width_of(_FIELDS), super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow strip, the skew fields give way, and then the position's."""
        names = list(_FIELDS)
        shown = next((some for some in (names, names[:5]) if self._width_of(some) <= self.width()), names[2:5])
        for name, field in self._fields.items():
            field.setVisible(name in shown)

    def _width_of(self, names: Iterable[str]) -> int:
        return sum(self._fields[name].maximumWidth() + 1 for name in names) + self._more.sizeHint().width()

    def _field(self, name: str) -> DecimalBox:
        prefix, least, most, tip = _FIELDS[name]
        field = named(DecimalBox(), name, tip)
        field.setDecimals(0 if most == MAX_SIDE else 1)
        field.setRange(least, most)
        field.setPrefix(prefix)
        field.setKeyboardTracking(False)
        field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        field.setStyleSheet("padding-left: 1px; padding-right: 0")
        field.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{prefix}-000") + 8)
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.valueChanged.connect(partial(self._set, name))
        field.lineEdit().returnPressed.connect(self._paint_context.viewer.setFocus)
        return field

    @property
    def _origin(self) -> Point:
        """The corner of the selection's frame; or of the sheet, if it was larger than that frame."""
        frame, now = self._paint_context.untracked_selection_target().frame, self._edits.shown_transform
        fits = frame and now and now.box.w <= frame.rect.w and now.box.h <= frame.rect.h
        return frame.rect.origin if frame and fits else ORIGIN

    def _show(self) -> None:
        if not self.isVisible():
            return
        values: tuple[float, ...] = (0,) * len(_FIELDS)
        if (now := self._edits.shown_transform) is not None:
            x, y = self._origin
            values = (now.bounds.x - x, now.bounds.y - y, abs(now.size.x), abs(now.size.y), now.angle, *now.skew)
        for field, value in zip(self._fields.values(), values, strict=True):
            field.setEnabled(now is not None)
            if value != field.value():
                with QSignalBlocker(field):
                    field.setValue(value + 0.0)  # never "-0"

    def _set(self, name: str, value: float) -> None:
        x, y = self._origin
        changes: dict[str, Callable[[Transform], Transform]] = {
            "X": lambda now: now.moved(x + value - now.bounds.x, 0),
            "Y": lambda now: now.moved(0, y + value - now.bounds.y),
            "Width": lambda now: now.with_size(math.copysign(value, now.size.x), now.size.y),
            "Height": lambda now: now.with_size(now.size.x, math.copysign(value, now.size.y)),
            "Angle": lambda now: now.with_angle(value),
            "Skew across": lambda now: now.with_skew(value, now.skew[1]),
            "Skew down": lambda now: now.with_skew(now.skew[0], value),
        }
        self._edits.reshape(changes[name])
        self._show()
