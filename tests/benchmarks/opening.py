"""Opening, keying and cutting a 4096x4096 sheet of 4,096 cells, beside Pillow's bare decode. The target is 4x.

Then, in the window, the time until the viewer has painted all of the picture, cut or not. The target is 2x.
"""

import os
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from app.startup import open_window, prepare_application, tune_interpreter
from core.base.progress import Progress
from core.importers.opening import OpenOptions, open_document
from tests.core.analysis.slicing import drawings, layouts
from widgets.viewer.sheet_tiles import SheetTiles

CELL, COLUMNS = 64, 64


def sheets():
    rng = np.random.default_rng(0)
    rows = [(drawings.burst if row % 4 == 3 else drawings.walker)(rng, CELL, CELL, COLUMNS) for row in range(COLUMNS)]
    case = layouts.on_grid([frame for row in rows for frame in row], [COLUMNS] * COLUMNS)
    keyed = Image.fromarray(layouts.keyed(case, (255, 0, 255)).pixels).convert("RGB")
    yield "alpha.png", Image.fromarray(case.pixels)
    yield "keyed.png", keyed
    yield "indexed.png", keyed.quantize(255, Image.Quantize.FASTOCTREE)
    yield "keyed.bmp", keyed


def decode(path):
    with Image.open(path) as image:
        image.load()


def opened(path):
    return open_document([path], OpenOptions(), Progress()).document


def best_times(*works):
    times = [[] for _ in works]
    for _ in range(5):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return map(min, times)


def seconds_until_shown(window, path):
    paint, painted = SheetTiles.paint, []

    def paint_and_note(tiles, painter, document, *rest):
        if (finished := paint(tiles, painter, document, *rest)) and document.sheet.size.w == CELL * COLUMNS:
            painted.append(time.perf_counter())
        return finished

    with patch.object(SheetTiles, "paint", paint_and_note):
        start = time.perf_counter()
        window.documents.open([path])
        wait(window)
    window.ui_actions["file.close"].trigger()
    wait(window)
    return painted[0] - start


def wait(window):
    loop = QEventLoop()
    timer = QTimer(interval=500, timeout=lambda: window.editor.tasks.running or loop.quit())
    timer.start()
    loop.exec()


def time_showing(paths):
    prepare_application(application := QApplication([]))
    tune_interpreter(application)
    wait(window := open_window([], OpenOptions()))
    for path in paths:
        (bare,), shown = best_times(partial(decode, path)), min(seconds_until_shown(window, path) for _ in range(5))
        print(f"{path.name:12} shown after {1000 * shown:.0f} ms: {shown / bare:.1f}x")
    window.shut_down()


def main():
    print(f"{'sheet':12} {'frames':>6} {'decode':>9} {'open':>9} {'ratio':>6}  arrays at peak")
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
        paths = []
        for name, image in sheets():
            image.save(path := Path(folder, name))
            paths.append(path)
            bare, ours = best_times(partial(decode, path), partial(opened, path))
            tracemalloc.start()
            document = opened(path)
            peak = tracemalloc.get_traced_memory()[1] / (4 * image.width * image.height)
            tracemalloc.stop()
            assert document.grid.cell == (CELL, CELL)
            times = f"{1000 * bare:6.0f} ms {1000 * ours:6.0f} ms {ours / bare:5.1f}x"
            print(f"{name:12} {len(document.frames):6} {times}  {peak:.2f}x its RGBA size")
        time_showing(paths)


if __name__ == "__main__":
    main()
