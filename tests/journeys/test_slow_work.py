"""What the artist does while slow work is under way, or before ending their typing, never costs them work."""

import itertools
import threading
from contextlib import contextmanager
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from core.base.geometry import Rect
from core.base.progress import Progress
from core.commands.jobs import put_job
from core.commands.layers import duplicate_layers
from core.imaging.region import Region
from core.importers import loom
from core.model.export_job import ExportJob
from core.sources import opening
from tests.journeys.artist import pixels_of


def write_sheet(path, side):
    """Past a side of 1024, commands leave the UI thread."""
    cell = np.pad(np.full((side // 4 - 8, side // 4 - 8, 4), 200, np.uint8), ((4, 4), (4, 4), (0, 0)))
    Image.fromarray(np.tile(cell, (4, 4, 1))).save(path)
    return path


@pytest.fixture
def large(artist, tmp_path):
    artist.drop(write_sheet(tmp_path / "large.png", 1280))
    return artist


@contextmanager
def held_up(artist, queue="commands", seconds=20):
    released = threading.Event()
    artist.editor.tasks.run("", lambda _: released.wait(seconds), lambda _: None, queue=queue)
    try:
        yield
    finally:
        released.set()
        artist.settle()


def steps(artist):
    history = artist.editor.tab.history
    return [state.label for state in history.states[1 : history.position + 1]]


def duplicate_slowly(artist):
    artist.editor.apply_slowly("Duplicate layer", lambda document: duplicate_layers(document, [0]))


def layer_names(document):
    return [layer.name for layer in document.sheet.layers]


def saved_as(artist, path):
    with artist.answering(path):
        artist.keys("Ctrl+S")
    return lambda: loom.read(path, Progress()).document


def test_undo_cancels_a_slow_command_and_leaves_the_edit_before_it(large):
    large.keys("B")
    large.stroke((50, 50), (90, 50))
    with held_up(large):
        duplicate_slowly(large)
        large.keys("Ctrl+Z")
    assert steps(large) == ["Pencil"]


def test_a_stroke_during_a_slow_command_is_kept_with_it(large):
    large.keys("B")
    with held_up(large):
        duplicate_slowly(large)
        large.stroke((50, 50), (90, 50))
    assert len(steps(large)) == len(large.document.sheet.layers) == 2


def test_a_slow_command_never_hits_another_layer_than_it_was_aimed_at(large):
    for _ in range(2):
        large.menu("layer.add")
        large.settle()
    large.menu("layer.below")
    with held_up(large):
        large.menu("layer.merge")
        large.menu("layer.raise")
    assert layer_names(large.document) == ["Layer 1", "Layer 3", "Layer 2"]
    assert "was not done" in large.notices


def test_commands_that_read_no_pixels_wait_for_nothing(large):
    with held_up(large):
        for id in ("add", "duplicate", "group", "ungroup", "lower", "delete"):
            large.menu(f"layer.{id}")
        assert len(steps(large)) == 6


def test_a_slow_cut_never_erases_what_it_did_not_copy(large):
    large.keys("M")
    large.window.paint_context.select_region(Region.of(Rect(0, 0, 1280, 900)))
    with held_up(large):
        large.keys("Ctrl+X")
        large.window.paint_context.select_region(Region.of(Rect(20, 1000, 50, 50)))
    assert steps(large) == []


def test_saving_waits_for_a_slow_command(large, tmp_path):
    on_disk = saved_as(large, tmp_path / "a.loom")
    with held_up(large, seconds=0.3):
        duplicate_slowly(large)
        large.keys("Ctrl+S")
    assert len(on_disk().sheet.layers) == 2


def test_a_file_that_arrives_under_a_dialog_does_not_get_its_command(artist, tmp_path):
    artist.drop(write_sheet(tmp_path / "a.png", 128))
    with held_up(artist, "opening"):
        artist.window.documents.open([write_sheet(tmp_path / "b.png", 64)])
        artist.menu("sheet.scale")
    QApplication.activeModalWidget().accept()
    artist.wait(lambda: len(artist.editor.tabs) == 2)
    assert [tab.document.sheet.size.w for tab in artist.editor.tabs] == [256, 64]


def test_typing_that_was_not_ended_is_saved_and_stays_in_its_own_document(artist, tmp_path):
    for name in "ab":
        artist.drop(write_sheet(tmp_path / f"{name}.png", 128))
    on_disk = saved_as(artist, tmp_path / "b.loom")
    artist.type_into("Duration", 250, then=None)
    artist.keys("Ctrl+S")
    artist.settle()
    assert on_disk().animations[0].steps[0].duration == Fraction(1, 4)
    artist.type_into("Duration", 500, then=None)
    artist.keys("Ctrl+Tab")
    artist.viewer.setFocus()
    assert [tab.document.animations[0].steps[0].duration * 1000 for tab in artist.editor.tabs] == [100, 500]


def test_quitting_finishes_an_export(artist, tmp_path):
    artist.drop(write_sheet(tmp_path / "a.png", 128))
    artist.editor.apply("Export", lambda document: put_job(document, ExportJob(tmp_path / "out.gif", "gif")))
    saved_as(artist, tmp_path / "a.loom")
    with held_up(artist, "exporting", seconds=0.3):
        artist.keys("Ctrl+Shift+X", "Ctrl+Q")
    assert (tmp_path / "out.gif").exists()


def test_a_sheet_seen_from_far_away_is_redrawn_whole_however_little_time_each_repaint_has(large, monkeypatch):
    large.viewer.set_viewport(large.viewer.viewport.zoomed(1 / 4, large.viewer.centre))
    large.viewer.shows_frames = False
    before = pixels_of(large.viewer)
    clock = itertools.count(step=0.01)
    monkeypatch.setattr("widgets.viewer.sheet_tiles.time", SimpleNamespace(perf_counter=lambda: next(clock)))
    large.menu("layer.show")
    large.wait(lambda: pixels_of(large.viewer).max() < before.max())
    large.keys("Ctrl+Z")
    large.wait(lambda: np.array_equal(pixels_of(large.viewer), before))


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_large_picture_shows_while_it_is_being_cut(artist, tmp_path, monkeypatch, cancelled):
    pixels = np.full((2048, 2048, 3), (255, 0, 255), np.uint8)
    pixels[900:1200, 900:1200] = 20, 200, 90
    Image.fromarray(pixels).save(path := tmp_path / "large.png")
    released, apply_options, before = threading.Event(), opening.apply_options, artist.document
    monkeypatch.setattr(opening, "apply_options", lambda *given: released.wait(20) and apply_options(*given))

    def shows(colour):
        return (pixels_of(artist.viewer) == colour).all(2).sum() > 1000

    artist.window.documents.open([path])
    artist.wait(lambda: shows((20, 200, 90)))
    assert shows((255, 0, 255)) and artist.document is before
    if cancelled:
        artist.editor.tasks.running[-1].cancel()
    released.set()
    artist.settle()
    assert not shows((255, 0, 255))
    assert shows((20, 200, 90)) == (artist.document is not before) == (not cancelled)
