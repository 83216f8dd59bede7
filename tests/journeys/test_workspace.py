"""The layouts, and things that must hold still while the artist works."""

import time
from collections import defaultdict

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QWidget

from app.startup import open_window
from core.base.progress import Progress
from core.commands.layers import rename_layer
from core.importers import loom
from core.importers.opening import OpenOptions
from tests.journeys.artist import pixels_of
from tests.journeys.painter import choose_colour, new_sheet
from widgets.common.settings import Layout


def in_full_view(widget):
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


def test_draw_gives_the_sheet_most_of_a_small_window_with_layers_and_palette_in_view(artist):
    artist.keys("Shift+F1")
    artist.settle()
    assert artist.window.size().toTuple() == (1366, 768)
    assert artist.viewer.width() * artist.viewer.height() >= 0.55 * 1366 * 768
    assert all(in_full_view(artist.find(name)) for name in ("Layer list", "Palette colours", "Hex colour"))
    assert artist.find("Layer list").height() >= 4 * artist.find("Layer list").rowHeight(0)
    assert in_full_view(artist.window.preview.canvas)


def test_draw_shows_a_new_sheets_colours_in_use_and_whether_the_onion_skin_is_on(artist):
    new_sheet(artist, 32, 2)
    artist.keys("Shift+F1")
    artist.stroke((4, 4))
    artist.wait(lambda: artist.find("Colours in use").colours)
    artist.wait(lambda: in_full_view(artist.find("Colours in use")), 2000)
    artist.keys("Shift+F")
    assert artist.find("Onion Skin").isChecked()
    artist.click("Onion Skin")
    assert artist.window.playback.view.onion is None


def test_a_key_shows_and_hides_the_timeline_and_a_frame_in_focus_stays_whole(artist):
    new_sheet(artist, 32, 2)
    viewer, timeline = artist.viewer, artist.window.timeline_dock
    artist.keys("Shift+F1", "Shift+F")
    assert not artist.window.ui_actions["panel.timeline"].isChecked()
    large = viewer.viewport.zoom
    artist.keys("Y")
    artist.settle()
    assert timeline.isVisible() and viewer.visible_rect.intersection(viewer.focus_rect) == viewer.focus_rect
    artist.keys("Y")
    artist.settle()
    assert not timeline.isVisible() and viewer.viewport.zoom == large
    artist.keys("4", "Y")
    artist.settle()
    assert viewer.viewport.zoom == 8


def test_layers_unfolded_in_one_layout_have_room_in_another(artist):
    new_sheet(artist, 32, 2)
    timeline = artist.window.timeline_dock
    folded = timeline.height()
    artist.keys("Shift+F1", "Shift+N", "Shift+N", "Shift+N", "Shift+T")
    artist.settle()
    unfolded = timeline.height()
    artist.keys("Shift+F2")
    artist.wait(lambda: timeline.height() == unfolded > folded, 2000)


def test_test_shows_a_large_stage_and_animate_the_timeline(artist):
    window = artist.window
    artist.keys("Shift+F3")
    assert window.ui_actions["stage.show"].isChecked() and window.preview.canvas.width() >= 640
    artist.click("Animate")
    assert not window.ui_actions["stage.show"].isChecked() and window.timeline_dock.isVisible()


def test_each_layout_keeps_its_own_arrangement_until_it_is_reset(artist):
    window, history = artist.window, artist.window.panels["History"]
    artist.panel("Frame")
    artist.keys("Shift+F1")
    window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, history)
    artist.keys("Shift+F2")
    assert window.dockWidgetArea(history) == Qt.DockWidgetArea.RightDockWidgetArea
    shown = [name for name, dock in window.panels.items() if any(map(QWidget.isVisible, dock.widget().children()[1:]))]
    assert shown == ["Frame"]
    artist.keys("Shift+F1")
    assert window.dockWidgetArea(history) == Qt.DockWidgetArea.LeftDockWidgetArea
    assert in_full_view(artist.find("Layer list"))
    window.layouts.save()
    again = open_window([], OpenOptions())
    try:
        assert again.layouts.current is Layout.DRAW
        assert again.dockWidgetArea(again.panels["History"]) == Qt.DockWidgetArea.LeftDockWidgetArea
    finally:
        again.close()
        again.deleteLater()
    artist.menu("view.reset_layout")
    assert window.dockWidgetArea(history) == Qt.DockWidgetArea.RightDockWidgetArea


def test_a_dock_is_pulled_out_by_any_part_of_its_grip(artist):
    dock = artist.window.timeline_dock
    artist.drag(dock.titleBarWidget(), QPoint(20, 14), QPoint(40, -30), QPoint(200, -200))
    assert dock.titleBarWidget().height() > 14 and dock.isFloating()
    artist.menu("view.reset_layout")
    assert not dock.isFloating()


def test_no_control_that_tools_share_moves_when_the_tool_changes(artist):
    window, places = artist.window, defaultdict(set)
    for tool in window.toolbox.tools.values():
        artist.viewer.use_tool(tool)
        artist.settle()
        for control in (*window.findChildren(QAbstractButton), *window.findChildren(QAbstractSpinBox)):
            action = control.defaultAction() if hasattr(control, "defaultAction") else None
            if control.isVisible() and (action or control.accessibleName() == "Brush size"):
                in_strip = window.centralWidget().isAncestorOf(control)
                key = control.accessibleName(), in_strip or control.parent()
                places[key].add((*control.mapTo(window, QPoint()).toTuple(), control.width()))
    assert {"Across", "Brush size", "Keep Paint Inside the Frame"} <= {name for name, _ in places}
    assert [name for (name, _), seen in places.items() if len(seen) > 1] == []


def test_the_colours_in_use_keep_their_places(artist):
    new_sheet(artist, cell=8, columns=1)
    artist.keys("B")
    colours = [(250, 250, 250, 255), (0, 0, 200, 255), (5, 5, 5, 255), (200, 0, 0, 255)]
    for x, colour in enumerate(colours):
        choose_colour(artist, colour)
        used = artist.window.show_panel("Palette").findChildren(QWidget)
        grid = next(each for each in used if each.accessibleName() == "Colours in use")
        artist.stroke((x, 0))
        artist.wait(lambda grid=grid, colour=colour: colour in grid.colours)
    assert list(grid.colours) == colours
    choose_colour(artist, green := (0, 200, 0, 255))
    artist.stroke((0, 0))
    artist.wait(lambda: green in grid.colours)
    assert list(grid.colours) == [green, *colours[1:]]


def test_a_tab_is_found_as_it_was_left(artist):
    playback, viewer = artist.window.playback, artist.viewer
    artist.editor.tab.disposable = False
    artist.keys("Return", ".", ".", "Shift+F", ".")

    def place():
        return playback.playing, playback.time, viewer.focus_rect, viewer.viewport, playback.view

    left = place()
    assert not playback.playing and playback.time and viewer.focus_rect
    new_sheet(artist, cell=8, columns=2)
    assert viewer.focus_rect is None
    artist.keys("Ctrl+Tab")
    assert place() == left
    artist.keys("Shift+F")
    assert viewer.visible_rect.intersection(artist.document.sheet.rect) == artist.document.sheet.rect


@pytest.mark.parametrize("project", [False, True])
def test_an_export_is_no_undo_step_but_is_remembered(artist, tmp_path, project):
    def export(dialog):
        artist.type_into("File", tmp_path / "a.png", then=None)
        artist.settle()
        dialog.accept()

    new_sheet(artist, cell=8, columns=1)
    if project:
        with artist.answering(tmp_path / "a.loom"):
            artist.keys("Ctrl+S")
    artist.editor.apply("Rename", lambda document: rename_layer(document, 0, "hat"))
    with artist.answering(export):
        artist.menu("layer.export")
    assert [job.layers for job in artist.document.jobs] == [("hat",)]
    artist.keys("Ctrl+Z")
    assert [job.layers for job in artist.document.jobs] == [("Layer 1",)]
    assert (artist.editor.tab.history.undo_label, artist.editor.tab.modified) == (None, project)
    if project:
        artist.keys("Ctrl+S")
        artist.settle()
        assert [job.output.name for job in loom.read(tmp_path / "a.loom", Progress()).document.jobs] == ["a.png"]


def test_the_tools_hint_is_never_drawn_over_a_tip(artist):
    bar = artist.window.statusBar()
    bar.showMessage("Drag an edge to retime")
    alone = pixels_of(bar)[:, :400]
    artist.editor.tasks.run("Working", lambda _: time.sleep(0.4), lambda _: None)  # long enough to be shown
    artist.settle()
    assert (pixels_of(bar)[:, :400] == alone).all()


def test_export_opens_by_its_key_while_a_number_is_being_typed(artist):
    class AsOnX11(QObject):
        """There a field claims Ctrl+E for the end of the line. With no display it does not."""

        def eventFilter(self, watched, event):
            claimed = event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_E
            event.setAccepted(claimed or event.isAccepted())
            return claimed

    artist.viewer.setFocus()
    artist.keys("Ctrl+A")
    artist.panel("Frame")
    field = artist.find("Pivot Y")
    field.installEventFilter(AsOnX11(field))
    artist.type_into(field, 41, then=None)
    with artist.answering("Cancel"):
        artist.keys("Ctrl+E")
    assert {frame.pivot.y for frame in artist.document.frames.values()} == {41}
