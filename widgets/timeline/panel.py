"""The timeline dock's content."""

from PySide6.QtWidgets import QDockWidget, QGridLayout, QSplitter, QWidget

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
        self._transport = TransportBar(self.steps_side, track.edits, actions, onion_settings)
        # The first and last columns, and the third row, are empty until the grid of cels is added.
        self._places = lay_out(QGridLayout(self.steps_side), spacing=0)
        self._places.addWidget(self._transport, 0, 0, 1, 3)
        self._places.addWidget(track, 1, 1, 1, 2)
        self._places.addWidget(track.scroll_bar, 3, 1, 1, 2)
        self._places.addWidget(self.step_bar, 4, 0, 1, 3)
        self._places.setColumnStretch(1, 1)
        self.give_room_to_grid(False)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([_LIST_WIDTH, 4 * _LIST_WIDTH])
        self.step_bar.typed.connect(track.setFocus)

    @property
    def height_without_grid(self) -> int:
        """The least that the bars and the track need."""
        bars = self._transport, self.track.scroll_bar, self.step_bar
        return self.track.minimumHeight() + sum(bar.sizeHint().height() for bar in bars)

    def add_grid(self, button: QWidget, heads: QWidget, cels: QWidget, scroll_bar: QWidget) -> None:
        """`cels` lies under the track and starts where it does."""
        self._transport.row.insertWidget(0, button)
        for column, widget in enumerate((heads, cels, scroll_bar)):
            self._places.addWidget(widget, 2, column)
            widget.hide()

    def give_room_to_grid(self, grid: bool) -> None:
        """Spare height goes to the grid, or else to the track."""
        self._places.setRowStretch(1, int(not grid))
        self._places.setRowStretch(2, int(grid))
