"""Building a stage, and steering a character through its states, by mouse and keyboard."""

from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from core.base.geometry import Rect, Size
from core.base.progress import Progress
from core.compositor.buffers import buffer_as_rgba
from core.importers.loom.writing import ProjectEncoder
from core.model.blit import BlitMode
from core.model.stage import ActorState, Fit, Movement
from core.stage.messages import StageDetails
from tests.core.stage.blocks import SKY, block_at, blocks
from tests.journeys.artist import PATIENCE_MS, SHIFT, pixels_of
from widgets.stage.performance_overlay import PerformanceOverlay

NAMES = "Idle", "Walk_Right", "Walk_Up", "Attack", "Death", "spin"


class Stagehand:
    """Sees the stage only through the picture on the canvas."""

    def __init__(self, artist):
        self.artist, self.canvas = artist, artist.window.preview.canvas

    @property
    def details(self):
        return self.canvas.picture.details

    @property
    def picture(self):
        return buffer_as_rgba(self.canvas.picture.buffer)[..., :3]

    def catch_up(self):
        artist = self.artist
        artist.wait(lambda: isinstance(self.details, StageDetails), PATIENCE_MS)
        artist.wait(lambda: self.details.stage is artist.document.stage)

    def feet(self, index=0):
        return next(each.feet for each in self.details.actors if each.index == index)

    def showing(self):
        """The first actor's animation, and whether it is mirrored."""
        return block_at(self.picture, self.artist.document, self.feet())[::2] if self.details.actors else None

    def wait_to_show(self, *wanted):
        self.artist.wait(lambda: self.showing() == wanted)

    def at(self, x, y):
        return self.canvas.transform(self.canvas.picture).map(QPointF(x + 0.5, y + 0.5))

    def drag(self, *points, **options):
        self.artist.drag(self.canvas, *(self.at(*point) for point in points), **options)
        self.catch_up()

    def page(self, name):
        self.artist.click(f"Stage page: {name}")

    def pause(self):
        self.artist.window.playback.set_playing(False)
        self.artist.menu("stage.restart")
        self.artist.wait(lambda: self.details.tick == 0)

    def on_screen(self):
        """What is really there: unlike `grab`, this repaints nothing."""
        QApplication.processEvents()
        window, corner = self.canvas.window(), self.canvas.mapTo(self.canvas.window(), self.canvas.rect().topLeft())
        image = window.screen().grabWindow(window.winId()).toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
        return pixels[corner.y() :, corner.x() :, :3][: self.canvas.height(), : self.canvas.width()]


@pytest.fixture
def stage(artist, tmp_path):
    path = tmp_path / "hero.loom"
    path.write_bytes(ProjectEncoder().encode(blocks(*NAMES, duration=Fraction(1, 4)), path, Progress()))
    artist.drop(path)
    artist.click("Show: Stage")
    hand = Stagehand(artist)
    hand.catch_up()
    return hand


def test_a_character_is_steered_through_its_states(artist, stage):
    artist.click("Play-test")
    stage.catch_up()
    stage.wait_to_show("Idle", False)
    start = stage.feet()

    QTest.keyPress(QApplication.focusWidget(), Qt.Key.Key_Left)
    stage.wait_to_show("Walk_Right", True)
    artist.wait(lambda: stage.feet().x <= start.x - 4)
    QTest.keyRelease(stage.canvas, Qt.Key.Key_Left)
    stage.wait_to_show("Idle", True)
    assert stage.feet().y == start.y

    QTest.keyPress(stage.canvas, Qt.Key.Key_Up)
    stage.wait_to_show("Walk_Up", False)
    QTest.keyRelease(stage.canvas, Qt.Key.Key_Up)
    artist.wait(lambda: stage.details.players == (ActorState.IDLE,))
    assert stage.feet().y < start.y

    stage.drag((90, 40))
    stage.wait_to_show("Walk_Right", False)
    stage.wait_to_show("Idle", False)
    assert stage.feet() == (90, 40)

    artist.keys("A")
    stage.wait_to_show("Attack", False)
    stage.wait_to_show("Idle", False)

    stage.page("States")
    artist.choose("State: attack", "spin")
    stage.drag((90, 36))
    artist.keys("Space")
    stage.wait_to_show("spin", False)

    artist.keys("D")
    stage.wait_to_show("Death", False)
    artist.wait(lambda: stage.details.players == (None,))
    assert (stage.picture == SKY).all()

    artist.keys("R")
    stage.wait_to_show("Idle", False)
    assert stage.feet() == start


def test_actors_are_placed_set_moving_and_saved(artist, stage):
    artist.click("Add Actor")
    stage.catch_up()
    x, y = stage.feet()
    stage.drag((x, y - 4), (x - 9, y - 9), (20, 26))
    assert artist.document.stage.actors[0].at == stage.feet() == (20, 30)
    artist.keys("Right", "Shift+Down")
    assert artist.document.stage.actors[0].at == (21, 38)
    artist.keys("Ctrl+Z", "Ctrl+Z")
    assert artist.document.stage.actors[0].at == (x, y)

    artist.choose("Actor animation", "spin")
    artist.type_into("Velocity x", -50)
    artist.choose("Actor movement", "Bounce")
    stage.wait_to_show("spin", True)
    stage.wait_to_show("spin", False)
    artist.choose("Actor movement", "Follow the mouse")
    artist.move(stage.canvas, stage.at(70, 20))
    artist.wait(lambda: stage.feet() == (70, 20))

    artist.click("Four Modes Side by Side")
    assert [actor.mode for actor in artist.document.stage.actors] == [None, *BlitMode]
    stage.canvas.setFocus()
    artist.keys("Del")
    assert len(artist.document.stage.actors) == 4
    assert len(artist.document.frames) == 3 * len(NAMES)

    built, path = artist.document.stage, artist.editor.tab.project
    artist.keys("Ctrl+S")
    artist.settle()
    artist.keys("Ctrl+W")
    artist.drop(path)
    assert artist.document.stage == built
    assert built.actors[0].movement is Movement.FOLLOW


def test_looking_through_the_panel_edits_nothing(artist, stage):
    document = artist.document
    for page in ("Crowd", "States", "Scene", "Display", "Actors"):
        stage.page(page)
    assert artist.document is document


def test_a_crowd_is_clipped_by_rectangles_drawn_on_the_stage(artist, stage):
    stage.page("Crowd")
    artist.click("Crowd of 10,000")
    stage.catch_up()
    assert stage.details.count == 10_000
    stage.drag((10, 10), (29, 29), modifiers=SHIFT)
    stage.page("Scene")
    artist.click("Draw Clip Rectangles")
    stage.drag((50, 10), (69, 39))
    stage.drag((60, 25), (65, 30))
    stage.drag((29, 29), (39, 34))
    assert artist.document.stage.clips == (Rect(10, 10, 30, 25), Rect(55, 15, 20, 30))
    inside = np.zeros((60, 100), bool)
    inside[10:35, 10:40] = inside[15:45, 55:75] = True
    assert ((stage.picture != SKY).any(2) == inside).all()
    artist.keys("Del")
    assert artist.document.stage.clips == (Rect(55, 15, 20, 30),)


def test_the_resolution_and_a_scrolling_background_are_set(artist, stage, tmp_path):
    Image.fromarray(np.uint8([[[200, 0, 0], [0, 200, 0], [9, 9, 9]]])).save(tmp_path / "stripes.png")
    stage.page("Scene")
    artist.choose("Resolution", "640 × 480")
    artist.type_into("Stage height", 77)
    with artist.answering(tmp_path / "stripes.png"):
        artist.find("Background", artist.window.panels["Stage"]).menu().actions()[-1].trigger()
    artist.choose("Background fit", "Scrolling")
    stage.catch_up()
    assert (artist.document.stage.size, artist.document.stage.background.fit) == (Size(640, 77), Fit.SCROLLING)
    for colour in ([200, 0, 0], [0, 200, 0]):
        artist.wait(lambda colour=colour: (stage.picture[:, ::3] == colour).all())


def test_overlaps_light_up_and_the_overlay_counts(artist, stage):
    artist.click("Add Actor")
    artist.click("Add Actor")
    stage.page("Display")
    artist.click("Light up overlaps")
    artist.wait(lambda: stage.details.overlaps and len(stage.details.actors) == 2)

    def lit():
        red, green, _ = pixels_of(stage.canvas).transpose(2, 0, 1)
        return ((red >= 192) & (green < 100)).sum() / stage.canvas.picture.zoom**2

    assert not lit()
    (x, y), (other_x, _) = stage.feet(0), stage.feet(1)
    stage.drag((other_x, y - 4), (x + 3, y - 6))
    artist.wait(lambda: 4 * 5 <= lit() <= 5 * 6)  # less the outlines

    artist.click("Performance overlay")
    meter = artist.window.findChild(PerformanceOverlay)
    artist.wait(lambda: meter.lines and meter.lines[1].startswith("Actors 2,"))
    artist.click("Uncapped")
    loop, first = artist.window.preview.loop, (artist.window.preview.loop.composed, stage.details.tick)
    artist.wait(lambda: loop.composed - first[0] > 2 * (stage.details.tick - first[1]) + 20)


def test_repainting_only_what_changed_leaves_the_screen_as_a_full_repaint_would(artist, stage):
    artist.click("Four Modes Side by Side")
    artist.choose("Actor movement", "Wander")
    artist.click("Add Actor")
    artist.choose("Actor movement", "Bounce")
    artist.menu("stage.overlaps")
    stage.catch_up()
    stage.pause()
    playback = artist.window.playback
    for turn in range(1, 25):
        playback.seek(playback.time + Fraction(7, 60))
        artist.wait(lambda turn=turn: stage.details.tick == 7 * turn)
        assert (stage.on_screen() == pixels_of(stage.canvas)).all()


def test_the_stage_fills_the_screen_and_comes_back(artist, stage):
    artist.keys("F5", "F11")
    screen = stage.canvas.window()
    assert screen is not artist.window
    assert screen.isFullScreen()
    assert "Esc" in screen.findChild(QLabel).text()
    artist.wait(lambda: stage.canvas.picture.zoom == screen.width() // 100 and stage.canvas.hasFocus())
    artist.keys("A")
    stage.wait_to_show("Attack", False)
    artist.keys("Esc")
    assert stage.canvas.window() is artist.window
    artist.wait(lambda: stage.canvas.picture.zoom == min(stage.canvas.width() // 100, stage.canvas.height() // 60))


def test_a_sheet_that_is_opened_plays_although_the_stage_was_shown(artist, stage, tmp_path):
    Image.new("RGBA", (16, 16), "red").save(tmp_path / "new.png")
    artist.drop(tmp_path / "new.png")
    artist.wait(lambda: not isinstance(stage.details, StageDetails))


def test_without_opengl_the_stage_falls_back_and_says_so(artist, stage, monkeypatch):
    monkeypatch.setattr("PySide6.QtGui.QOpenGLContext.create", lambda _: False)
    stage.page("Display")
    artist.click("Present by: OpenGL")
    assert "OpenGL is not available" in artist.notices
    assert artist.find("Present by: Raster").isChecked()
    shown = stage.canvas.shown
    artist.wait(lambda: stage.canvas.shown > shown)


def test_escape_takes_back_the_drag_of_an_actor_but_not_the_nudge_before_it(artist, stage):
    artist.menu("stage.add_actor")
    x, y = artist.document.stage.actors[0].at
    stage.canvas.setFocus()
    artist.keys("Shift+Left", "Up")
    stage.catch_up()
    artist.press(stage.canvas, stage.at(x - 8, y - 4))
    artist.move(stage.canvas, stage.at(20, 20))
    assert artist.document.stage.actors[0].at == (20, 23)
    artist.keys("Esc")
    artist.release(stage.canvas, stage.at(20, 20))
    assert artist.document.stage.actors[0].at == (x - 8, y - 1)
