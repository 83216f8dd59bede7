"""What an artist who comes from another pixel editor does without thinking."""

from fractions import Fraction

from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from core.base.geometry import Point, Rect
from tests.core.sheets import COLOURS, picture, text_of
from tests.journeys.artist import pixels_of
from tests.journeys.painter import choose_colour, new_sheet, shown_at, swatch

RED, GREEN, BLUE = (COLOURS[letter] for letter in "rgb")


def dot(artist, columns):
    """Blank frames of 4x4, and a red pixel at 1, 1 of the first."""
    new_sheet(artist, cell=4, columns=columns)
    choose_colour(artist, RED)
    artist.stroke((1, 1))


def test_nudging_after_a_new_frame_moves_the_copy_and_not_the_original(artist):
    dot(artist, columns=1)
    artist.keys("M")
    artist.stroke((0, 0), (1, 1))
    artist.keys("Alt+N", "Right", "Alt+N", "Right")
    assert text_of(artist.document).split()[1] == ".r.." + "..r." + "...r"


def test_the_selection_goes_to_a_frame_that_is_stepped_to_but_not_to_one_that_is_painted(artist):
    dot(artist, columns=3)
    pixels = artist.window.paint_context.pixels
    artist.keys("Return", "M")
    artist.stroke((0, 0), (1, 1))
    artist.keys(".")
    assert pixels.region.rect == Rect(4, 0, 2, 2)
    artist.keys("B")
    artist.stroke((8, 0))
    assert pixels.region.rect == Rect(4, 0, 2, 2)
    artist.keys("Ctrl+A", "Ctrl+A", ",")
    assert pixels.region.rect == artist.document.sheet.rect


def test_arrows_step_through_frames_and_layers_and_the_layer_is_named(artist):
    dot(artist, columns=3)
    artist.keys("Return")
    artist.stroke((0, 0))
    artist.keys("Shift+N", "Right", "Right", "Left")
    assert artist.window.paint_context.frame.rect.x == 4
    assert artist.find("Current layer").text() == "Layer 2"
    artist.keys("Down")
    assert artist.find("Current layer").text() == "Layer 1"
    before = artist.on_sheet(0, 0)
    artist.keys("Shift+Right")
    assert artist.on_sheet(0, 0).x() < before.x()


def test_a_colour_mixed_after_painting_does_not_recolour_the_sheet(artist):
    dot(artist, columns=1)
    artist.click("Recolour")
    choose_colour(artist, GREEN)
    artist.stroke((2, 2))
    choose_colour(artist, BLUE)
    assert shown_at(artist, 1, 1) == shown_at(artist, 2, 2) == GREEN


def test_replacing_a_colour_that_is_clicked_with_one_of_the_swatches(artist):
    dot(artist, columns=2)
    artist.stroke((6, 3))
    choose_colour(artist, BLUE)
    artist.stroke((2, 1))

    def fill_in(dialog):
        view = artist.find("Before")
        artist.wait(lambda: not view.drawn.isEmpty())
        artist.drag(view, view.drawn.topLeft() + QPointF(1.5, 1.5) * view.drawn.width() / 4)
        artist.click("To")
        popup = QApplication.activePopupWidget()
        grid = artist.find("Colours to choose from", popup)
        artist.drag(grid, swatch(grid, 7))
        popup.close()
        artist.click("Apply", dialog)

    with artist.answering(fill_in):
        artist.keys("Shift+R")
    assert shown_at(artist, 1, 1) == shown_at(artist, 6, 3) == artist.document.swatches[7]
    assert shown_at(artist, 2, 1) == BLUE


def test_bleeding_an_indexed_sheet_offers_to_convert_it(artist):
    before = picture(artist.document)
    artist.menu("cleanup.bleed")
    artist.click("Convert to RGBA")
    artist.settle()
    assert artist.document.sheet.palette is None
    assert (picture(artist.document) == before).all()


def test_undoing_a_recolouring_takes_back_the_colour_in_hand(artist):
    artist.panel("Palette")
    grid, palette = artist.find("Palette colours"), artist.document.sheet.palette
    artist.drag(grid, swatch(grid, 5))
    artist.click("Recolour")
    choose_colour(artist, BLUE)
    artist.keys("Ctrl+Z", "B")
    artist.stroke((3, 3))
    assert (artist.document.sheet.palette, shown_at(artist, 3, 3)) == (palette, palette[5])


def test_tool_keys_work_after_leaving_a_panel_that_had_the_focus(artist):
    artist.stroke((20, 20))
    artist.panel("Palette")
    artist.find("Hex colour").setFocus()
    artist.panel("Frame")
    artist.keys("B")
    assert artist.viewer.tool.id == "pencil"


def test_undo_and_redo_keep_the_artist_on_the_same_layer(artist):
    dot(artist, columns=1)
    artist.keys("Shift+N", "Down")
    layer = artist.find("Current layer")
    artist.menu("layer.raise")
    artist.keys("Ctrl+Z")
    assert layer.text() == "Layer 1"
    artist.keys("Ctrl+Y")
    assert layer.text() == "Layer 1"
    artist.keys("Down", "Shift+N", "Ctrl+Z")
    assert layer.text() == "Layer 2"
    artist.menu("layer.delete")
    artist.keys("Ctrl+Z")
    assert layer.text() == "Layer 2"
    artist.stroke((0, 0))
    artist.keys("Up", "Ctrl+Z")
    assert layer.text() == "Layer 1"


def test_undoing_a_new_frame_goes_back_to_the_frame_that_it_copied(artist):
    dot(artist, columns=3)
    artist.stroke((6, 2))
    artist.keys("Alt+N", "Ctrl+Z", "Alt+N")
    assert text_of(artist.document).split()[2] == "...." + "..r." + "..r." + "...."


def test_undoing_a_move_keeps_the_same_animation_and_step_selected(artist):
    artist.find("Animations").setFocus()
    name = artist.editor.animation.name
    artist.keys("Ctrl+Down", "Ctrl+Z")
    assert artist.editor.animation.name == name
    artist.find("Steps").setFocus()
    first, *others = artist.editor.animation.steps
    artist.keys("Home", "Ctrl+Right", "Ctrl+Z", "Del")
    assert first not in others and list(artist.editor.animation.steps) == others


def start_dragging_the_dot(artist):
    dot(artist, columns=1)
    artist.stroke((0, 3))
    artist.keys("M")
    artist.stroke((0, 0), (1, 1))
    artist.press(artist.viewer, artist.on_sheet(1, 1))
    artist.move(artist.viewer, artist.on_sheet(2, 1))


def finish_dragging(artist):
    artist.move(artist.viewer, artist.on_sheet(3, 1))
    artist.release(artist.viewer, artist.on_sheet(3, 1))


def test_escape_takes_back_a_drag_of_the_selection(artist):
    start_dragging_the_dot(artist)
    artist.keys("Escape")
    finish_dragging(artist)
    assert text_of(artist.document) == ".... .r.. .... r..."
    assert artist.window.paint_context.pixels.region.rect == Rect(0, 0, 2, 2)
    assert artist.editor.tab.history.undo_label == "Pencil"


def test_deselecting_during_a_drag_does_not_go_on_to_move_the_whole_frame(artist):
    start_dragging_the_dot(artist)
    artist.keys("Ctrl+D")
    finish_dragging(artist)
    assert text_of(artist.document) == ".... ..r. .... r..."


def test_a_drag_within_one_pixel_selects_it_and_a_click_selects_none(artist):
    dot(artist, columns=1)
    artist.keys("M")
    artist.stroke((0.7, 0.7), (1.3, 1.3))
    assert artist.window.paint_context.pixels.region.rect == Rect(1, 1, 1, 1)
    artist.stroke((3, 3))
    assert artist.window.paint_context.pixels.region is None


def test_stepping_while_it_plays_goes_on_from_the_painted_frame_and_brings_that_into_sight(artist):
    new_sheet(artist, cell=400, columns=8)
    playback = artist.window.playback
    artist.stroke((2100, 200))
    artist.keys("6")
    playback.seek(Fraction(0))
    artist.keys("Right")
    assert artist.window.paint_context.frame.rect.x == playback.frame.rect.x == 2400
    assert artist.viewer.visible_rect.contains(Point(2600, 200))


def test_a_click_that_slips_onto_the_next_swatch_does_not_reorder_the_palette(artist):
    artist.panel("Palette")
    grid, palette = artist.find("Palette colours"), artist.document.sheet.palette
    artist.drag(grid, grid.cell(3).topRight(), grid.cell(4).topLeft())
    artist.settle()
    assert artist.document.sheet.palette == palette


def test_the_first_stroke_on_an_indexed_sheet_adds_no_colour_to_it(artist, tmp_path):
    image = Image.new("P", (8, 8), 0)
    image.putpalette([255, 0, 255, 250, 240, 200, 60, 20, 10])
    image.paste(1, (2, 2, 6, 6))
    image.save(path := tmp_path / "indexed.png")
    artist.drop(path)
    palette = artist.document.sheet.palette
    artist.keys("B")
    artist.stroke((3, 3))
    assert (artist.document.sheet.palette, shown_at(artist, 3, 3)) == (palette, (60, 20, 10, 255))


def test_a_project_opens_on_its_top_layer_that_can_be_painted(artist, tmp_path):
    dot(artist, columns=1)
    artist.keys("Shift+N", "Shift+N", "Shift+X")
    with artist.answering(project := tmp_path / "sketch.loom"):
        artist.keys("Ctrl+S")
    artist.keys("Ctrl+W")
    artist.drop(project)
    assert artist.find("Current layer").text() == "Layer 2"


def test_home_and_end_go_to_the_ends_and_alt_c_takes_a_frame_out(artist):
    dot(artist, columns=4)
    context, ids = artist.window.paint_context, list(artist.document.frames)
    artist.keys("End")
    assert context.frame.id == ids[3]
    artist.keys("Left", "Alt+C")
    assert [step.frame for step in artist.document.animations[0].steps] == [ids[0], ids[1], ids[3]]
    assert context.frame.id == ids[1]
    artist.keys("Shift+F", "Home")
    assert context.focus == ids[0]


def test_a_shape_s_key_pressed_again_fills_it(artist):
    dot(artist, columns=2)
    artist.keys("U")
    artist.stroke((0, 0), (3, 3))
    artist.keys("U")
    artist.stroke((4, 0), (7, 3))
    assert text_of(artist.document).split()[2] == "r..r" + "rrrr"


def test_the_status_bar_follows_what_changes_under_a_resting_pointer(artist):
    dot(artist, columns=2)
    under = artist.find("Under the pointer")
    artist.stroke((2, 2), (2, 2))
    artist.keys("Ctrl+Z")
    artist.wait(lambda: under.text().startswith("2, 2") and "alpha 0" in under.text())
    artist.keys("Ctrl+Y")
    artist.wait(lambda: "#" + bytes(RED[:3]).hex() in under.text())


def test_a_whole_cel_s_outline_does_not_go_on_to_the_next_frame(artist):
    dot(artist, columns=2)
    artist.stroke((5, 1), (6, 1))
    artist.stroke((1, 1))
    for focus in ("Shift+F", "Shift+F"):
        artist.keys(focus, "Home", "Ctrl+T", "Down", ".", "Ctrl+T", "Down", "Return")
    assert text_of(artist.document).split() == ["........"] * 3 + [".r...rr."]


def test_a_ghost_follows_a_stroke_on_its_frame_and_the_undoing_of_it(artist):
    def seen():
        at = artist.on_sheet(6, 2).toPoint()
        return pixels_of(artist.viewer)[at.y(), at.x()].tolist()

    dot(artist, columns=2)
    artist.keys("F3")
    plain = seen()
    artist.stroke((2, 2))
    artist.wait(lambda: seen() != plain, timeout=5000)
    artist.keys("Ctrl+Z")
    artist.wait(lambda: seen() == plain, timeout=5000)
