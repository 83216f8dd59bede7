"""Chooses what Cut, Copy, Paste, Delete and their like act on."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QApplication, QWidget

from core.base.errors import UserError
from widgets.painting.paint_context import PaintContext
from widgets.session.actions import Actions


class EditRouter:
    """Sends each to the area that last had the focus, except that selected pixels come before the timeline.

    A click in the timeline is also how a painter goes to another frame, and the outline goes along.
    """

    def __init__(self, actions: Actions, paint_context: PaintContext, timeline: QWidget) -> None:
        self._actions, self._paint_context, self._timeline = actions, paint_context, timeline
        self._copied_in: QWidget | None = None

    def run(self, id: str) -> None:
        actions, viewer = self._actions, self._paint_context.viewer
        area = actions.focused_area
        on_pixels = self._paint_context.pixels.region is not None or (
            id == "edit.paste" and self._picture_copied_last()
        )
        if id in ("edit.cut", "edit.delete") and not on_pixels and _in_a_list_outside(area):
            raise UserError("Nothing was deleted. Click on the sheet or in the timeline first.")
        if area is viewer or actions.in_context_menu or not on_pixels:
            self._run_in(id, area)
        elif self._timeline.isAncestorOf(area) or not self._run_in(id, area):
            self._run_in(id, viewer)
            if id not in ("edit.copy", "edit.deselect"):
                viewer.setFocus()  # so that the arrows nudge, and a second Delete takes no steps

    def _picture_copied_last(self) -> bool:
        if self._copied_in is None:  # so anything there came from another program
            data = QGuiApplication.clipboard().mimeData()
            return bool(data and data.hasImage())
        return self._copied_in is self._paint_context.viewer

    def _run_in(self, id: str, area: QWidget) -> bool:
        handled = self._actions.run_routed(id, area)
        if handled and id in ("edit.copy", "edit.cut"):
            self._copied_in = area
        return handled


def _in_a_list_outside(area: QWidget) -> bool:
    """Whether the focus is in a list outside the area, such as the findings, where Delete must do nothing."""
    focused = QApplication.focusWidget()
    return isinstance(focused, QAbstractItemView) and not area.isAncestorOf(focused)
