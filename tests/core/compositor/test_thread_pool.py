import threading

import pytest

from core.compositor.thread_pool import THREADS, share

pytestmark = pytest.mark.skipif(THREADS < 2, reason="one core has no helpers")


def test_every_thread_joins_in_and_all_are_done_on_return():
    together, done = threading.Barrier(THREADS, timeout=10), []

    def work():
        together.wait()
        done.append(threading.get_ident())

    share(work, THREADS)
    assert len(set(done)) == THREADS


def test_a_helper_that_comes_too_late_does_nothing_and_serves_the_next_job():
    busy, release = threading.Barrier(THREADS + 1, timeout=10), threading.Event()

    def occupy():
        busy.wait()
        release.wait(10)

    other = threading.Thread(target=share, args=(occupy, THREADS))
    other.start()
    busy.wait()
    runs = []
    share(lambda: runs.append(1), THREADS)
    release.set()
    other.join()
    share(threading.Barrier(THREADS, timeout=10).wait, THREADS)
    assert runs == [1]
