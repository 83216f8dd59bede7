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
    """Collects the generations that are due, and freezes the survivors if that was slow, as with a long history."""
    due = [
        age for age, (count, limit) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)) if count > limit
    ]
    if due:
        began = time.thread_time()
        gc.collect(max(due))
        if time.thread_time() - began > _SLOW_SECONDS:
            gc.freeze()


def collect_all_if_away(state: Qt.ApplicationState) -> None:
    """Collects the frozen objects too, while the artist is in another program."""
    if state != Qt.ApplicationState.ApplicationActive:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
