import gc
import itertools
import weakref
from types import SimpleNamespace

from PySide6.QtCore import Qt

from app import garbage_collection as collector


class Loop:
    def __init__(self):
        self.itself = self


def test_what_was_slow_to_look_through_is_freed_only_once_the_artist_is_away(monkeypatch):
    monkeypatch.setattr(collector, "time", SimpleNamespace(thread_time=itertools.count().__next__))
    gc.disable()
    try:
        loops = [Loop() for _ in range(2 * gc.get_threshold()[0])]
        first = weakref.ref(loops[0])
        collector.collect_what_is_due()
        del loops
        gc.collect()
        collector.collect_all_if_away(Qt.ApplicationState.ApplicationActive)
        assert first() is not None
        collector.collect_all_if_away(Qt.ApplicationState.ApplicationInactive)
        assert first() is None
    finally:
        gc.unfreeze()
        gc.enable()
