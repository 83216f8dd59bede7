"""The base class of the viewer's tools. What a tool does to the document belongs in `core`."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from core.tools.pointer import Pointer
from widgets.viewer.viewport import Viewport


class ViewerTool:
    """Override what the tool needs. A UserError from `press`, `drag` or `release` becomes a notice."""

    id = ""  # its action is "tool.<id>"
    name = ""
    icon = ""
    keys = ""
    hint = ""  # for the status bar and the tooltip
    order = 50  # its place in the tool box, with a line between tens
    shares_button = ""  # the id of a tool whose button it joins, in place of having its own
    cursor: QCursor | Qt.CursorShape = Qt.CursorShape.CrossCursor
    uses_right_button = False  # otherwise that opens the context menu
    with_alt: "ViewerTool | None" = None  # takes over while Alt is held

    @property
    def expects_click(self) -> bool:
        """Whether the gesture goes on after a release, as a polygon's does. Its undo step stays open meanwhile."""
        return False

    def options(self) -> QWidget | None:
        """Controls for the strip above the viewer; asked for once. Tools may share one widget."""
        return None

    def activate(self) -> None:
        pass

    def deactivate(self) -> None:
        pass

    def hover(self, pointer: Pointer | None) -> None:
        """The pointer moved with no button down; None when it leaves."""

    def press(self, pointer: Pointer) -> None:
        pass

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        """Follows `press`: early, at the last place, if the gesture is interrupted."""

    def cancel(self) -> None:
        """Comes in place of `release` on Escape. What the gesture did to the document is taken back for the tool."""

    def wants_key(self, event: QKeyEvent) -> bool:
        """Whether `key_press` should get this key just now, even if it is an action's shortcut."""
        return False

    def key_press(self, event: QKeyEvent) -> bool:
        """Whether the tool used a key that is no action's shortcut."""
        return False

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        """Draw over the sheet, in widget coordinates. Ask for it with `viewer.update` or `viewer.update_sheet`."""
