"""The Layers panel and the Layer menu, by mouse and keyboard."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.cli.main import main
from core.commands.layers import add_layer
from core.model.layer import BlendMode
from tests.core.sheets import picture
from tests.journeys.artist import ALT, CTRL, LEFT, NO_KEYS, SHIFT, pixels_of
from tests.journeys.painter import choose_colour, new_sheet, shown_at
from widgets.layers.row_model import EYE, LOCK, NAME, RowModel

RED, BLUE, GREY = (200, 0, 0, 255), (0, 0, 200, 255), (128, 128, 128, 255)


class Panel:
    def __init__(self, artist):
        self.artist, self.list = artist, artist.panel("Layers").list

    @property
    def rows(self):
        """Each row's name, after a dot for each group that holds it."""
        model = self.list.model()
        return " ".join("." * row.depth + model.layer(place).name for place, row in enumerate(model.rows))

    @property
    def selected(self):
        return " ".join(self.artist.document.sheet.layers[n].name for n in self.artist.editor.selection.layers)

    def layer(self, name):
        return next(layer for layer in self.artist.document.sheet.layers if layer.name == name)

    def at(self, name, column=NAME, down=0.5, x=None):
        row = self.rows.replace(".", "").split().index(name)
        area = self.list.visualRect(self.list.model().index(row, column))
        return QPoint(area.center().x() if x is None else area.x() + x, area.y() + int(area.height() * down))

    def click(self, name, column=NAME, modifiers=NO_KEYS, x=None):
        self.artist.drag(self.list.viewport(), self.at(name, column, x=x), modifiers=modifiers)

    def drag(self, name, to):
        self.artist.drag(self.list.viewport(), self.at(name), self.at(name) + QPoint(15, 0), to)

    def rename(self, name):
        self.list.setFocus()
        self.artist.keys("F2")
        self.artist.type_into("Layer name", name)
        self.artist.viewer.setFocus()

    def group(self, name, first, *others):
        self.click(first)
        for other in others:
            self.click(other, modifiers=CTRL)
        self.artist.keys("Ctrl+G")
        self.rename(name)


@pytest.fixture
def panel(artist):
    """Layers a to d on two frames: a has a red row, b a blue pixel on it and one off it, and c a grey one on it."""
    new_sheet(artist, cell=8, columns=2)
    artist.keys("B")
    for name, colour, strokes in (
        ("a", RED, [[(0, 0), (7, 0)]]),
        ("b", BLUE, [[(1, 0)], [(1, 3)]]),
        ("c", GREY, [[(2, 0)]]),
        ("d", GREY, []),
    ):
        if name != "a":
            artist.keys("Shift+N")
        choose_colour(artist, colour)
        for stroke in strokes:
            artist.stroke(*stroke)
        Panel(artist).rename(name)
    return Panel(artist)


def undo_steps(artist):
    return artist.editor.tab.history.position


def test_dragging_reorders_and_goes_into_and_out_of_groups(artist, panel):
    panel.group("g", "b", "c")
    assert panel.rows == "d g .c .b a"
    panel.drag("d", panel.at("g"))
    assert (panel.rows, panel.selected) == ("g .d .c .b a", "d")
    panel.drag("d", panel.at("b", down=0.9))
    assert panel.rows == "g .c .b .d a"
    panel.drag("c", panel.at("d", down=0.9, x=2))
    assert panel.rows == "g .b .d c a"
    panel.drag("g", panel.at("b", down=0.9))
    assert (panel.rows, artist.notices) == ("g .b .d c a", "")
    panel.click("b")
    panel.click("a", modifiers=CTRL)
    panel.drag("a", panel.at("g", down=0.1))
    assert (panel.rows, panel.selected) == ("b a g .d c", "a b")
    artist.keys("Ctrl+Z")
    assert (panel.rows, panel.selected) == ("g .b .d c a", "a b")


def test_escape_takes_a_drag_back(artist, panel):
    artist.press(panel.list.viewport(), panel.at("d"))
    artist.move(panel.list.viewport(), panel.at("b", down=0.9))
    artist.keys("Esc")
    artist.release(panel.list.viewport(), panel.at("b", down=0.9))
    assert panel.rows == "d c b a"


def test_folding_leaves_a_saved_document_saved_and_the_layer_current(artist, panel, tmp_path):
    panel.group("g", "b", "c")
    with artist.answering(tmp_path / "a.loom"):
        artist.keys("Ctrl+S")
    panel.click("b")
    steps = undo_steps(artist)
    panel.click("g", x=12)
    assert (panel.rows, panel.selected, undo_steps(artist), artist.editor.tab.modified) == ("d g a", "b", steps, False)
    artist.keys("Shift+E")
    assert panel.rows == "d g .c .b a"
    artist.keys("Shift+E", "Alt+Down")
    assert panel.selected == "a"
    artist.keys("Alt+Up")
    artist.stroke((4, 4))
    assert "“g” is a group; choose one of its layers" in artist.notices


def test_selected_layers_are_hidden_locked_copied_merged_and_deleted_together(artist, panel):
    look = picture(artist.document)
    panel.click("c")
    panel.click("a", modifiers=SHIFT)
    assert panel.selected == "a b c"
    panel.click("b", EYE)
    assert not picture(artist.document)[..., 3].any()
    panel.click("b", EYE)
    panel.click("a", LOCK)
    assert [layer.locked for layer in artist.document.sheet.layers] == [True, True, True, False]
    panel.click("a", LOCK)
    artist.click("Duplicate Layer")
    assert panel.selected == "a copy b copy c copy"
    artist.click("Delete Layer")
    assert panel.rows == "d c b a"
    panel.group("g", "a", "c")
    artist.keys("Ctrl+Shift+G")
    assert (panel.rows, panel.selected) == ("d c a b", "a c")
    artist.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    panel.click("b", modifiers=CTRL)
    artist.menu("layer.merge_selected")
    assert (panel.rows, panel.selected) == ("d a", "a")
    assert (picture(artist.document) == look).all()


def test_flattening_keeps_the_look_and_the_hidden_layers(artist, panel):
    panel.group("g", "b", "c")
    artist.type_into("Layer opacity", 50)
    panel.click("b", EYE)
    look, hidden = picture(artist.document), panel.layer("b").plane
    artist.menu("layer.flatten")
    assert (panel.rows, panel.selected, panel.layer("b").plane) == ("b a", "a", hidden)
    assert (picture(artist.document) == look).all()


def test_alt_click_shows_one_layer_and_then_the_rest_again(artist, panel):
    panel.click("b", EYE, ALT)
    assert (shown_at(artist, 0, 0)[3], shown_at(artist, 1, 0), panel.selected) == (0, BLUE, "d")
    panel.click("b", EYE, ALT)
    assert shown_at(artist, 0, 0) == RED


def test_blend_modes_and_clipping_show_at_once(artist, panel):
    panel.click("c")
    modes = artist.find("Blend mode")
    assert {modes.itemData(n) for n in range(modes.count())} - {None} == set(BlendMode) - {BlendMode.PASS_THROUGH}
    artist.choose("Blend mode", "Multiply")
    assert shown_at(artist, 2, 0) == (100, 0, 0, 255)
    panel.group("g", "c")
    assert (modes.currentText(), shown_at(artist, 2, 0)) == ("Pass Through", (100, 0, 0, 255))
    artist.choose("Blend mode", "Normal")
    assert shown_at(artist, 2, 0) == GREY
    panel.click("b")
    artist.menu("layer.clipped")
    assert (shown_at(artist, 1, 0), shown_at(artist, 1, 3)[3]) == (BLUE, 0)


@pytest.mark.parametrize("button", ["OK", "Cancel"])
def test_layer_properties_are_live_and_one_undo_step(artist, panel, button):
    panel.click("b")
    before, steps = artist.document, undo_steps(artist)

    def fill_in(dialog):
        artist.type_into("Layer name", "a", then=None)
        assert "already a layer" in artist.find("Problem").text()
        artist.type_into("Layer name", "hat", then=None)
        artist.click("Reference Layer")
        assert shown_at(artist, 1, 0) == RED
        artist.type_into("Layer opacity", 20, then=None)
        artist.type_into("Note", "<b>old", then=None)
        artist.find("Colour label").menu().actions()[1].trigger()
        artist.click(button)

    with artist.answering(fill_in):
        artist.keys("Shift+P")
    if button == "OK":
        hat = panel.layer("hat")
        assert (hat.reference, hat.opacity, hat.user_data.text, hat.user_data.colour[0]) == (True, 51, "<b>old", 232)
        artist.keys("Ctrl+Z")
    assert (artist.document, undo_steps(artist)) == (before, steps)


def test_the_list_by_keyboard_alone(artist, panel):
    panel.list.setFocus()
    artist.keys("Down", "Shift+Down", "Ctrl+G", "F2")
    artist.type_into(QApplication.focusWidget(), "g")
    artist.keys("Down", "Left", "Left")
    assert (panel.rows, panel.selected) == ("d g a", "g")
    artist.keys("Right", "Down", "Del")
    assert (panel.rows, panel.selected) == ("d g .b a", "b")
    artist.keys("Ctrl+A")
    assert panel.selected == "a g b d"


def test_a_double_click_renames_and_gives_the_keys_back_to_the_sheet(artist, panel):
    artist.viewer.setFocus()
    QTest.mouseDClick(panel.list.viewport(), LEFT, NO_KEYS, panel.at("b"))
    artist.type_into("Layer name", "a")
    assert "already a layer" in artist.find("Layer name").error
    artist.type_into("Layer name", "hat")
    assert (panel.rows, artist.viewer.hasFocus()) == ("d c hat a", True)


def test_the_selection_follows_its_layers_through_an_edit_from_elsewhere(artist, panel):
    panel.click("b")
    panel.click("d", modifiers=CTRL)
    artist.editor.apply("Reload", lambda document: add_layer(document, 0, "new"))
    assert panel.selected == "b d"
    artist.keys("Ctrl+Z")
    assert panel.selected == "b d"


def test_selected_layers_are_exported_to_a_file_of_their_own(artist, panel, tmp_path):
    panel.group("g", "b", "c")
    panel.click("b")

    def export(dialog):
        assert (dialog.job.layers, dialog.job.output.name.endswith("-g-b.png")) == (("g/b",), True)
        artist.type_into("File", tmp_path / "b.png", then=None)
        artist.settle()
        dialog.accept()

    with artist.answering(export):
        artist.menu("layer.export")
    assert np.argwhere(np.array(Image.open(tmp_path / "b.png").convert("RGBA"))[..., 3]).tolist() == [[0, 1], [3, 1]]


@pytest.mark.parametrize(("name", "pixels"), [("g/c", [[0, 2]]), ("g", [[0, 1], [0, 2], [3, 1]])])
def test_the_command_line_takes_a_path_or_a_group(artist, panel, tmp_path, name, pixels):
    panel.group("g", "b", "c")
    with artist.answering(tmp_path / "a.loom"):
        artist.keys("Ctrl+S")
    assert main(["export", str(tmp_path / "a.loom"), "-o", str(tmp_path / "a.png"), "--layer", name]) == 0
    assert np.argwhere(np.array(Image.open(tmp_path / "a.png").convert("RGBA"))[..., 3]).tolist() == pixels


def test_the_list_reads_only_the_rows_in_sight_and_nothing_during_a_stroke(artist, panel, monkeypatch):
    for _ in range(7):
        panel.list.setFocus()
        artist.keys("Ctrl+A")
        artist.menu("layer.duplicate")
    artist.keys("Alt+Up")
    read = set()
    monkeypatch.setattr("widgets.layers.row_painter._paint_name", lambda _, area, layer, hidden: read.add(layer.id))
    panel.list.grab()
    assert len(artist.document.sheet.layers) == 512
    assert 0 < len(read) < 30
    artist.stroke((4, 4))
    read.clear()
    monkeypatch.setattr(RowModel, "show_sheet", lambda *_: read.add("reset"))
    artist.stroke((4, 5), (5, 5), (6, 6))
    assert (read, shown_at(artist, 5, 5)) == (set(), GREY)


def test_the_move_tool_shows_the_art_that_is_kept_outside_the_frame(artist, panel):
    panel.click("a")
    artist.keys("V")
    artist.stroke((3, 0))
    artist.viewer.setFocus()
    artist.keys("Right", "Right", "Esc")
    assert (shown_at(artist, 0, 0)[3], shown_at(artist, 9, 0)[3]) == (0, 0)

    def redness():
        at = artist.on_sheet(9, 0).toPoint()
        red, _, blue = pixels_of(artist.viewer)[at.y(), at.x()].tolist()
        return red - blue

    assert 30 < redness() < 120
    artist.keys("B")
    assert redness() <= 0
