"""A stroke across 64 frames of 64x64 that follows the head, in the real window. A miss exits 1.

Each stroke is on art that has not been tracked yet. On the small sheet that is done at the press; on the large one, in
the background after the release. The time runs from the mouse event to the repainted sheet.
"""

import os
import sys
import tempfile

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from app.startup import open_window, prepare_application, tune_interpreter
from core.base.geometry import Point, Rect
from core.commands.inks import Ink
from core.commands.layers import add_layer
from core.commands.layout import resize_sheet, scale_up
from core.importers.opening import OpenOptions
from tests.benchmarks.painting import clocks, send, wait
from tests.core.sheets import picture
from tests.core.walkers import walk
from widgets.session.tab import Tab

FRAMES, ROUNDS, MOST_MS = 64, 5, 100
CASES = {"4096x64, 2 layers": False, "8192x8192, 20 layers": True}
COLOUR = (1, 2, 3, 255)


def sheet(seed, large):
    """The document, and where the pixel (24, 10) of the first frame belongs in each."""
    random = np.random.default_rng(seed)
    bobs = [(0, 0), *random.integers(-3, 4, (FRAMES - 1, 2)).tolist()]
    document, true = walk(seed, bobs, flipped=range(5, FRAMES, 7))
    document = scale_up(document, 2)
    for layer in range(1, 20 if large else 2):
        document = add_layer(document, layer)
    places = [each._replace(shift=Point(2 * each.shift.x, 2 * each.shift.y)).pixel(Point(24, 10)) for each in true]
    return resize_sheet(document, Rect(0, 0, 8192, 8192)) if large else document, places


def stroke(window, seed, large):
    """Seconds for the press, the slowest move but one, and the release; and the frames that were painted right."""
    document, places = sheet(seed, large)
    editor, viewer = window.editor, window.viewer
    editor.add_tab(tab := Tab(document, "walk"))
    window.playback.set_playing(False)
    viewer.fit(Rect(0, 0, 512, 64))
    wait(lambda: not editor.tasks.running)

    def timed(kind, x):
        began = clocks()
        send(viewer, kind, x, 10)
        wait(lambda: not editor.pending(tab))
        return clocks() - began

    press = timed(QEvent.Type.MouseButtonPress, 24)
    moves = np.sort([timed(QEvent.Type.MouseMove, x) for x in range(25, 45)], 0)
    release = timed(QEvent.Type.MouseButtonRelease, 44)
    right = sum(tuple(picture(tab.document, Rect(*at, 1, 1))[0, 0]) == COLOUR for at in places)
    editor.remove_tab(tab)
    return [press, moves[-2], release], right


def main(folder):
    os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
    prepare_application(application := QApplication([]))
    tune_interpreter(application)
    window = open_window([], OpenOptions())
    window.resize(1366, 768)
    wait(lambda: window.preview.canvas.picture and not window.editor.tasks.running)
    window.paint_context.set_colour(Ink(COLOUR))
    window.paint_context.toggle("across")
    window.viewer.use_tool(window.toolbox.tools["pencil"])
    met = True
    print(f"{'median ms':24}{'wall: press, 95% of moves, release':>36}{'CPU: the same':>24}{'frames right':>16}")
    for name, large in CASES.items():
        seconds, right = zip(*(stroke(window, seed, large) for seed in range(ROUNDS)), strict=True)
        wall, cpu = np.median(seconds, 0).T * 1000
        met &= wall[2] <= MOST_MS
        times = "".join(f"{n:12.1f}" for n in wall) + "".join(f"{n:8.1f}" for n in cpu)
        print(f"{name:24}{times}{sum(right):>9} of {FRAMES * ROUNDS}")
    print(f"complete within {MOST_MS} ms of release: {'met' if met else 'MISSED'}")
    window.shut_down()
    return not met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(folder))
