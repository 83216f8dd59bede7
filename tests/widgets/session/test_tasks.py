import threading

import pytest
from PySide6.QtCore import QObject

from widgets.session.tasks import Tasks


@pytest.fixture
def tasks(qapp):
    tasks = Tasks(_owner := QObject())
    yield tasks
    tasks.shut_down()


@pytest.mark.parametrize(("queue", "overtaken"), [("commands", True), ("exporting", False)])
def test_only_a_command_goes_ahead_of_a_cancelled_one_that_is_still_at_work(tasks, qtbot, queue, overtaken):
    began, released, worked, done = threading.Event(), threading.Event(), [], []

    def stubborn(_):
        began.set()
        released.wait(20 if overtaken else 0.2)
        worked.append("cancelled")

    first = tasks.run("First", stubborn, lambda _: done.append("cancelled"), queue=queue)
    assert began.wait(20)
    tasks.run("Next", lambda _: worked.append("next"), lambda _: (done.append("next"), released.set()), queue=queue)
    first.cancel()
    qtbot.waitUntil(lambda: not tasks.running, timeout=30_000)
    assert worked == (["next", "cancelled"] if overtaken else ["cancelled", "next"])
    assert done == ["next"]


def test_commands_work_and_end_in_turn_though_one_between_is_cancelled(tasks, qtbot):
    worked, done = [], []

    def work(number):
        threading.Event().wait(0.1 if number == 0 else 0)
        worked.append(number)
        return number

    queued = [tasks.run("", lambda _, n=n: work(n), done.append, queue="commands") for n in range(4)]
    queued[1].cancel()
    qtbot.waitUntil(lambda: not tasks.running, timeout=30_000)
    assert done == [number for number in worked if number != 1] == [0, 2, 3]
