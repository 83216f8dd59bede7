"""A character from a blank sheet to exported variants, by mouse and keyboard alone."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF

from tests.core.sheets import picture
from tests.journeys.artist import RIGHT
from tests.journeys.painter import choose_colour, new_sheet, swatch

CELL = 24
SKIN, EYE, BOOT, HAT, BLACK = (240, 200, 160), (30, 30, 90), (90, 60, 20), (0, 160, 0), (0, 0, 0)
SHADOW, LIGHT = (80, 0, 0), (240, 0, 0)
TEAMS = {"blue": (0, 0, 200), "gold": (220, 180, 0)}
BOBS = [(0, 0), (1, -1), (0, 1)]


def block(left, top, right, bottom, colour):
    return {(x, y): colour for x in range(left, right + 1) for y in range(top, bottom + 1)}


def moved(art, dx, dy):
    return {(x + dx, y + dy): colour for (x, y), colour in art.items()}


def outlined(art):
    return {(x + dx, y + dy): BLACK for x, y in art for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))} | art


def frames_of(pixels):
    """For each cell of a row, the colours of its pixels that show, by place."""
    cells = np.split(pixels, pixels.shape[1] // CELL, axis=1)
    return [{(x, y): tuple(cell[y, x, :3].tolist()) for y, x in np.argwhere(cell[..., 3]).tolist()} for cell in cells]


def shown(artist):
    artist.settle()
    return frames_of(picture(artist.document))


def paint(artist, colour, key, *points):
    choose_colour(artist, colour)
    artist.viewer.setFocus()
    artist.keys(key)
    artist.stroke(*points)


def choose_ink(artist, text):
    (menu := artist.find("Ink").menu()).popup(QPoint())
    artist.drag(menu, menu.actionGeometry(next(each for each in menu.actions() if each.text() == text)).center())


def make_ramp(artist):
    """Returns the middle one of three shades, and leaves it as the first colour."""
    choose_colour(artist, LIGHT)
    artist.viewer.setFocus()
    artist.keys("X")
    choose_colour(artist, SHADOW)

    def fill_in(_):
        artist.type_into("Colours", 3, then=None)
        artist.keys("Return")

    with artist.answering(fill_in):
        artist.menu("palette.ramp")
    grid = artist.find("Palette colours")
    dark, middle, light = (colour[:3] for colour in grid.colours[-3:])
    assert (dark, light) == (SHADOW, LIGHT) and dark[0] < middle[0] < light[0]
    return middle


def draw_and_shade_a_body(artist):
    cloth = make_ramp(artist)
    paint(artist, cloth, "U", (9, 12), (13, 16))
    artist.keys("G")
    artist.stroke((11, 14))
    assert shown(artist) == [block(9, 12, 13, 16, cloth)]
    grid = artist.find("Palette colours")
    artist.drag(grid, swatch(grid, len(grid.colours) - 3), swatch(grid, len(grid.colours) - 1))
    artist.keys("B")
    choose_ink(artist, "Shade Ink")
    artist.stroke((9, 10), (9, 18), (9, 10))
    artist.stroke((13, 10), (13, 18), button=RIGHT)
    choose_ink(artist, "Replace Ink")
    body = block(9, 12, 9, 16, SHADOW) | block(10, 12, 12, 16, cloth) | block(13, 12, 13, 16, LIGHT)
    assert shown(artist) == [body]
    return body


def draw_a_head(artist):
    paint(artist, SKIN, "U", (9, 6), (14, 10))
    artist.keys("G")
    artist.stroke((11, 8))
    paint(artist, EYE, "B", (13, 8))
    artist.stroke((9, 6), (9, 8))
    return block(9, 6, 14, 10, SKIN) | block(9, 6, 9, 8, EYE) | {(13, 8): EYE}


def kick(artist, left):
    """Turns the leg of the frame that begins at `left` a quarter, about its top pixel."""
    artist.keys("M")
    artist.stroke((left + 9, 17), (left + 14, 22))
    artist.keys("Ctrl+T")
    point = artist.viewer.viewport.point
    artist.drag(artist.viewer, point(left + 12, 20), point(left + 11.5, 17.5))
    artist.type_into("Angle", 90)
    artist.keys("Return", "Ctrl+D")


def add_variants(artist):
    def fill_in(_):
        for number, (name, colour) in enumerate(TEAMS.items()):
            if number:
                artist.click("New variant")
            artist.type_into("Variant name", name, then=None)
            artist.settle()
            view = artist.find("Variant picture")
            view.grab()
            artist.drag(view, view.drawn.topLeft() + QPointF(11.5, 4.5) * view.drawn.width() / CELL)
            artist.type_into("Hex colour", "#" + bytes(colour).hex())
        artist.click("OK")

    with artist.answering(fill_in):
        artist.keys("Alt+Shift+V")


def test_a_character_is_drawn_shaded_posed_hatted_outlined_and_exported_in_two_variants(artist, tmp_path):
    new_sheet(artist, CELL, columns=1)
    body, head = draw_and_shade_a_body(artist), draw_a_head(artist)
    paint(artist, BOOT, "B", (11, 17), (11, 21))
    artist.stroke((12, 21))
    leg = block(11, 17, 11, 21, BOOT) | {(12, 21): BOOT}
    artist.keys("Alt+N", "Alt+N", "Ctrl+0")
    assert shown(artist) == [body | head | leg] * 3

    kick(artist, CELL)
    bodies = [body | leg, body | block(11, 17, 15, 17, BOOT) | {(15, 16): BOOT}, body | leg]
    assert shown(artist) == [each | head for each in bodies]

    for left, keys in ((CELL, ["Right", "Up"]), (2 * CELL, ["Down"])):
        artist.stroke((left + 8, 5), (left + 15, 10))
        artist.keys(*keys, "Ctrl+D")
    figures = [each | moved(head, *bob) for each, bob in zip(bodies, BOBS, strict=True)]
    assert shown(artist) == figures

    artist.keys("Shift+N", "A")
    paint(artist, HAT, "B", (8, 5), (15, 5))
    artist.stroke((10, 4), (13, 4))
    artist.keys("A")

    def hatted(colour):
        hat = outlined(block(8, 5, 15, 5, colour) | block(10, 4, 13, 4, colour))
        return [figure | moved(hat, *bob) for figure, bob in zip(figures, BOBS, strict=True)]

    hat = block(8, 5, 15, 5, HAT) | block(10, 4, 13, 4, HAT)
    assert shown(artist) == [figure | moved(hat, *bob) for figure, bob in zip(figures, BOBS, strict=True)]

    def outline(_):
        artist.click("Outline")
        artist.click("OK")

    with artist.answering(outline):
        artist.keys("Alt+Shift+O")
    assert shown(artist) == hatted(HAT)

    add_variants(artist)
    assert shown(artist) == hatted(HAT)

    def export(_):
        artist.type_into("File", tmp_path / "hero.png", then="Tab")
        artist.click("A file for each variant")
        artist.settle()
        artist.click("Export")

    with artist.answering(export):
        artist.keys("Ctrl+E")
    for name, colour in {"plain": HAT, **TEAMS}.items():
        assert frames_of(np.asarray(Image.open(tmp_path / f"hero-{name}.png").convert("RGBA"))) == hatted(colour)
