"""From a mouse move to the repainted sheet, the frame's new thumbnail and the preview's new picture.

A small and a large sheet, each of 20 layers, are open in one window and take turns. The timeline's repaints fall into
the moves that they coincide with. To time another tool, add a row to `CASES`. Arguments name the cases to run; a miss
exits 1. The 95% is the worse of the two sheets'.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.startup import open_window, prepare_application, tune_interpreter
from core.base.geometry import Rect, Size
from core.commands.inks import Ink
from core.imaging.region import Region
from core.importers.opening import OpenOptions
from core.model.grid import Grid
from core.model.layer import Layer
from core.model.plane import Plane, unshared_bytes
from core.tools.paint import InkOptions
from core.tools.swatch_run import SwatchRun
from tests.benchmarks.large_sheet import CELL, write_large_sheet

SHEETS = {256: 16, 8192: 16_000}  # a side, and its frames
LAYERS = 20


class Case(NamedTuple):
    tool: str
    size: int | None = None
    frames: int = 1  # that are edited at once
    actions: tuple[str, ...] = ()  # triggered first, with `selected` pixels selected
    selected: Rect | None = None
    clicks: tuple[tuple[int, int], ...] = ()  # made before the press that is timed
    press: tuple[int, int] = (10, 10)


CASES = {
    "pencil": Case("pencil", 1),
    "pencil, 16 px": Case("pencil", 16),
    "eraser, 4 px": Case("eraser", 4),
    "ellipse": Case("ellipse", 1),
    "pencil across 4 frames": Case("pencil", 1, 4),
    "moving a frame's art": Case("move"),
    "blend, 16 px": Case("pencil", 16, actions=("ink.blend",)),
    "lock alpha, 16 px": Case("pencil", 16, actions=("ink.lock_alpha",)),
    "shade, 16 px": Case("pencil", 16, actions=("ink.shade",)),
    "shade across 8 frames": Case("pencil", 8, 8, ("ink.shade", "pattern.checker")),
    "pattern, 16 px": Case("pencil", 16, actions=("pattern.checker", "pattern.two_colours")),
    "brush from a selection": Case("pencil", actions=("brush.from_selection",), selected=Rect(20, 20, 24, 24)),
    "spray": Case("spray", 1),
    "contour": Case("contour", 1),
    "curve": Case("curve", 1, clicks=((4, 60), (60, 50))),
    "polygon": Case("polygon", 1, clicks=((4, 60), (60, 50), (55, 3))),
    "gradient": Case("gradient", selected=Rect(0, 0, CELL, CELL)),
    "gradient across 8 frames": Case("gradient", frames=8),
    "pencil, onion skin": Case("pencil", 1, actions=("view.onion",)),
    "tiled pencil, 16 px": Case("pencil", 16, actions=("view.tile_both",)),
}
ROUNDS = 2
PATH = [(x, 20 + x % 2 * 3 + y) for y in (0, 12) for x in range(18, 46)]  # within a frame, and no pixel twice
MOST_RATIO, ONE_FRAME_MS = 1.5, 16


def wait(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def window_on(paths, options=OpenOptions()):  # noqa: B008
    """The real window at 1366x768, with a tab for each file."""
    window = open_window(paths[:1], options)
    window.resize(1366, 768)
    for path in [*paths[1:], None]:  # one at a time, or they would open as a pack
        wait(lambda: window.preview.canvas.picture and not window.editor.tasks.running)
        if path:
            window.documents.open([path], options)
    return window


def rest(window):
    """Lets the work that follows opening end, such as the first recovery copy of each sheet."""
    QTest.qWait(3000)
    wait(lambda: not window.editor.tasks.running)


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


def with_layers(document):
    """With more layers on top, each of which has a faint blot in each of the first 256 frames."""
    random, layers = np.random.default_rng(1), list(document.sheet.layers)
    for number in range(1, LAYERS):
        blot, (x, y) = np.full((12, 12, 4), (*random.integers(0, 200, 3), 90), np.uint8), random.integers(0, 52, 2)
        pieces = [(frame.rect.moved(int(x), int(y)).origin, blot) for frame in list(document.frames.values())[:256]]
        plane = Plane.filled(document.sheet.size, np.zeros(4, np.uint8)).with_pieces(pieces)
        layers.append(Layer(f"Layer {number + 1}", plane))
    return document.but(sheet=document.sheet.but(layers=tuple(layers)))


def prepare(window, tab, case):
    editor, viewer, paint_context = window.editor, window.viewer, window.paint_context
    editor.switch_to(tab)
    editor.go_to(0)
    window.playback.seek(0, playing=False)  # on the frame that is painted, so that every move changes the preview
    editor.select(frames=tuple(tab.document.frames)[: case.frames])
    if paint_context.switches.across != (case.frames > 1):
        paint_context.toggle("across")
    viewer.fit(Rect(0, 0, 4 * CELL, 2 * CELL))
    paint_context.ink_options = InkOptions()
    paint_context.set_brush_picture(None)
    paint_context.select_region(case.selected and Region.of(case.selected))
    window.ui_actions.refresh()
    for action in (window.ui_actions[id] for id in case.actions):
        if not action.isChecked():
            action.trigger()
    viewer.use_tool(window.toolbox.tools[case.tool])
    if case.size:
        viewer.tool.set_brush(size=case.size)
    for click in case.clicks:
        send(viewer, QEvent.Type.MouseButtonPress, *click)
        send(viewer, QEvent.Type.MouseButtonRelease, *click)


def stroke(window, tab, *case):
    """Seconds for each move that changed a pixel, and the bytes of the tiles that the stroke made."""
    editor, viewer = window.editor, window.viewer
    prepare(window, tab, case := Case(*case))
    rect, seconds = Rect(0, 0, CELL, CELL), []

    def caught_up():
        return window.preview.loop.take().snapshot.document is tab.document

    first = tab.document
    send(viewer, QEvent.Type.MouseButtonPress, *case.press)
    wait(lambda: caught_up() and not editor.tasks.running)
    for x, y in PATH:
        before, thumbnail, began = tab.document, window.thumbnails.of(rect), clocks()
        send(viewer, QEvent.Type.MouseMove, x, y)
        wait(caught_up)
        if window.thumbnails.of(rect) is not thumbnail and tab.document is not before:
            seconds.append(clocks() - began)
    send(viewer, QEvent.Type.MouseButtonRelease, x, y)
    editor.interrupted.emit()
    return seconds, unshared_bytes(tab.document.planes(), first.planes())


def main(folder):
    os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
    prepare_application(application := QApplication([]))
    tune_interpreter(application)
    paths = [write_large_sheet(Path(folder, f"{side}.png"), side, frames) for side, frames in SHEETS.items()]
    window = window_on(paths, OpenOptions(grid=Grid(Size(CELL, CELL))))
    window.paint_context.set_colour(Ink((1, 2, 3, 200)))
    for tab in window.editor.tabs:
        window.editor.switch_to(tab)
        window.editor.amend(tab, with_layers)
        window.editor.select(layer=0)
        art = tab.document.sheet.layers[0].plane.read(Rect(0, 0, CELL, 40))
        tab.state(SwatchRun).colours = tuple(map(tuple, np.unique(art.reshape(-1, 4), axis=0).tolist()))
    window.show_panel("Palette")
    rest(window)
    met = True
    print(f"{'ms a move':24}{'wall: 256, 8192, ratio, 95%':>32}{'CPU: 256, 8192, ratio, 95%':>32}{'new bytes':>20}")
    for name in sys.argv[1:] or CASES:
        runs = [[stroke(window, tab, *CASES[name]) for tab in window.editor.tabs] for _ in range(ROUNDS)]
        small, large = (np.array([each for run in runs for each in run[sheet][0]]) * 1000 for sheet in range(2))
        usual = np.median(small, 0), np.median(large, 0)
        wall, cpu = np.transpose(
            [*usual, usual[1] / usual[0], np.maximum(*(np.percentile(each, 95, 0) for each in (small, large)))]
        )
        memory = [cost for _, cost in runs[0]]
        met &= wall[2] <= MOST_RATIO and wall[3] <= ONE_FRAME_MS and memory[0] == memory[1]
        print(f"{name:24}" + "".join(f"{n:8.2f}" for n in (*wall, *cpu)) + "".join(f"{n:10,}" for n in memory))
    verdict = "met" if met else "MISSED"
    print(f"at most {MOST_RATIO}x, 95% of moves within {ONE_FRAME_MS:.1f} ms, and equal memory: {verdict}")
    window.shut_down()
    return not met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(folder))
