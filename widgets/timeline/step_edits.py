"""What the timeline's mouse, keys, fields and menus do to the selected steps."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.base.errors import UserError
from core.base.names import tidied
from core.commands import steps as commands
from core.commands.animations import create_animation
from core.commands.steps import Ease
from core.model.animation import Step
from core.model.document import Document
from core.timing.durations import Unit, duration_text, parse_duration
from widgets.common import settings
from widgets.session.editor import QUICK_PIXELS, Editor
from widgets.session.playback import Playback
from widgets.session.typed_field import apply_typed

_STEP_COST = 256  # in pixels: exact arithmetic on one duration takes about as long


class _CopiedSteps:
    steps: Sequence[Step] = ()  # kept for each tab, since frame ids mean nothing in another


class StepEdits(QObject):
    unit_changed = Signal()
    frame_chosen = Signal(object)  # the Frame of a step that was selected alone, unless it was the selected frame

    def __init__(self, editor: Editor, playback: Playback) -> None:
        super().__init__(editor)
        self.editor, self.playback = editor, playback
        self.unit = settings.TIMELINE_UNIT.get()

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.editor.steps

    @property
    def selected(self) -> tuple[int, ...]:
        return self.editor.selection.steps

    @property
    def targets(self) -> Sequence[int]:
        """Timing applies to the whole animation when no step is selected."""
        return self.selected or range(len(self.steps))

    @property
    def rate(self) -> Fraction:
        return self.editor.document.stage.tick_rate

    def text_of(self, duration: Fraction) -> str:
        return duration_text(duration, self.rate, self.unit)

    def set_unit(self, unit: Unit) -> None:
        self.unit = unit
        settings.TIMELINE_UNIT.set(unit)
        self.unit_changed.emit()

    def select(self, indices: Iterable[int]) -> None:
        """Their frames are selected too. A paused preview shows the last one."""
        chosen, steps, before = tuple(indices), self.steps, self.editor.selection.frames
        self.editor.select(steps=chosen, frames=tuple(dict.fromkeys(steps[index].frame for index in chosen)))
        if chosen and not self.playback.playing and self.playback.step != chosen[-1]:
            self.playback.show_step(chosen[-1])
        if len(chosen) == 1 and before != self.editor.selection.frames:
            self.frame_chosen.emit(self.editor.document.frames[steps[chosen[0]].frame])

    def step_by(self, count: int) -> None:
        if run := self.playback.run:
            self._stop_at(run.after_steps(self.playback.time, count))

    def tick_by(self, count: int) -> None:
        if run := self.playback.run:
            self._stop_at(run.after_ticks(self.playback.time, count, self.rate))

    def toggle_loop(self) -> None:
        """Loop the selected range, or the whole animation however often it repeats; or stop doing so."""
        looped, wanted = self.playback.transport.loop, range(min(self.targets), max(self.targets) + 1)
        self.playback.set_loop(wanted if not looped or (len(self.selected) > 1 and wanted != looped) else None)

    def type_duration(self, text: str) -> None:
        durations = dict.fromkeys(self.targets, parse_duration(text, self.rate, self.unit))
        self._apply_to_targets("Set duration", commands.retime_steps, durations)

    def type_total(self, text: str) -> None:
        total = parse_duration(text, self.rate, self.unit)
        self._apply_to_targets("Stretch steps", commands.stretch_steps, self.targets, total)

    def lengthen(self, ticks: int) -> None:
        self._apply_to_targets("Retime steps", commands.lengthen_steps, self.targets, ticks)

    def ease(self, ease: Ease) -> None:
        self._apply_to_targets(ease.value, commands.ease_steps, self.targets, ease)

    def snap(self) -> None:
        self.editor.apply_slowly(
            "Snap to ticks", self._bound(commands.snap_to_ticks), pixels=_STEP_COST * len(self.steps)
        )

    def snap_all(self) -> None:
        count = sum(len(animation.steps) for animation in self.editor.document.animations)
        self.editor.apply_slowly("Snap all to ticks", commands.snap_all_to_ticks, pixels=_STEP_COST * count)

    def set_offset(self, axis: str, value: int) -> None:
        def change(step: Step) -> Step:
            return step.but(offset=step.offset._replace(**{axis: value}))

        command = self._bound(commands.change_steps, self.targets, change)
        self.editor.apply("Offset steps", command, ("offset", self.editor.selection))

    def set_event(self, text: str) -> None:
        self._set("Set event", event=tidied(text))

    def is_flipped(self, axis: str) -> bool:
        steps = self.steps
        return bool(steps) and all(getattr(steps[index], axis) for index in self.targets)

    def flip(self, axis: str) -> None:
        self._set("Flip steps", **{axis: not self.is_flipped(axis)})

    def reverse(self) -> None:
        self._apply("Reverse steps", commands.reverse_steps, self.targets)

    def move_to(self, gap: int) -> None:
        moved = self.selected
        first = gap - sum(index < gap for index in moved)
        if moved and self._apply("Move steps", commands.move_steps, moved, gap):
            self.select(range(first, first + len(moved)))

    def copy_to(self, gap: int) -> None:
        self._insert("Copy steps", gap, [self.steps[index] for index in sorted(self.selected)])

    def move_by(self, way: int) -> None:
        if self.selected:
            self.move_to(max(0, min(self.selected) - 1) if way < 0 else min(len(self.steps), max(self.selected) + 2))

    def insert_frames(self, gap: int, ids: Sequence[int]) -> None:
        """With no animation yet, they make the first."""
        if not self.editor.document.animations:
            self.editor.apply("New animation", lambda document: create_animation(document, ids))
        elif self._apply("Add steps", commands.insert_frames, gap, ids):
            self.select(range(gap, gap + len(ids)))

    def duplicate(self) -> None:
        if (copied := self.selected) and self._apply("Duplicate steps", commands.duplicate_steps, copied):
            self.select(range(max(copied) + 1, max(copied) + 1 + len(copied)))

    def delete(self, name: str = "Delete steps") -> None:
        if (removed := self.selected) and self._apply(name, commands.delete_steps, removed):
            self.select(())

    def copy(self) -> None:
        if self.selected:
            self.editor.tab.state(_CopiedSteps).steps = [self.steps[index] for index in sorted(self.selected)]

    def cut(self) -> None:
        self.copy()
        self.delete("Cut steps")

    def paste(self) -> None:
        if not (copied := self.editor.tab.state(_CopiedSteps).steps):
            raise UserError("No steps have been copied from this sheet")
        if self.editor.animation is None:
            raise UserError("There is no animation to paste the steps into")
        self._insert("Paste steps", max(self.selected, default=len(self.steps) - 1) + 1, copied)

    def _insert(self, name: str, gap: int, new: Sequence[Step]) -> None:
        if self._apply(name, commands.insert_steps, gap, new):
            self.select(range(gap, gap + len(new)))

    def _set(self, name: str, **fields: Any) -> None:
        self._apply(name, partial(commands.set_steps, **fields), self.targets)

    def _stop_at(self, time: Fraction) -> None:
        self.playback.seek(time, playing=False)
        if (step := self.playback.step) is not None:
            self.select([step])

    def _bound(self, command: Callable[..., Document], *arguments: Any) -> Callable[[Document], Document]:
        index, animation = self.editor.selection.animation, self.editor.animation

        def bound(document: Document) -> Document:
            if animation is None:
                return document
            if index >= len(document.animations) or document.animations[index] is not animation:
                raise UserError("The animation was edited while that was being worked out; try again")
            return command(document, index, *arguments)

        return bound

    def _apply_to_targets(self, name: str, command: Callable[..., Document], *arguments: Any) -> None:
        """A UserError is the caller's to show, unless there are so many steps that the work leaves this thread."""
        if (cost := _STEP_COST * len(self.targets)) > QUICK_PIXELS:
            self.editor.apply_slowly(name, self._bound(command, *arguments), pixels=cost)
        else:
            apply_typed(self.editor, name, self._bound(command, *arguments))

    def _apply(self, name: str, command: Callable[..., Document], *arguments: Any) -> bool:
        return self.editor.apply(name, self._bound(command, *arguments))
