"""The Frame panel's controls for boxes."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from widgets.common.controls import action_button, icon_button, label, lay_out, row
from widgets.frames.frame_edits import FrameEdits
from widgets.frames.name_list import NameList
from widgets.frames.rect_fields import RectFields
from widgets.session.actions import Actions


class BoxSection(QWidget):
    def __init__(self, edits: FrameEdits, actions: Actions) -> None:
        super().__init__()
        self._edits = edits
        self._list = NameList("Boxes", "box", edits.editor, actions, edits.rename_box)
        self._advice = label("Click + for a box round the ink, or draw one with the box tool (H).", "hint", wrap=True)
        self._rect = RectFields("Box")
        self._rename = icon_button("rename-box", "Rename box", self._list.begin_renaming)
        first, then = ("frame.add_box", "tool.box"), ("frame.fit_box", "frame.shrink_box", "frame.copy_box")
        buttons = [action_button(actions[id]) for id in first + then]
        last = [action_button(actions[id]) for id in ("frame.delete_box", "view.boxes")]
        tools = row(*buttons, self._rename, last[0], None, last[1], spacing=2)
        lay_out(QVBoxLayout(self), tools, self._list, self._rect, self._advice, spacing=4)
        self._list.chosen.connect(edits.choose_box)
        self._rect.edited.connect(edits.set_box)
        actions.route("edit.delete", self, edits.delete_box)

    def show_frames(self) -> None:
        edits, frames = self._edits, self._edits.frames
        names = [box.name for frame in frames for box in frame.boxes]
        self._list.show_names(names, len(frames), edits.box_name)
        box = boxed.box(edits.box_name) if (boxed := edits.boxed) else None
        self._rect.show_value(box.rect if box else None)
        self._rename.setEnabled(box is not None)
        self._rect.setVisible(bool(names))
        self._advice.setVisible(bool(frames) and not names)
