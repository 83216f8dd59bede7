"""Finding commands, rebinding their keys, and typing without setting them off."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QMenu,
    QWidget,
)

from core.model.blit import BlitMode
from widgets.viewer.sheet_tiles import ViewMode


def test_the_palette_finds_a_command_by_a_few_words_and_runs_it(artist):
    with artist.answering(lambda _: artist.type_into("Search commands", "mode cop")):
        artist.keys("Ctrl+K")
    assert artist.document.stage.blit.mode is BlitMode.COPY


def test_a_rebound_key_is_taken_from_its_old_command(artist):
    def rebind(dialog):
        artist.type_into("Search commands", "mask view", then=None)
        field = artist.find("New shortcut")
        field.setFocus()
        QTest.keyClick(field, Qt.Key.Key_K)
        artist.wait(lambda: artist.window.ui_actions["tool.key"].shortcut().isEmpty())
        assert artist.find("Search commands").hasFocus()
        artist.click("Close")

    with artist.answering(rebind):
        artist.menu("help.shortcuts")
    artist.keys("K")
    assert (artist.viewer.view, artist.viewer.tool.id) == (ViewMode.MASK, "select")


def test_a_key_is_rebound_by_keyboard_alone_and_escape_is_never_bound(artist):
    def rebind(dialog):
        artist.type_into("Search commands", "eraser")
        artist.keys("Esc")
        artist.type_into("Search commands", "pencil")
        artist.keys("J", "Esc")
        assert not dialog.isVisible()

    with artist.answering(rebind):
        artist.menu("help.shortcuts")
    assert [artist.window.ui_actions[f"tool.{id}"].shortcut().toString() for id in ("eraser", "pencil")] == ["E", "J"]


def test_putting_a_default_back_returns_the_key_that_was_taken(artist):
    def rebind(dialog):
        artist.type_into("Search commands", "pencil")
        artist.keys("E")
        assert artist.window.ui_actions["tool.eraser"].shortcut().isEmpty()
        artist.click("Default")
        artist.click("Close")

    with artist.answering(rebind):
        artist.menu("help.shortcuts")
    for key, tool in ("E", "eraser"), ("B", "pencil"):
        artist.keys(key)
        assert artist.viewer.tool.id == tool


@pytest.mark.parametrize(
    ("words", "title"), [("godot", "Export"), ("replace color", "Replace Colour"), ("new tag", "New Animation")]
)
def test_the_palette_knows_formats_and_the_words_of_other_editors(artist, words, title):
    def search(dialog):
        artist.type_into("Search commands", words, then=None)
        assert artist.find("Commands").currentItem().text(0) == title
        artist.keys("Esc")

    with artist.answering(search):
        artist.keys("Ctrl+K")


def test_single_keys_work_after_a_notice_is_answered(artist):
    artist.editor.notify("Something is on offer.", {"Take It": lambda: None})
    artist.find("Take It").setFocus()
    artist.keys("Space", "B")
    assert (artist.notices, artist.viewer.tool.id) == ("", "pencil")


def test_a_tool_s_switches_keep_their_words_whole_or_lose_them(artist):
    artist.keys("B")
    for width in range(1000, 1400, 25):
        artist.window.resize(width, 700)
        for button in (artist.find("Pixel-perfect"), artist.find("Paint Mask")):
            artist.settle()
            iconic = button.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly
            assert iconic or button.width() >= button.sizeHint().width()
    assert not iconic


def test_single_keys_and_enter_do_not_fire_while_typing(artist):
    zoom = artist.viewer.viewport.zoom
    artist.type_into("Preview zoom", "6k")
    assert (artist.viewer.viewport.zoom, artist.viewer.tool.id) == (zoom, "select")
    assert artist.window.playback.playing
    artist.keys("Esc", "6")
    assert artist.viewer.viewport.zoom == 32


def test_no_two_commands_of_the_whole_window_share_a_key(artist):
    actions = [entry.action for entry in artist.window.ui_actions.entries.values()]
    everywhere = [action for action in actions if action.shortcutContext() == Qt.ShortcutContext.WindowShortcut]
    counts = Counter(keys.toString() for action in everywhere for keys in action.shortcuts())
    assert [keys for keys, count in counts.items() if count > 1] == []


def test_every_control_of_every_panel_and_tool_has_a_name(artist):
    def nameless():
        kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QAbstractSlider, QAbstractItemView)
        return {
            f"{type(widget).__name__} in {type(widget.parent()).__name__}"
            for widget in artist.window.findChildren(QWidget)
            if isinstance(widget, kinds) and widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            if not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
        }

    found = set()
    for name in artist.window.panels:
        artist.panel(name)
        artist.settle()
        found |= nameless()
    for id in artist.window.toolbox.tools:
        artist.menu(f"tool.{id}")
        found |= nameless()
    assert found == set()


def test_the_window_fits_a_small_screen(artist):
    for name in artist.window.panels:
        artist.panel(name)
    needs = artist.window.minimumSizeHint()
    assert needs.width() <= 1366
    assert needs.height() <= 700


def test_commands_are_named_in_title_case(artist):
    small = {"a", "across", "and", "as", "by", "from", "in", "of", "on", "or", "the", "to", "with"}
    names = [entry.action.text() for entry in artist.window.ui_actions.entries.values()]
    assert [name for name in names if any(word[0].islower() for word in set(name.split()) - small)] == []


def test_arrow_keys_choose_among_segments(artist):
    artist.find("View: Keyed").setFocus()
    artist.keys("Right")
    assert artist.find("View: Mask").isChecked() and artist.viewer.view is ViewMode.MASK


def test_alt_and_a_letter_opens_each_menu(artist):
    taken = {
        keys.toString() for entry in artist.window.ui_actions.entries.values() for keys in entry.action.shortcuts()
    }
    for menu in artist.window.menus.values():
        keys = QKeySequence.mnemonic(menu.title()).toString()
        assert keys and keys not in taken
        artist.keys(keys)
        artist.wait(menu.isVisible)
        menu.close()


def test_resetting_the_layout_brings_panels_back_and_starts_nothing(artist):
    window, scene = artist.window, artist.window.preview.scene
    artist.panel("History")
    window.timeline_dock.close()
    artist.menu("view.reset_layout")
    artist.settle()
    assert window.timeline_dock.isVisible()
    assert window.sheet_panel.isVisible()
    assert window.preview.scene is scene


def test_tab_follows_the_screen_and_reaches_a_notice_first(artist):
    artist.editor.notify("Something is on offer.", {"Take It": lambda: None})
    artist.viewer.setFocus()
    artist.keys("Tab")
    assert QApplication.focusWidget() is artist.find("Take It")
    stops = []
    while QApplication.focusWidget() is not artist.viewer and len(stops) < 200:
        artist.keys("Tab")
        stops.append(QApplication.focusWidget().accessibleName())
    landmarks = ["Preview zoom", "Clear by", "Key colour", "Auto", "Cut as: Grid", "Cell width", "Animations"]
    landmarks += ["Play or Pause", "Steps", "Duration", "Open", "Pencil", "First colour", "Sheet"]
    assert [name for name in stops if name in landmarks] == landmarks


def test_no_command_of_one_panel_shares_a_key_with_another_that_works_there(artist):
    for name in artist.window.panels:
        artist.panel(name)
    actions = [entry.action for entry in artist.window.ui_actions.entries.values()]
    for panel in {each for action in actions for each in action.associatedObjects() if type(each) is not QMenu}:
        if not isinstance(panel, QAbstractButton):
            counts = Counter(
                k.toString() for each in {*panel.actions(), *artist.window.actions()} for k in each.shortcuts()
            )
            assert [keys for keys, count in counts.items() if count > 1] == []
