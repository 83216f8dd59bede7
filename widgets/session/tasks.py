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

# Commands only work out a value, so the next need not wait for a cancelled one to notice. Other queues have one thread.
_THREADS = {"": 4, "commands": 2}


@dataclass(eq=False)
class Task:
    label: str  # shown with its progress; empty for work that the artist need not hear of
    progress: Progress
    done: Callable[[Any], object]
    failed: Callable[[UserError], object] | None
    must_finish: bool
    queue: str
    owner: object = None
    released: Event = field(default_factory=Event)  # it has ended or been cancelled

    def cancel(self) -> None:
        """Its `done` will not be called."""
        if not self.must_finish:
            self.progress.cancelled = True
            self.released.set()


class LatestTask:
    """Holds one task at a time, and cancels it when it is replaced."""

    def __init__(self) -> None:
        self.task: Task | None = None

    def replace(self, task: Task | None) -> None:
        if self.task:
            self.task.cancel()
        self.task = task

    def cancel(self) -> None:
        self.replace(None)


class Tasks(QObject):
    changed = Signal()  # a task began or ended
    failed = Signal(object)  # a UserError from a task that has no handler of its own
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._queues: dict[str, ThreadPoolExecutor] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        label: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        failed: Callable[[UserError], object] | None = None,
        queue: str = "",
        must_finish: bool = False,
    ) -> Task:
        """`work` runs on another thread and must touch no widget. Tasks in one named `queue` run in turn."""
        task = Task(label, Progress(), done, failed, must_finish, queue)
        ahead = [other.released for other in self.running if queue and other.queue == queue]
        if queue not in self._queues:
            self._queues[queue] = ThreadPoolExecutor(_THREADS.get(queue, 1), f"task {queue}")
        self.running.append(task)
        future = self._queues[queue].submit(_work_in_turn, work, task, ahead)
        future.add_done_callback(partial(self._end, task))
        self.changed.emit()
        return task

    def wait_for(self, task: Task) -> None:
        """Blocks until the task has ended. Meanwhile the window repaints but takes no input."""
        loop = QEventLoop()
        self.changed.connect(loop.quit)
        while task in self.running:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def shut_down(self) -> None:
        for task in self.running:
            task.cancel()
        for queue in self._queues.values():
            queue.shutdown()
        self._queues.clear()

    def _end(self, task: Task, future: "Future[Any]") -> None:
        self._ended.emit(task, future)
        task.released.set()  # only now, so that results arrive in turn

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
                (task.failed or self.failed.emit)(error)
        finally:
            self.running.remove(task)
            self.changed.emit()


def _work_in_turn(work: Callable[[Progress], Result], task: Task, ahead: list[Event]) -> Result:
    for released in ahead:
        released.wait()
    if task.progress.cancelled:
        raise Cancelled
    return work(task.progress)
