"""Random mouse and keys, half-finished drags included, must never fault, and must all undo."""

import os
import random

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.journeys.artist import CTRL, NO_KEYS, SHIFT
from tests.journeys.timeline_hands import open_walk

KEYS = (
    "Left Right Shift+Right Ctrl+Left Ctrl+Right Up Down Home End Escape F2 Del Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+J "
    "Ctrl+Z Ctrl+Z Ctrl+Y Return , . < > Ctrl+L F3 F4 Shift+F4 F7 F8 PgUp PgDown P H S D"
)
ACTIONS = ("steps.", "animation.", "timeline.", "frame.align", "frame.add_box", "frame.copy_box", "frame.shrink_box")
TYPED = ("1", "3t", "0,1ms", "3600s", "7fps", "1/977s", "", "x")


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", "1"))))
def test_nothing_faults_and_everything_undoes(artist, tmp_path, seed):
    hands, rng = open_walk(artist, tmp_path), random.Random(seed)
    opened, actions = artist.document, artist.window.ui_actions
    ids = [id for id in actions.entries if id.startswith(ACTIONS)]
    artist.panel("Frame")

    def press_a_key():
        if isinstance(field := QApplication.focusWidget(), QLineEdit) and rng.random() < 0.7:
            artist.type_into(field, rng.choice(TYPED))
        else:
            artist.keys(rng.choice(KEYS.split()))

    def drag():
        places = hands.track, hands.track, hands.list.viewport(), artist.viewer, artist.window.preview.canvas
        widget, held = rng.choice(places), rng.choice([NO_KEYS, NO_KEYS, SHIFT, CTRL])
        start, end = (QPointF(rng.uniform(0, widget.width()), rng.uniform(0, widget.height())) for _ in range(2))
        if widget is hands.track and artist.editor.animation and rng.random() < 0.4:
            start = hands.on_edge(rng.randint(0, len(hands.frames)))
        if widget is artist.viewer and artist.viewer.tool.id == "select":
            end = start  # a drag of frames would wait for a real mouse
        artist.press(widget, start, modifiers=held)
        artist.move(widget, (start + end) / 2, held)
        if rng.random() < 0.3:
            press_a_key()
        artist.move(widget, end, held)
        artist.release(widget, end, held)

    def use_another_control():
        rng.choice(
            [
                lambda: artist.find("Direction").activated.emit(rng.randrange(4)),
                lambda: artist.find("Tick rate").activated.emit(rng.randrange(6)),
                lambda: artist.find("Repeat").setValue(rng.randrange(3)),
                lambda: hands.turn_wheel(QPointF(rng.uniform(0, 700), 5), rng.randint(-20, 20)),
                lambda: hands.drop_selected_frames(hands.track, QPointF(rng.uniform(0, 700), 50)),
            ]
        )()

    for _ in range(250):
        rng.choice([press_a_key, press_a_key, drag, use_another_control, lambda: actions[rng.choice(ids)].trigger()])()
    artist.settle()
    assert artist.editor.tab.history.position
    artist.editor.go_to(0)
    assert artist.document is opened
    hands.showing()
