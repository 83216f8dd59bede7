"""The base of the tools that work on pixels, and the parts of their options strips."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from core.tools.flood import FloodOptions
from widgets.common.controls import NumberBox, action_button, icon_button, label, named, row
from widgets.painting.brush_cursor import open_cross
from widgets.painting.paint_context import PaintContext
from widgets.session.actions import Actions
from widgets.viewer.tool import ViewerTool

_WITH_TEXT = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
_MOVES = {
    Qt.Key.Key_Home: "play.first",
    Qt.Key.Key_End: "play.last",
    Qt.Key.Key_Left: "play.previous",
    Qt.Key.Key_Right: "play.next",
    Qt.Key.Key_Up: "layer.above",
    Qt.Key.Key_Down: "layer.below",
}


class PixelTool(ViewerTool):
    uses_right_button = True
    switches: tuple[str, ...] = ("paint.mirror_x", "paint.mirror_y", "paint.in_frame")  # actions on its strip

    def __init__(self, paint_context: PaintContext, actions: Actions) -> None:
        self._paint_context, self._actions = paint_context, actions
        self._editor, self._viewer = paint_context.editor, paint_context.viewer
        self.cursor = open_cross()

    def controls(self) -> list[QWidget]:
        """The tool's own options, which come before the shared ones."""
        return []

    def key_press(self, event: QKeyEvent) -> bool:
        """Escape selects none. With Shift, the arrows are left to pan."""
        if event.key() == Qt.Key.Key_Escape:
            self._paint_context.select_region(None)
            return True
        id = _MOVES.get(Qt.Key(event.key()))
        if id is None or Qt.KeyboardModifier.ShiftModifier in event.modifiers():
            return False
        self._actions[id].trigger()
        return True

    def options(self) -> QWidget:
        own = self.controls()
        for box in own:
            if isinstance(box, NumberBox):
                box.lineEdit().returnPressed.connect(self._viewer.setFocus)
        switches = [action_button(self._actions[id]) for id in self.switches]
        return _OptionsRow(own, switches)


class _OptionsRow(QWidget):
    """A tool's own options, then at the far end the switches that tools share, so that those keep their places.

    When it is too narrow, the options drop their text, and then the row is cut short.
    """

    def __init__(self, own: list[QWidget], shared: list[QToolButton]) -> None:
        super().__init__()
        self._row = row(*own, None, *shared, spacing=2)
        self._row.setParent(self)
        self._labelled = [
            each for each in own if isinstance(each, QToolButton) and each.toolButtonStyle() == _WITH_TEXT
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        for style in (_WITH_TEXT, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for button in self._labelled:
                button.setToolButtonStyle(style)
            if self._row.sizeHint().width() <= self.width():
                break
        self._row.resize(max(self.width(), self._row.minimumSizeHint().width()), self.height())


class FloodTool(PixelTool):
    """The base of the tools that act on an area of one colour."""

    flood_options = FloodOptions()

    def activate(self) -> None:
        self._editor.tasks.run("", lambda _: _load_flooding(), lambda _: None)

    def controls(self) -> list[QWidget]:
        def set_option(**fields: int) -> None:
            self.flood_options = replace(self.flood_options, **fields)  # type: ignore[arg-type]

        tolerance = NumberBox("Tolerance", 0, 255, tip="Tolerance: how many levels a colour may differ by")
        tolerance.setPrefix("± ")
        tolerance.valueChanged.connect(lambda value: set_option(tolerance=value))
        touching = "Only the area that touches the pixel; off, every pixel of that colour"
        layers = "Judge the area by all visible layers, to colour under line art"
        return [
            tolerance,
            label(" "),
            switch("vector-intersection", "Contiguous", touching, True, lambda on: set_option(contiguous=on)),
            switch("layers-outline", "Sample all layers", layers, False, lambda on: set_option(all_layers=on)),
        ]


def switch(icon: str, name: str, tip: str, on: bool, toggled: Callable[[bool], object]) -> QToolButton:
    button = named(icon_button(icon, name), name, f"{name}\n{tip}")
    button.setCheckable(True)
    button.setChecked(on)
    button.toggled.connect(toggled)
    return button


def with_text(button: QToolButton) -> QToolButton:
    """Shows a switch's name beside its icon."""
    button.setText(button.accessibleName())
    button.setToolButtonStyle(_WITH_TEXT)
    return button


def _load_flooding() -> None:
    """Imports scipy ahead of the first click, which it would stall."""
    import scipy.ndimage  # noqa: F401
