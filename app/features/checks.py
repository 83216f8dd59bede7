"""The Checks panel, and the keys that step through its findings."""

from functools import partial
from typing import TYPE_CHECKING, cast

from app.window import Window
from widgets.session.actions import Menu
from widgets.shell.layouts import Panel

if TYPE_CHECKING:
    from widgets.checks.panel import ChecksPanel


def install(window: Window) -> None:
    def build() -> "ChecksPanel":
        from widgets.checks.panel import ChecksPanel

        return ChecksPanel(window.editor, window.viewer, window.playback)

    def step(by: int) -> None:
        cast("ChecksPanel", window.show_panel(Panel.CHECKS)).step(by)

    window.add_panel(Panel.CHECKS, build)
    add = partial(window.ui_actions.add, menu=Menu.CHECKS, group=80)
    add("checks.next", "Next Finding", partial(step, 1), keys="F9", tip="Go to what would look wrong in a game")
    add("checks.previous", "Previous Finding", partial(step, -1), keys="Shift+F9", tip="Go back to the finding before")
