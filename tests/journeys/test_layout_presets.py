from tests.core.analysis.facing import LPC, MAKER, character, saved

WALKS = [f"walk {way}" for way in MAKER]


def names(artist):
    return [animation.name for animation in artist.document.animations]


def test_a_certain_layout_opens_named_and_can_be_changed(artist, tmp_path):
    artist.drop(saved(character((32, 32), MAKER, (0, 2, 4)), tmp_path / "$hero.png"))
    assert names(artist) == WALKS and artist.find("Standard layout").currentText() == "RPG Maker: one character"
    artist.choose("Standard layout", "4 directions: up, left, down, right")
    assert names(artist) == list(LPC)
    artist.choose("Standard layout", "LPC: universal sheet")
    assert names(artist) == list(LPC) and artist.find("Standard layout").currentText().startswith("4 directions")
    artist.choose("Standard layout", "Plain rows")
    assert names(artist) == ["row 1", "row 2", "row 3", "row 4"]
    artist.menu("edit.undo")
    assert names(artist) == list(LPC)


def test_a_likely_layout_is_offered_and_a_lost_side_is_mirrored(artist, tmp_path):
    artist.drop(saved(character((32, 32), MAKER, (0, 2, 4)), tmp_path / "hero.png"))
    artist.wait(lambda: "RPG Maker" in str(artist.notices))
    assert names(artist)[0] == "row 1"
    artist.click("Name Its Animations")
    assert names(artist) == WALKS
    artist.menu("animation.next")
    artist.menu("animation.delete")
    artist.menu("animation.mirror_all")
    assert names(artist) == ["walk down", "walk right", "walk left", "walk up"]
    assert "Added walk left." in str(artist.notices)
