"""Runs slow work off the UI thread and brings its result back."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal

from core.base.errors import Refusal
from core.base.progress import Cancelled, Progress

Result = TypeVar("Result")


@dataclass(eq=False)
class Task:
    label: str  # shown with its progress; empty for work that the artist need not hear of
    progress: Progress
    done: Callable[[Any], object]
    refused: Callable[[Refusal], object] | None
    must_finish: bool
    owner: object = None

    def cancel(self) -> None:
        """Its `done` will not be called."""
        self.progress.cancelled = not self.must_finish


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
        refused: Callable[[Refusal], object] | None = None,
        lane: str = "",
        must_finish: bool = False,
    ) -> Task:
        """`work` runs on another thread and must touch no widget. Tasks in one named `lane` run in turn."""
        task = Task(label, Progress(), done, refused, must_finish)
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1 if lane else 4, f"task {lane}")
        self.running.append(task)
        future = self._lanes[lane].submit(_unless_cancelled, work, task.progress)
        future.add_done_callback(lambda future: self._ended.emit(task, future))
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

    def _deliver(self, task: Task, future: "Future[Any]") -> None:
        task.label = ""  # `done` may ask a question, behind which no progress should show
        try:
            result = future.result()
            if not task.progress.cancelled:
                task.done(result)
        except Cancelled:
            pass
        except Refusal as refusal:
            if not task.progress.cancelled:
                (task.refused or self.refused.emit)(refusal)
        finally:
            self.running.remove(task)
            self.changed.emit()


def _unless_cancelled(work: Callable[[Progress], Result], progress: Progress) -> Result:
    if progress.cancelled:
        raise Cancelled
    return work(progress)
