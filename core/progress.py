"""How long work tells of its progress and learns that it is no longer wanted."""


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
