"""Layer Effects: the selected layers' outline, shadow and overlay. Changes show at once, and are one undo step."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from core.base.geometry import Point
from core.base.wording import count_text
from core.commands.effect_room import cramped_frames, make_room_for_effects
from core.commands.effects import set_effects
from core.commands.inks import darkest_ink
from core.commands.layers import outermost
from core.imaging.pixels import Rgba
from core.model.effects import MAX_OUTLINE, MAX_SHADOW, Effects, Outline, Shadow
from widgets.common.controls import ColourButton, NumberBox, SegmentedControl, lay_out, named, row
from widgets.layers.row_model import percent_of
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog

_LABEL = "Layer effects"
_SIDES = {False: ("Outside", "Round the art"), True: ("Inside", "Over the art's own edge")}
_CORNERS = {False: ("Round", "Only beside the art"), True: ("Square", "Diagonally from it too")}
_FLASH = 255, 255, 255, 128


class _ColourField(QWidget):
    changed = Signal()

    def __init__(self, name: str, colour: Rgba) -> None:
        super().__init__()
        self._swatch, self._alpha = ColourButton(f"{name} colour", colour[:3]), colour[3]
        opacity = NumberBox(f"{name} opacity", 1, 100, "%", value=percent_of(colour[3]))
        self._swatch.chosen.connect(self.changed)
        opacity.valueChanged.connect(self._set_opacity)
        lay_out(QHBoxLayout(self), self._swatch, opacity)

    @property
    def value(self) -> Rgba:
        return *self._swatch.colour, self._alpha

    def _set_opacity(self, percent: int) -> None:
        self._alpha = round(percent * 255 / 100)
        self.changed.emit()


class EffectsDialog(FormDialog):
    in_corner = True

    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, _LABEL, "OK")
        editor.finish_pending(editor.tab)
        editor.end_gesture()
        self._editor, self._before, self._gesture = editor, editor.document, object()
        sheet = editor.document.sheet
        self._layers = outermost(sheet, editor.selection.layers)  # or a group's outline would go round its members'
        own = next(filter(None, (sheet.layers[number].effects for number in self._layers)), Effects())
        darkest = darkest_ink(editor.document)
        first = self._add_outline(own.outline or Outline(darkest.colour if darkest else Outline().colour), own)
        self._add_shadow(own.shadow or Shadow(), own)
        overlay = _ColourField("Overlay", own.overlay or _FLASH)
        self._add("overlay", "Colour overlay", own, lambda: overlay.value, [overlay])
        self.accepted.connect(self._finish)
        self.rejected.connect(editor.cancel_gesture)
        first.setFocus()

    def outcome(self) -> str:
        first, count = self._before.sheet.layers[self._layers[0]], len(self._layers)
        return f"On each of the {count} selected layers." if count > 1 else f"On “{first.name}”, in every frame."

    def _add_outline(self, outline: Outline, own: Effects) -> QCheckBox:
        colour = _ColourField("Outline", outline.colour)
        width = NumberBox("Outline width", 1, MAX_OUTLINE, " px", value=outline.width)
        side, corners = SegmentedControl("Side", _SIDES), SegmentedControl("Corners", _CORNERS)
        side.show_value(outline.inside)
        corners.show_value(outline.corners)

        def value() -> Outline:
            return Outline(colour.value, width.value(), side.value, corners.value)

        return self._add("outline", "Outline", own, value, [colour, width], [side, corners])

    def _add_shadow(self, shadow: Shadow, own: Effects) -> None:
        colour = _ColourField("Shadow", shadow.colour)
        x, y = (
            NumberBox(f"Shadow {axis}", -MAX_SHADOW, MAX_SHADOW, value=value)
            for axis, value in zip("xy", shadow.offset, strict=True)
        )
        x.setPrefix("x ")
        y.setPrefix("y ")
        self._add(
            "shadow", "Drop shadow", own, lambda: Shadow(colour.value, Point(x.value(), y.value())), [colour, x, y]
        )

    def _add(self, effect: str, title: str, own: Effects, value: Callable[[], object], *rows: list[Any]) -> QCheckBox:
        """A row for one effect. Changing any of its fields turns it on."""
        switch = named(QCheckBox(title), title)
        switch.setMinimumHeight(rows[0][0].sizeHint().height())  # level with its first row of fields
        switch.setChecked(getattr(own, effect) is not None)
        lay_out(QVBoxLayout(holder := QWidget()), *(row(*fields, None, spacing=12) for fields in rows), spacing=4)
        self.fields.addRow(switch, holder)

        def put(on: bool) -> None:
            switch.setChecked(on)
            change = {effect: value() if on else None}
            self._editor.apply(_LABEL, lambda document: set_effects(document, self._layers, **change), self._gesture)

        switch.clicked.connect(put)
        for field in (field for fields in rows for field in fields):
            self.signal_of(field).connect(lambda *_: put(True))
        return switch

    def _finish(self) -> None:
        self._editor.end_gesture()
        if self._editor.document is not self._before:
            _offer_room(self._editor)


def _offer_room(editor: Editor) -> None:
    document, tab = editor.document, editor.tab

    def offer(count: int) -> None:
        if count:
            buttons = {"Make Room": partial(editor.apply_slowly, "Make room for effects", make_room_for_effects)}
            editor.notify(f"The effects are cut off at the edge of {count_text(count, 'frame')}.", buttons, tab)

    editor.tasks.run("", lambda _: len(cramped_frames(document)), offer)
