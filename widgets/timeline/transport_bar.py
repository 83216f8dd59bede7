"""The row above the track: playing, what the preview shows, and the game's tick rate."""

from fractions import Fraction

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QToolButton, QWidget

from core.commands.values import set_stage
from core.model.change import Change, ChangeKind
from core.timing.durations import Unit, parse_rate, rate_text
from core.timing.ticks import PC_TIMER, USUAL_RATES, count_misfits
from widgets.common.controls import ICON_SIZE, SegmentedControl, action_button, label, lay_out, named
from widgets.common.theme import icon
from widgets.session.actions import Actions
from widgets.session.typed_field import InlineField
from widgets.timeline.collapsing_bar import CollapsingBar
from widgets.timeline.step_edits import StepEdits
from widgets.timeline.tooltips import describe_misfits

SPEEDS = tuple(Fraction(speed) for speed in ("0.1", "0.25", "0.5", "0.75", "1", "1.5", "2", "3", "4"))
_RATE_NOTES = {PC_TIMER: "The PC timer", Fraction(20): "A 50 ms timer", Fraction(50): "PAL"}
_UNITS = {Unit.MS: ("ms", "Show durations in milliseconds"), Unit.TICKS: ("ticks", "Show durations in game ticks")}


class TransportBar(CollapsingBar):
    def __init__(self, parent: QWidget, edits: StepEdits, actions: Actions, onion_settings: QWidget) -> None:
        super().__init__(parent)
        self._edits, self._editor, self._playback = edits, edits.editor, edits.playback
        self._speed = named(QComboBox(), "Playback speed")
        self._speed.addItems([f"{float(speed):g}×" for speed in SPEEDS])
        self._clock = named(label(role="hint"), "Time", "Where the play head is paused")
        # A fixed size, or each new text would have the whole window laid out again.
        self._clock.setFixedSize(self.fontMetrics().size(0, "88888.8 ms"))
        self._units = SegmentedControl("Show durations in", _UNITS)
        self._rate = named(QComboBox(), "Tick rate", "How often the game draws: ticks a second")
        self._rates: list[Fraction] = []
        self._custom_rate = InlineField(self)
        self._snap = named(QToolButton(), "Snap to ticks")
        self._snap.setIconSize(ICON_SIZE)
        self._snap.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._misfits: object = None

        transport = (action_button(actions[f"play.{id}"]) for id in ("previous", "toggle", "next", "loop"))
        layout = lay_out(self.row, *transport, self._speed, margins=(4, 0, 4, 2), spacing=2)
        layout.addSpacing(8)
        layout.addWidget(action_button(actions["view.onion"]))
        layout.addWidget(onion_settings)
        views = [action_button(actions[f"view.{id}"]) for id in ("compare", "all_animations", "boxes", "trail")]
        for button in views:
            layout.addWidget(button)
        self.optional = [self._clock, *views[:1:-1], self._units, *views[1::-1]]
        layout.addSpacing(8)
        layout.addWidget(self._clock)
        layout.addStretch()
        for widget in (self._snap, self._rate, self._units):
            layout.addWidget(widget)
            layout.addSpacing(3)

        self._speed.activated.connect(lambda index: self._playback.set_speed(SPEEDS[index]))
        self._units.chosen.connect(lambda unit: edits.set_unit(Unit(unit)))
        self._rate.activated.connect(self._choose_rate)
        self._snap.clicked.connect(edits.snap)
        self._editor.changed.connect(self._follow_change)
        self._editor.selection_changed.connect(self._show_misfits)
        self._playback.changed.connect(self._show_transport)
        edits.unit_changed.connect(self._show_transport)
        self._follow_change(Change(ChangeKind.STAGE))

    def _choose_rate(self, index: int) -> None:
        if index < len(self._rates):
            self._set_rate(self._rates[index])
            return
        self._show_rate()
        text = rate_text(self._edits.rate)
        self._custom_rate.open("Custom tick rate", text, self._rate.geometry(), lambda t: self._set_rate(parse_rate(t)))

    def _set_rate(self, rate: Fraction) -> None:
        self._editor.apply("Tick rate", lambda document: set_stage(document, tick_rate=rate))

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.STAGE in change.kinds:
            self._show_rate()
        if change.kinds & (ChangeKind.STAGE | ChangeKind.ANIMATIONS):
            self._show_transport()
            self._show_misfits()

    def _show_rate(self) -> None:
        rate, box = self._edits.rate, self._rate
        if (rates := sorted({*USUAL_RATES, rate})) != self._rates:
            self._rates = rates
            box.clear()
            box.addItems([*map(rate_text, rates), "Custom…"])
            for noted, note in _RATE_NOTES.items():
                box.setItemData(rates.index(noted), note, Qt.ItemDataRole.ToolTipRole)
        box.setCurrentIndex(rates.index(rate))

    def _show_transport(self) -> None:
        playback, run = self._playback, self._playback.run
        self._speed.setCurrentIndex(SPEEDS.index(playback.transport.speed))
        self._units.show_value(self._edits.unit)
        text = ""
        if run and not playback.playing:  # a number that changed at every tick could not be read
            text = self._edits.text_of(run.timing.time_in_cycle(playback.time))
        self._clock.setText(text)

    def _show_misfits(self) -> None:
        animation, rate = self._editor.animation, self._edits.rate
        uneven, skipped = count_misfits(animation.timing, rate) if animation else (0, 0)
        if (uneven, skipped, rate) != self._misfits:
            self._misfits = uneven, skipped, rate
            found = f"{skipped:,} skipped" if skipped else f"{uneven:,} uneven"
            self._snap.setText(f"{found}: snap" if uneven else "On ticks")
            self._snap.setIcon(icon("magnet" if uneven else "check"))
            self._snap.setEnabled(bool(uneven))
            self._snap.setToolTip(describe_misfits(uneven, skipped, self._edits))
