"""The Stage panel: the main actions, over a page for each part of the stage, built when first shown."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from widgets.hub.actions import Actions
from widgets.kit.controls import Segments, action_button, row
from widgets.stage.cast_pages import ActorsPage, CrowdPage, StatesPage
from widgets.stage.director import Director
from widgets.stage.scene_pages import DisplayPage, ScenePage

_MORE = "stage.four_modes", "stage.restart", "file.export_stage", "stage.full_screen"


class StagePanel(QWidget):
    def __init__(self, director: Director, actions: Actions) -> None:
        super().__init__()
        self._director = director
        self._pages: dict[str, QWidget] = {}
        self._kinds: dict[str, tuple[Callable[[], QWidget], str]] = {
            "Actors": (lambda: ActorsPage(director, actions), "The actors that you place"),
            "Crowd": (lambda: CrowdPage(director), "Up to 100,000 more, placed at random"),
            "States": (lambda: StatesPage(director), "The player's animations"),
            "Scene": (lambda: ScenePage(director, actions), "Resolution, background and clip rectangles"),
            "Display": (lambda: DisplayPage(director, actions), "Overlays, and raster or OpenGL"),
        }
        tabs = Segments("Stage page", {name: (name, tip) for name, (_, tip) in self._kinds.items()})
        tabs.chosen.connect(self._turn_to)
        main = [action_button(actions[f"stage.{id}"], with_text=True) for id in ("add_actor", "play_test")]
        more = [action_button(actions[id]) for id in _MORE]
        layout = self._column = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 6)
        layout.setSpacing(5)
        layout.addWidget(row(*main, None, *more, spacing=1))
        layout.addWidget(tabs)
        layout.addStretch()
        self._turn_to(tabs.value)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and not self._director.stage.empty and self._director.canvas.picture:
            self._director.show()

    def _turn_to(self, wanted: str) -> None:
        if wanted not in self._pages:
            self._pages[wanted] = self._kinds[wanted][0]()
            self._column.insertWidget(self._column.count() - 1, self._pages[wanted])
        for name, page in sorted(self._pages.items(), key=lambda item: item[0] == wanted):
            page.setVisible(name == wanted)
