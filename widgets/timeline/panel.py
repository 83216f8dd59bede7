"""The timeline dock's content."""

from PySide6.QtWidgets import QDockWidget, QSplitter, QVBoxLayout, QWidget

from widgets.common.controls import lay_out
from widgets.session.actions import Actions
from widgets.timeline.animation_column import AnimationColumn
from widgets.timeline.step_bar import StepBar
from widgets.timeline.track import Track
from widgets.timeline.transport_bar import TransportBar

_LIST_WIDTH = 204


class TimelinePanel(QSplitter):
    """Built from the dock inwards, since Qt styles a widget anew each time that an ancestor gets a parent."""

    def __init__(
        self, dock: QDockWidget, column: AnimationColumn, track: Track, actions: Actions, onion_settings: QWidget
    ) -> None:
        super().__init__()
        dock.setWidget(self)
        self.column, self.track = column, track
        self.steps_side = QWidget()
        self.addWidget(column)
        self.addWidget(self.steps_side)
        self.step_bar = StepBar(self.steps_side, track.edits, actions)
        keeps_room = track.scroll_bar.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        track.scroll_bar.setSizePolicy(keeps_room)
        transport = TransportBar(self.steps_side, track.edits, actions, onion_settings)
        lay_out(QVBoxLayout(self.steps_side), transport, track, track.scroll_bar, self.step_bar, spacing=0, grow=track)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([_LIST_WIDTH, 4 * _LIST_WIDTH])
        self.step_bar.typed.connect(track.setFocus)
