"""The whole path, in the real window at 1920x1080: simulate, compose and present.

python -m tests.benchmarks.stage [--minutes N]

Finds the largest crowd that holds 60 FPS, beside a pygame-ce loop of the same scene. Then runs 100,000 actors uncapped
for N minutes, timing menus and pencil strokes and watching memory (on Linux). With no display it starts Xvfb.
"""

import argparse
import os
import sys
import tempfile
import time
from bisect import bisect
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.sample import sample_document
from app.startup import open_window, prepare_application, tune_interpreter
from core.base.geometry import Size
from core.commands.stage import set_crowd
from core.commands.values import set_stage
from core.compositor.buffers import buffer_as_rgba
from core.compositor.cutout import cut_out
from core.importers.opening import OpenOptions
from core.model.blit import Blit, BlitMode
from core.model.stage import MAX_CROWD, Crowd, Fit
from core.stage.background import StageBackground
from core.stage.messages import StageDetails
from core.stage.simulation import Simulation
from tests.benchmarks.compositor import load_pygame, sdl_surface

SIZE, SECONDS, HOLDS = Size(1920, 1080), 1.5, 58.5
LADDER = [int(float(f"{count:.2g}")) for count in np.geomspace(1_000, MAX_CROWD, 31)]


def scene(count):
    document = sample_document()
    background, crowd = document.stage.background.but(fit=Fit.TILED), Crowd("walk", count=count)
    return set_stage(document, size=SIZE, background=background, blit=Blit(BlitMode.KEY), actors=(), crowd=crowd)


def largest(fps_of):
    """The last step of the ladder that holds; 0 if none does."""
    if fps_of(MAX_CROWD) >= HOLDS:
        return MAX_CROWD
    return [0, *LADDER][bisect(LADDER[:-1], False, key=lambda count: fps_of(count) < HOLDS)]


def pygame_fps(count):
    """It is given our simulation and sorting, and SDL's fastest path, and is never made to wait."""
    pygame, document = load_pygame(), scene(count)
    screen, simulation = pygame.display.set_mode(SIZE, pygame.NOFRAME), Simulation(document)
    behind = sdl_surface(buffer_as_rgba(StageBackground(document.stage.background, SIZE, None).at(0)), "copy", False)
    cutouts = [
        cut_out(document, pose.frame.rect).flipped(pose.step.flip_x, False) for pose in simulation.animations.poses
    ]
    sprites, times = [sdl_surface(cutout.keyed, "key", True) for cutout in cutouts], [time.perf_counter()]
    while len(times) < 5 or times[-1] < times[0] + SECONDS / 2:
        pygame.event.pump()
        simulation.advance(1)
        xs, ys, poses, _ = simulation.draw_list().T.tolist()
        screen.blit(behind, (0, 0))
        screen.fblits(zip(map(sprites.__getitem__, poses), zip(xs, ys, strict=True), strict=True))
        pygame.display.flip()
        times.append(time.perf_counter())
    return (len(times) - 3) / (times[-1] - times[2])


def wait(seconds):
    loop = QEventLoop()
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer, timeout=loop.quit)
    timer.start(round(seconds * 1000))
    loop.exec()


def window_rates(window, count):
    """Pictures composed and shown a second."""
    canvas, loop = window.preview.canvas, window.preview.loop
    window.editor.apply("Crowd", lambda document: set_crowd(document, count=count))
    while not (
        canvas.picture and isinstance(details := canvas.picture.details, StageDetails) and details.count == count
    ):
        wait(0.05)
    wait(0.3)
    before = np.array([loop.composed, canvas.shown, time.perf_counter()])
    wait(SECONDS)
    *pictures, seconds = np.array([loop.composed, canvas.shown, time.perf_counter()]) - before
    return pictures / seconds


def compare_crowds(window):
    results = []
    for through_gpu in "01":  # with a software driver SDL's default, the GPU, is much the slower
        os.environ["SDL_FRAMEBUFFER_ACCELERATION"] = through_gpu
        results.append((largest(pygame_fps), pygame_fps(MAX_CROWD)))
        load_pygame().display.quit()
    theirs, at_most = max(results)
    print(f"pygame-ce holds 60 FPS with {theirs:,} actors; with {MAX_CROWD:,} it shows {at_most:.1f} FPS")
    window.ui_actions["stage.full_screen"].trigger()
    for name in ("raster", "OpenGL"):
        window.preview.canvas.use_opengl(name == "OpenGL")
        if name == "raster" or window.preview.canvas.gl:
            ours = largest(lambda count: window_rates(window, count)[1])
            ratio = f", {ours / theirs:.1f}x pygame-ce" if theirs else ""
            shown = window_rates(window, MAX_CROWD)[1]
            print(f"{name} holds 60 FPS with {ours:,} actors{ratio}; with {MAX_CROWD:,} it shows {shown:.1f} FPS")
    window.preview.canvas.use_opengl(False)
    window.ui_actions["stage.full_screen"].trigger()


def resident_megabytes():
    statm = Path("/proc/self/statm")
    return int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6 if statm.exists() else np.nan


def endure(window, minutes):
    """Each delay runs from when the input was due until its result has been painted."""
    viewer, menu, rng = window.viewer, window.menus["Stage"], np.random.default_rng(0)

    def open_menu():
        menu.popup(QPoint(300, 60))
        menu.repaint()
        menu.hide()

    def stroke():
        before = window.editor.document
        QTest.mouseClick(viewer, Qt.MouseButton.LeftButton, pos=viewer.viewport.point(50.5, 49.5).toPoint())
        assert window.editor.document is not before
        viewer.repaint()

    def undo():
        window.editor.undo()
        viewer.repaint()

    window.ui_actions["tool.pencil"].trigger()
    window.ui_actions["stage.uncapped"].trigger()
    print(f"uncapped, {MAX_CROWD:,} actors: {window_rates(window, MAX_CROWD)[0]:.0f} pictures composed a second")
    delays, memory, end = {open_menu: [], stroke: [], undo: []}, [], time.perf_counter() + 60 * minutes
    while time.perf_counter() < end:
        for act, taken in delays.items():
            due = time.perf_counter() + (pause := rng.uniform(0.03, 0.07))
            wait(pause)
            act()
            taken.append(time.perf_counter() - due)
        memory.append(resident_megabytes())
    for act, taken in delays.items():
        print("  {}: p50 {:.0f} ms, p99 {:.0f} ms".format(act.__name__, *np.percentile(taken, (50, 99)) * 1000))
    fifths = ", ".join(f"{np.max(part):.0f}" for part in np.array_split(memory, 5))
    print(f"  peak MB resident in each fifth of {minutes:g} minutes: {fifths}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=0.15)
    parser.add_argument("--skip-crowds", action="store_true")
    arguments = parser.parse_args()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", *sys.orig_argv])
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, SPRITELOOM_STATE=home)

        application = QApplication([])
        tune_interpreter(application)
        prepare_application(application)
        window = open_window([], OpenOptions())
        window.editor.apply("Scene", lambda _: scene(1))
        window.ui_actions["stage.show"].trigger()
        if not arguments.skip_crowds:
            compare_crowds(window)
        endure(window, arguments.minutes)
        window.shut_down()


if __name__ == "__main__":
    main()
