import numpy as np
import pytest

from core.commands.layers import add_layer, group_layers, rename_layer
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import OwnAlpha
from widgets.session.editor import Editor
from widgets.session.layer_edits import layer_rows, toggle_fold, toggle_layer, toggle_solo
from widgets.session.tab import Tab

BOTTOM, OUTER, INNER, B, C, TOP = range(6)


@pytest.fixture
def editor(qapp):
    document = Document(Sheet.of(np.zeros((4, 4, 4), np.uint8)), OwnAlpha(), {})
    for number, name in enumerate("bcd", 1):
        document = add_layer(document, number, name)
    return Editor(Tab(group_layers(group_layers(document, [1]), [1, 3]), "test"))


def shown(editor):
    return [number for number, layer in enumerate(editor.document.sheet.layers) if layer.visible]


def test_rows_are_top_first_without_the_members_of_folded_groups(editor):
    assert layer_rows(editor.document.sheet) == [(TOP, 0), (OUTER, 0), (C, 1), (INNER, 1), (B, 2), (BOTTOM, 0)]
    toggle_fold(editor, OUTER)
    assert layer_rows(editor.document.sheet) == [(TOP, 0), (OUTER, 0), (BOTTOM, 0)]


def test_folding_is_no_undo_step_and_no_modification(editor):
    editor.apply("Rename", lambda document: rename_layer(document, TOP, "hat"))
    toggle_fold(editor, INNER)
    assert editor.tab.modified
    editor.undo()
    assert editor.document.sheet.layers[INNER].collapsed
    assert not editor.tab.modified
    toggle_fold(editor, INNER)
    assert not editor.tab.modified
    assert editor.tab.history.redo_label == "Rename"


def test_a_switch_takes_the_selection_along_only_from_within_it(editor):
    editor.select(layer=TOP, other_layers=(C,))
    toggle_layer(editor, BOTTOM, "visible")
    assert shown(editor) == [OUTER, INNER, B, C, TOP]
    toggle_layer(editor, C, "visible")
    assert shown(editor) == [OUTER, INNER, B]


def test_solo_comes_back_to_what_was_shown(editor):
    toggle_layer(editor, BOTTOM, "visible")
    toggle_solo(editor, B)
    assert shown(editor) == [OUTER, INNER, B]
    toggle_solo(editor, TOP)
    assert shown(editor) == [TOP]
    toggle_solo(editor, TOP)
    assert shown(editor) == [OUTER, INNER, B, C, TOP]


def test_solo_forgets_what_was_shown_once_the_artist_has_chosen_again(editor):
    toggle_solo(editor, TOP)
    toggle_layer(editor, BOTTOM, "visible")
    toggle_solo(editor, TOP)
    toggle_solo(editor, TOP)
    assert shown(editor) == [BOTTOM, TOP]


def test_solo_keeps_what_a_layer_is_clipped_to(editor):
    toggle_layer(editor, C, "clipped")
    toggle_solo(editor, C)
    assert shown(editor) == [OUTER, INNER, B, C]
