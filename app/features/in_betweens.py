"""Animation > In-betweens."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialog

from app.window import Window
from core.base.errors import UserError
from widgets.session.actions import Menu

_NAME = "in-betweens"


def install(window: Window) -> None:
    window.ui_actions.add(
        "steps.in_betweens",
        "In-betweens…",
        lambda: _open(window),
        menu=Menu.ANIMATION,
        group=23,
        keys="Shift+I",
        icon="vector-curve",
        tip="Fill in the motion between the first and the last selected step",
        enabled=lambda: len(window.editor.steps) > 1,
        contexts=("steps",),
    )


def _open(window: Window) -> None:
    from core.commands.in_between_plan import suggested
    from widgets.frames.in_between_dialog import InBetweenDialog
    from widgets.frames.motion_path import MotionPath

    editor = window.editor
    dialogs: list[QDialog] = list(window.findChildren(QDialog, _NAME))
    for other in dialogs:
        if other.isVisible():
            other.activateWindow()
            return
    editor.finish_pending(editor.tab)
    chosen = editor.selection.steps or (window.playback.step or 0,)
    if min(chosen) == len(editor.steps) - 1:
        raise UserError("Select the two steps to fill in between: click one in the timeline, and Shift+click the other")
    first, last = min(chosen), max(*chosen, min(chosen) + 1)
    plan = suggested(editor.document, editor.selection.animation, first, last, editor.selection.layers)
    dialog = InBetweenDialog(window, editor, plan)
    dialog.setObjectName(_NAME)
    MotionPath(dialog, editor, window.playback, window.preview.canvas)
    dialog.move(window.viewer.mapToGlobal(QPoint(16, 16)))  # clear of the preview, where the path is dragged
    dialog.present()
