"""The play head: plays, pauses and seeks, and follows the game loop's clock."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.model.animation import Frame, Step
from core.model.change import Change, ChangeKind
from core.playback.play_range import PlayRange, loop_after_edit, play_range_of
from core.playback.transport import Transport
from core.playback.view_settings import ViewSettings
from widgets.session.editor import Editor


@dataclass
class _Place:
    """Where the play head was when its tab was left."""

    time: Fraction = Fraction(0)
    playing: bool = True
    stopped_at_end: bool = False
    loop: range | None = None
    looped: tuple[Step, ...] = ()


class Playback(QObject):
    changed = Signal()  # the transport or the view: the loop needs a new snapshot
    moved = Signal()  # the time

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._place = editor.tab.state(_Place)
        self._animation = self._animation_key
        self._clock = Fraction(0)  # the loop's, when it last reported
        self._looped: tuple[Step, ...] = ()  # the steps that the looped range counts in
        self._stopped_at_end = False  # it stopped because the animation ended, not because the artist asked
        self.transport = Transport()
        self.view = ViewSettings()  # goes to the animation scene as `Snapshot.view`
        self.time = Fraction(0)  # the animation's
        self._run = self.run  # the one that `time` was measured in
        editor.changed.connect(self._follow_change)
        editor.selection_changed.connect(self._follow_animation)
        editor.switched.connect(self._follow_tab)

    @property
    def playing(self) -> bool:
        return self.transport.playing

    @property
    def run(self) -> PlayRange | None:
        """None if there is nothing to play."""
        animation, loop = self._editor.animation, self.view.looped(self.transport.loop)
        return play_range_of(animation.timing, loop) if animation and animation.steps else None

    @property
    def step(self) -> int | None:
        """The index of the step under the play head."""
        return run.step_at(self.time) if (run := self.run) else None

    @property
    def frame(self) -> Frame | None:
        """The frame under the play head."""
        animation, step = self._editor.animation, self.step
        return None if animation is None or step is None else self._editor.document.frames[animation.steps[step].frame]

    @property
    def finished(self) -> bool:
        """Whether the animation has played as many times as it repeats, and so has one that is pinned beside it."""
        run, pinned = self.run, self.view.pinned
        return bool(run and run.timing.finished(self.time)) and (
            not pinned or pinned.animation.timing.finished(self.time)
        )

    def set_playing(self, playing: bool) -> None:
        """Playing an animation that has ended starts it again."""
        time = Fraction(0) if playing and self.finished else self.time
        self._jump(self._clock, time, playing)

    def stop_at_end(self) -> None:
        """Pause at the end, until there is something more to play."""
        self.set_playing(False)
        self._stopped_at_end = True

    def seek(self, time: Fraction, playing: bool | None = None) -> None:
        self._jump(time, time, self.playing if playing is None else playing)

    def restart(self) -> None:
        """From the beginning, and playing unless the artist has paused."""
        self.seek(Fraction(0), self.playing or self._stopped_at_end)

    def show_step(self, step: int) -> None:
        """Put the play head at the start of a step. One outside the looped range ends that loop."""
        if self.transport.loop and step not in self.transport.loop:
            self.set_loop(None)
        if run := self.run:
            self.seek(run.start_of(step))

    def set_speed(self, speed: Fraction) -> None:
        self.transport = replace(self.transport, speed=speed)
        self.changed.emit()

    def set_loop(self, steps: range | None) -> None:
        self.transport, self._looped = replace(self.transport, loop=steps), self._editor.steps
        self._keep_position()
        self.changed.emit()

    def set_view(self, **fields: Any) -> None:
        self.view = replace(self.view, **fields)
        self._keep_position()
        self.changed.emit()

    def follow_loop(self, transport: Transport, clock: Fraction) -> None:
        """The loop has shown the picture for `clock`. Pictures from before the last seek are ignored."""
        if transport.seeks == self.transport.seeks and clock != self._clock:
            self._clock = clock
            self._read_clock()

    @property
    def _animation_key(self) -> tuple[int, int]:
        """Identifies the current animation. It includes the count, since a deletion gives the index to another."""
        return self._editor.selection.animation, len(self._editor.document.animations)

    def _jump(self, clock: Fraction, time: Fraction, playing: bool) -> None:
        seeks = self.transport.seeks + 1
        self.transport = replace(self.transport, playing=playing, start=clock, shift=clock - time, seeks=seeks)
        self._clock, self.time, self._run, self._stopped_at_end = clock, time, self.run, False
        self.changed.emit()
        self.moved.emit()

    def _read_clock(self) -> None:
        self.time = self.transport.time_at(self._clock, self._editor.document.stage.tick_rate)
        self.moved.emit()

    def _keep_position(self) -> None:
        """Keeps the play head at the same place in the cycle when the animation's length changes."""
        old, self._run = self._run, self.run
        if self._run is old:
            return
        time = self._run.carried_over(self._clock - self.transport.shift, old) if old and self._run else Fraction(0)
        self.transport = replace(self.transport, shift=self._clock - time)
        self._read_clock()
        if self._stopped_at_end and not self.finished:
            self.set_playing(True)

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.ANIMATIONS in change.kinds:
            self._follow_animation()
            before = self.transport
            if before.loop:
                old, self._looped = self._looped, self._editor.steps
                self.transport = replace(before, loop=loop_after_edit(before.loop, old, self._looped))
            self._keep_position()
            if self.transport != before:
                self.changed.emit()

    def _follow_animation(self) -> None:
        if self._animation != self._animation_key:
            self._reset(self.playing or self._stopped_at_end)

    def _follow_tab(self) -> None:
        """Each tab goes on as it was left."""
        left, self._place = self._place, self._editor.tab.state(_Place)
        left.time, left.playing, left.stopped_at_end = self.time, self.playing, self._stopped_at_end
        left.loop, left.looped = self.transport.loop, self._looped
        place, self._animation, self._looped = self._place, self._animation_key, self._editor.steps
        loop = loop_after_edit(place.loop, place.looped, self._looped) if place.loop else None
        self.view = replace(self.view, pinned=None)
        self.transport = replace(self.transport, loop=loop)
        self.seek(place.time, place.playing)
        self._stopped_at_end = place.stopped_at_end

    def _reset(self, playing: bool) -> None:
        self._animation = self._animation_key
        self.transport = replace(self.transport, loop=None)
        self.seek(Fraction(0), playing)
