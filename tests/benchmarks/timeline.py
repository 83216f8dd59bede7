"""What the timeline costs with many steps and many animations, as a ratio to few, in the real window.

python -m tests.benchmarks.timeline

Each figure is the UI thread's CPU time for one event and all that follows: the command and every repaint. The ratio
for all threads adds the preview and autosave.
The track is at the zoom that it chooses, and scrolled half way.
"""

import os
import random
import tempfile
import time
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.startup import open_window, prepare_application, tune_interpreter
from core.base.geometry import Rect
from core.importers.opening import OpenOptions
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from widgets.session.tab import Tab
from widgets.timeline.animation_list import AnimationList
from widgets.timeline.track import Track

FRAMES, CELL, ACROSS = 16_000, 16, 128
ROUNDS, EVENTS = 5, 30
TARGET = 1.5
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def cpu_times():
    return np.array([time.thread_time(), time.process_time()])


def sheet_of_frames():
    pixels = np.random.default_rng(0).integers(0, 256, (FRAMES // ACROSS * CELL, ACROSS * CELL, 4), np.uint8)
    rects = (Rect(id % ACROSS * CELL, id // ACROSS * CELL, CELL, CELL) for id in range(FRAMES))
    return Document(Sheet.of(pixels), frames={id: Frame.standing(id, rect) for id, rect in enumerate(rects)})


def with_animations(document, count, length):
    rng = random.Random(1)
    durations = [Fraction(ms, 1000) for ms in (50, 83, 100, 120, 200)]
    steps = [Step(index % FRAMES, rng.choice(durations)) for index in range(count * length)]
    animations = (Animation(f"row {n}", tuple(steps[n * length : (n + 1) * length])) for n in range(count))
    return document.but(animations=tuple(animations))


def with_layers(document, count):
    """Sparse layers that share one set of tiles, with art in every frame."""
    plane = Plane.sparse(document.sheet.layers[0].plane.read() // 255 * 255, np.zeros(4, np.uint8))
    return document.but(sheet=Sheet(tuple(Layer(f"Layer {n}", plane) for n in range(count))))


class Bench(QObject):
    def __init__(self):
        super().__init__()
        self.paints = 0
        self.window = open_window([], OpenOptions())
        self.window.showNormal()
        self.window.resize(1366, 768)
        self.track, self.list = self.window.findChild(Track), self.window.findChild(AnimationList)
        for widget in (self.track, self.list.viewport()):
            widget.installEventFilter(self)
        while self.window.editor.tasks.running or self.window.preview.canvas.picture is None:
            QTest.qWait(50)

    def eventFilter(self, watched, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False

    def compare(self, title, few, many, gestures):
        editor, tabs = self.window.editor, [Tab(document, "bench") for document in (few, many)]
        editor.tabs += tabs
        print(title)
        for gesture in gestures:
            costs = [], []
            for _ in range(ROUNDS):
                for tab, cost in zip(tabs, costs, strict=True):
                    editor.switch_to(tab)
                    self.window.playback.set_playing(False)
                    self.window.viewer.fit(Rect(0, 0, 8 * CELL, 4 * CELL))
                    self.track.scroll_to(self.track.scroll_bar.maximum() / 2)
                    QTest.qWait(40)
                    began, self.paints = cpu_times(), 0
                    gesture()
                    cost.append((cpu_times() - began) / EVENTS * 1000)
                    assert self.paints >= 0.9 * EVENTS, "the window was not repainted, so the time means nothing"
                    editor.go_to(0)
            small, large = (np.median(cost, axis=0) for cost in costs)
            ui, process = large / small
            figures = f"{small[0]:6.2f} ms {large[0]:6.2f} ms   {ui:4.2f}x   all threads {process:4.2f}x"
            print(f"  {gesture.__name__:14} {figures}{'' if max(ui, process) <= TARGET else f'   over {TARGET}x'}")

    def scrolling(self):
        for _ in range(EVENTS):
            self.track.scroll_by(30)
            QApplication.processEvents()

    def swaying(self):
        """To and fro, which a short animation has room for."""
        for event in range(EVENTS):
            self.track.scroll_by(30 if event % 10 < 5 else -30)
            QApplication.processEvents()

    def playing(self):
        first = self.track.scale.seconds(20)
        for event in range(EVENTS):
            self.window.playback.seek(Fraction(first) + Fraction(event, 60), playing=False)
            QApplication.processEvents()

    def scrubbing(self):
        self._drag([QPointF(60 + 15 * event, 8) for event in range(EVENTS)])

    def retiming(self):
        """Every move changes the duration."""
        track = self.track
        edge, tick = track.edge_x(track.scale.gap_at(track.timing, 200)), track.scale.zoom / 60
        self._drag([QPointF(edge + tick * (event % 20), track.cards.center().y()) for event in range(EVENTS)])
        assert self.window.editor.tab.history.undo_label == "Retime steps"

    def list_scrolling(self):
        for event in range(EVENTS):
            self.list.verticalScrollBar().setValue(event)
            QApplication.processEvents()

    def choosing(self):
        for _ in range(EVENTS):
            QTest.keyClick(self.list, Qt.Key.Key_Down)
            QApplication.processEvents()
        self.window.editor.select(animation=0)

    def _drag(self, points):
        events = [(QEvent.Type.MouseButtonPress, points[0], LEFT, LEFT)]
        events += [(QEvent.Type.MouseMove, point, NONE, LEFT) for point in points]
        for kind, at, button, held in [*events, (QEvent.Type.MouseButtonRelease, points[-1], LEFT, NONE)]:
            QApplication.sendEvent(self.track, QMouseEvent(kind, at, at, button, held, Qt.KeyboardModifier.NoModifier))
            QApplication.processEvents()


def main(folder):
    os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
    prepare_application(application := QApplication([]))
    tune_interpreter(application)
    bench, document = Bench(), sheet_of_frames()
    few, many = (with_animations(document, 1, length) for length in (100, 10_000))
    bench.compare("100 steps, 10,000 steps", few, many, [bench.scrolling, bench.scrubbing, bench.retiming])
    few, many = (with_animations(document, count, 4) for count in (50, 4_000))
    bench.compare("50 animations, 4,000 animations", few, many, [bench.list_scrolling, bench.choosing, bench.retiming])
    few, many = (with_layers(with_animations(document, 1, steps), count) for count, steps in ((5, 20), (100, 10_000)))
    bench.compare("unfolded: 5 layers by 20 steps, 100 by 10,000", few, many, [bench.swaying, bench.playing])
    bench.window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
