"""Asks how an RGBA sheet should become indexed, and says beforehand if colours will be lost."""

from PySide6.QtWidgets import QWidget

from core.commands.inks import MAX_ENTRIES
from core.commands.palette import colours_in_use
from core.commands.palette_modes import to_indexed
from core.imaging.pixels import Words
from widgets.common.controls import NumberBox, SegmentedControl
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog

_SOURCES = {True: ("The art", "The colours in use"), False: ("The swatches", "Each pixel takes the nearest swatch")}


class IndexedDialog(FormDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, "Convert to indexed", "Convert")
        self._editor, self._swatches = editor, editor.document.swatches
        self._count: int | None = None
        self._own = self.add_field("Palette from", SegmentedControl("Palette from", _SOURCES))
        self._own.buttons[False].setEnabled(bool(self._swatches))
        tip = "One of them is for clear pixels"
        self._most = self.add_field("Most entries", NumberBox("Most entries", 2, MAX_ENTRIES, "", tip, MAX_ENTRIES))
        self.accepted.connect(self._convert)
        if task := editor.compute("", lambda document, _: colours_in_use(document), self._note_count):
            self.finished.connect(lambda _: task.cancel())

    def outcome(self) -> str:
        count, room = self._count, self._most.value() - 1
        self._most.setEnabled(self._own.value)
        if not self._own.value:
            return f"Each pixel takes the nearest of {len(self._swatches)} swatches."
        if count is None:
            return "Counting the colours…"
        if count > room:
            return f"The art's {count:,} colours will be reduced to {room}, which changes the picture."
        return f"All {count} colours fit, so the picture stays the same."

    def _note_count(self, used: Words) -> None:
        self._count = len(used)
        self.refresh()

    def _convert(self) -> None:
        most, colours = self._most.value(), None if self._own.value else self._swatches
        self._editor.apply_slowly("Convert to indexed", lambda document: to_indexed(document, most, colours))
