"""Drawing, repairing and cleaning up sheets, by mouse and keyboard, while the preview plays."""

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication

from core.base.progress import Progress
from core.commands.pixels import MASK
from core.importers import loom
from core.model.transparency import Key, Mask, OwnAlpha
from tests.core.sheets import picture, stored
from tests.journeys.artist import CTRL, RIGHT, SHIFT, pixels_of
from tests.journeys.painter import choose_colour, click_layer, new_sheet, shown_at, swatch

RED, BLUE, YELLOW, CLEAR = (220, 40, 40, 255), (30, 60, 210, 255), (250, 220, 10, 255), (0, 0, 0, 0)


def preview_shows(artist, colour):
    return (pixels_of(artist.window.preview.canvas) == colour[:3]).all(2).any()


def test_a_two_layer_four_frame_animation_from_blank(artist, tmp_path):
    new_sheet(artist, cell=16, columns=1)
    choose_colour(artist, RED)
    artist.keys("U")
    artist.stroke((4, 4), (11, 12))
    artist.keys("G")
    artist.stroke((7, 7))
    artist.keys("Alt+N", "Alt+N", "Alt+N")
    assert artist.document.sheet.size == (64, 16)
    artist.keys("V")
    artist.stroke((24, 8), (24, 7))
    artist.stroke((56, 8), (56, 9))
    artist.keys("Down")

    artist.keys("Shift+N")
    choose_colour(artist, BLUE)
    artist.keys("B", "A")
    artist.press(artist.viewer, artist.on_sheet(3, 2))
    artist.move(artist.viewer, artist.on_sheet(12, 2))
    artist.wait(lambda: preview_shows(artist, BLUE))  # with the button still down
    artist.release(artist.viewer, artist.on_sheet(12, 2))
    assert artist.window.playback.playing

    expected = np.zeros((16, 64, 4), np.uint8)
    for frame, bob in enumerate((0, -1, 0, 2)):
        expected[4 + bob : 13 + bob, frame * 16 + 4 : frame * 16 + 12] = RED
    assert (stored(artist.document, 0) == expected).all()
    for frame, bob in enumerate((0, -1, 0, 2)):
        expected[2 + bob, frame * 16 + 3 : frame * 16 + 13] = BLUE
    assert (picture(artist.document) == expected).all()
    assert [artist.document.frames[step.frame].rect.x for step in artist.editor.animation.steps] == [0, 16, 32, 48]

    with artist.answering(tmp_path / "hop.loom"):
        artist.keys("Ctrl+S")
    assert loom.read(tmp_path / "hop.loom", Progress()).document == artist.document
    artist.keys("Ctrl+Z")
    assert not stored(artist.document, 1).any()  # one stroke, in four frames, is one step


def test_an_edit_across_the_selected_frames(artist):
    new_sheet(artist, cell=16, columns=4)
    artist.keys("S")
    artist.stroke((20, 8), (40, 8))
    choose_colour(artist, YELLOW)
    artist.keys("G")
    artist.click("Across")
    artist.stroke((20, 3))
    assert [shown_at(artist, x, 9) for x in (8, 24, 40, 56)] == [CLEAR, YELLOW, YELLOW, CLEAR]

    choose_colour(artist, RED)
    artist.keys("A", "B")
    artist.stroke((2, 2), (3, 2))
    artist.keys("M")
    artist.stroke((1, 1), (5, 5))
    artist.keys("Ctrl+C", "Ctrl+D", "S")
    artist.stroke((40, 8), (56, 8))
    artist.keys("A", "Ctrl+V")
    assert [shown_at(artist, x, 2) for x in (19, 35, 36, 51)] == [YELLOW, RED, YELLOW, RED]


def test_repairing_a_mask(artist, tmp_path):
    sprite = np.zeros((16, 32, 3), np.uint8)
    sprite[4:12, 4:12] = sprite[4:12, 20:28] = RED[:3]
    sound = sprite.any(2)
    sprite[6, 6] = sprite[7:9, 22:24] = 0  # black eyes, which keying on black takes for holes
    sprite[1, 14] = (9, 9, 9)  # and a speck
    Image.fromarray(sprite).save(path := tmp_path / "blob_16x16.png")
    artist.drop(path)
    assert artist.document.transparency == Key.of((0, 0, 0))

    artist.keys("Ctrl+M")
    art = artist.document.sheet
    assert isinstance(artist.document.transparency, Mask)
    artist.stroke((6, 6))
    artist.stroke((14, 1), button=RIGHT)
    artist.menu("mask.fill_holes")
    assert ((stored(artist.document, MASK) > 0) == sound).all()
    assert artist.document.sheet is art
    assert shown_at(artist, 22, 7) == (0, 0, 0, 255)

    artist.menu("mask.shrink")
    assert np.count_nonzero(stored(artist.document, MASK)) == 2 * 6 * 6
    artist.keys("Ctrl+Z", "Ctrl+M")
    artist.stroke((5, 5))
    assert artist.document.sheet is not art  # back on the art


def test_focus_mode_holds_the_view_still_while_stepping(artist):
    def pivot_on_screen():
        frame = artist.document.frames[artist.window.paint_context.focus]
        assert artist.viewer.focus_rect == frame.rect
        return artist.viewer.viewport.point(frame.rect.x + frame.pivot.x, frame.rect.y + frame.pivot.y)

    overview = artist.viewer.viewport
    artist.keys("B")
    artist.stroke((60, 50))
    artist.keys("Shift+F")
    first, spot = artist.window.paint_context.focus, pivot_on_screen()
    assert artist.viewer.viewport.zoom >= 3 * overview.zoom
    assert artist.window.ui_actions["view.onion"].isChecked()
    artist.keys(".", ".")
    assert (artist.window.paint_context.focus, pivot_on_screen()) == (first + 2, spot)
    assert artist.window.playback.playing

    before, rect = picture(artist.document), artist.viewer.focus_rect
    artist.stroke((rect.x - 5, rect.y + 1), (rect.right + 5, rect.y + 1))
    assert np.argwhere((picture(artist.document) != before).any(2)).tolist() == [
        [rect.y + 1, x] for x in range(rect.x, rect.right)
    ]
    artist.keys("Shift+F")
    assert (artist.viewer.focus_rect, artist.viewer.viewport) == (None, overview)
    assert not artist.window.ui_actions["view.onion"].isChecked()


def test_working_with_layers(artist, tmp_path):
    new_sheet(artist, cell=8, columns=1)
    choose_colour(artist, RED)
    artist.stroke((0, 0), (7, 0))
    hair = np.zeros((8, 8, 4), np.uint8)
    hair[0, :4] = BLUE
    Image.fromarray(hair).save(tmp_path / "hair.png")
    artist.panel("Layers")
    with artist.answering(tmp_path / "hair.png"):
        artist.click("Add Sheet as Layer…")
    assert [layer.name for layer in artist.document.sheet.layers] == ["Layer 1", "hair"]
    assert (shown_at(artist, 0, 0), shown_at(artist, 7, 0)) == (BLUE, RED)

    for column, word in ((0, "hidden"), (1, "locked")):
        click_layer(artist, row=0, column=column)
        before = artist.document
        artist.stroke((3, 3))
        assert artist.document is before
        assert f"“hair” is {word}" in artist.notices
        click_layer(artist, row=0, column=column)

    artist.click("Lower Layer")
    assert (shown_at(artist, 0, 0), artist.editor.selection.layer) == (RED, 0)
    click_layer(artist, row=1, column=2)
    artist.find("Layer list").setFocus()
    artist.keys("F2")
    artist.type_into(QApplication.focusWidget(), "wig")
    artist.click("Raise Layer")
    artist.type_into("Layer opacity", 50)
    assert (artist.document.sheet.layers[1].name, artist.document.sheet.layers[1].opacity) == ("wig", 127)
    blended = picture(artist.document)
    artist.click("Merge Down")
    assert len(artist.document.sheet.layers) == 1
    assert (picture(artist.document) == blended).all()


def test_recolouring_live_is_one_step_and_merges_nothing(artist):
    new_sheet(artist, cell=8, columns=1)
    for x, colour in enumerate((BLUE, RED)):
        choose_colour(artist, colour)
        artist.stroke((x, 0))
    before = artist.document
    artist.click("Recolour")
    choose_colour(artist, BLUE)  # on the way
    choose_colour(artist, YELLOW)
    assert (shown_at(artist, 0, 0), shown_at(artist, 1, 0)) == (BLUE, YELLOW)
    artist.wait(lambda: preview_shows(artist, YELLOW))
    artist.wait(lambda: set(artist.find("Colours in use").colours) == {BLUE, YELLOW})
    artist.keys("Ctrl+Z")
    assert artist.document is before


def test_an_indexed_palette_is_edited_reordered_saved_and_loaded(artist, tmp_path):
    artist.panel("Palette")
    grid, before = artist.find("Palette colours"), picture(artist.document)
    colours = artist.document.sheet.palette
    artist.drag(grid, swatch(grid, 3), swatch(grid, 1), modifiers=CTRL)
    assert artist.document.sheet.palette[:4] == (colours[0], colours[3], colours[1], colours[2])
    artist.click("Sort Colours")
    assert (picture(artist.document) == before).all()

    with artist.answering(tmp_path / "pip.pal"):
        artist.click("Save Palette…")
    old = artist.document.sheet.palette[5]
    artist.drag(grid, swatch(grid, 5))
    artist.click("Recolour")
    choose_colour(artist, YELLOW)
    assert (picture(artist.document)[(before == old).all(2)] == YELLOW).all()
    with artist.answering(tmp_path / "pip.pal", "Swap"):
        artist.click("Load Palette…")
    assert (picture(artist.document) == before).all()

    artist.menu("palette.to_rgba")
    assert artist.document.sheet.palette is None
    with artist.answering("Convert"):
        artist.menu("palette.to_indexed")
    assert artist.document.sheet.palette
    assert (picture(artist.document) == before).all()
    (tmp_path / "bad.gpl").write_text("GIMP Palette\n1 2 x\n")
    with artist.answering(tmp_path / "bad.gpl"):
        artist.click("Load Palette…")
    assert "bad.gpl: line 2" in artist.notices


def test_a_clean_up_shows_what_it_will_do_and_cancelling_does_nothing(artist):
    new_sheet(artist, cell=8, columns=2)
    choose_colour(artist, RED)
    artist.stroke((3, 3))
    artist.stroke((11, 3))
    choose_colour(artist, BLUE)
    before = artist.document

    def look_then(button):
        def answer(dialog):
            artist.settle()
            assert [(pixels_of(artist.find(name)) == BLUE[:3]).all(2).any() for name in ("Before", "After")] == [0, 1]
            artist.click("Corners: Square")
            artist.settle()
            assert artist.find("Outcome").text() == "Pixels that change in this picture: 8."
            artist.click(button)

        return answer

    with artist.answering(look_then("Cancel")):
        artist.keys("Shift+O")
    assert artist.document is before
    with artist.answering(look_then("Apply")):
        artist.keys("Shift+O")
    outlined = picture(artist.document)
    assert np.count_nonzero(outlined[..., 3]) == 18

    for id, rule in (("alpha_to_key", Key), ("fringe", Key), ("key_to_alpha", OwnAlpha), ("bleed", OwnAlpha)):
        with artist.answering("Apply"):
            artist.menu(f"cleanup.{id}")
        assert isinstance(artist.document.transparency, rule)
        assert (picture(artist.document) == outlined).all()
    assert tuple(stored(artist.document)[1, 3]) == (*BLUE[:3], 0)
    with artist.answering("Apply"):
        artist.keys("Shift+R")  # the first colour becomes the second, which is clear
    assert np.count_nonzero(picture(artist.document)[..., 3]) == 2


def test_resizing_cells_laying_out_and_scaling(artist):
    def fill_in(button, **fields):
        def answer(dialog):
            for name, value in fields.items():
                artist.type_into(name.replace("_", " "), value, then=None)
            artist.settle()
            artist.click(button)

        return answer

    new_sheet(artist, cell=8, columns=2)
    choose_colour(artist, RED)
    artist.stroke((12, 7))
    with artist.answering(fill_in("Resize", Cell_width=12, Cell_height=10)):
        artist.menu("sheet.resize_cells")
    assert (artist.document.sheet.size, shown_at(artist, 18, 9)) == ((24, 10), RED)

    def one_column(dialog):
        artist.click("Order: In columns")
        fill_in("Lay Out", Columns=1)(dialog)

    with artist.answering(one_column):
        artist.menu("sheet.lay_out")
    with artist.answering("Scale"):
        artist.menu("sheet.scale")
    with artist.answering(fill_in("Extend", Left=2)):
        artist.menu("sheet.extend")
    assert (artist.document.sheet.size, shown_at(artist, 14, 39)) == ((26, 40), RED)
    assert artist.document.frames[1].pivot == (12, 20)


def test_a_shared_frame_is_made_unique_before_it_is_changed(artist):
    new_sheet(artist, cell=8, columns=1)
    choose_colour(artist, RED)
    artist.stroke((1, 1))
    artist.stroke((6, 1), modifiers=SHIFT)
    artist.menu("animation.duplicate")
    artist.menu("frame.make_unique")
    artist.viewer.setFocus()
    artist.keys("E")
    artist.stroke((9, 1))
    assert np.flatnonzero(picture(artist.document)[1, :, 3]).tolist() == [*range(1, 7), *range(10, 15)]
    artist.menu("frame.new_row")
    assert artist.document.frames[artist.editor.animation.steps[0].frame].rect == (0, 8, 8, 8)
