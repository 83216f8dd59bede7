"""The Sheet panel's controls for what is clear. Each applies at once."""

from enum import Enum
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from core.commands.values import set_document
from core.imaging.pixels import Rgb, hex_colour
from core.model.change import ChangeKind
from core.model.transparency import ColourRange, Key, Mask, OwnAlpha, Transparency
from widgets.common.controls import ColourButton, NumberBox, action_button, icon_button, label, lay_out, named, row
from widgets.session.actions import Actions
from widgets.session.editor import Editor

_FIRST_TOLERANCE = 16


class Rule(Enum):
    ALPHA = "The sheet's alpha"
    COLOURS = "Key colour"
    RANGE = "Colour range"
    INDEX = "Palette index"
    MASK = "Mask"


class KeySection(QWidget):
    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self._editor = editor
        self._rule = named(QComboBox(), "Clear by", "What makes a pixel clear. It never alters the pixels.")
        self._swatches = QWidget()
        self._swatch_row = lay_out(QHBoxLayout(self._swatches), spacing=0)
        self._low, self._high = ColourButton("Lowest key colour"), ColourButton("Highest key colour")
        self._range = row(self._low, label("to"), self._high)
        self._index = NumberBox("Key index", 0, 255, tip="The palette entry that is clear")
        self._outside = named(
            QCheckBox("Outside only"),
            "Outside only",
            "Clear only the background that is connected to a frame's edge,\nfor art that uses the key colour within",
        )
        self._shown_colours: list[Rgb] = []
        buttons = [action_button(actions["tool.key"])]
        guesses = []
        for id, text in (("sheet.key_auto", "Auto"), ("sheet.key_corner", "Corner"), ("sheet.load_mask", "Mask file…")):
            guesses.append(button := named(QPushButton(text), text, actions[id].statusTip()))
            button.clicked.connect(actions[id].trigger)

        column = lay_out(QVBoxLayout(self), spacing=4)
        column.addWidget(row(self._rule, self._swatches, self._range, self._index, *buttons, None))
        column.addWidget(row(*guesses, None, self._outside))

        self._rule.activated.connect(lambda index: self._choose_rule(self._rule.itemData(index)))
        self._low.chosen.connect(self._set_range)
        self._high.chosen.connect(self._set_range)
        self._index.valueChanged.connect(lambda index: self._set(self._key.but(index=index), gesture="key index"))
        self._outside.clicked.connect(lambda on: self._set(self._key.but(outside_only=on)))
        editor.watch(ChangeKind.TRANSPARENCY | ChangeKind.PALETTE, self._show)
        self._show()

    @property
    def _key(self) -> Key:
        rule = self._editor.document.transparency
        return rule if isinstance(rule, Key) else Key()

    def _set(self, rule: Transparency, gesture: str | None = None) -> None:
        self._editor.apply("Transparency", partial(set_document, transparency=rule), gesture)

    def _set_colour(self, place: int, colour: Rgb | None) -> None:
        ranges = list(self._key.ranges)
        ranges[place : place + 1] = [ColourRange(colour, colour)] if colour else []
        self._set(self._key.but(ranges=tuple(ranges)))

    def _set_range(self) -> None:
        pairs = list(zip(self._low.colour, self._high.colour, strict=True))
        (r0, r1), (g0, g1), (b0, b1) = map(sorted, pairs)
        self._set(self._key.but(ranges=(ColourRange((r0, g0, b0), (r1, g1, b1)), *self._key.ranges[1:])))
        self._show()

    def _choose_rule(self, rule: Rule) -> None:
        from core.commands.keying import widened
        from core.commands.mask import make_mask

        if rule is _rule_of(self._editor.document.transparency):
            return
        key, colour, palette = self._key, self._likely_colour(), self._editor.document.sheet.palette or ()
        if rule is Rule.MASK:
            self._editor.apply_slowly("Make mask", make_mask)
        elif rule is Rule.INDEX:
            index = next((index for index, entry in enumerate(palette) if entry[:3] == colour), 0)
            self._set(key.but(ranges=(), index=index))
        elif rule is Rule.ALPHA:
            self._set(OwnAlpha())
        else:
            self._set(key.but(ranges=(widened(colour, _FIRST_TOLERANCE if rule is Rule.RANGE else 0),), index=None))

    def _likely_colour(self) -> Rgb:
        """The present key's colour, else the corner's."""
        from core.importers.keying import corner_key

        sheet = self._editor.document.sheet
        key = self._key if self._key.ranges or self._key.index is not None else corner_key(sheet)
        if key.index is not None and sheet.palette_table is not None:
            red, green, blue, _ = sheet.palette_table[key.index].tolist()
            return red, green, blue
        red, green, blue = (_middle(low, high) for low, high in zip(*key.ranges[0], strict=True))
        return red, green, blue

    def _show(self) -> None:
        document, key = self._editor.document, self._key
        rule = _rule_of(document.transparency)
        self._rule.clear()
        rules = [each for each in Rule if each is not Rule.INDEX or document.sheet.palette]
        for each in rules:
            self._rule.addItem(each.value, each)
        self._rule.setCurrentIndex(rules.index(rule) if rule in rules else 0)
        self._show_colours([colours.low for colours in key.ranges] if rule is Rule.COLOURS else [])
        self._range.setVisible(rule is Rule.RANGE)
        if rule is Rule.RANGE:
            self._low.show_value(key.ranges[0].low)
            self._high.show_value(key.ranges[0].high)
        self._index.setVisible(key.index is not None)
        self._index.show_value(key.index or 0)
        self._outside.setEnabled(isinstance(document.transparency, Key))
        self._outside.setChecked(key.outside_only)

    def _show_colours(self, colours: list[Rgb]) -> None:
        if colours == self._shown_colours:
            return
        self._shown_colours = colours
        while item := self._swatch_row.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for place, colour in enumerate(colours):
            swatch = ColourButton("Key colour", colour)
            swatch.setToolTip(f"Key colour {hex_colour(colour)}")
            swatch.chosen.connect(partial(self._set_colour, place))
            self._swatch_row.addWidget(swatch)
        if len(colours) > 1:
            remove = partial(self._set_colour, len(colours) - 1, None)
            self._swatch_row.addWidget(icon_button("minus", "Remove the last key colour", remove))


def _rule_of(rule: Transparency) -> Rule:
    if not isinstance(rule, Key):
        return Rule.MASK if isinstance(rule, Mask) else Rule.ALPHA
    if not rule.ranges:
        return Rule.ALPHA if rule.index is None else Rule.INDEX
    return Rule.COLOURS if all(low == high for low, high in rule.ranges) else Rule.RANGE


def _middle(low: int, high: int) -> int:
    """The centre of a channel's range; or 0 or 255, if the range was probably clamped there."""
    return high if high == 255 and low > 0 else low if low == 0 else (low + high) // 2
