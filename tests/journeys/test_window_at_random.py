"""Any command, any control of a panel or dialog, and any drag, on each sample. MONKEYS=4-50 tries other seeds."""

import os
from random import Random

import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from core.base.errors import UserError
from core.base.progress import Progress
from core.importers import loom
from tests.journeys.artist import ALT, CTRL, LEFT, NO_KEYS, RIGHT, SHIFT
from widgets.session.actions import Menu

SAMPLES = ["layers", "pack", "restore", "sheet"]
SEEDS = range(*map(int, os.environ.get("MONKEYS", "4").split("-")))
LEAVING = ("file.quit", "file.close", "file.new")
KEYS = ["Return", "Esc", "Left", "Right", "Up", "Down", "Del", "Space", "F2", "Ctrl+Z", "Ctrl+V", "Tab"]
TYPED = ["0", "1", "3", "12", "-2", "0,5", "", "héro", "a/b", "<b>{x}", "#12ab9f"]
TURNS = 150


class Monkey:
    def __init__(self, artist, seed):
        self.artist, self.random, self._answering = artist, Random(seed), set()
        entries = artist.window.ui_actions.entries
        self.ids = [id for id in entries if not entries[id].menu.startswith(Menu.HELP) and not id.startswith(LEAVING)]
        self.timer = QTimer(interval=5, timeout=self.look_for_dialog)
        self.timer.start()

    def take_turn(self):
        self.random.choice([self.run_command, self.run_command, self.use_panel, self.draw, self.press_key])()
        QApplication.processEvents()
        while QApplication.activeModalWidget() or QApplication.activePopupWidget():
            QTest.qWait(5)
        self.artist.activate()
        self.artist.settle()

    def run_command(self):
        actions = self.artist.window.ui_actions
        actions.refresh()
        self.trigger(actions[self.random.choice([id for id in self.ids if actions[id].isEnabled()])])

    def trigger(self, action):
        print("command", action.objectName() or action.text())
        action.trigger()

    def press_key(self):
        print("key", key := self.random.choice(KEYS))
        self.artist.keys(key)

    def draw(self):
        self.drag(self.artist.viewer)

    def drag(self, widget):
        def anywhere():
            return QPointF(self.random.uniform(0, widget.width()), self.random.uniform(0, widget.height()))

        start, held = anywhere(), self.random.choice([NO_KEYS, NO_KEYS, NO_KEYS, SHIFT, CTRL, ALT])
        # A drag of frames or of a list's rows would wait for a real mouse.
        dropping = isinstance(widget.parent(), QAbstractItemView) or self.artist.viewer.tool.id == "select"
        points = [start] if dropping else [start, *(anywhere() for _ in range(self.random.randrange(3)))]
        self.artist.press(widget, start, self.random.choice([LEFT, LEFT, LEFT, RIGHT]), held)
        for point in points[1:]:
            if isValid(widget):  # a press may close the pop-up that it is in
                self.artist.move(widget, point, held)
        self.artist.release(widget if isValid(widget) else self.artist.window, points[-1], held)

    def use_panel(self):
        window = self.artist.window
        shown = [dock for dock in (window.preview_dock, window.timeline_dock) if dock.isVisible()]
        area = window.show_panel(self.random.choice(list(window.panels)))
        QApplication.processEvents()
        self.use_control(self.random.choice([area, area, window.centralWidget(), *(dock.widget() for dock in shown)]))

    def use_control(self, area):
        widgets = [each for each in area.findChildren(QWidget) if each.isVisible() and each.isEnabled()]
        widgets = [each for each in widgets if each.accessibleName() or isinstance(each, QAbstractButton | QTabBar)]
        if not widgets:
            return
        widget = self.random.choice(widgets)
        print("control", type(widget).__name__, widget.accessibleName())
        if isinstance(widget, QComboBox):
            if widget.count():
                self.artist.choose(widget, widget.itemText(self.random.randrange(widget.count())))
        elif isinstance(widget, QLineEdit | QAbstractSpinBox):
            widget.setFocus()
            widget.selectAll()
            for letter in self.random.choice(TYPED):
                QTest.sendKeyEvent(QTest.KeyAction.Click, widget, Qt.Key.Key_A, letter, NO_KEYS)
            widget.clearFocus()
        elif isinstance(widget, QAbstractSlider):
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QAbstractButton):
            widget.click()
        else:
            self.drag(widget.viewport() if isinstance(widget, QAbstractItemView) else widget)

    def look_for_dialog(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if top and top not in self._answering:
            self._answering.add(top)
            QTimer.singleShot(0, top, lambda: self.answer(top))  # a timer is not called again while its call runs

    def answer(self, top):
        try:
            if isinstance(top, QMenu):
                actions = [a for a in top.actions() if a.isEnabled() and not a.objectName().startswith(LEAVING)]
                top.close()
                if actions:
                    self.trigger(self.random.choice(actions))
            elif isinstance(top, QMessageBox):
                self.random.choice(top.buttons()).click()
            elif isinstance(top, QDialog) and not isinstance(top, QFileDialog):
                self.fill_in(top)
            else:
                top.close()
        finally:
            self._answering.discard(top)

    def fill_in(self, dialog):
        print("dialog", dialog.windowTitle())
        ended = []
        dialog.finished.connect(ended.append)
        for _ in range(self.random.randrange(6)):
            if not ended:
                self.use_control(dialog)
        if not ended and self.random.random() < 0.8:
            self.artist.settle()
            QTest.keyClick(dialog, Qt.Key.Key_Return)
        if not ended:
            dialog.reject()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_faults_and_all_of_it_saves_and_undoes(artist, tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    artist.menu(f"sample.{SAMPLES[seed % len(SAMPLES)]}")
    artist.settle()
    tab, opened, monkey = artist.editor.tab, artist.document, Monkey(artist, seed)
    path, encoder, seen = tmp_path / "trial.loom", loom.ProjectEncoder(), {id(opened): opened}
    try:
        for _ in range(TURNS):
            with artist.qtbot.captureExceptions() as caught:
                monkey.take_turn()
            for _, error, _ in caught:
                if not isinstance(error, UserError):  # the editor shows those as notices
                    raise error
            if id(document := artist.document) not in seen:
                seen[id(document)] = document
                path.write_bytes(encoder.encode(document, path, Progress()))
                assert loom.read(path, Progress()).document == document
        artist.settle()
    finally:
        monkey.timer.stop()
    assert len(seen) > 3
    artist.editor.switch_to(tab)
    artist.editor.go_to(0)
    assert artist.document.sheet == opened.sheet and artist.document.animations == opened.animations
