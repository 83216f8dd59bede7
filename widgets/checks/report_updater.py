"""Keeps a report of the current document up to date, off the UI thread, while the Checks panel is visible."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from core.base.progress import Progress
from core.checks.finding import Finding, FindingKind
from core.model.document import Document
from widgets.common.controls import one_shot
from widgets.session.editor import QUICK_PIXELS, Editor
from widgets.session.tasks import LatestTask

if TYPE_CHECKING:
    from core.checks.report import Report

_QUIET_MS = 200  # after an edit, so that a stroke is checked once
QUEUE = "checks"


class ListedReport(NamedTuple):
    """A report, sorted for showing."""

    report: "Report"
    groups: dict[FindingKind, list[Finding]]
    boxes: NDArray[np.int64]  # x, y, w, h of each that is listed and has a place in a frame
    serious: int
    minor: int
    ignored: int


class ReportUpdater(QObject):
    changed = Signal()  # the listing, or whether it is being made

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self.listing: ListedReport | None = None  # of the current tab, though perhaps of an earlier state of it
        self._editor = editor
        self._active = self._everything = False
        self._checking = LatestTask()
        self._timer = one_shot(self, self.check, _QUIET_MS)
        editor.changed.connect(self._follow_change)
        editor.switched.connect(self._follow_tab)
        editor.tasks.changed.connect(self._follow_tasks)

    @property
    def current(self) -> bool:
        return self.listing is not None and self.listing.report.document is self._editor.document

    @property
    def busy(self) -> bool:
        return self._checking.task is not None or self._timer.isActive()

    def set_active(self, active: bool) -> None:
        self._active = active
        if active and not self.current:
            self.check()
        elif not active:
            self._stop()

    def show_everything(self, everything: bool) -> None:
        self._everything = everything
        self.check()

    def check(self) -> None:
        """Starts a check at once, without the delay that follows an edit."""
        self._stop()
        if not self._active:
            return
        document, everything = self._editor.document, self._everything
        earlier = self.listing.report if self.listing else None
        slow = earlier is None and document.sheet.size.w * document.sheet.size.h > QUICK_PIXELS
        task = self._editor.tasks.run(
            "Checking" if slow else "",
            lambda progress: _listed(document, earlier, everything, progress),
            self._done,
            queue=QUEUE,
        )
        self._checking.replace(task)
        self.changed.emit()

    def _stop(self) -> None:
        self._timer.stop()
        self._checking.cancel()

    def _done(self, listing: ListedReport) -> None:
        self.listing, self._checking.task = listing, None
        self.changed.emit()

    def _follow_change(self) -> None:
        if self._active:
            self._stop()
            self._timer.start()

    def _follow_tab(self) -> None:
        self.listing = None
        self._follow_change()
        self.changed.emit()

    def _follow_tasks(self) -> None:
        task = self._checking.task
        if task and task not in self._editor.tasks.running:  # cancelled from the status bar, or failed
            self._checking.task = None
            self.changed.emit()


def _listed(document: Document, earlier: "Report | None", everything: bool, progress: Progress) -> ListedReport:
    from core.checks.report import Report

    report = earlier if earlier and earlier.document is document else Report(document, progress, earlier)
    serious = [finding for finding in report.findings if not (finding.minor or finding.ignored)]
    shown = report.findings if everything else serious
    groups: dict[FindingKind, list[Finding]] = {}
    for finding in shown:
        groups.setdefault(finding.kind, []).append(finding)
    boxes = np.array([each.rect for each in shown if each.rect and each.frame is not None], np.int64).reshape(-1, 4)
    ignored = sum(finding.ignored for finding in report.findings)
    return ListedReport(report, groups, boxes, len(serious), len(report.findings) - len(serious) - ignored, ignored)
