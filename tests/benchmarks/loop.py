"""How punctual the game loop is at 60 Hz, beside a QTimer loop and an idle-handler loop, with the UI quiet and busy.

python -m tests.benchmarks.loop [SECONDS]

The game loop runs once for SECONDS (30), half of them busy; each other loop runs for a fifth of that, quiet and busy.
The frame changes at every tick. A change is late by the time from when it was due until a picture that has it is
composed, or is in the UI thread's hands. One that is passed over counts as late until the next picture.
Drift is how far the loop's time is from the wall's at the end, beyond what it was at the start. The other loops read
the clock, which is the best that they can do; the drift of a QTimer loop that counts its calls is given too.
"""

import sys
import time
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer

from app.startup import tune_interpreter
from core.base.geometry import Size
from core.compositor.buffers import new_buffer
from core.model.animation import Animation, Step
from core.playback.animation_scene import AnimationScene
from core.playback.scene import Snapshot
from core.playback.transport import Transport
from tests.core.figures import still
from widgets.preview.game_loop import GameLoop

RATE = 60
BUSY_MS, EVERY_MS = 40, 110  # the UI thread runs Python, which holds the interpreter's lock, for this much of the time
PRECISE = Qt.TimerType.PreciseTimer


class LoggedScene(AnimationScene):
    def __init__(self):
        super().__init__()
        self.log = []  # the wall's time and the loop's, for each picture

    def compose(self, snapshot, now, buffer_of):
        picture = super().compose(snapshot, now, buffer_of)
        self.log.append((time.perf_counter(), float(now)))
        return picture


def snapshot_to_play():
    steps = tuple(Step(frame, Fraction(1, RATE)) for frame in range(8))
    document = still(*[100] * 8).but(animations=(Animation("run", steps),))
    return Snapshot(document, 0, Transport(), Size(360, 200), ((80, 80, 80), (100, 100, 100)))


def run_ui(seconds, busy):
    def work():
        end = time.perf_counter() + BUSY_MS / 1000
        while time.perf_counter() < end:
            pass

    loop, worker = QEventLoop(), QTimer(timerType=PRECISE, interval=EVERY_MS, timeout=work)
    if busy:
        worker.start()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()
    worker.stop()


def lateness(log, start):
    """In milliseconds, for each tick that the log covers."""
    walls, ticks = np.array(log).T * [[1], [RATE]]
    ticks = ticks.round()
    due = np.arange(ticks[0] + 1, ticks[-1] + 1)
    return (walls[np.searchsorted(ticks, due)] - start - due / RATE) * 1000


def drift(log):
    """In ticks. The least gap in a second's pictures is the clock's own, with no lateness in it."""
    gaps = np.subtract(*np.array(log).T)
    return (gaps[-RATE:].min() - gaps[:RATE].min()) * RATE


def game_loop(snapshot, seconds):
    loop, scene, taken = GameLoop(None), LoggedScene(), []
    loop.published.connect(
        lambda: taken.append((time.perf_counter(), float(loop.take().time))), Qt.ConnectionType.QueuedConnection
    )
    loop.start()
    loop.show(scene, snapshot)
    run_ui(0.3, busy=False)
    start = time.perf_counter()  # the loop's clock starts a little after this, which counts against it
    snapshot = Snapshot(snapshot.document, 0, Transport(seeks=1), snapshot.viewport, snapshot.checker)
    loop.show(scene, snapshot)
    run_ui(0.1, busy=False)
    marks = [(len(scene.log), len(taken))]
    for busy in (False, True):
        run_ui(seconds / 2, busy)
        marks.append((len(scene.log), len(taken)))
    loop.stop()
    (composed, shown), first = zip(*marks, strict=True), marks[0][0]
    for name, log, at in (("game loop, composed", scene.log, composed), ("game loop, on the UI thread", taken, shown)):
        yield name, [lateness(log[a:b], start) for a, b in (at[:2], at[1:])], drift(scene.log[first:])


def ui_loop(snapshot, seconds, interval_ms):
    """An interval of 0 is Qt's idle handler."""
    results, calls, began = [], 0, time.perf_counter()
    scene, buffers = LoggedScene(), {}
    for busy in (False, True):
        scene.log, start, last = [], time.perf_counter(), -1

        def tick(start=start):
            nonlocal last, calls
            calls += 1
            if (due := int((time.perf_counter() - start) * RATE)) != last:
                last = due
                scene.compose(
                    snapshot, Fraction(due, RATE), lambda size: buffers.setdefault(size, new_buffer(size.h, size.w))
                )

        timer = QTimer(timerType=PRECISE, interval=interval_ms, timeout=tick)
        timer.start()
        run_ui(seconds, busy)
        timer.stop()
        results.append(lateness(scene.log, start))
    return results, drift(scene.log), (time.perf_counter() - began) * RATE - calls


def report(name, results, drifted, cpu):
    figures = "".join(f"{np.percentile(late, 50):8.2f}{np.percentile(late, 99):8.2f}" for late in results)
    print(f"{name:28}{figures}{drifted:9.3f}{cpu:7.0%}")


def main(seconds):
    tune_interpreter(QCoreApplication([]))
    snapshot = snapshot_to_play()
    AnimationScene().compose(snapshot, Fraction(0), lambda size: new_buffer(size.h, size.w))
    print(f"{'':28}{'quiet, ms':>16}{'busy, ms':>16}{'drift':>9}{'CPU':>7}")
    print(f"{'':28}{'p50':>8}{'p99':>8}{'p50':>8}{'p99':>8}{'ticks':>9}")
    began = time.process_time()
    for name, results, drifted in game_loop(snapshot, seconds):
        report(name, results, drifted, (time.process_time() - began) / seconds)
    for name, interval in (("QTimer loop", 1000 // RATE), ("idle-handler loop", 0)):
        began = time.process_time()
        results, drifted, counted = ui_loop(snapshot, seconds / 5, interval)
        report(name, results, drifted, (time.process_time() - began) / (seconds * 2 / 5))
        if interval:
            counting = counted
    print(f"CPU includes the busy UI's own {BUSY_MS / EVERY_MS / 2:.0%}.")
    print(f"A QTimer loop that counts its calls was {counting:+.0f} ticks behind after {seconds * 2 / 5:.0f} s.")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 30)
