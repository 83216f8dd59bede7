"""The play head: the window's side of the game loop's clock."""

from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QObject, Signal

from core.animation import Frame
from core.preview.transport import Transport
from widgets.editor import Editor


class Playback(QObject):
    changed = Signal()  # the transport or the view: the loop needs a new snapshot
    moved = Signal()  # the time

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._animation = editor.selection.animation
        self.transport = Transport()
        self.view: object = None  # goes to the animation scene as `Snapshot.view`
        self.time = Fraction(0)
        editor.selection_changed.connect(self._follow_animation)
        editor.switched.connect(lambda: self.seek(Fraction(0), playing=True))

    @property
    def playing(self) -> bool:
        return self.transport.playing

    @property
    def step(self) -> int | None:
        """The index of the step under the play head."""
        animation = self._editor.animation
        return animation.timing.step_at(self.time) if animation and animation.steps else None

    @property
    def frame(self) -> Frame | None:
        """The frame under the play head."""
        animation, step = self._editor.animation, self.step
        return None if animation is None or step is None else self._editor.document.frames[animation.steps[step].frame]

    def set_playing(self, playing: bool) -> None:
        self.seek(self.time, playing)

    def seek(self, time: Fraction, playing: bool | None = None) -> None:
        playing = self.playing if playing is None else playing
        self.transport = replace(self.transport, playing=playing, start=time, seeks=self.transport.seeks + 1)
        self.time = time
        self.changed.emit()
        self.moved.emit()

    def follow_loop(self, transport: Transport, time: Fraction) -> None:
        """The loop has shown `time`. Pictures from before the last seek are ignored."""
        if transport.seeks == self.transport.seeks and time != self.time:
            self.time = time
            self.moved.emit()

    def _follow_animation(self) -> None:
        if self._animation != self._editor.selection.animation:
            self._animation = self._editor.selection.animation
            self.seek(Fraction(0))
