import numpy as np

from core.base.geometry import Point, Rect
from core.commands.layers import add_layer, delete_layers, duplicate_layers
from core.model.change import ChangeKind, change_between
from core.model.document import Document
from core.model.history import History
from core.model.sheet import Sheet


def blank(side=512):
    return Document(Sheet.of(np.zeros((side, side, 4), np.uint8)))


def dotted(document, x, value=255):
    layer = document.sheet.layers[0]
    plane = layer.plane.written(Point(x, 0), np.full((1, 1, 4), value, np.uint8))
    return document.but(sheet=document.sheet.but(layers=(layer.but(plane=plane),)))


def test_a_gesture_is_one_step_and_the_next_is_another():
    history = History(first := blank())
    for x in range(5):
        history.record("Pencil", dotted(history.document, x), gesture="stroke")
    stroked = history.document
    history.end_gesture()
    history.record("Pencil", dotted(stroked, 9), gesture="stroke")
    history.undo()
    assert history.document is stroked
    history.undo()
    assert history.document is first
    assert history.undo_label is None


def test_an_edit_after_undo_drops_only_what_was_undone():
    history = History(blank())
    for label in "abc":
        history.record(label, dotted(history.document, ord(label)), gesture=label)
    history.undo()
    history.record("d", dotted(history.document, 1), gesture="c")
    assert [state.label for state in history.states] == ["Open", "a", "b", "d"]


def test_the_oldest_steps_go_when_the_cap_is_reached_but_the_last_can_always_be_undone():
    history = History(blank(), max_bytes=60_000)
    for value in range(1, 20):
        history.record("Dot", dotted(history.document, 0, value))
    assert history.nbytes <= 60_000
    assert (history.position, history.dropped) == (3, 16)
    before = history.document
    history.record("Everything", blank())
    history.undo()
    assert history.document is before


def test_a_step_costs_only_the_memory_that_dropping_it_would_free():
    history = History(blank())

    def cost(command, *arguments):
        history.record("Step", command(history.document, *arguments))
        return history.states[-1].cost // 4096 * 4096

    assert cost(add_layer, 1) == cost(delete_layers, [1]) == 0
    assert cost(dotted, 0) == cost(duplicate_layers, [0]) == cost(delete_layers, [0]) == 0
    assert cost(dotted, 1) == 64 * 64 * 4
    assert cost(lambda _: blank()) == 512 * 512 * 4 + 64 * 64 * 4


def test_a_dot_costs_the_same_on_any_sheet_and_changes_only_its_neighbourhood():
    costs = []
    for side in (128, 2048):
        history = History(before := blank(side))
        history.record("Dot", dotted(before, 70))
        costs.append(history.nbytes)
        change = change_between(before, history.document)
        assert change.kinds == ChangeKind.PIXELS
        assert change.touches(Rect(70, 0, 1, 1))
        assert not change.touches(Rect(0, 100, side, 20))
    assert costs[0] == costs[1]


def test_a_gesture_that_is_taken_back_or_comes_to_nothing_keeps_what_could_be_redone():
    for take_back in (History.cancel_gesture, lambda history: history.record("Try", first, gesture="try")):
        history = History(first := blank())
        history.record("Dot", undone := dotted(first, 1))
        history.undo()
        for x in (2, 3):
            history.record("Try", dotted(first, x), gesture="try")
        assert history.redo_label is None
        take_back(history)
        assert history.document is first
        history.redo()
        assert history.document is undone and history.redo_label is None
