"""Keys, commands and strokes in any order, some with the button still down. An exception in any slot fails the test."""

from random import Random

import pytest

from tests.core.sheets import picture, varied
from tests.journeys.artist import ALT, CTRL, LEFT, NO_KEYS, RIGHT, SHIFT
from widgets.session.tab import Tab

KEYS = (
    "B E G L U Shift+U I M M Q W V X A F ] [ Shift+F Shift+H Ctrl+R Ctrl+M Shift+N Shift+X Alt+N Alt+B Alt+Down , . "
    "Return Left Down Esc Del Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+J Ctrl+Shift+I Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+Tab Alt+3 "
    "Shift+B Shift+G Shift+L D Shift+D Ctrl+B"
)
COMMANDS = (
    "layer.merge layer.delete layer.lower layer.duplicate frame.make_unique frame.new_row frame.insert mask.grow "
    "mask.remove palette.add palette.remove palette.sort palette.to_rgba paint.in_frame paint.mirror_x view.keyed "
    "ink.blend ink.lock_alpha ink.replace pattern.checker pattern.two_colours brush.repeats view.tile_both view.tile_x"
)


@pytest.mark.parametrize("seed", range(2))
def test_nothing_breaks_and_all_of_it_undoes(artist, seed):
    random, viewer = Random(seed), artist.viewer
    kinds = [(random.random() < 0.5, random.choice(["alpha", "key", "outside", "mask"])) for _ in range(2)]
    tabs = {Tab(document := varied(seed, *kind), "Blots"): picture(document) for kind in kinds}
    for tab in tabs:
        artist.window.documents.add(tab)
    artist.panel(random.choice(["Palette", "Layers"]))

    def anywhere():
        return artist.on_sheet(random.randint(-3, 38), random.randint(-3, 22))

    def command():
        viewer.setFocus()
        if random.random() < 0.8:
            artist.keys(random.choice(KEYS.split()))
        else:
            artist.window.ui_actions[random.choice(COMMANDS.split())].trigger()

    for _ in range(90):
        command()
        held = random.choice([NO_KEYS, NO_KEYS, NO_KEYS, SHIFT, CTRL, ALT])
        artist.move(viewer, at := anywhere(), held)
        if random.random() < 0.6:
            artist.press(viewer, at, random.choice([LEFT, LEFT, RIGHT]), held)
            for _ in range(random.randrange(3)):
                artist.move(viewer, at := anywhere(), held)
                if random.random() < 0.15:
                    command()
            artist.release(viewer, at, held)
    artist.settle()
    assert sum(tab.history.position for tab in tabs) > 0
    for tab, first in tabs.items():
        artist.editor.switch_to(tab)
        artist.editor.go_to(0)
        assert (picture(tab.document) == first).all()
