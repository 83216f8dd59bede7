"""The threads that help to draw. An executor's futures would cost as much as a small picture does."""

import threading
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue

from core.base.parallel import CORES

THREADS = min(4, CORES)  # more would only wait for memory

_jobs: SimpleQueue[tuple[Callable[[], None], threading.Lock]] = SimpleQueue()


def share(work: Callable[[], None], threads: int) -> None:
    """Run `work` here, and on up to `threads - 1` others if they wake in time. One run must be able to do it all."""
    turns = [threading.Lock() for _ in range(min(threads, THREADS) - 1)]
    for turn in turns:
        _start_helpers()
        _jobs.put((work, turn))
    try:
        work()
    finally:
        for turn in turns:
            turn.acquire()  # waits for a helper that has begun, and shuts out one that has not


@cache
def _start_helpers() -> None:
    for _ in range(THREADS - 1):
        threading.Thread(target=_help, name="compositor", daemon=True).start()


def _help() -> None:
    while True:
        _take_turn(*_jobs.get())


def _take_turn(work: Callable[[], None], turn: threading.Lock) -> None:
    if turn.acquire(blocking=False):
        try:
            work()
        finally:
            turn.release()
