"""Attachment points and collision polygons, by mouse and keyboard."""

import json

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from core.base.geometry import Point
from core.commands.points import put_points
from core.commands.values import set_animation
from core.model.animation import AttachmentPoint
from core.model.sheet import Sheet
from tests.core.sheets import picture
from tests.core.walkers import walk
from tests.journeys.artist import pixels_of
from widgets.session.tab import Tab

BOBS = [(0, 0), (1, -2), (-2, 1), (0, 2)]
TIP = (1, 254, 3)


def begin(artist, change=lambda document: document):
    document, true = walk(1, BOBS)
    artist.window.documents.add(Tab(change(document), "walk"))
    artist.settle()
    artist.window.playback.set_playing(False)
    artist.window.playback.show_step(0)
    artist.viewer.setFocus()
    return true


def hand(artist, id=0):
    return artist.document.frames[id].point("hand")


def shown(artist):
    """The preview's picture, once it is that of the latest change."""
    preview, playback = artist.window.preview, artist.window.playback

    def ready():
        snapshot = preview.loop.take().snapshot
        same = snapshot.document is artist.document and snapshot.view is playback.view
        return (
            same and snapshot.transport is playback.transport and preview.canvas.picture is preview.loop.take().picture
        )

    artist.wait(ready)
    return preview.canvas.picture


def in_preview(artist, x, y):
    """Where a place round the actor is in the canvas."""
    picture = shown(artist)
    return artist.window.preview.canvas.transform(picture).map(QPointF(picture.origin.x + x, picture.origin.y + y))


def choose_in_menu(menu, text):
    menu.popup(menu.pos())
    action = next(action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def test_a_point_is_placed_turned_typed_and_tracked_and_a_poor_match_is_put_right(artist):
    def without_the_last(document):
        pixels = picture(document).copy()
        pixels[document.frames[3].rect.slices] = 0
        return document.but(sheet=Sheet.of(pixels))

    true = begin(artist, without_the_last)
    artist.panel("Frame")
    artist.viewer.setFocus()
    artist.keys("J")
    at = artist.viewer.viewport.point(16, 8)
    artist.drag(artist.viewer, at)
    artist.drag(artist.viewer, at + QPointF(30, 0), at + QPointF(2, 40), modifiers=Qt.KeyboardModifier.ShiftModifier)
    artist.keys("Right")
    assert hand(artist) == AttachmentPoint("hand", Point(17, 8), 90)
    artist.type_into("Point angle", "-200")
    assert hand(artist).angle == 160

    artist.click("Track point")
    artist.settle()
    assert "2 of 3 frames" in artist.notices
    for id in (1, 2):
        assert hand(artist, id).moved(*artist.document.frames[id].rect.origin).at == true[id].pixel(Point(17, 8))
    artist.click("Go to the First")
    artist.wait(lambda: artist.editor.selection.frames == (3,), 2000)
    assert hand(artist, 3).unsure
    artist.type_into("Point Y", 3)
    assert not hand(artist, 3).unsure
    artist.viewer.setFocus()
    artist.keys("Del")
    assert hand(artist, 3) is None and len(artist.document.frames) == 4
    artist.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert [hand(artist, id) is None for id in range(4)] == [False, True, True, True]


def test_a_point_goes_where_it_is_clicked_in_the_preview_of_a_flipped_step(artist):
    def flipped(document):
        steps = tuple(step.but(flip_x=True, offset=Point(3, -2)) for step in document.animations[0].steps)
        return set_animation(document, 0, steps=steps)

    def placed():
        return artist.editor.steps[0].place_point(artist.document.frames[0], hand(artist))

    begin(artist, flipped)
    artist.keys("J")
    canvas = artist.window.preview.canvas
    artist.drag(canvas, in_preview(artist, 7, -12))
    assert placed().at == (7, -12)
    at = in_preview(artist, 7, -12)
    artist.drag(canvas, at - QPointF(30, 0), at + QPointF(30, -30))
    assert placed().angle == -45
    artist.press(canvas, at)
    artist.move(canvas, in_preview(artist, 2, -5))
    assert placed().at == (2, -5)
    QTest.keyClick(canvas, Qt.Key.Key_Escape)
    artist.release(canvas, at)
    assert placed().at == (7, -12)


def test_a_picture_and_another_document_hang_on_a_point(artist, tmp_path):
    def tips():
        picture = shown(artist)
        return (np.argwhere(picture.buffer & 0xFFFFFF == 0x01FE03)[:, ::-1] - picture.origin).tolist()

    sword = np.zeros((30, 4, 4), np.uint8)
    sword[:, 1:3], sword[0, 3] = (90, 90, 99, 255), (*TIP, 255)  # from its pivot, the tip's pixel is at (1, -30)
    Image.fromarray(sword).save(tmp_path / "sword.png")
    begin(artist, lambda document: put_points(document, {0: AttachmentPoint("hand", document.frames[0].pivot, 90.0)}))
    artist.panel("Frame")
    with artist.answering(tmp_path / "sword.png"):
        choose_in_menu(artist.find("Hang a sprite").menu(), "Picture or File…")
    assert tips() == [[29, 1]]
    artist.editor.apply("Flip", lambda d: set_animation(d, 0, steps=tuple(s.mirrored() for s in d.animations[0].steps)))
    assert tips() == [[-30, 1]]
    artist.click("Mirrored")
    assert tips() == [[29, 1]]
    choose_in_menu(artist.find("Hang a sprite").menu(), "Nothing")
    assert tips() == []

    host = artist.editor.tab
    artist.drop(tmp_path / "sword.png")
    other = artist.editor.tab
    artist.editor.switch_to(host)
    menu = artist.find("Hang a sprite").menu()
    menu.popup(menu.pos())
    submenu = [each for each in menu.findChildren(QMenu) if each.title() == "sword"][-1]
    choose_in_menu(submenu, other.document.animations[0].name)
    menu.close()
    assert len(tips()) == 1
    artist.editor.remove_tab(other)
    assert tips() == []


def test_polygons_show_over_the_preview_follow_the_tolerance_and_are_exported(artist, tmp_path):
    canvas = artist.window.preview.canvas

    def outline():
        return (pixels_of(canvas)[:-20, :, :3] == (0x38, 0xE1, 0xFF)).all(2)

    begin(artist)
    shown(artist)
    assert not outline().any()
    artist.keys("Shift+F7")
    artist.wait(lambda: outline().any())
    shown(artist)
    simple = outline()
    artist.find("Polygon tolerance").setFocus()
    artist.keys("Left", "Left", "Left", "Left")
    artist.wait(lambda: not np.array_equal(outline(), simple))
    exact = outline().sum()
    artist.click("Convex")
    artist.wait(lambda: outline().sum() > exact)

    artist.click("Export Collision Polygons…")
    dialog = next(each for each in artist.window.children() if hasattr(each, "preview") and hasattr(each, "job"))
    artist.type_into(artist.find("File", dialog), tmp_path / "shapes.json", then=None)
    artist.wait(lambda: not dialog.preview.working)
    artist.click("Export", dialog)
    artist.settle()
    pieces = [each["points"] for each in json.loads((tmp_path / "shapes.json").read_text())["frames"][0]["polygons"]]
    area = sum(a[0] * b[1] - a[1] * b[0] for ring in pieces for a, b in zip(ring, ring[1:] + ring[:1], strict=True)) / 2
    assert max(map(len, pieces)) <= 8 and area == (picture(artist.document)[:, :32, 3] > 0).sum()
