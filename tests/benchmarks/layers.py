"""Whether cost follows the ink, and not the number of layers. Arguments name the parts to run; a miss exits 1.

memory   The peak of whole processes that open a 2048x2048 project and save or export it, with 1 layer and with 60.
editing  A pencil move in the real window, and New Frame, with 1 layer and with 100 that each have some ink.
sprite   An Aseprite file of 256x256, 40 layers and 500 frames: opening, playing, a stroke, saving and writing back.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from app.startup import prepare_application, tune_interpreter
from core.base.geometry import Point, Size
from core.base.progress import Progress
from core.commands.inks import Ink
from core.commands.layout import new_sheet
from core.commands.layout_frames import insert_frame
from core.compositor.cutout import cut_out
from core.importers import loom
from core.model.layer import Cel, Layer
from core.model.plane import Plane
from tests.benchmarks.painting import rest, stroke, window_on

MOST_MEMORY, MOST_TIME, MOST_NEW_FRAME_MS = 1.3, 1.5, 100
PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
PEAK += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"


def blot(random, side):
    """A disc of a few flat colours."""
    y, x = np.ogrid[:side, :side]
    colours = np.column_stack([random.integers(0, 256, (4, 3)), [255] * 4]).astype(np.uint8)
    disc = (2 * x + 1 - side) ** 2 + (2 * y + 1 - side) ** 2 <= side**2
    return colours[random.integers(0, 4, (side // 4 + 1,) * 2)[y // 4, x // 4]] * disc[..., None]


def layered_sheet(cell, columns, rows, count, side, every=1, held=0):
    """A figure in each frame, under layers with a blot in every `every`th. The last `held` are linked throughout."""
    random, document = np.random.default_rng(1), new_sheet(Size(cell, cell), columns, rows)
    frames, layers = list(document.frames.values()), []
    for number in range(count):
        size, linked = side if number else cell * 3 // 4, number >= count - held
        home, art = random.integers(2, cell - size - 2, 2), blot(random, size)
        pieces = [
            (
                Point(*(home + frame.rect.origin + (0 if linked else random.integers(-2, 3, 2))).tolist()),
                art if linked else blot(random, size),
            )
            for frame in frames[number % every :: every if number else 1]
        ]
        plane = Plane.filled(document.sheet.size, np.zeros(4, np.uint8)).with_pieces(pieces)
        cels = dict.fromkeys(document.frames, Cel(link=1)) if linked else {}
        layers.append(Layer(f"Layer {number + 1}", plane if number else Plane(plane.read()), cels=cels))
    return document.but(sheet=document.sheet.but(layers=tuple(layers)))


def saved(document, path):
    path.write_bytes(loom.ProjectEncoder().encode(document, path, Progress()))
    return path


def command(*arguments):
    """Seconds, and peak megabytes."""
    began = time.perf_counter()
    program = [sys.executable, "-c", PEAK, Path(sys.executable).with_name("spriteloom"), *arguments]
    kilobytes = int(subprocess.run(program, check=True, capture_output=True).stdout)
    return time.perf_counter() - began, kilobytes / 1024


def memory(folder):
    projects = [saved(layered_sheet(128, 16, 16, n, 12, every=64), folder / f"memory {n}.loom") for n in (1, 60)]
    met = True
    for name, suffix in (("opening and saving", "loom"), ("exporting a sheet", "png"), ("exporting an atlas", "json")):
        one, many = (
            command("export", path, "-o", folder / f"out {n}.{suffix}", "--replace")[1]
            for n, path in enumerate(projects)
        )
        met &= many <= MOST_MEMORY * one
        print(f"{name}, 1 and 60 layers: {one:.0f} and {many:.0f} MB, {many / one:.2f}x")
    return met


def painting_window(paths):
    window = window_on(paths)
    window.paint_context.set_colour(Ink((1, 2, 3, 255)))
    rest(window)
    return window


def pencil_ms(window, tab):
    return [1000 * cpu for _, cpu in stroke(window, tab, "pencil", 1, 1)[0]]


def editing(folder):
    met = True
    for name, every in (("a blot in one frame of 16", 16), ("a blot in every frame", 1)):
        documents = [layered_sheet(128, 16, 16, count, 12, every) for count in (1, 100)]
        window = painting_window([saved(each, folder / f"editing {n}.loom") for n, each in enumerate(documents)])
        runs = [[pencil_ms(window, tab) for tab in window.editor.tabs] for _ in range(3)]
        window.shut_down()
        one, many = (np.median([ms for run in runs for ms in run[side]]) for side in range(2))
        began = time.process_time()
        insert_frame(documents[1], 0, 0, 1, copy=False)
        new_frame = 1000 * (time.process_time() - began)
        met &= many <= MOST_TIME * one and new_frame < MOST_NEW_FRAME_MS
        print(f"{name}: a pencil move {one:.1f} and {many:.1f} ms, {many / one:.2f}x; New Frame {new_frame:.0f} ms")
    return met


def sprite(folder):
    project, source = saved(layered_sheet(256, 25, 20, 40, 32, held=10), folder / "big.loom"), folder / "big.aseprite"
    command("export", project, "-o", source, "--replace")
    for name, arguments in {
        "opening": ("info", source),
        "opening and saving a project": ("export", source, "-o", folder / "again.loom", "--replace"),
        "opening and writing Aseprite": ("export", source, "-o", folder / "again.aseprite", "--replace"),
    }.items():
        print("{}: {:.1f} s, {:.0f} MB".format(name, *command(*arguments)))
    window = painting_window([source])
    document, began = window.editor.document, time.process_time()
    for frame in list(document.frames.values())[:100]:
        cut_out(document, frame.rect)
    print(f"playing: {10 * (time.process_time() - began):.1f} ms to flatten a frame the first time it shows")
    for name, layer in (("a cel of its own", 1), ("a cel linked in 500 frames", 39)):
        window.editor.select(layer=layer)
        moves = pencil_ms(window, window.editor.tab)
        print(f"a pencil move on {name}: {np.median(moves):.1f} ms, 95% within {np.percentile(moves, 95):.1f}")
    window.shut_down()
    return True


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        os.environ |= {"XDG_CONFIG_HOME": place, "SPRITELOOM_STATE": place}
        prepare_application(application := QApplication([]))
        tune_interpreter(application)
        parts = [part for part in (memory, editing, sprite) if part.__name__ in sys.argv[1:] or not sys.argv[1:]]
        sys.exit(not all([part(Path(place)) for part in parts]))  # noqa: C419
