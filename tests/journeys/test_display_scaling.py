"""The real window on a scaled display. Qt reads the factor once, so the `check_` functions run in their own process."""

import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from core.base.geometry import Point, Rect
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.sheet import Sheet
from tests.core.sheets import picture
from tests.journeys.artist import LEFT, NO_KEYS, pixels_of
from widgets.session.tab import Tab

WIDTH, HEIGHT = 13, 9
BLUE = 251  # in every pixel of the sheet, whose red and green give its column and row


@pytest.mark.parametrize("factor", ["1.25", "2"])
def test_the_window_on_a_scaled_display(factor):
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-o", "python_functions=check_", __file__],
        env=os.environ | {"QT_SCALE_FACTOR": factor},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture
def painter(artist):
    assert artist.window.devicePixelRatioF() == float(os.environ["QT_SCALE_FACTOR"])
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    pixels = np.dstack([columns * 16, rows * 16, np.full_like(rows, BLUE), np.full_like(rows, 255)]).astype(np.uint8)
    frames = {0: Frame(0, Rect(0, 0, WIDTH, HEIGHT), Point(0, 0))}
    animations = (Animation("still", (Step(0, Fraction(1)),)),)
    artist.window.documents.add(Tab(Document(Sheet.of(pixels), frames=frames, animations=animations), "Grid"))
    artist.wait(lambda: artist.window.preview.loop.take().snapshot.document is artist.document)
    artist.keys("Ctrl+'", "Ctrl+H")  # no pixel grid or outlines over the art
    return artist


def cells_on_screen(artist, widget):
    """For each (x, y) of the sheet, its left, top, width and height in the window's device pixels."""
    QApplication.processEvents()
    screen = pixels_of(artist.window)
    ratio, corner = artist.window.devicePixelRatioF(), widget.mapTo(artist.window, QPoint())
    left, top = int(corner.x() * ratio), int(corner.y() * ratio)
    shown = screen[top : top + round(widget.height() * ratio), left : left + round(widget.width() * ratio)]
    ys, xs = np.nonzero(shown[..., 2] == BLUE)
    colours = shown[ys, xs, 0].astype(int) * 256 + shown[ys, xs, 1]
    cells = {}
    for colour in np.unique(colours):
        x, y = xs[colours == colour], ys[colours == colour]
        width, height = np.ptp(x) + 1, np.ptp(y) + 1
        assert len(x) == width * height, "a pixel is not a solid block"
        cells[colour // 256 / 16, colour % 256 / 16] = left + x.min(), top + y.min(), width, height
    return cells


def assert_crisp_and_even(cells):
    assert set(cells) == set(np.ndindex(WIDTH, HEIGHT))  # a blend of two pixels would be a further colour
    left, top, side, _ = cells[0, 0]
    assert cells == {(x, y): (left + x * side, top + y * side, side, side) for x, y in cells}


def positions_in_window(artist):
    """Moves the viewer and the preview by a pixel at a time, through every fraction of a device pixel."""
    for margin in range(4):
        artist.window.setContentsMargins(margin, margin, 0, 0)
        artist.window.resize(1366 + margin, 768 + margin)
        artist.settle()
        yield


def click_device_pixel(artist, x, y):
    """As a mouse does: to the native window, which finds the widget."""
    window, at = artist.window.windowHandle(), QPointF(x, y) / artist.window.devicePixelRatioF()
    for kind, held in ((QEvent.Type.MouseButtonPress, LEFT), (QEvent.Type.MouseButtonRelease, Qt.MouseButton.NoButton)):
        QApplication.sendEvent(window, QMouseEvent(kind, at, window.mapToGlobal(at), LEFT, held, NO_KEYS))


def check_the_sheet_is_crisp_and_even(painter):
    for _ in positions_in_window(painter):
        for zoom in ("1", "2", "+", "Ctrl+0"):
            painter.keys(zoom)
            assert_crisp_and_even(cells_on_screen(painter, painter.viewer))


def check_the_preview_is_crisp_and_even(painter):
    canvas = painter.window.preview.canvas
    for _ in positions_in_window(painter):
        for zoom in (1, 3, 2):
            painter.type_into("Preview zoom", zoom)
            painter.wait(lambda zoom=zoom: canvas.picture.zoom == zoom)
            cells = cells_on_screen(painter, canvas)
            assert_crisp_and_even(cells)
            assert cells[0, 0][2] == zoom


def check_the_preview_and_the_stage_know_the_pixel_under_the_pointer(painter):
    """Both ask the canvas, so this compares its answer with the colour on the screen."""
    canvas, pressed = painter.window.preview.canvas, []

    class Presses(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.MouseButtonPress:
                pressed.append(canvas.to_picture(event.position()))
            return False

    canvas.installEventFilter(Presses(canvas))
    for margin, _ in enumerate(positions_in_window(painter)):
        painter.window.preview.setContentsMargins(margin, 0, 0, 0)
        for zoom in (1, 3):
            painter.type_into("Preview zoom", zoom)
            painter.wait(lambda zoom=zoom: canvas.picture.zoom == zoom)
            left, top, width, height = cells_on_screen(painter, canvas)[7, 4]
            for x, y in ((left, top), (left + width - 1, top + height - 1)):
                click_device_pixel(painter, x, y)
                at = pressed.pop()
                assert canvas.picture.buffer[int(at.y()), int(at.x())] & 0xFFFFFF == 7 * 16 << 16 | 4 * 16 << 8 | BLUE


def check_the_checkerboard_changes_shade_only_between_pixels(painter):
    for _ in positions_in_window(painter):
        for zoom in (3, 5, 12):
            painter.viewer.set_viewport(painter.viewer.viewport.zoomed(zoom, painter.viewer.centre))
            left, top, _, _ = cells_on_screen(painter, painter.viewer)[0, 0]
            painter.keys("Shift+X")
            board = pixels_of(painter.window)[top : top + HEIGHT * zoom, left : left + WIDTH * zoom, 0]
            painter.keys("Shift+X")
            for line in (board[1], board[:, 1]):
                edges = np.flatnonzero(np.diff(line)) + 1
                assert len(edges) and not (edges % zoom).any()


def check_a_click_paints_the_pixel_under_the_pointer(painter):
    before = picture(painter.document, Rect(0, 0, WIDTH, HEIGHT))
    painter.keys("E")
    for _ in positions_in_window(painter):
        for zoom in ("1", "3", "Ctrl+0"):
            painter.keys(zoom)
            left, top, width, height = cells_on_screen(painter, painter.viewer)[7, 4]
            for x, y in ((left, top), (left + width - 1, top + height - 1)):
                click_device_pixel(painter, x, y)
                changed = (picture(painter.document, Rect(0, 0, WIDTH, HEIGHT)) != before).any(2)
                assert np.argwhere(changed).tolist() == [[4, 7]]
                painter.keys("Ctrl+Z")
            QApplication.sendEvent(painter.viewer, QEvent(QEvent.Type.Leave))  # hides the brush's outline
