"""From a mouse move that drags a selection or a handle to the repainted sheet. A miss exits 1.

The large sheet has 20 layers, all with art in the frame that is dragged.
"""

import math
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from app.startup import prepare_application, tune_interpreter
from core.base.geometry import Rect, Size
from core.commands.inks import Ink
from core.commands.layers import add_layer
from core.commands.pixels import paint
from core.imaging.region import Region
from core.importers.opening import OpenOptions
from core.model.grid import Grid
from tests.benchmarks.large_sheet import CELL, write_large_sheet
from tests.benchmarks.painting import ONE_FRAME_MS, SHEETS, clocks, rest, send, wait, window_on

LAYERS = 20
CASES = {  # the sheet, the side of the selection, and how many layers and frames it reaches
    "256: 40 px": (0, 40, 1, 1),
    "256: 40 px, 4 frames": (0, 40, 1, 4),
    "8192: 40 px": (1, 40, 1, 1),
    "8192: 40 px, 20 layers": (1, 40, LAYERS, 1),
    "8192: 128 px": (1, 128, 1, 1),
    "8192: 2048 px, 20 layers": (1, 2048, LAYERS, 1),
}
MOVES = 30


def with_layers(document):
    for number in range(1, LAYERS):
        document = add_layer(document, number)
        document = paint(
            document, number, [Region.of(Rect(12 + number, 12 + number, 9, 3))], Ink((number, 90, 90, 255))
        )
    return document


def drag(window, kind, sheet, side, layers, frames):
    """Milliseconds on the wall and of CPU for each move, and on the wall from the release to the result."""
    editor, viewer, context = window.editor, window.viewer, window.paint_context
    editor.switch_to(editor.tabs[sheet])
    editor.select(frames=tuple(editor.document.frames)[:frames], layer=0, other_layers=tuple(range(1, layers)))
    if context.switches.across != (frames > 1):
        context.toggle("across")
    viewer.use_tool(window.toolbox.tools["marquee"])
    context.select_region(Region.of(box := Rect(10, 10, side, side)))
    viewer.fit(box.grown(side // 2))
    wait(lambda: not editor.tasks.running)
    middle = box.x + side / 2 - 0.5
    reach = {"move": 0, "scale": side / 2 + 4 / viewer.viewport.scale, "rotate": side / 2 + 14 / viewer.viewport.scale}
    x = y = middle + reach[kind]
    before, position, times = editor.document, editor.tab.history.position, []
    send(viewer, QEvent.Type.MouseButtonPress, x, y)
    for step in range(1, MOVES + 1):
        began = clocks()
        end = x - step % 7 * math.ceil(side / 40), y - step * side / 100
        send(viewer, QEvent.Type.MouseMove, *end)
        QApplication.processEvents()
        times.append((clocks() - began) * 1000)
    live, began = editor.document is not before, clocks()
    send(viewer, QEvent.Type.MouseButtonRelease, *end)
    wait(lambda: not editor.pending(editor.tab))
    release = (clocks() - began)[0] * 1000
    assert editor.document is not before
    editor.go_to(position)
    return np.array(times), release, live


def main(folder):
    os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
    prepare_application(application := QApplication([]))
    tune_interpreter(application)
    paths = [write_large_sheet(Path(folder, f"{side}.png"), side, frames) for side, frames in SHEETS.items()]
    window = window_on(paths, OpenOptions(grid=Grid(Size(CELL, CELL))))
    window.editor.apply("Layers", with_layers, tab=window.editor.tabs[1])
    window.playback.set_playing(False)
    rest(window)
    met = True
    print(f"{'ms':34}{'median':>8}{'95%':>8}{'CPU 95%':>8}{'release':>9}")
    for name, case in CASES.items():
        for kind in ("move", "scale", "rotate"):
            times, release, live = drag(window, kind, *case)
            wall, cpu = np.percentile(times, 95, 0)
            met &= wall <= ONE_FRAME_MS
            shown = "live" if live else "previewed"
            print(f"{name:26}{kind:8}{np.median(times[:, 0]):8.1f}{wall:8.1f}{cpu:8.1f}{release:9.0f}  {shown}")
    print(f"95% of moves within {ONE_FRAME_MS:.1f} ms: {'met' if met else 'MISSED'}")
    window.shut_down()
    return not met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(folder))
