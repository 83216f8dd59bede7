"""The preview: feeds the game loop with snapshots, and shows its pictures, its FPS and the blit controls."""

import time

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from core.playback.animation_scene import AnimationScene
from core.playback.scene import Scene, Snapshot
from widgets.common.controls import NumberBox, label, lay_out, row
from widgets.common.theme import theme
from widgets.preview.background_button import BackgroundButton
from widgets.preview.blit_bar import BlitBar
from widgets.preview.canvas import PreviewCanvas
from widgets.preview.game_loop import GameLoop
from widgets.session.editor import Editor
from widgets.session.playback import Playback

_FPS_INTERVAL_MS = 1000


class PreviewPanel(QWidget):
    presented = Signal()

    def __init__(self, editor: Editor, playback: Playback) -> None:
        super().__init__()
        self._editor, self._playback = editor, playback
        self.scene: Scene = AnimationScene()
        self._own_scene = self.scene
        self._other_view: object = None
        self._uncapped = False
        self.canvas = PreviewCanvas()
        self.loop = GameLoop(self)
        self.rates: tuple[float, float] | None = None  # pictures composed and shown a second, while playing
        self.heading = QHBoxLayout()  # a feature may add a switch between scenes here
        self.fps = label(role="hint")
        self.fps.setAccessibleName("Frames a second")
        self._zoom = NumberBox("Preview zoom", 0, 32, "×")
        self._zoom.setSpecialValueText("Fit")
        self._counted = (0.0, 0, 0)
        self._fps_timer = QTimer(self)

        layout = self._column = lay_out(QVBoxLayout(self), margins=(6, 0, 6, 4), spacing=4)
        top = QHBoxLayout()
        top.addLayout(self.heading)
        top.addWidget(row(None, self.fps, self._zoom, BackgroundButton(editor)), 1)
        layout.addLayout(top)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(BlitBar(editor))

        for signal in (editor.changed, editor.selection_changed, playback.changed, self.canvas.exposure_changed):
            signal.connect(self.send_snapshot)
        self._zoom.valueChanged.connect(self.send_snapshot)
        self._fps_timer.timeout.connect(self._show_fps)
        self.loop.published.connect(self._present)
        self.loop.failed.connect(self._raise)

    def add_bar(self, bar: QWidget) -> None:
        """Adds a row of controls just under the picture."""
        self._column.insertWidget(self._column.indexOf(self.canvas) + 1, bar)

    def start(self) -> None:
        self.loop.start()

    def shut_down(self) -> None:
        self._fps_timer.stop()
        self.loop.stop()

    def show_scene(self, scene: Scene | None, view: object = None, uncapped: bool = False) -> None:
        """Show another scene, with its own settings, or with None the animation again."""
        self.scene, self._other_view, self._uncapped = scene or self._own_scene, view, uncapped and scene is not None
        self.send_snapshot()

    def send_snapshot(self) -> None:
        editor, playback = self._editor, self._playback
        if self.canvas.exposed:
            snapshot = Snapshot(
                editor.document,
                editor.selection.animation,
                playback.transport,
                self.canvas.viewport,
                theme().checker,
                self._zoom.value(),
                playback.view if self.scene is self._own_scene else self._other_view,
                self._uncapped,
            )
            self.loop.refresh_rate = max(self.canvas.screen().refreshRate(), 30)
            self.loop.show(self.scene, snapshot)
        else:
            self.loop.suspend()
        if not (playback.playing and self.canvas.exposed):
            self._fps_timer.stop()
            self.rates = None
            self.fps.setText("Paused")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.send_snapshot()

    def _present(self) -> None:
        if published := self.loop.take():
            self.canvas.present(published.picture)
            self.presented.emit()
            self._playback.follow_loop(published.snapshot.transport, published.time)
            if self._playback.playing and self.canvas.exposed and not self._fps_timer.isActive():
                self._counted = time.perf_counter(), self.loop.composed, self.canvas.shown
                self._fps_timer.start(_FPS_INTERVAL_MS)
                self.fps.setText("– FPS")

    def _show_fps(self) -> None:
        then, composed, shown = self._counted
        self._counted = now, _, _ = time.perf_counter(), self.loop.composed, self.canvas.shown
        self.rates = composed_rate, shown_rate = (
            (self.loop.composed - composed) / (now - then),
            (self.canvas.shown - shown) / (now - then),
        )
        self.fps.setText(f"{shown_rate:.0f} FPS")
        self.fps.setToolTip(f"{composed_rate:.1f} pictures composed and {shown_rate:.1f} shown a second")

    def _raise(self, error: Exception) -> None:
        raise error  # here on the UI thread, where the crash handler can speak to the artist
