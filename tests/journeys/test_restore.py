"""An enlarged JPEG sheet becomes clean art that plays."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from core.compositor.cutout import cut_out
from tests.core.analysis.restoration.art import sheet
from tests.core.analysis.restoration.damage import colour_count, flattened, is_restored, resized
from tests.journeys.artist import pixels_of
from tests.journeys.test_export import open_dialog, press_export
from tests.journeys.test_pack import choose_file

ART = sheet(0, rows=1)
GREEN = 20, 230, 30


@pytest.fixture
def dirty(tmp_path):
    Image.fromarray(resized(flattened(ART, GREEN), 5.3)[..., :3]).save(path := tmp_path / "hero.jpg", quality=88)
    return path


def on_sheet(artist):
    return cut_out(artist.document, artist.document.sheet.rect).keyed


def is_playing(artist, frame):
    """Whether the preview shows this frame of the art."""
    canvas, art = artist.window.preview.canvas, ART[:, 24 * frame :][:, :24]
    picture, screen = canvas.picture, pixels_of(canvas)
    corner = canvas.transform(picture).map(QPointF(picture.origin.x - 12, picture.origin.y - 24))
    seen = screen[int(corner.y()) :: int(picture.zoom) or 1, int(corner.x()) :: int(picture.zoom) or 1][:24, :24]
    return seen.shape[:2] == (24, 24) and np.abs(seen.astype(int) - art[..., :3])[art[..., 3] > 0].max() <= 24


def test_an_enlarged_jpeg_is_restored_plays_and_gives_its_mask(artist, dirty):
    artist.drop(dirty)
    assert "enlarged 5.3× on a flat ground" in artist.notices
    assert (pixels_of(artist.find("Before")) != pixels_of(artist.find("After"))).any()
    as_opened = artist.document
    assert as_opened.sheet.size == (509, 127) and not artist.editor.tab.modified

    artist.click("Restore")
    artist.settle()
    assert is_restored(ART, on_sheet(artist))
    for frame in range(4):
        artist.wait(lambda frame=frame: is_playing(artist, frame))

    open_dialog(artist, "file.export_mask")
    artist.choose("Convention", "OR-AND: white figure")
    press_export(artist)
    assert np.array_equal(Image.open(dirty.with_name("hero-mask.png")).convert("L"), ART[..., 3])


def test_what_was_found_can_be_corrected_with_a_live_result_in_one_undo_step(artist, dirty):
    artist.drop(dirty)
    as_opened = artist.document
    artist.menu("sheet.restore")
    artist.settle()
    assert artist.find("Scale across").value() == pytest.approx(5.3, abs=0.02)
    found = pixels_of(artist.find("After"))

    artist.type_into("Colours", 3, then="Tab")
    artist.settle()
    assert "96×24 in 3 colours" in artist.find("Outcome").text()
    assert (pixels_of(artist.find("After")) != found).any()
    artist.type_into("Scale across", "2.65", then="Tab")
    artist.click("Ground: Keep")
    artist.settle()
    assert "192×48" in artist.find("Outcome").text() and artist.document is as_opened

    artist.click("Restore")
    artist.settle()
    stored = artist.document.sheet.layers[0].plane.read()
    assert stored.shape == (48, 192, 4) and stored[..., 3].all() and colour_count(stored) == 3
    artist.keys("Ctrl+Z")
    assert artist.document is as_opened


def test_clean_art_gets_no_offer_and_the_dialog_says_why(artist, tmp_path):
    Image.fromarray(flattened(ART, GREEN)).save(clean := tmp_path / "clean.png")
    artist.drop(clean)
    assert "This looks like" not in artist.notices
    artist.menu("sheet.restore")
    artist.settle()
    assert "No pixel grid" in artist.find("Problem").text()
    artist.click("Cancel")


def test_one_file_of_a_pack_is_restored_by_its_recipe(artist, dirty):
    Image.fromarray(sheet(1, rows=1)).save(dirty.with_name("idle.png"))
    artist.drop(dirty.parent)
    choose_file(artist, "hero.jpg")
    artist.click("Restore file")
    artist.wait(lambda: {frame.rect.size for frame in artist.document.frames.values()} == {(24, 24)})
    document = artist.document
    steps = next(each for each in document.animations if each.name == "hero").steps
    assert is_restored(ART, np.hstack([cut_out(document, document.frames[step.frame].rect).keyed for step in steps]))


def test_a_small_screen_cuts_nothing_off_the_dialog(artist):
    artist.menu("sample.restore")
    artist.settle()

    def look(dialog):
        dialog.resize(500, 300)
        after = artist.find("After", dialog)
        assert after.visibleRegion().boundingRect() == after.rect()
        dialog.reject()

    with artist.answering(look):
        artist.menu("sheet.restore")


@pytest.fixture
def shaky(tmp_path):
    """One figure with white eyes, pasted eight times by an unsteady hand onto white."""
    figure, art = ART[:, :24].copy(), np.zeros((34, 8 * 32, 4), np.uint8)
    figure[10:14, 10:14] = 255
    for number, (x, y) in enumerate([(4, 5), (7, 3), (2, 6), (6, 7), (3, 3), (7, 6), (1, 4), (5, 7)]):
        art[y : y + 24, 32 * number + x :][:, :24] = figure
    Image.fromarray(resized(flattened(art, (255, 255, 255)), 5.3)[..., :3]).save(path := tmp_path / "a.jpg", quality=90)
    return path


def test_other_suggestions_wait_for_the_offer_to_restore_and_go_when_it_makes_them_needless(artist, shaky):
    artist.drop(shaky)
    assert len(artist.window.notices.texts) == 1 and "enlarged" in artist.notices
    artist.click("Restore")
    artist.settle()
    assert "cleared there too" not in artist.notices and "unsure" not in artist.notices
    artist.keys("Ctrl+Z")
    assert "cleared there too" in artist.notices and "jitters" not in artist.notices


def test_the_offer_to_restore_goes_once_the_menu_has_done_it(artist, dirty):
    artist.drop(dirty)
    artist.menu("sheet.restore")
    artist.settle()
    artist.click("Restore")
    artist.settle()
    assert "enlarged" not in artist.notices


def test_restored_art_that_jitters_is_steadied_with_one_more_click(artist, shaky):
    def places():
        document = artist.document
        frames = document.frames.values()
        return {tuple(np.argwhere(cut_out(document, f.rect).ink).min(0)[::-1] - f.pivot) for f in frames}

    artist.drop(shaky)
    artist.click("Restore")
    artist.settle()
    assert len(places()) > 1
    artist.click("Steady")
    artist.settle()
    assert len(places()) == 1 and "jitters" not in artist.notices
