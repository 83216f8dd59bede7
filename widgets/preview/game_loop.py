"""The game loop: owns the clock, the scene and the back buffers, and publishes only the newest picture."""

import threading
import time
from collections import deque
from dataclasses import dataclass
from fractions import Fraction

from PySide6.QtCore import QObject, QThread, Signal

from core.base.geometry import Size
from core.compositor.buffers import new_buffer
from core.imaging.pixels import Words
from core.playback.clock import TickClock
from core.playback.scene import Picture, Scene, Snapshot

KEPT_TIMES = 120


@dataclass(frozen=True)
class Published:
    picture: Picture
    snapshot: Snapshot
    time: Fraction


class GameLoop(QThread):
    published = Signal()  # answer it with `take`; no other is sent until then
    failed = Signal(object)  # an exception from the scene

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.composed = 0
        self.dropped = 0  # ticks that passed with no picture
        self.compose_times: deque[float] = deque(maxlen=KEPT_TIMES)  # in seconds; copy it before reading
        self.refresh_rate = 60.0  # of the screen: uncapped, no more pictures than this are offered a second
        self._signalled, self._next_offer = False, 0.0
        self._wake = threading.Condition()
        self._wanted: tuple[Scene, Snapshot] | None = None
        self._stopping = False
        self._newest: Published | None = None  # not yet taken
        self._on_screen: Published | None = None
        self._buffers: list[Words] = []

    def show(self, scene: Scene, snapshot: Snapshot) -> None:
        self._set_wanted((scene, snapshot))

    def suspend(self) -> None:
        """Stop the clock and use no CPU until the next `show`."""
        self._set_wanted(None)

    def take(self) -> Published | None:
        """The newest picture. Its buffer is not written until another has been taken."""
        with self._wake:
            self._signalled = False
            if self._newest:
                self._on_screen, self._newest = self._newest, None
            return self._on_screen

    def stop(self) -> None:
        with self._wake:
            self._stopping = True
            self._wake.notify()
        self.wait()

    def run(self) -> None:
        shown: tuple[Scene, Snapshot] | None = None
        owner: Scene | None = None  # of the buffers
        clock: TickClock | None = None  # while playing
        seeks, ticks, now = -1, 0, Fraction(0)
        while True:
            with self._wake:
                while self._wanted is shown and not self._stopping:
                    wait = clock.deadline(ticks + 1) - time.perf_counter_ns() if clock else None
                    if wait is not None and (wait <= 0 or (shown and shown[1].uncapped)):
                        break
                    self._wake.wait(None if wait is None else wait / 1e9)
                if self._stopping:
                    return
                shown = self._wanted
            if shown is None:
                clock = None
                continue
            scene, snapshot = shown
            if first := scene is not owner:
                owner, self._buffers = scene, []
            transport, rate = snapshot.transport, snapshot.document.stage.tick_rate
            if transport.seeks != seeks:
                seeks, now, clock = transport.seeks, transport.start, None
            if not transport.playing:
                clock = None
            elif clock is None or clock.rate != rate:
                clock, ticks = TickClock(rate, time.perf_counter_ns()), 0
            else:
                due = clock.ticks_at(time.perf_counter_ns())
                self.dropped += max(0, due - ticks - 1)
                now, ticks = now + (due - ticks) * transport.speed / rate, due
            try:
                began = time.perf_counter()
                picture = scene.compose(snapshot, now, self._free_buffer)
                self.compose_times.append(time.perf_counter() - began)
                self._publish(Published(picture, snapshot, now))
                if first and clock:  # getting ready, which may mean compiling, is no lateness
                    clock, ticks = TickClock(rate, time.perf_counter_ns()), 0
            except Exception as error:
                clock = None  # try again only when something changes
                self.failed.emit(error)

    def _set_wanted(self, wanted: tuple[Scene, Snapshot] | None) -> None:
        with self._wake:
            self._wanted = wanted
            self._wake.notify()

    def _free_buffer(self, size: Size) -> Words:
        with self._wake:
            busy = [published.picture.buffer for published in (self._newest, self._on_screen) if published]
        self._buffers = [buffer for buffer in self._buffers if buffer.shape == (size.h, size.w)]
        for buffer in self._buffers:
            if not any(buffer is other for other in busy):
                return buffer
        self._buffers.append(new_buffer(size.h, size.w))
        return self._buffers[-1]

    def _publish(self, published: Published) -> None:
        now, uncapped = time.perf_counter(), published.snapshot.uncapped and published.snapshot.transport.playing
        with self._wake:
            self._newest = published
            self.composed += 1
            if self._signalled or (uncapped and now < self._next_offer):
                return
            self._signalled, self._next_offer = True, max(now, self._next_offer + uncapped / self.refresh_rate)
        self.published.emit()
