"""The Frame panel's controls for pivots."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QGridLayout, QPushButton, QWidget

from core.analysis.alignment.pivots import Alignment
from core.model.animation import MAX_REACH
from widgets.common.controls import action_button, icon_button, label, lay_out, named, row
from widgets.frames.frame_edits import FrameEdits
from widgets.frames.rect_fields import axis_label, number_field
from widgets.session.actions import Actions

_SPOTS = (
    ("top left", "arrow-top-left"),
    ("top", "arrow-up"),
    ("top right", "arrow-top-right"),
    ("left", "arrow-left"),
    ("centre", "circle-small"),
    ("right", "arrow-right"),
    ("bottom left", "arrow-bottom-left"),
    ("bottom", "arrow-down"),
    ("bottom right", "arrow-bottom-right"),
)


class PivotSection(QWidget):
    def __init__(self, edits: FrameEdits, actions: Actions) -> None:
        super().__init__()
        self._edits = edits
        self._axes = {
            axis: number_field(f"Pivot {axis.upper()}", -MAX_REACH, MAX_REACH, "From the frame's top left corner")
            for axis in "xy"
        }
        self._of_ink = named(QCheckBox("Presets go by the ink"), "Presets go by the ink", "Not by the frame's edges")
        self._presets = QWidget()
        spots = lay_out(QGridLayout(self._presets), spacing=1)
        for place, (spot, picture) in enumerate(_SPOTS):
            line, column = divmod(place, 3)
            button = icon_button(picture, f"Pivot at {spot}", partial(self._preset, column, line))
            button.setProperty("segment", True)
            button.setIconSize(QSize(12, 12))
            button.setFixedSize(22, 17)
            spots.addWidget(button, line, column)
        aligns = []
        for method in Alignment:
            action = actions[f"frame.align_{method.name.lower()}"]
            aligns.append(named(QPushButton(action.iconText()), action.text(), action.statusTip()))
            aligns[-1].clicked.connect(action.trigger)
        self._aligns = row(*aligns, action_button(actions["view.trail"]))
        self._scope = label(role="hint")
        numbers = row(*(part for axis, box in self._axes.items() for part in (axis_label(axis.upper()), box)))
        grid = lay_out(QGridLayout(self))
        grid.setVerticalSpacing(4)
        grid.addWidget(self._presets, 0, 0, 2, 1)
        grid.addWidget(row(numbers, action_button(actions["tool.pivot"])), 0, 1)
        grid.addWidget(self._of_ink, 1, 1)
        grid.addWidget(label("Align"), 2, 0)
        grid.addWidget(self._aligns, 2, 1)
        grid.addWidget(self._scope, 3, 1)
        grid.setColumnStretch(1, 1)
        for axis, box in self._axes.items():
            box.valueChanged.connect(partial(edits.set_pivot, axis))

    def show_frames(self) -> None:
        edits, editor = self._edits, self._edits.editor
        ids, animation = edits.ids, editor.animation
        for control in (self._presets, self._of_ink, *self._axes.values()):
            control.setEnabled(bool(ids))
        for axis, box in self._axes.items():
            box.show_value(getattr(editor.document.frames[ids[-1]].pivot, axis) if ids else 0)
        self._aligns.setEnabled(len(ids) > 1 or animation is not None)
        self._scope.setText("Aligns the selected frames" if len(ids) > 1 else "Aligns the whole animation")

    def _preset(self, column: int, line: int) -> None:
        self._edits.preset_pivots(column, line, self._of_ink.isChecked())
