"""The Frame panel: the selected frames' name, rectangle, pivot and boxes."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.base.geometry import Rect
from widgets.common.controls import label, lay_out, row
from widgets.common.sections import Sections
from widgets.frames.box_section import BoxSection
from widgets.frames.frame_edits import FrameEdits
from widgets.frames.pivot_section import PivotSection
from widgets.frames.rect_fields import RectFields
from widgets.session.actions import Actions
from widgets.session.typed_field import TypedField


class FramePanel(QWidget):
    shown = Signal(bool)

    def __init__(self, edits: FrameEdits, actions: Actions) -> None:
        super().__init__()
        self._edits = edits
        self._title = label(role="heading")
        self._name = TypedField("Frame name", edits.rename, "Atlases are exported with this name")
        self._name.setPlaceholderText("Name")
        self._rect = RectFields("Frame")
        self._advice = label("Select frames on the sheet, or steps in the timeline.", "hint", wrap=True)
        self._pivot, self._boxes = PivotSection(edits, actions), BoxSection(edits, actions)
        sections = Sections()
        sections.add_section("Pivot", self._pivot)
        sections.add_section("Boxes", self._boxes)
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
        self._name.show_text(frame.name if frame else "")
        self._rect.show_value(frame.rect if frame else None)
        self._rect.setVisible(bool(ids))
        self._advice.setVisible(not ids)
        self._pivot.show_frames()
        self._boxes.show_frames()
