"""The Frame panel's list of boxes."""

from collections import Counter

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from widgets.common.controls import action_button, icon_button, label, lay_out, named, row
from widgets.frames.drawing import box_colour
from widgets.frames.frame_edits import FrameEdits
from widgets.frames.rect_fields import RectFields
from widgets.session.actions import Actions
from widgets.session.typed_field import InlineField

_NAME = Qt.ItemDataRole.UserRole
_MAX_LISTED = 200


class BoxSection(QWidget):
    def __init__(self, edits: FrameEdits, actions: Actions) -> None:
        super().__init__()
        self._edits = edits
        self._listed: object = None
        self._list = named(QListWidget(), "Boxes", "Double-click a box to rename it")
        self._list.setFixedHeight(3 * self.fontMetrics().height() + 12)
        self._list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._field = InlineField(self._list)
        self._advice = label("Click + for a box round the ink, or draw one with the box tool (H).", "hint", wrap=True)
        self._rect = RectFields("Box")
        self._rename = icon_button("rename-box", "Rename box", self._begin_renaming)
        first, then = ("frame.add_box", "tool.box"), ("frame.fit_box", "frame.shrink_box", "frame.copy_box")
        buttons = [action_button(actions[id]) for id in first + then]
        last = [action_button(actions[id]) for id in ("frame.delete_box", "view.boxes")]
        tools = row(*buttons, self._rename, last[0], None, last[1], spacing=2)
        lay_out(QVBoxLayout(self), tools, self._list, self._rect, self._advice, spacing=4)
        self._list.currentItemChanged.connect(lambda item: edits.choose_box(item.data(_NAME)) if item else None)
        self._list.doubleClicked.connect(self._begin_renaming)
        self._list.customContextMenuRequested.connect(
            lambda at: actions.show_context_menu("boxes", self._list.viewport().mapToGlobal(at))
        )
        self._rect.edited.connect(edits.set_box)
        for signal in (edits.editor.interrupted, edits.editor.selection_changed):
            signal.connect(self._field.abandon)
        actions.route("edit.delete", self, edits.delete_box)

    def show_frames(self) -> None:
        edits, frames = self._edits, self._edits.frames
        counts = list(Counter(box.name for frame in frames for box in frame.boxes).items())[:_MAX_LISTED]
        names = [name for name, _ in counts]
        self._list.blockSignals(True)
        if (counts, len(frames)) != self._listed:
            self._listed = counts, len(frames)
            self._list.clear()
            for name, count in counts:
                self._list.addItem(_item(name, f"   on {count:,} of {len(frames):,}" if len(frames) > 1 else ""))
        self._list.setCurrentRow(names.index(edits.box_name) if edits.box_name in names else -1)
        self._list.blockSignals(False)
        box = boxed.box(edits.box_name) if (boxed := edits.boxed) else None
        self._rect.show_value(box.rect if box else None)
        self._rename.setEnabled(box is not None)
        self._list.setVisible(bool(names))
        self._rect.setVisible(bool(names))
        self._advice.setVisible(bool(frames) and not names)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_F2):
            return super().event(event)
        event.accept()  # of a ShortcutOverride, this keeps F2 from renaming the animation
        if event.type() == QEvent.Type.KeyPress:
            self._begin_renaming()
        return True

    def _begin_renaming(self) -> None:
        if self._list.currentRow() >= 0:
            area = self._list.visualItemRect(self._list.currentItem()).adjusted(18, 0, 0, 4)
            self._field.open("Box name", self._edits.box_name, area, self._edits.rename_box)
            self._field.setAlignment(Qt.AlignmentFlag.AlignLeft)


def _item(name: str, note: str) -> QListWidgetItem:
    swatch = QPixmap(10, 10)
    swatch.fill(box_colour(name))
    item = QListWidgetItem(swatch, name + note)
    item.setData(_NAME, name)
    return item
