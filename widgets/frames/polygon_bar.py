"""The controls that show under the preview while it has collision polygons."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSlider, QWidget

from widgets.common.controls import action_button, label, lay_out, named
from widgets.frames.polygon_overlay import PolygonOverlay

_STEPS_A_PIXEL, _MOST = 4, 8


class PolygonBar(QWidget):
    def __init__(self, overlay: PolygonOverlay, export: QAction) -> None:
        super().__init__()
        self._overlay = overlay
        tip = "How far a polygon may stray from the mask"
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "Polygon tolerance", tip)
        self._slider.setPageStep(_STEPS_A_PIXEL)
        self._value = label(role="hint")
        self._value.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.25 px "))
        self._convex = named(QCheckBox("Convex"), "Convex", "Convex pieces of at most 8 vertices")
        parts = self._slider, self._value, self._convex, action_button(export)
        lay_out(QHBoxLayout(self), *parts, spacing=4, grow=self._slider)
        self._slider.valueChanged.connect(lambda value: overlay.set(tolerance=value / _STEPS_A_PIXEL))
        self._convex.clicked.connect(lambda convex: overlay.set(convex=convex))
        overlay.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        job = self._overlay.job
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(round(max(_MOST, job.tolerance) * _STEPS_A_PIXEL))
            self._slider.setValue(round(job.tolerance * _STEPS_A_PIXEL))
        self._value.setText(f"{job.tolerance:g} px" if job.tolerance else "Exact")
        self._convex.setChecked(job.convex)
        self.setVisible(self._overlay.shown)
