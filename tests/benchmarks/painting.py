"""From a mouse move to the repainted sheet, the frame's new thumbnail and the preview's new picture.

A small and a large sheet are open in one window, and take turns. The timeline repaints its cards up to ten times a
second, which falls into the moves that it coincides with. Arguments name the cases to run; a miss exits 1.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from app.startup import open_window, prepare_application, tune_interpreter
from core.base.geometry import Rect, Size
from core.commands.inks import Ink
from core.importers.opening import OpenOptions
from core.model.grid import Grid
from tests.benchmarks.large_sheet import CELL, write_large_sheet

SHEETS = {256: 16, 8192: 16_000}  # a side, and its frames
CASES = {  # a tool, its size, and how many frames are edited at once
    "pencil": ("pencil", 1, 1),
    "pencil, 16 px": ("pencil", 16, 1),
    "eraser, 4 px": ("eraser", 4, 1),
    "ellipse": ("ellipse", 1, 1),
    "pencil across 4 frames": ("pencil", 1, 4),
    "moving a frame's art": ("move", None, 1),
}
ROUNDS = 3
PATH = [(x, 20 + x % 2 * 3 + y) for y in (0, 12) for x in range(18, 46)]  # within a frame, and no pixel twice
MOST_RATIO, ONE_FRAME_MS = 1.5, 1000 / 60


def wait(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def clocks():
    """On the wall, and of CPU in all threads, which other programs disturb less."""
    return np.array([time.perf_counter(), time.process_time()])


def send(viewer, kind, x, y):
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    button, held = (
        none if kind == QEvent.Type.MouseMove else left,
        none if kind == QEvent.Type.MouseButtonRelease else left,
    )
    at = viewer.viewport.point(x + 0.5, y + 0.5)
    QApplication.sendEvent(viewer, QMouseEvent(kind, at, QPointF(), button, held, Qt.KeyboardModifier.NoModifier))


def stroke(window, tab, tool, size, frames):
    """Seconds for each move that changed a pixel, and the bytes that the stroke's undo step holds."""
    editor, viewer, paint_context = window.editor, window.viewer, window.paint_context
    editor.switch_to(tab)
    editor.go_to(0)
    window.playback.seek(0, playing=False)  # on the frame that is painted, so that every move changes the preview
    editor.select(frames=tuple(tab.document.frames)[:frames])
    if paint_context.switches.across != (frames > 1):
        paint_context.toggle("across")
    viewer.use_tool(window.toolbox.tools[tool])
    if size:
        viewer.tool.set_brush(size=size)
    viewer.fit(Rect(0, 0, 4 * CELL, 2 * CELL))
    rect, seconds = Rect(0, 0, CELL, CELL), []

    def caught_up():
        return window.preview.loop.take().snapshot.document is tab.document

    send(viewer, QEvent.Type.MouseButtonPress, 10, 10)
    wait(lambda: caught_up() and not editor.tasks.running)
    for x, y in PATH:
        before, thumbnail, began = tab.document, window.thumbnails.of(rect), clocks()
        send(viewer, QEvent.Type.MouseMove, x, y)
        wait(caught_up)
        if window.thumbnails.of(rect) is not thumbnail and tab.document is not before:
            seconds.append(clocks() - began)
    send(viewer, QEvent.Type.MouseButtonRelease, x, y)
    return seconds, tab.history.nbytes


def main(folder):
    os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
    prepare_application(application := QApplication([]))
    tune_interpreter(application)
    paths = [write_large_sheet(Path(folder, f"{side}.png"), side, frames) for side, frames in SHEETS.items()]
    window = open_window(paths, OpenOptions(grid=Grid(Size(CELL, CELL))))
    window.resize(1366, 768)
    window.paint_context.set_colour(Ink((1, 2, 3, 255)))
    window.show_panel("Palette")
    wait(lambda: window.preview.canvas.picture and not window.editor.tasks.running)
    met = True
    print(f"{'ms a move':24}{'wall: 256, 8192, ratio, 95%':>32}{'CPU: 256, 8192, ratio, 95%':>32}{'undo bytes':>20}")
    for name in sys.argv[1:] or CASES:
        runs = [[stroke(window, tab, *CASES[name]) for tab in window.editor.tabs] for _ in range(ROUNDS)]
        small, large = (np.array([each for run in runs for each in run[sheet][0]]) * 1000 for sheet in range(2))
        usual = np.median(small, 0), np.median(large, 0)
        wall, cpu = np.transpose([*usual, usual[1] / usual[0], np.percentile(large, 95, 0)])
        memory = [cost for _, cost in runs[0]]
        met &= wall[2] <= MOST_RATIO and wall[3] <= ONE_FRAME_MS and memory[0] == memory[1]
        print(f"{name:24}" + "".join(f"{n:8.2f}" for n in (*wall, *cpu)) + "".join(f"{n:10,}" for n in memory))
    verdict = "met" if met else "MISSED"
    print(f"at most {MOST_RATIO}x, 95% of moves within {ONE_FRAME_MS:.1f} ms, and equal undo memory: {verdict}")
    window.shut_down()
    return not met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(folder))
