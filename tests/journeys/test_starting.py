"""The window appears before its features are installed, and must not move when they are."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QSettings
from PySide6.QtWidgets import QAbstractButton

import resources
from app.sample import sample_document
from app.startup import open_window
from app.window import Window
from core.base.progress import Progress
from core.importers.images import read, read_rgba
from core.importers.opening import OpenOptions


def places(window):
    parts = window.viewer, window.preview.canvas, window.timeline_dock, window.toolbox, window.statusBar()
    return window.size(), window.viewer.viewport, [(part.mapTo(window, QPoint()), part.size()) for part in parts]


def shows_content(dock):
    return any(button.isVisible() for button in dock.widget().findChildren(QAbstractButton))


@pytest.mark.parametrize("panel", ["Sheet", "Layers"])
def test_nothing_moves_when_the_features_arrive(artist, monkeypatch, panel):
    monkeypatch.setattr(Window, "restoreGeometry", lambda window, _: window.resize(1366, 768))  # past the test's screen
    artist.window.show_panel(panel)
    QSettings().setValue("window/geometry", artist.window.saveGeometry())
    QSettings().setValue("window/docks", artist.window.saveState())
    at_first, populate = [], Window.populate
    monkeypatch.setattr(
        Window, "populate", lambda window, install: (at_first.append(places(window)), populate(window, install))
    )
    window = open_window([], OpenOptions())
    try:
        artist.wait(lambda: window.preview.canvas.picture is not None)
        assert at_first == [places(window)]
        assert [name for name, dock in window.panels.items() if shows_content(dock)] == [panel]
    finally:
        window.close()
        window.deleteLater()


class FirstPaintings(QObject):
    def __init__(self, widgets):
        super().__init__()
        self.places = {}
        for widget in widgets:
            widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.places.setdefault(watched, watched.geometry())
        return False


def test_every_button_is_first_painted_at_once_and_in_its_place(artist):
    window = open_window([], OpenOptions())
    try:
        buttons = window.findChildren(QAbstractButton)
        paintings, by_the_start = FirstPaintings(buttons), {}
        window.started.connect(lambda: by_the_start.update(paintings.places))
        artist.wait(lambda: by_the_start)
        in_sight = [button for button in buttons if not button.visibleRegion().isEmpty()]
        features = [button for button in in_sight if window.panels["Sheet"].isAncestorOf(button)]
        features += [button for button in in_sight if button.accessibleName() in ("Export", "Pencil", "Play or Pause")]
        assert len(features) > 5
        assert [by_the_start.get(button) for button in features] == [button.geometry() for button in features]
    finally:
        window.close()
        window.deleteLater()


def test_qt_reads_the_sample_as_opening_its_files_would():
    sample, folder = sample_document(), resources.FOLDER / "samples"
    sheet = read(folder / "pip.png", Progress()).document.sheet
    assert sample.sheet.palette == sheet.palette
    assert np.array_equal(sample.sheet.layers[0].plane.read(sheet.rect), sheet.layers[0].plane.read(sheet.rect))
    meadow = sample.stage.background.image
    assert np.array_equal(meadow.read(meadow.rect), read_rgba(folder / "meadow.png"))
