"""The timeline's left side: the list of animations, its buttons, and how the current one plays."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QVBoxLayout, QWidget

from core.model.animation import MAX_REPEAT
from core.model.change import ChangeKind
from core.timing.step_timing import Direction
from widgets.common.controls import NumberBox, action_button, label, lay_out, named, row
from widgets.session.actions import Actions
from widgets.timeline.animation_edits import AnimationEdits
from widgets.timeline.animation_list import AnimationList

_DIRECTIONS = {
    Direction.FORWARD: "Forward",
    Direction.REVERSE: "Reverse",
    Direction.PINGPONG: "Ping-pong",
    Direction.PINGPONG_REVERSE: "Ping-pong back",
}
_FEWEST_SEARCHED = 13  # a shorter list needs no search field


class AnimationColumn(QWidget):
    def __init__(self, edits: AnimationEdits, animations: AnimationList, actions: Actions) -> None:
        super().__init__()
        self._editor, self._list = edits.editor, animations
        self._heading = label("Animations", "heading")
        self._search = named(QLineEdit(), "Find an animation")
        self._search.setPlaceholderText("Find")
        self._search.setMinimumWidth(50)
        self._search.installEventFilter(self)
        self._direction = named(QComboBox(), "Direction", "A ping-pong goes there and back, and shows its ends once")
        self._direction.addItems(list(_DIRECTIONS.values()))
        self._direction.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._repeat = NumberBox("Repeat", 0, MAX_REPEAT, "×", "How many times it plays; Loop is for ever")
        self._repeat.setSpecialValueText("Loop")
        self._repeat.setFixedWidth(62)
        buttons = [action_button(actions[f"animation.{id}"]) for id in ("new", "duplicate", "mirror", "delete")]
        top, bottom = row(self._heading, self._search, *buttons, spacing=0), row(self._direction, self._repeat)
        lay_out(QVBoxLayout(self), top, animations, bottom, margins=(6, 0, 2, 2), spacing=2, grow=animations)

        self._search.textChanged.connect(animations.show_only)
        self._direction.activated.connect(lambda index: edits.set("Direction", direction=list(_DIRECTIONS)[index]))
        self._repeat.valueChanged.connect(lambda count: edits.set("Repeat", repeat=count))
        self._editor.watch(ChangeKind.ANIMATIONS, self._show)
        self._editor.selection_changed.connect(self._show)
        animations.search_hides_current.connect(self._search.clear)
        self._editor.switched.connect(self._search.clear)
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        leaves = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if leaves and event.type() == QEvent.Type.KeyPress:
            self._list.setFocus()
            self._list.setCurrentIndex(self._list.model().index(0, 0))
            return True
        return False

    def _show(self) -> None:
        animation = self._editor.animation
        searched = len(self._editor.document.animations) >= _FEWEST_SEARCHED or bool(self._search.text())
        self._search.setVisible(searched)
        self._heading.setVisible(not searched)
        for control in (self._direction, self._repeat):
            control.setEnabled(animation is not None)
        if animation:
            self._direction.setCurrentIndex(list(_DIRECTIONS).index(animation.direction))
            self._repeat.show_value(animation.repeat)
