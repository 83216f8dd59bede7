"""One drag of a step's edge, as one undo step."""

from fractions import Fraction

from core.commands.steps import dragged_durations, retime_steps
from widgets.timeline.step_edits import StepEdits


class RetimeDrag:
    """Dragging one of several selected steps retimes them all."""

    def __init__(self, edits: StepEdits, step: int) -> None:
        self._editor, self._step = edits.editor, step
        self._document, self._animation = edits.editor.document, edits.editor.selection.animation
        self._steps = edits.selected if step in edits.selected else (step,)
        self.applying = False  # a change at any other time is someone else's

    def drag_to(self, seconds: float, snap: bool, roll: bool) -> None:
        """With `roll`, the next step gives what this one gains, and the total stays."""
        animation, rate = self._document.animations[self._animation], self._document.stage.tick_rate
        steps = (self._step,) if roll else self._steps
        grain = 1 / rate if snap else Fraction(1, 1000)
        self._apply(dragged_durations(animation, self._step, steps, Fraction(seconds), grain, roll))

    def cancel(self) -> None:
        self._apply({})

    def _apply(self, durations: dict[int, Fraction]) -> None:
        steps = self._editor.document.animations[self._animation].steps
        if durations and all(steps[index].duration == duration for index, duration in durations.items()):
            return
        self.applying = True
        try:
            self._editor.apply("Retime steps", lambda _: retime_steps(self._document, self._animation, durations), self)
        finally:
            self.applying = False
