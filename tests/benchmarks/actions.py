"""Runs every action of the window on a small and a large sheet, and reports the longest that the window stood still.

Arguments: `small` or `large` to run one, then any prefixes of action ids.
"""

import gc
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox

from app.startup import open_window, prepare_application, tune_interpreter
from core.importers.opening import OpenOptions
from tests.benchmarks.large_sheet import write_large_sheet

SIZES = {"small": (512, 60), "large": (8192, 16_000)}
# These leave the document, the window or the user's files changed in a way that undo does not restore.
SKIPPED = (
    "sample.",
    "file.close",
    "file.quit",
    "file.new",
    "file.sample",
    "help.desktop_entry",
    "help.manual",
    "file.write_back",
)
LIMIT = 0.1
DIALOG_SECONDS = 0.3


class Stopwatch:
    """A 2 ms timer; a gap in it is a stall. It also answers dialogs: OK if it can, but never to choose a file."""

    def __init__(self, window):
        self.window, self.loop = window, QEventLoop()
        self.timer = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=2, timeout=self.beat)

    def time(self, act):
        self.began = self.last = self.busy = time.perf_counter()
        self.stall = 0
        self.timer.start()
        QTimer.singleShot(0, act)
        self.loop.exec()
        self.timer.stop()
        return self.stall, max(self.stall, self.busy - self.began)

    def beat(self):
        now = time.perf_counter()
        self.stall, self.last = max(self.stall, now - self.last), now
        dialog = QApplication.activeModalWidget()
        if self.window.editor.tasks.running:
            self.busy = now
        elif popup := QApplication.activePopupWidget():
            popup.close()
        elif isinstance(dialog, QDialog) and now - self.busy > DIALOG_SECONDS:
            self.busy = now
            declined = isinstance(dialog, QFileDialog | QMessageBox) or "xport" in dialog.windowTitle()
            QTimer.singleShot(0, dialog.reject if declined else dialog.accept)
        elif dialog is None and now - self.busy > 0.08:
            self.loop.quit()


def drag_across(viewer, rect):
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    start, end = (viewer.viewport.point(rect.x + rect.w * part, rect.y + rect.h * part) for part in (0.3, 0.7))
    for kind, at, button, held in (
        (QEvent.Type.MouseButtonPress, start, left, left),
        (QEvent.Type.MouseMove, end, none, left),
        (QEvent.Type.MouseButtonRelease, end, left, none),
    ):
        QApplication.sendEvent(viewer, QMouseEvent(kind, at, QPointF(), button, held, Qt.KeyboardModifier.NoModifier))


def measure(path, prefixes):
    window = open_window([], OpenOptions())
    editor, actions, watch = window.editor, window.ui_actions, Stopwatch(window)
    watch.time(lambda: None)
    results = {"open": watch.time(partial(window.documents.open, [path]))}
    tab = editor.tab
    frames = tuple(tab.document.frames)

    def reset(selected):
        editor.switch_to(tab)
        editor.go_to(0)
        actions["tool.select"].trigger()
        window.show_panel("Sheet")
        editor.select(animation=0, frames=selected, steps=tuple(range(min(len(selected), 8))))
        window.viewer.fit()
        actions.refresh()
        gc.collect(1)

    for id, entry in list(actions.entries.items()):
        if id.startswith(SKIPPED) or entry.action.menu() or not id.startswith(prefixes):
            continue
        for name, selected in ((id, frames[:8]), (f"{id}, all frames selected", frames)):
            watch.time(partial(reset, selected))
            if entry.action.isEnabled():
                results[name] = watch.time(entry.action.trigger)
                if id.startswith("tool."):
                    watch.time(partial(window.viewer.fit, rect := tab.document.frames[frames[1]].rect))
                    results[f"{name}: drag"] = watch.time(partial(drag_across, window.viewer, rect))
                elif entry.action.isCheckable():
                    watch.time(entry.action.trigger)
                if tab.history.position:
                    results[f"{name}: undo"] = watch.time(editor.undo)
    tab.project = path.with_suffix(".loom")
    results["save"] = watch.time(partial(window.documents.save, tab))
    window.shut_down()
    window.close()
    window.deleteLater()  # or the next sheet's change of theme would restyle this window too
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return results


def report(name, results):
    stalls = sorted(results, key=lambda name: -results[name][0])
    over = [name for name in stalls if results[name][0] > LIMIT]
    median = results[stalls[len(stalls) // 2]][0]
    print(
        f"{name}: {len(results)} timings, median stall {median * 1000:.0f} ms, {len(over)} over {LIMIT * 1000:.0f} ms"
    )
    slowest = sorted(results, key=lambda name: -results[name][1])[:12]
    for each in dict.fromkeys([*stalls[: max(8, len(over))], "open", "save", *slowest]):
        print(f"  {each:56} stall {results[each][0] * 1000:6.0f} ms   done in {results[each][1]:6.2f} s")


def main(folder, arguments):
    os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
    prepare_application(application := QApplication([]))
    application.setQuitOnLastWindowClosed(False)
    tune_interpreter(application)
    for name in arguments[:1] or SIZES:
        path = write_large_sheet(Path(folder, f"{name}.png"), *SIZES[name])
        report(name, measure(path, tuple(arguments[1:]) or ""))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder, sys.argv[1:])
