"""The Stage panel: the main actions, over a page for each part of the stage, built when first shown."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from widgets.common.controls import SegmentedControl, action_button, lay_out, row
from widgets.session.actions import Actions
from widgets.stage.actor_pages import ActorsPage, CrowdPage, StatesPage
from widgets.stage.controller import StageController
from widgets.stage.scene_pages import DisplayPage, ScenePage

_MORE = "stage.four_modes", "stage.restart", "file.export_stage", "stage.full_screen"


class StagePanel(QWidget):
    def __init__(self, controller: StageController, actions: Actions) -> None:
        super().__init__()
        self._controller = controller
        self._pages: dict[int, QWidget] = {}
        self._kinds: list[tuple[str, Callable[[], QWidget], str]] = [
            ("Actors", lambda: ActorsPage(controller, actions), "The actors that you place"),
            ("Crowd", lambda: CrowdPage(controller), "Up to 100,000 more, placed at random"),
            ("States", lambda: StatesPage(controller), "The player's animations"),
            ("Scene", lambda: ScenePage(controller, actions), "Resolution, background and clip rectangles"),
            ("Display", lambda: DisplayPage(controller, actions), "Overlays, and raster or OpenGL"),
        ]
        tabs = SegmentedControl("Stage page", {index: (name, tip) for index, (name, _, tip) in enumerate(self._kinds)})
        tabs.chosen.connect(self._show_page)
        main = [action_button(actions[f"stage.{id}"], with_text=True) for id in ("add_actor", "play_test")]
        more = [action_button(actions[id]) for id in _MORE]
        buttons = row(*main, None, *more, spacing=1)
        self._column = lay_out(QVBoxLayout(self), buttons, tabs, None, margins=(10, 4, 10, 6), spacing=5)
        self._show_page(tabs.value)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and not self._controller.stage.empty and self._controller.canvas.picture:
            self._controller.show()

    def _show_page(self, wanted: int) -> None:
        if wanted not in self._pages:
            self._pages[wanted] = self._kinds[wanted][1]()
            self._column.insertWidget(self._column.count() - 1, self._pages[wanted])
        for index, page in sorted(self._pages.items(), key=lambda item: item[0] == wanted):
            page.setVisible(index == wanted)
