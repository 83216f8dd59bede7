"""Works the real window as a person would: by mouse and keyboard, finding controls by their accessible names."""

from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QMenu, QTabBar, QWidget

from app.startup import open_window
from core.importers.opening import OpenOptions

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_KEYS = Qt.KeyboardModifier.NoModifier
SHIFT, CTRL, ALT = (
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
)
PATIENCE_MS = 180_000  # the first run compiles kernels


def pixels_of(widget):
    """What a widget shows, as RGB."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


class Artist:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = open_window([], OpenOptions())
        self.window.showNormal()
        self.window.resize(1366, 768)
        self.editor, self.viewer = self.window.editor, self.window.viewer
        self._held = Qt.MouseButton.NoButton
        self.activate()
        self.wait(lambda: self.window.preview.canvas.picture is not None, PATIENCE_MS)
        self.settle()

    @property
    def document(self):
        return self.editor.document

    @property
    def notices(self):
        return "\n".join(self.window.notices.texts)

    def wait(self, condition, timeout=30_000):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=timeout)

    def settle(self):
        """Until all background work has ended."""
        QApplication.processEvents()
        self.wait(lambda: not self.editor.tasks.running, PATIENCE_MS)
        QApplication.processEvents()

    def activate(self):
        """With no window manager, nothing else gives the window the keyboard back after a dialog."""
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPoint(300, 300), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
        self.settle()

    def keys(self, *sequences):
        """Such as "Ctrl+Z", to whatever has the focus."""
        for sequence in sequences:
            if QApplication.activeWindow() is None or not QApplication.activeWindow().isVisible():
                self.activate()
            combination = QKeySequence(sequence)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def find(self, name, within=None):
        """The visible control with this accessible name, or the button with this text."""
        QApplication.processEvents()
        within = within or QApplication.activeModalWidget() or self.window
        visible = [widget for widget in within.findChildren(QWidget) if widget.isVisible()]
        found = [widget for widget in visible if widget.accessibleName() in (name, name.removesuffix("…"))] or [
            widget for widget in visible if isinstance(widget, QAbstractButton) and widget.text() == name
        ]
        assert found, f"no {name!r} among {sorted({widget.accessibleName() for widget in visible})}"
        return found[-1]

    def click(self, control, within=None):
        widget = self.find(control, within) if isinstance(control, str) else control
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, NO_KEYS, QPoint(min(8, widget.width() // 2), widget.height() // 2))
        QApplication.processEvents()

    def type_into(self, control, text, then="Return"):
        widget = self.find(control) if isinstance(control, str) else control
        widget.setFocus()
        widget.selectAll()
        QTest.keyClicks(widget, str(text))
        if then:
            QTest.keyClick(widget, QKeySequence(then)[0].key())
        QApplication.processEvents()

    def choose(self, control, text):
        """An entry of a drop-down list."""
        box = self.find(control) if isinstance(control, str) else control
        assert isinstance(box, QComboBox)
        assert box.findText(text) >= 0, f"no {text!r} in {[box.itemText(i) for i in range(box.count())]}"
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        QApplication.processEvents()

    def menu(self, id):
        """Click the menu entry of an action."""
        entry = self.window.ui_actions.entries[id]
        first, *rest = entry.menu.split("/")
        menus = [self.window.menus[first]]
        for title in rest:
            menus.append(next(menu for menu in menus[-1].findChildren(QMenu) if menu.title() == title))
        self.window.ui_actions.refresh()
        assert entry.action.isEnabled(), f"{id} is disabled"
        menus[-1].popup(QPoint(0, 0))
        QTest.mouseClick(menus[-1], LEFT, NO_KEYS, menus[-1].actionGeometry(entry.action).center())
        QApplication.processEvents()

    def panel(self, name):
        """Click a panel's tab."""
        for bar in self.window.findChildren(QTabBar):
            titles = [bar.tabText(index) for index in range(bar.count())]
            if bar.isVisible() and bar.objectName() != "documents" and name in titles:
                QTest.mouseClick(bar, LEFT, NO_KEYS, bar.tabRect(titles.index(name)).center())
        return self.window.show_panel(name)

    def on_sheet(self, x, y):
        """Where the middle of a sheet pixel is in the viewer."""
        return self.viewer.viewport.point(x + 0.5, y + 0.5)

    def press(self, widget, at, button=LEFT, modifiers=NO_KEYS):
        if widget.focusPolicy() & Qt.FocusPolicy.ClickFocus:
            widget.setFocus()
        self._held = button
        self._send_mouse(widget, QEvent.Type.MouseButtonPress, at, button, modifiers)

    def move(self, widget, at, modifiers=NO_KEYS):
        self._send_mouse(widget, QEvent.Type.MouseMove, at, Qt.MouseButton.NoButton, modifiers)

    def release(self, widget, at, modifiers=NO_KEYS):
        button, self._held = self._held, Qt.MouseButton.NoButton
        self._send_mouse(widget, QEvent.Type.MouseButtonRelease, at, button, modifiers)

    def drag(self, widget, *points, button=LEFT, modifiers=NO_KEYS):
        """One point is a click."""
        self.move(widget, points[0], modifiers)
        self.press(widget, points[0], button, modifiers)
        for point in points[1:]:
            self.move(widget, point, modifiers)
        self.release(widget, points[-1], modifiers)

    def stroke(self, *pixels, button=LEFT, modifiers=NO_KEYS):
        """Drag through these (x, y) of the sheet."""
        self.drag(self.viewer, *(self.on_sheet(*pixel) for pixel in pixels), button=button, modifiers=modifiers)

    @contextmanager
    def answering(self, *answers):
        """For each modal dialog that the block opens: a file to name, a button to click, or a function of it."""
        waiting, seen, failures = list(answers), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in seen:
                return
            seen.append(dialog)
            QTimer.singleShot(0, lambda: answer(dialog))  # a timer is not called again while its own call runs

        def answer(dialog):
            try:
                assert waiting, f"an unexpected dialog: {dialog.windowTitle()}"
                self._answer(dialog, waiting.pop(0))
            except BaseException as failure:
                failures.append(failure)
                dialog.reject()

        timer = QTimer(interval=10, timeout=look)
        timer.start()
        try:
            yield
            self.wait(lambda: failures or not (waiting or QApplication.activeModalWidget()))
        finally:
            timer.stop()
        if failures:
            raise failures[0]
        if self.window.isVisible():
            self.activate()
            self.settle()

    def _answer(self, dialog, answer):
        dialog.activateWindow()
        if callable(answer):
            answer(dialog)
        elif isinstance(answer, str):
            self.click(answer, dialog)
        else:
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(answer))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def _send_mouse(self, widget, kind, at, button, modifiers):
        at = QPointF(at)
        QApplication.sendEvent(widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, self._held, modifiers))
        QApplication.processEvents()
