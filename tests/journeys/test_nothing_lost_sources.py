"""A reload leaves what it did not bring, and Write Sheet Back says what it changes."""

import numpy as np
import pytest

from core.commands.layout import scale_down, scale_up
from tests.core.importers.samples import saved
from tests.core.importers.test_opening import figure
from tests.journeys.test_sources import art, shows

EXTRA = figure(20, size=16)


@pytest.fixture
def source(artist, tmp_path):
    artist.drop(path := saved(np.hstack(art(0)), tmp_path / "hero_strip4.png"))
    return path


def add_frame(artist, folder):
    with artist.answering(saved(EXTRA, folder / "extra.png")):
        artist.menu("file.add_frames")


def test_added_frames_outlive_every_reload(artist, source):
    add_frame(artist, source.parent)
    saved(np.hstack(art(4)), source)
    artist.wait(lambda: shows(artist, [*art(4), EXTRA]))
    saved(np.hstack(art(8)), source)
    artist.wait(lambda: shows(artist, [*art(8), EXTRA]))


def test_a_scaled_sheet_reloads_at_its_scale(artist, source):
    artist.editor.apply("Scale", lambda document: scale_down(document, 2))
    saved(np.hstack(art(4)), source)
    artist.keys("Ctrl+F5")
    artist.wait(lambda: shows(artist, [frame[::2, ::2] for frame in art(4)]))


def test_a_source_that_has_no_place_changes_nothing_and_opens_beside_the_sheet(artist, source, monkeypatch):
    monkeypatch.setattr("app.source_watch.PATIENCE_MS", 200)
    add_frame(artist, source.parent)
    before = artist.document
    saved(np.vstack([np.hstack(art(4)), np.hstack(art(8))]), source)
    artist.wait(lambda: "grown into" in artist.notices)
    artist.click("Open in New Tab")
    artist.wait(lambda: len(artist.editor.tabs) == 2)
    assert artist.editor.tabs[0].document is before and artist.document.sheet.size == (64, 32)


def test_a_new_size_is_said_first_and_the_link_goes_on_at_that_size(artist, source):
    artist.editor.apply("Scale", lambda document: scale_up(document, 2))

    def read_and_agree(dialog):
        assert "from 64x16 to 128x32" in dialog.text()
        next(button for button in dialog.buttons() if button.text() == "Write Anyway").click()

    with artist.answering(read_and_agree):
        artist.keys("Ctrl+Alt+S")
    artist.wait(lambda: "Wrote" in artist.notices)
    larger = [figure(seed, size=32) for seed in range(4)]
    saved(np.hstack(larger), source)
    artist.wait(lambda: shows(artist, larger))
