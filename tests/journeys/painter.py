"""What the painting journeys do again and again."""

from core.base.geometry import Rect
from tests.core.sheets import picture


def new_sheet(artist, cell, columns, rows=1, colours="RGBA"):
    def fill_in(dialog):
        artist.click(f"Colours: {colours}")
        for name, value in {"Cell width": cell, "Cell height": cell, "Columns": columns, "Rows": rows}.items():
            artist.type_into(name, value, then=None)
        artist.keys("Return")

    with artist.answering(fill_in):
        artist.keys("Ctrl+N")


def choose_colour(artist, colour):
    artist.panel("Palette")
    artist.type_into("Hex colour", "#" + bytes(colour).hex())


def shown_at(artist, x, y):
    return tuple(picture(artist.document, Rect(x, y, 1, 1))[0, 0].tolist())


def swatch(grid, place):
    return grid.cell(place).center()


def click_layer(artist, row, column):
    layers = artist.find("Layer list")
    artist.drag(layers.viewport(), layers.visualRect(layers.model().index(row, column)).center())
