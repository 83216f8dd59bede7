"""Collects cyclic garbage on the UI thread alone, since a widget that is freed on another crashes Qt."""

import gc
import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

_INTERVAL_MS = 500
_SLOW_SECONDS = 0.01


def take_over_collecting(application: QApplication) -> None:
    gc.disable()
    timer = QTimer(application)
    timer.timeout.connect(collect_what_is_due)
    timer.start(_INTERVAL_MS)
    application.applicationStateChanged.connect(collect_all_if_away)


def collect_what_is_due() -> None:
    """What was slow to look through is set aside: a history of 16,000 frames would stall the window at every look."""
    due = [
        age for age, (count, limit) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)) if count > limit
    ]
    if due:
        began = time.thread_time()
        gc.collect(max(due))
        if time.thread_time() - began > _SLOW_SECONDS:
            gc.freeze()


def collect_all_if_away(state: Qt.ApplicationState) -> None:
    """What was set aside is looked through while the artist is in another program."""
    if state != Qt.ApplicationState.ApplicationActive:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
