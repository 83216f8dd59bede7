"""Runs slow work off the UI thread and brings its result back."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal

from core.base.errors import UserError
from core.base.progress import Cancelled, Progress

Result = TypeVar("Result")

# Commands only work out a value, so the next need not wait for a cancelled one to notice. Other lanes have one thread.
_THREADS = {"": 4, "commands": 2}


@dataclass(eq=False)
class Task:
    label: str  # shown with its progress; empty for work that the artist need not hear of
    progress: Progress
    done: Callable[[Any], object]
    refused: Callable[[UserError], object] | None
    must_finish: bool
    lane: str
    owner: object = None
    gave_way: Event = field(default_factory=Event)  # it has ended or been cancelled

    def cancel(self) -> None:
        """Its `done` will not be called."""
        if not self.must_finish:
            self.progress.cancelled = True
            self.gave_way.set()


class Newest:
    """Holds the latest of a series of tasks, each of which makes the one before it pointless."""

    def __init__(self) -> None:
        self.task: Task | None = None

    def take(self, task: Task | None) -> None:
        if self.task:
            self.task.cancel()
        self.task = task

    def cancel(self) -> None:
        self.take(None)


class Tasks(QObject):
    changed = Signal()  # a task began or ended
    refused = Signal(object)  # a Refusal from a task that has no handler of its own
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._lanes: dict[str, ThreadPoolExecutor] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        label: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        refused: Callable[[UserError], object] | None = None,
        lane: str = "",
        must_finish: bool = False,
    ) -> Task:
        """`work` runs on another thread and must touch no widget. Tasks in one named `lane` run in turn."""
        task = Task(label, Progress(), done, refused, must_finish, lane)
        ahead = [other.gave_way for other in self.running if lane and other.lane == lane]
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(_THREADS.get(lane, 1), f"task {lane}")
        self.running.append(task)
        future = self._lanes[lane].submit(_work_in_turn, work, task, ahead)
        future.add_done_callback(partial(self._end, task))
        self.changed.emit()
        return task

    def wait_for(self, task: Task) -> None:
        """Keep the window painted, but deaf to input, until the task has ended."""
        loop = QEventLoop()
        self.changed.connect(loop.quit)
        while task in self.running:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def shut_down(self) -> None:
        for task in self.running:
            task.cancel()
        for lane in self._lanes.values():
            lane.shutdown()
        self._lanes.clear()

    def _end(self, task: Task, future: "Future[Any]") -> None:
        self._ended.emit(task, future)
        task.gave_way.set()  # only now, so that results arrive in turn

    def _deliver(self, task: Task, future: "Future[Any]") -> None:
        task.label = ""  # `done` may ask a question, behind which no progress should show
        try:
            result = future.result()
            if not task.progress.cancelled:
                task.done(result)
        except Cancelled:
            pass
        except UserError as error:
            if not task.progress.cancelled:
                (task.refused or self.refused.emit)(error)
        finally:
            self.running.remove(task)
            self.changed.emit()


def _work_in_turn(work: Callable[[Progress], Result], task: Task, ahead: list[Event]) -> Result:
    for gave_way in ahead:
        gave_way.wait()
    if task.progress.cancelled:
        raise Cancelled
    return work(task.progress)
