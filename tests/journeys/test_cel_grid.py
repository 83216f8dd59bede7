"""The timeline's grid of layers by steps, worked by mouse and keyboard."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QRegion
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from core.base.geometry import Rect, Size
from core.commands.cels import CelPlace, has_art
from core.commands.layers import group_layers
from core.commands.layout import new_sheet
from core.commands.palette_modes import to_indexed
from core.commands.pixels import cut_layer
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.document import Document
from core.model.grid import Grid
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from tests.core.sheets import COLOURS, layered
from tests.journeys.artist import ALT, CTRL, LEFT, NO_KEYS, RIGHT, SHIFT, pixels_of
from tests.journeys.timeline_hands import Hands
from widgets.common import settings
from widgets.session.tab import Tab

SIDE = 16
LETTERS = {colour: letter for letter, colour in COLOURS.items()}


def document_of(text):
    """A word for each layer, top first, and in it a letter for each frame: the colour of a square, or a dot."""
    layers = []
    for number, word in enumerate(reversed(text.split())):
        pixels = np.zeros((SIDE, SIDE * len(word), 4), np.uint8)
        for frame, letter in enumerate(word):
            pixels[4:8, frame * SIDE + 4 : frame * SIDE + 8] = COLOURS[letter]
        layers.append(Layer(f"L{number}", Plane.sparse(pixels, np.zeros(4, np.uint8))))
    frames = {id: Frame.standing(id, Rect(id * SIDE, 0, SIDE, SIDE)) for id in range(len(text.split()[0]))}
    walk = Animation("walk", tuple(Step(id, DEFAULT_DURATION) for id in frames))
    return Document(Sheet(tuple(layers)), frames=frames, animations=(walk,), grid=Grid(Size(SIDE, SIDE)))


class Animator(Hands):
    def __init__(self, artist, document):
        artist.window.documents.add(Tab(document_of(document) if isinstance(document, str) else document, "layered"))
        artist.window.playback.set_playing(False)
        artist.settle()
        super().__init__(artist)
        self.grid, self.heads = artist.find("Cels"), artist.find("Layers of the timeline")

    @property
    def text(self):
        """The current animation, as `document_of` takes it."""
        self.artist.settle()
        document = self.artist.document
        rects = [document.frames[id].rect for id in self.frames]
        cuts = ([cut_layer(document, n, rect) for rect in rects] for n in reversed(document.sheet.pixel_layers))
        return " ".join("".join(LETTERS[tuple(c.stored[5, 5])] if c.ink[5, 5] else "." for c in row) for row in cuts)

    @property
    def selected(self):
        return self.artist.editor.selection.layers, sorted(self.artist.editor.selection.steps)

    def marks(self, row, field):
        """The steps whose cels are drawn with this mark."""
        self.artist.settle()
        self.artist.wait(lambda: all(look.art is not None for look in self.grid.looks[row].values()))
        return sorted(step for step, look in self.grid.looks[row].items() if getattr(look, field))

    def on(self, row, step):
        return QPointF(self.grid.cel_rect(row, step).center())

    def drag(self, *cells, **options):
        self.artist.drag(self.grid, *(self.on(*cell) for cell in cells), **options)

    def click_head(self, row, part, modifiers=NO_KEYS):
        self.artist.drag(self.heads, self.heads.part_rect(row, part).center(), modifiers=modifiers)

    def choose_in_menu(self, widget, at, title):
        self.artist.drag(widget, at, button=RIGHT)
        at = at.toPoint()
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))
        menu = QApplication.activePopupWidget()
        [action] = [action for action in menu.actions() if action.text() == title]
        QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(action).center())
        self.artist.activate()
        self.artist.settle()

    def erase(self, step):
        """The middle of the square in the current layer."""
        rect = self.artist.document.frames[self.frames[step]].rect
        self.artist.keys("E")
        self.artist.stroke((rect.x + 5, rect.y + 5))


def test_a_layered_file_opens_unfolded_and_the_choice_is_remembered(artist):
    dock, folded = artist.window.timeline_dock, artist.window.timeline_dock.height()
    hands = Animator(artist, " ".join(["rgb."] * 30))
    assert artist.viewer.height() > dock.height() > folded
    assert 5 <= len(hands.grid.looks) < 10
    assert artist.find("Scroll the layers")
    assert hands.grid.mapTo(dock, QPoint()).x() == hands.track.mapTo(dock, QPoint()).x()

    artist.keys("Shift+T")
    artist.wait(lambda: dock.height() == folded)
    assert settings.TIMELINE_UNFOLDED.get() is False
    artist.window.documents.add(Tab(document_of("rg gb"), "another"))
    assert not hands.grid.isVisible()
    artist.click("Layers in the Timeline")
    assert hands.marks(0, "art") == [0, 1]
    assert settings.TIMELINE_UNFOLDED.get() is True


def test_clicks_drags_and_arrows_select(artist):
    hands = Animator(artist, "r..g .gb. bbbb")
    assert [hands.marks(row, "art") for row in range(3)] == [[0, 3], [1, 2], [0, 1, 2, 3]]
    hands.drag((1, 2))
    assert hands.selected == ([1], [2])
    assert hands.playback.step == 2
    hands.drag((0, 0), (1, 1))
    assert hands.selected == ([1, 2], [0, 1])
    hands.drag((2, 2), modifiers=SHIFT)
    assert hands.selected == ([0, 1, 2], [0, 1, 2])
    hands.drag((1, 1))
    hands.drag((2, 3), modifiers=CTRL)
    assert hands.selected == ([0, 1], [1, 3])
    assert hands.marks(2, "active") == [1, 3]
    hands.drag((2, 3), modifiers=CTRL)
    assert hands.selected == ([0, 1], [1])
    artist.keys("Home", "Up", "Right", "Shift+Right", "Shift+Up")
    assert hands.selected == ([1, 2], [1, 2])
    assert hands.grid.accessibleDescription() == "L2, frame 2: empty"
    artist.keys("Ctrl+A")
    assert hands.selected == ([0, 1, 2], [0, 1, 2, 3])
    artist.keys("Esc")
    assert hands.selected == ([2], [])


def test_heads_choose_hide_lock_and_fold(artist):
    hands = Animator(artist, group_layers(document_of("r... .g.. ..b."), [1, 2]))
    hands.click_head(3, "name")
    hands.click_head(2, "name", SHIFT)
    assert hands.selected[0] == [0, 2]
    hands.click_head(1, "eye")
    hands.click_head(1, "lock")
    assert [(not layer.visible, layer.locked) for layer in artist.document.sheet.layers].index((True, True)) == 3
    hands.drag((1, 0))
    artist.keys("Del")
    assert "locked" in artist.notices
    hands.click_head(1, "lock")

    hands.click_head(0, "fold")
    assert len(hands.grid.looks) == 2
    hands.drag((0, 0), (0, 1))
    hands.drag((0, 0), (1, 2))
    assert hands.text == "..r. ...g ..b.", "a folded group's cels move in their own layers"


def test_dragging_moves_or_copies_in_one_undo_step(artist):
    hands = Animator(artist, "rg.. b... ....")
    hands.drag((0, 0), (1, 1))
    before = pixels_of(hands.grid)
    artist.press(hands.grid, hands.on(0, 0))
    artist.move(hands.grid, hands.on(1, 2))
    changed = np.argwhere((pixels_of(hands.grid) != before).any(2))
    target = hands.grid.cel_rect(1, 2).united(hands.grid.cel_rect(2, 3))
    assert all(target.contains(x, y) for y, x in (changed.min(0).tolist(), changed.max(0).tolist()))
    artist.keys("Esc")
    artist.release(hands.grid, hands.on(1, 2))
    assert hands.text == "rg.. b... ...."

    hands.drag((0, 0), (2, 2))
    assert hands.text == ".... ..rg ..b."
    assert hands.selected == ([0, 1], [2, 3])
    hands.drag((1, 2), (1, 3), modifiers=ALT)
    assert hands.text == "..... ..rrg ..bb.", "a drop past the end adds a frame"
    artist.keys("Ctrl+Z", "Ctrl+Z")
    assert hands.text == "rg.. b... ...."


def test_a_drag_scrolls_both_ways_and_a_large_edit_leaves_the_ui_thread(artist):
    hands = Animator(artist, " ".join(["r" * 40] * 12))
    artist.press(hands.grid, hands.on(0, 0))
    artist.move(hands.grid, past := QPointF(hands.grid.width() + 200, hands.grid.height() + 60))
    artist.wait(lambda: hands.selected == (list(range(12)), list(range(40))))
    artist.release(hands.grid, past)
    assert hands.track.scale.scroll > 0 < hands.grid.rows.scroll_bar.value()
    artist.window.ui_actions["edit.delete"].trigger()
    assert artist.editor.pending(artist.editor.tab)
    assert set(hands.text) == set(". ")


def test_the_clipboard_takes_cels_or_steps_and_converts_between_tabs(artist):
    hands = Animator(artist, "rg.. b...")
    hands.drag((0, 0), (1, 1))
    artist.keys("Ctrl+X")
    assert hands.text == ".... ...."
    hands.drag((0, 2))
    artist.keys("Ctrl+V")
    assert hands.text == "..rg ..b."
    hands.drag((1, 0))
    artist.keys("Ctrl+V")
    assert "need 2 layers" in artist.notices

    hands = Animator(artist, to_indexed(document_of("mm mb")))
    hands.drag((0, 1))
    artist.keys("Ctrl+V")
    assert hands.text == "mrg mb."
    assert artist.document.sheet.palette

    hands.click_step(0)
    assert hands.marks(0, "active") == []
    artist.keys("Ctrl+C", "Ctrl+V")
    assert hands.text == "mmrg mmb."
    artist.keys("Del")
    assert hands.text == "mrg mb."


def test_linked_cels_are_marked_painted_together_and_unlinked(artist):
    hands = Animator(artist, "r... gbgb")
    hands.drag((0, 0), (0, 1))
    hands.drag((0, 3), modifiers=CTRL)
    hands.choose_in_menu(hands.grid, hands.on(0, 1), "Link Cels")
    assert hands.text == "rr.r gbgb"
    hands.drag((1, 0))
    plain = pixels_of(artist.viewer)
    hands.drag((0, 0))
    assert [hands.marks(0, mark) for mark in ("linked", "joins_right", "lit")] == [[0, 1, 3], [0], [1, 3]]
    marked = (pixels_of(artist.viewer) != plain).any(2)
    areas = [artist.viewer.viewport.rect(frame.rect).toRect() for frame in artist.document.frames.values()]
    assert [marked[a.top() : a.bottom(), a.left() + 3 : a.right() - 3].any() for a in areas[1:]] == [True, False, True]
    at = hands.on(0, 0).toPoint()
    QApplication.sendEvent(hands.grid, QHelpEvent(QEvent.Type.ToolTip, at, hands.grid.mapToGlobal(at)))
    assert "Linked to frames 1 and 3" in QToolTip.text()
    QToolTip.hideText()
    artist.wait(lambda: not QToolTip.isVisible())

    hands.choose_in_menu(hands.grid, hands.on(0, 3), "Unlink Cels")
    hands.erase(1)
    assert hands.text == "...r gbgb"


def test_aseprites_keys_reverse_and_duplicate(artist):
    hands = Animator(artist, "rgb .g.")
    hands.drag((0, 0), (0, 2))
    artist.keys("Alt+I")
    assert hands.text == "bgr .g."
    hands.drag((1, 1))
    artist.keys("Alt+M")
    artist.settle()
    artist.keys("Alt+D")
    assert hands.text == "bgr. .ggg"
    assert hands.marks(1, "linked") == [1, 2]
    hands.drag((0, 0))
    artist.keys("Alt+Shift+M")
    assert hands.text == "bbgr. ..ggg"
    assert (hands.marks(0, "linked"), hands.marks(1, "linked")) == ([0, 1], [2, 3])


@pytest.mark.parametrize("folded", [False, True])
def test_a_duplicated_step_is_marked_until_it_is_unlinked(artist, folded):
    hands = Animator(artist, "rg gb")
    if folded:
        artist.keys("Shift+T")
    hands.click_step(0)
    artist.keys("Ctrl+J")

    def card():
        artist.settle()
        area = hands.track.card_of(0)
        return pixels_of(hands.track)[area.top() : area.top() + 18, area.right() - 18 : area.right()]

    marked = card()
    if folded:
        hands.choose_in_menu(hands.track, hands.on_step(1), "Unlink Steps")
    else:
        assert hands.marks(1, "joins_right") == [0]
        hands.choose_in_menu(hands.grid, hands.on(0, 1), "Unlink Cels")
        assert (hands.marks(0, "linked"), hands.marks(1, "linked")) == ([], [0, 1])
    assert (card() != marked).any()
    hands.erase(1)
    assert hands.text == "r.g ggb"


def test_cel_properties_show_at_once_and_are_one_undo_step(artist):
    hands = Animator(artist, "rr gg")
    before = artist.document

    def fill(button):
        def answer(dialog):
            artist.type_into("Opacity", 40, then="Tab")
            artist.type_into("Z-index", -1, then="Tab")
            artist.type_into("Note", "<b>blink", then=None)
            assert artist.document.sheet.layers[1].cel(1).opacity == 102
            artist.click(button, dialog)

        return answer

    with artist.answering(fill("Cancel")):
        hands.double_click(hands.grid, hands.on(0, 1))
    assert artist.document is before
    with artist.answering(fill("OK")):
        artist.menu("cels.properties")
    assert hands.marks(0, "z_index") == hands.marks(0, "note") == [1]
    assert artist.document.sheet.layers[1].cel(1).user_data.text == "<b>blink"
    artist.keys("Ctrl+Z")
    assert artist.document is before


def test_a_stroke_repaints_only_the_cel_that_it_fills(artist):
    class Repaints(QObject):
        region = QRegion()

        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                self.region = self.region.united(event.region())
            return False

    hands = Animator(artist, "r... gggg")
    artist.keys("B")
    hands.drag((0, 1))
    artist.viewer.setFocus()
    assert hands.marks(0, "art") == [0]
    hands.grid.installEventFilter(repaints := Repaints())
    artist.stroke((SIDE + 2, 2), (SIDE + 6, 2))
    assert hands.marks(0, "art") == [0, 1]
    assert repaints.region.boundingRect() == hands.grid.cel_rect(0, 1)
    repaints.region = QRegion()
    artist.stroke((SIDE + 2, 4), (SIDE + 6, 4))
    assert repaints.region.isEmpty()


def test_a_sheet_with_no_steps_unfolds(artist):
    artist.window.documents.add(Tab(new_sheet(Size(8, 8), 1, 1).but(animations=()), "bare"))
    artist.keys("Shift+T")
    artist.drag(artist.find("Cels"), QPointF(40, 8))
    artist.keys("Right", "Ctrl+A", "Del")
    assert "Select a cel" in artist.notices


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_done_the_grid_shows_the_document_and_undo_restores_it(artist, seed):
    rng, start = random.Random(seed), layered(seed, *[(False, "mask"), (True, "key")][seed])
    hands = Animator(artist, start)
    keys = (
        "Del Ctrl+C Ctrl+X Ctrl+V Alt+I Alt+D Alt+M Alt+Shift+M Ctrl+Z Ctrl+Y Shift+Down Up Right PgDown Esc . Shift+N"
    )

    def anywhere():
        return QPointF(rng.uniform(-20, hands.grid.width() + 20), rng.uniform(-9, hands.grid.height() + 9))

    for _ in range(60):
        at, modifiers = anywhere(), rng.choice([NO_KEYS, NO_KEYS, CTRL, SHIFT, ALT])
        artist.drag(hands.grid, at, modifiers=modifiers)
        artist.press(hands.grid, at)
        artist.move(hands.grid, at := anywhere(), modifiers)
        artist.keys(*rng.sample(keys.split(), rng.randint(0, 1)))
        artist.release(hands.grid, at, modifiers)
        artist.keys(rng.choice(keys.split()))
        if rng.random() < 0.4:
            artist.window.ui_actions[rng.choice(["cels.link", "cels.unlink", "steps.unlink"])].trigger()
        artist.settle()
        for row in list(hands.grid.looks):
            number, drawn = hands.grid.rows.list[row].number, hands.marks(row, "art")
            places = {step: CelPlace(number, hands.frames[step]) for step in hands.grid.looks[row]}
            assert drawn == sorted(step for step, place in places.items() if has_art(artist.document, place))
    artist.editor.go_to(0)
    assert artist.document is start


def test_a_grid_that_cannot_show_every_layer_opens_on_the_top_one_whole(artist):
    document = document_of("rr " * 9)
    top = document.sheet.layers[-1]
    animator = Animator(artist, document.but(sheet=document.sheet.with_layer(8, top.but(visible=False))))
    artist.settle()
    assert animator.grid.rows.scroll_bar.maximum() > 0 and animator.grid.rows.top_of(0) == 0
