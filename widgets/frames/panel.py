"""The Frame panel: the selected frames' name, rectangle, pivot, boxes and points."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from core.base.geometry import Rect
from widgets.common.controls import label, lay_out, row
from widgets.common.sections import Sections
from widgets.frames.box_section import BoxSection
from widgets.frames.hanging import Hanging
from widgets.frames.pivot_section import PivotSection
from widgets.frames.point_edits import PointEdits
from widgets.frames.point_section import PointSection
from widgets.frames.rect_fields import RectFields
from widgets.session.actions import Actions
from widgets.session.typed_field import TypedField


class FramePanel(QWidget):
    shown = Signal(bool)

    def __init__(self, points: PointEdits, hanging: Hanging, actions: Actions) -> None:
        super().__init__()
        edits = self._edits = points.frames
        self._title = label(role="heading")
        self._name = TypedField("Frame name", edits.rename, "Atlases are exported with this name")
        self._rect = RectFields("Frame")
        self._advice = label("Select frames on the sheet, or steps in the timeline.", "hint", wrap=True)
        self._pivot, self._boxes = PivotSection(edits, actions), BoxSection(edits, actions)
        self._points = PointSection(points, hanging, actions)
        sections = Sections()
        sections.add_section("Pivot", self._pivot)
        sections.add_section("Boxes", self._boxes)
        sections.add_section("Points", self._points)
        parts = row(self._title, self._name, spacing=10), self._rect, self._advice
        top = lay_out(QVBoxLayout(), *parts, margins=(10, 2, 10, 0), spacing=4)
        layout = lay_out(QVBoxLayout(self), spacing=0)
        layout.addLayout(top)
        layout.addWidget(sections, 1)
        self._rect.edited.connect(self._set_rect)
        edits.changed.connect(self._show_frames)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_frames()
        self.shown.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.shown.emit(False)

    def scroll_to_points(self) -> None:
        viewport = self.parentWidget()
        if viewport and isinstance(area := viewport.parentWidget(), QScrollArea):
            QTimer.singleShot(0, self, lambda: area.ensureWidgetVisible(self._points, 0, 4))  # once it is laid out

    def _set_rect(self, rect: Rect) -> None:
        self._edits.set_rect(rect)
        self._show_frames()  # it may have been refused

    def _show_frames(self) -> None:
        if not self.isVisible():
            return
        editor, ids = self._edits.editor, self._edits.ids
        frame = editor.document.frames[ids[0]] if len(ids) == 1 else None
        several = f"{len(ids):,} frames" if ids else "No frame"
        self._title.setText(f"Frame {editor.frame_index.numbers[frame.id]}" if frame else several)
        self._name.setEnabled(frame is not None)
        self._name.setPlaceholderText("Name" if frame else "Select one frame to name it")
        self._name.show_text(frame.name if frame else "")
        self._rect.show_value(frame.rect if frame else None)
        self._rect.setVisible(frame is not None)
        self._advice.setVisible(not ids)
        self._pivot.show_frames()
        self._boxes.show_frames()
        self._points.show_frames()
