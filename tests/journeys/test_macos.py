"""What macOS needs, as far as made-up events can show it elsewhere."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.journeys.artist import NO_KEYS, pixels_of
from tests.journeys.test_export import open_dialog
from widgets.common import mac_keys

# What macOS takes as it comes. In Qt's spelling, Ctrl is Command and Meta is Control.
TAKEN = (
    *("Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Alt+M", "Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+`", "Ctrl+Alt+D", "Ctrl+?"),
    *("Ctrl+Space", "Ctrl+Alt+Space", "Meta+Space", "Ctrl+Meta+Space", "Ctrl+Alt+Esc", "Ctrl+Meta+Q", "Ctrl+Shift+Q"),
    *("Ctrl+Shift+3", "Ctrl+Shift+4", "Ctrl+Shift+5", "Meta+Up", "Meta+Down", "Meta+Left", "Meta+Right"),
    *("Ctrl+F5", "Ctrl+Alt+F5", "Ctrl+Alt+8", "F11"),
)


@pytest.fixture
def on_a_mac(monkeypatch):
    monkeypatch.setattr(mac_keys, "sys", SimpleNamespace(platform="darwin"))


def pinch(widget, at, by):
    Gesture, device = Qt.NativeGestureType, QPointingDevice.primaryPointingDevice()
    middle = [(Gesture.ZoomNativeGesture, by / 10), (Gesture.RotateNativeGesture, 3)] * 10
    for kind, value in [(Gesture.BeginNativeGesture, 0), *middle, (Gesture.EndNativeGesture, 0)]:
        QApplication.sendEvent(widget, QNativeGestureEvent(kind, device, 2, at, at, at, value, QPointF()))


def scroll(widget, at, by):
    Phase = Qt.ScrollPhase
    for phase, moved in ((Phase.ScrollBegin, QPoint()), (Phase.ScrollUpdate, by), (Phase.ScrollEnd, QPoint())):
        event = QWheelEvent(at, at, moved, moved * 2, Qt.MouseButton.NoButton, NO_KEYS, phase, False)
        QApplication.sendEvent(widget, event)


def test_no_shortcut_is_one_that_macos_takes(on_a_mac, artist):
    actions = artist.window.ui_actions
    bound = [keys for entry in actions.entries.values() for keys in entry.action.shortcuts()]
    assert [keys for keys in TAKEN if QKeySequence(keys) in bound] == []
    assert [bound.count(QKeySequence(keys)) for keys in mac_keys.ON_MAC.values()] == [1] * len(mac_keys.ON_MAC)
    shown = actions["view.frames"].isChecked()
    artist.keys("Meta+H")
    assert actions["view.frames"].isChecked() != shown


def test_only_about_and_quit_move_to_the_programs_menu(artist):
    roles = {id: entry.action.menuRole() for id, entry in artist.window.ui_actions.entries.items()}
    moved = {id: role for id, role in roles.items() if role != QAction.MenuRole.NoRole}
    assert moved == {"help.about": QAction.MenuRole.AboutRole, "file.quit": QAction.MenuRole.QuitRole}


def test_a_pinch_zooms_the_sheet_about_the_pointer_and_two_fingers_pan(artist):
    viewer, at, zoom = artist.viewer, artist.on_sheet(100, 50), artist.viewer.viewport.zoom
    pinch(viewer, at, 0.7)
    assert (closer := viewer.viewport.zoom) > zoom
    assert (artist.on_sheet(100, 50) - at).manhattanLength() <= closer  # each step rounds
    at = artist.on_sheet(100, 50)
    scroll(viewer, at, QPoint(30, -80))
    assert (viewer.viewport.zoom, artist.on_sheet(100, 50) - at) == (closer, QPointF(30, -80))
    pinch(viewer, at, -0.7)
    assert viewer.viewport.zoom < closer


def test_a_pinch_zooms_the_timeline_and_two_fingers_scroll_it_even_over_the_ruler(artist):
    artist.keys("Return")
    track, on_ruler = artist.find("Steps"), QPointF(200, 3)
    zoom = track.scale.zoom
    pinch(track, on_ruler, 1)
    closer = track.scale
    assert closer.zoom > 2 * zoom
    scroll(track, on_ruler, QPoint(0, -25))
    assert (track.scale.zoom, track.scale.scroll) == (closer.zoom, closer.scroll + 25)


def test_a_pinch_zooms_an_exports_picture_and_two_fingers_pan(artist):
    dialog = open_dialog(artist)
    view = artist.find("Picture of the output")
    view.show_panes([type(view.panes[0])("", view.panes[0].images[:1], [])])
    fitted, middle = pixels_of(view), QPointF(view.rect().center())
    pinch(view, middle, 0.5)
    closer = pixels_of(view)
    scroll(view, middle, QPoint(0, 70))
    moved = pixels_of(view)
    dialog.reject()
    assert (closer != fitted).any()
    assert (moved[120:170, 50:-50] == closer[50:100, 50:-50]).all()
