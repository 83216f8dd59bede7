"""The grid's rows and how far they are scrolled, which its cels and its heads share."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollBar, QSizePolicy

from core.model.change import ChangeKind
from widgets.cels.cel_look import ROW_HEIGHT
from widgets.common.controls import named
from widgets.session.editor import Editor
from widgets.session.layer_edits import layer_rows

_AUTOSCROLL_ZONE = 4


class Rows(QObject):
    changed = Signal()  # which there are, their layers' settings, or where they lie

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.list = layer_rows(editor.document.sheet)
        self.scroll_bar = named(QScrollBar(Qt.Orientation.Vertical), "Scroll the layers")
        self.scroll_bar.setSingleStep(ROW_HEIGHT)
        self.scroll_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._height = 0
        self._current: object = None
        self.scroll_bar.valueChanged.connect(self.changed)
        editor.watch(ChangeKind.LAYERS, self._follow_layers)
        editor.selection_changed.connect(self._follow_selection)

    @property
    def current(self) -> int:
        """The row of the current layer, or of the folded group that holds it."""
        layer, places = self._editor.selection.layer, {row.number: place for place, row in enumerate(self.list)}
        return next(places[n] for n in (layer, *self._editor.document.sheet.groups_of(layer)) if n in places)

    def top_of(self, row: int) -> int:
        return row * ROW_HEIGHT - self.scroll_bar.value()

    def at(self, y: float) -> int | None:
        row = int((y + self.scroll_bar.value()) // ROW_HEIGHT)
        return row if 0 <= row < len(self.list) else None

    def nearest(self, y: float) -> int:
        return min(max(int((y + self.scroll_bar.value()) // ROW_HEIGHT), 0), len(self.list) - 1)

    def between(self, top: int, bottom: int) -> range:
        return range(self.nearest(top), self.nearest(bottom) + 1)

    def set_height(self, height: int) -> None:
        self.scroll_by(min(0, self._height - height))  # new room goes first to the rows that were scrolled off the top
        self._height = height
        self._fit_scroll_bar()
        self.reveal(self.current)

    def reveal(self, row: int) -> None:
        top = self.top_of(row)
        self.scroll_by(min(top, max(0, top + ROW_HEIGHT - self._height)))

    def scroll_by(self, pixels: float) -> None:
        self.scroll_bar.setValue(self.scroll_bar.value() + round(pixels))

    def follow_wheel(self, event: QWheelEvent) -> None:
        self.scroll_by(-(event.pixelDelta().y() or event.angleDelta().y() / 120 * 2 * ROW_HEIGHT))

    def scroll_if_at_end(self, y: float) -> bool:
        """For a drag: scrolls, the faster the further that `y` is past an end. Returns whether it is."""
        past = min(0, y - _AUTOSCROLL_ZONE) + max(0, y - self._height + _AUTOSCROLL_ZONE)
        self.scroll_by(past / 2)
        return bool(past)

    def _fit_scroll_bar(self) -> None:
        self.scroll_bar.setRange(0, max(0, len(self.list) * ROW_HEIGHT - self._height))
        self.scroll_bar.setPageStep(self._height)
        self.scroll_bar.setEnabled(self.scroll_bar.maximum() > 0)

    def _follow_layers(self) -> None:
        self.list = layer_rows(self._editor.document.sheet)
        self._fit_scroll_bar()
        self.changed.emit()

    def _follow_selection(self) -> None:
        if self._current != (current := (id(self._editor.tab), self._editor.selection.layer)):
            self._current = current
            self.reveal(self.current)
