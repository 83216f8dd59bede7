"""How long work tells of its progress and learns that it is no longer wanted."""

from collections.abc import Collection, Iterator
from typing import TypeVar

Item = TypeVar("Item")


class Cancelled(Exception):
    """The user gave up on the work."""


class Progress:
    """Written by the worker and polled by the window, so neither waits for the other."""

    def __init__(self) -> None:
        self.fraction: float | None = None
        self.cancelled = False

    def report(self, done: float, total: float = 1) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = done / total if total else None

    def through(self, items: Collection[Item]) -> Iterator[Item]:
        """The items, reporting before each."""
        for done, item in enumerate(items):
            self.report(done, len(items))
            yield item


class SubProgress(Progress):
    """The progress of one of several equal parts of some work."""

    def __init__(self, whole: Progress, number: int, count: int) -> None:
        super().__init__()
        self._whole, self._number, self._count = whole, number, count

    def report(self, done: float, total: float = 1) -> None:
        self._whole.report(self._number + (done / total if total else 0), self._count)
