"""Chooses what lies behind the sprite."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from core.commands.stage import set_background
from core.model.plane import Plane
from widgets.common.controls import ICON_SIZE, ask_colour, named
from widgets.common.file_dialogs import ask_to_open, image_filters
from widgets.common.theme import icon
from widgets.session.editor import Editor


class BackgroundButton(QToolButton):
    def __init__(self, editor: Editor, with_text: bool = False) -> None:
        super().__init__()
        self._editor = editor
        named(self, "Background", "What lies behind the sprite")
        self.setIcon(icon("image-outline"))
        self.setIconSize(ICON_SIZE)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        if with_text:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        menu = QMenu(self)
        menu.addAction("Checkerboard", lambda: self._set(colour=None, image=None))
        menu.addAction("Colour…", self._choose_colour)
        menu.addAction("Image…", self._choose_image)
        self.setMenu(menu)

    def _choose_colour(self) -> None:
        initial = self._editor.document.stage.background.colour or (96, 128, 160)
        if colour := ask_colour(self, "Background colour", initial):
            self._set(colour=colour, image=None)

    def _choose_image(self) -> None:
        from core.importers.images import read_rgba  # the window need not wait for Pillow to load

        if paths := ask_to_open(self, "Background image", image_filters()):
            self._editor.tasks.run(
                f"Opening {paths[0].name}", lambda _: Plane(read_rgba(paths[0])), lambda image: self._set(image=image)
            )

    def _set(self, **fields: Any) -> None:
        self._editor.apply("Background", lambda document: set_background(document, **fields))
