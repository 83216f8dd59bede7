"""In-betweens and the onion skin, by mouse and keyboard."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from tests.core.commands.test_in_betweens import balls, corners, offsets
from tests.core.playback.test_onion import on_ground
from tests.journeys.artist import pixels_of
from widgets.session.tab import Tab


def show(artist, document):
    artist.window.documents.add(Tab(document, "ball"))
    artist.settle()
    artist.viewer.setFocus()
    artist.window.playback.seek(0, playing=False)


def open_dialog(artist, document):
    show(artist, document)
    artist.keys("Shift+I")
    return artist.window.findChild(QDialog, "in-betweens")


def drag_point(artist, at, by):
    """`at` is in the actor's pixels."""
    canvas = artist.window.preview.canvas
    artist.wait(lambda: artist.window.preview.loop.take().snapshot.document is artist.document)
    artist.qtbot.wait(50)
    transform, origin = canvas.transform(canvas.picture), QPointF(*canvas.picture.origin)
    start = origin + QPointF(*at)
    artist.drag(canvas, transform.map(start), transform.map(start + QPointF(*by)))


def test_a_ball_is_thrown_along_an_arc_in_one_undo_step(artist):
    dialog = open_dialog(artist, document := balls((0, 12), (16, 12)))
    assert corners(artist.document) == [(x, 12) for x in (0, 4, 8, 12, 16)]
    drag_point(artist, (-1, -7), (0, -7))
    QTest.keyClick(artist.window.preview.canvas, Qt.Key.Key_Up)
    artist.choose(artist.find("Easing", dialog), "Ease in")
    artist.click("Fill In", dialog)
    assert corners(artist.document) == [(0, 12), (1, 6), (4, 4), (9, 6), (16, 12)]
    artist.activate()
    artist.keys("Ctrl+Z")
    assert artist.document is document


def test_a_motion_is_pulled_out_of_a_still_pose(artist):
    dialog = open_dialog(artist, document := balls((4, 4), (4, 4)))
    artist.type_into(artist.find("New steps", dialog), 2, then="Tab")
    drag_point(artist, (0, 0), (6, -3))
    artist.click("Fill In", dialog)
    assert offsets(artist.document) == [(0, 0), (2, -1), (4, -2), (6, -3)]
    assert artist.document.sheet is document.sheet


def test_cancel_leaves_no_trace(artist):
    dialog = open_dialog(artist, document := balls((0, 12), (16, 12)))
    artist.type_into(artist.find("New steps", dialog), 0, then="Tab")
    assert "no steps between" in artist.find("Problem", dialog).text()
    artist.type_into(artist.find("New steps", dialog), 5, then="Tab")
    assert len(artist.editor.steps) == 7
    artist.click("Cancel", dialog)
    assert artist.document is document and len(artist.editor.tab.history.states) == 1


def test_painting_meanwhile_keeps_both_the_in_betweens_and_the_paint(artist):
    open_dialog(artist, balls((0, 12), (16, 12)))
    artist.activate()
    artist.viewer.setFocus()
    artist.keys("B")
    artist.stroke((0, 2))
    assert corners(artist.document)[:2] == [(0, 2), (4, 12)]
    assert not any(dialog.isVisible() for dialog in artist.window.findChildren(QDialog))


def test_onion_skin_leaves_an_opaque_sprite_as_it_is_until_it_is_put_in_front(artist):
    document, current, other = on_ground("flat")
    show(artist, document)

    def seen():
        shown = pixels_of(artist.viewer)
        spots = [[artist.on_sheet(x, y).toPoint() for x in range(32)] for y in range(32)]
        return np.array([[shown[at.y(), at.x()] for at in row] for row in spots])

    plain = seen()
    artist.keys("F3")
    assert np.array_equal((seen() != plain).any(2), other & ~current)
    menu = artist.find("Onion skin settings").menu()
    menu.popup(QPoint(0, 0))
    artist.click("In front of the art", menu)
    menu.close()
    assert (seen() != plain).any(2)[current].any()
