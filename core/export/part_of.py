"""Progress of work that is made of parts."""

from core.progress import Progress


class PartOf(Progress):
    """The progress of one of several equal parts of some work."""

    def __init__(self, whole: Progress, number: int, count: int) -> None:
        super().__init__()
        self._whole, self._number, self._count = whole, number, count

    def report(self, done: float, total: float = 1) -> None:
        self._whole.report(self._number + (done / total if total else 0), self._count)
