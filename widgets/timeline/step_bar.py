"""The fields under the track, which show and set the selected steps."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QWidget

from core.base.wording import count_text
from core.commands.steps import Ease
from core.model.animation import MAX_REACH
from core.model.change import ChangeKind
from widgets.common.controls import NumberBox, action_button, label, lay_out, row
from widgets.session.actions import Actions
from widgets.session.typed_field import TypedField
from widgets.timeline.collapsing_bar import CollapsingBar
from widgets.timeline.menu_button import menu_button
from widgets.timeline.step_edits import StepEdits

_MAX_OFFSET = min(9999, MAX_REACH)


class StepBar(CollapsingBar):
    typed = Signal()  # a field is finished with

    def __init__(self, parent: QWidget, edits: StepEdits, actions: Actions) -> None:
        super().__init__(parent)
        self._edits = edits
        self._scope = label(role="heading")
        self.duration = TypedField("Duration", edits.type_duration, "How long each lasts: 100ms, 6t or 12fps (T)")
        self.total = TypedField("Total length", edits.type_total, "Stretch them to last this long together")
        self.event_name = TypedField("Event", edits.set_event, "Name an event on the step, such as footstep or hit")
        self._offsets = {
            axis: NumberBox(f"Offset {axis.upper()}", -_MAX_OFFSET, _MAX_OFFSET, tip=f"Draw the step {way}")
            for axis, way in (("x", "further right"), ("y", "further down"))
        }
        eases = [actions[f"steps.ease_{ease.name.lower()}"] for ease in Ease]
        self._ease = menu_button("Ease", "Share out the steps' time anew, keeping its total", eases)
        self._scope.setFixedSize(self.fontMetrics().size(0, "All 88 steps") + QSize(10, 0))
        lengths = label("Each", "hint"), self.duration, label("Total", "hint"), self.total
        layout = lay_out(self.row, self._scope, *lengths, self._ease, margins=(8, 2, 4, 2), spacing=4)
        layout.addSpacing(6)
        layout.addWidget(row(label("Offset", "hint"), *self._offsets.values()))
        flips = row(*(action_button(actions[id]) for id in ("steps.flip_x", "steps.flip_y")), spacing=0)
        zooms = row(*(action_button(actions[f"timeline.{id}"]) for id in ("zoom_out", "zoom_in", "fit")), spacing=0)
        layout.addWidget(flips)
        layout.addWidget(self.event_name, 1)
        layout.addStretch()
        layout.addWidget(zooms)
        self.optional = [zooms, flips, self._ease]
        for field, width in ((self.duration, 72), (self.total, 80), (self.event_name, 160)):
            field.setMinimumWidth(56)
            field.setMaximumWidth(width)
            field.done.connect(self.typed)
        for axis, box in self._offsets.items():
            box.setFixedWidth(48)
            box.valueChanged.connect(partial(edits.set_offset, axis))
        edits.editor.watch(ChangeKind.ANIMATIONS | ChangeKind.STAGE, self._show)
        edits.editor.selection_changed.connect(self._show)
        edits.unit_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        edits, animation = self._edits, self._edits.editor.animation
        steps, selected = edits.steps, edits.selected
        for control in (self.duration, self.total, self._ease):
            control.setEnabled(bool(steps))
        self.event_name.setEnabled(bool(selected))
        whole = f"All {count_text(len(steps), 'step')}" if 1 < len(steps) < 100 else count_text(len(steps), "step")
        scope = count_text(len(selected), "step") if selected else whole
        self._scope.setText(scope if len(selected or steps) < 10_000 else scope.partition(" ")[0])
        each = total = ""
        if animation and steps:
            timing = animation.timing
            lengths = timing.lengths[list(selected)] if selected else timing.lengths
            total = edits.text_of(Fraction(int(lengths.sum()), timing.unit))
            each = edits.text_of(Fraction(int(lengths[0]), timing.unit)) if (lengths == lengths[0]).all() else ""
        self.duration.setPlaceholderText("mixed" if steps else "")
        self.duration.show_text(each)
        self.total.show_text(total)
        events = {steps[index].event for index in selected}
        self.event_name.setPlaceholderText("Several events" if len(events) > 1 else "Event")
        self.event_name.show_text(events.pop() if len(events) == 1 else "")
        for axis, box in self._offsets.items():
            box.setEnabled(bool(selected))
            box.show_value(getattr(steps[selected[-1]].offset, axis) if selected else 0)
