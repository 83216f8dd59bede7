"""A jittery walk cycle, and the ways in which an artist handles the timeline."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from core.base.geometry import Size
from core.importers.opening import OpenOptions
from core.model.grid import Grid
from tests.journeys.artist import LEFT, NO_KEYS
from widgets.common.frame_drag import frames_as_mime

CELL = 32
JITTER = [(0, 0), (3, -1), (0, 0), (-2, 1), (0, 0), (1, 0)]
BODIES = [(200, 40 * frame, 250 - 40 * frame) for frame in range(len(JITTER))]


def open_walk(artist, folder):
    """Six frames in a row. Each has a 10x20 body of its own colour, whose corner is at (11, 8) but for its jitter."""
    pixels = np.zeros((CELL, CELL * len(JITTER), 4), np.uint8)
    for frame, (dx, dy) in enumerate(JITTER):
        pixels[8 + dy : 28 + dy, CELL * frame + 11 + dx : CELL * frame + 21 + dx] = (*BODIES[frame], 255)
    Image.fromarray(pixels).save(path := folder / "walker.png")
    artist.window.documents.open([path], OpenOptions(grid=Grid(Size(CELL, CELL))))
    artist.settle()
    return Hands(artist)


class Hands:
    def __init__(self, artist):
        self.artist, self.playback = artist, artist.window.playback
        self.track, self.list = artist.find("Steps"), artist.find("Animations")

    @property
    def frames(self):
        return [step.frame for step in self.artist.editor.animation.steps]

    @property
    def ms(self):
        return [step.duration * 1000 for step in self.artist.editor.animation.steps]

    @property
    def names(self):
        return [animation.name for animation in self.artist.document.animations]

    def on_step(self, step):
        return QPointF(self.track.card_of(step).center())

    def on_edge(self, edge, later_ms=0):
        return QPointF(self.track.edge_x(edge) + later_ms / 1000 * self.track.scale.zoom, self.track.cards.center().y())

    def on_ruler(self, ms):
        return QPointF(self.track.scale.x(ms / 1000), 8)

    def on_row(self, row):
        return QPointF(self.list.visualRect(self.list.model().index(row, 0)).center())

    def click_step(self, step, modifiers=NO_KEYS):
        self.artist.drag(self.track, self.on_step(step), modifiers=modifiers)

    def double_click(self, widget, at):
        self.artist.drag(widget, at)
        event = QMouseEvent(QEvent.Type.MouseButtonDblClick, at, widget.mapToGlobal(at), LEFT, LEFT, NO_KEYS)
        QApplication.sendEvent(widget, event)
        self.artist.release(widget, at)

    def turn_wheel(self, at, notches, modifiers=NO_KEYS):
        buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        turn = QPoint(0, 120 * notches)
        QApplication.sendEvent(self.track, QWheelEvent(at, at, QPoint(), turn, buttons, modifiers, phase, False))

    def drop_selected_frames(self, widget, at):
        """The second half of a drag from the sheet: no display, no real drag."""
        data = frames_as_mime(self.artist.editor.selection.frames)
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            QApplication.sendEvent(widget, kind(at.toPoint(), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))

    def type(self, text):
        self.artist.type_into(QApplication.focusWidget(), text)

    def showing(self):
        """The cells of the preview's picture, once that is of the document and the view as they are now."""
        loop = self.artist.window.preview.loop
        now = self.artist.document, self.playback.transport, self.playback.view

        def up_to_date():
            snapshot = loop.take().snapshot
            return snapshot.document is now[0] and (snapshot.transport, snapshot.view) == now[1:]

        self.artist.wait(up_to_date)
        QApplication.processEvents()
        return self.artist.window.preview.canvas.picture.details.cells

    def watch(self, changes):
        """The frames that the preview shows next, without repeats."""
        seen = []

        def look():
            if not seen or seen[-1] != self.playback.frame.id:
                seen.append(self.playback.frame.id)

        self.playback.moved.connect(look)
        self.artist.wait(lambda: len(seen) >= changes)
        self.playback.moved.disconnect(look)
        return seen
