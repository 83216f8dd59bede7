"""The stage's state in the window: whether it is shown, the selected actor, and the player's input."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from core.base.geometry import Size
from core.commands.stage import add_player
from core.model.change import ChangeKind
from core.model.document import Document
from core.model.stage import Actor, Stage
from core.stage.messages import Controls, StageDetails, StageView
from widgets.preview.panel import PreviewPanel
from widgets.session.editor import Editor
from widgets.session.playback import Playback

if TYPE_CHECKING:
    from core.stage.scene import StageScene

_SMALL = Size(320, 240)


class StageController(QObject):
    changed = Signal()  # anything here but the controls, or the stage or the animations in the document

    def __init__(self, editor: Editor, playback: Playback, preview: PreviewPanel) -> None:
        super().__init__(preview)
        self.editor, self.playback, self.preview, self.canvas = editor, playback, preview, preview.canvas
        self.shown = self.uncapped = self.metered = self.drawing_clips = False
        self.arranging = False  # the selected actor's settings are on screen
        self.view, self.controls = StageView(), Controls()
        self._selected = self._clip = 0
        self._scene: StageScene | None = None
        self._loading = False
        editor.watch(ChangeKind.STAGE | ChangeKind.ANIMATIONS | ChangeKind.VARIANTS, self.changed.emit)
        self.canvas.fell_back.connect(self._report_fallback)
        self.changed.connect(self._make_room)
        editor.switched.connect(self._reset)

    @property
    def stage(self) -> Stage:
        return self.editor.document.stage

    @property
    def animation(self) -> str:
        """The name of the one that is selected in the timeline."""
        return self.editor.animation.name if self.editor.animation else ""

    @property
    def details(self) -> StageDetails | None:
        """Of the picture on screen, if that is the stage."""
        picture = self.canvas.picture
        return picture.details if picture and isinstance(picture.details, StageDetails) else None

    @property
    def selected(self) -> int:
        """An index of an actor; -1 if there are none."""
        return min(self._selected, len(self.stage.actors) - 1)

    @property
    def actor(self) -> Actor | None:
        return self.stage.actors[self.selected] if self.stage.actors else None

    @property
    def clip(self) -> int:
        """The index of the selected clip rectangle; -1 if there are none."""
        return min(self._clip, len(self.stage.clips) - 1)

    def select(self, index: int) -> None:
        self._selected = max(0, index)
        self.editor.end_gesture()
        self.changed.emit()

    def select_clip(self, index: int) -> None:
        self._clip = max(0, index)
        self.changed.emit()

    def set_arranging(self, arranging: bool) -> None:
        self.arranging = arranging
        self.changed.emit()

    def use_opengl(self, wanted: bool) -> None:
        self.canvas.use_opengl(wanted)
        self.changed.emit()

    def show(self, shown: bool = True) -> None:
        if shown != self.shown:
            self.shown = shown
            self._send()

    def switch(self, name: str) -> None:
        """Turn a flag of this or of its view on or off."""
        if hasattr(self.view, name):
            self.view = replace(self.view, **{name: not getattr(self.view, name)})
        else:
            setattr(self, name, not getattr(self, name))
        self.shown = True
        self._send()

    def is_on(self, name: str) -> bool:
        return bool(getattr(self.view if hasattr(self.view, name) else self, name))

    def edit(self, label: str, command: Callable[[Document], Document], gesture: Hashable = None) -> bool:
        """Apply a command, and show the stage so that its effect is seen. A new actor is selected."""
        count = len(self.stage.actors)
        if applied := self.editor.apply(label, command, gesture):
            self.show()
            if len(self.stage.actors) > count:
                self.select(len(self.stage.actors) - 1)
        return applied

    def control(self, **fields: Any) -> None:
        self.controls = replace(self.controls, **fields)
        if self._scene:
            self._scene.controls = self.controls

    def restart(self) -> None:
        self.view, self.shown = replace(self.view, restarts=self.view.restarts + 1), True
        self._send()

    def play_test(self) -> None:
        if self.edit("Add player", lambda document: add_player(document, self.animation)):
            self.drawing_clips = False
            self.restart()
            if not self.playback.playing:
                self.playback.set_playing(True)
            self.canvas.setFocus()

    def _send(self) -> None:
        if self.shown and not self._scene and not self._loading:
            self._loading = True
            self.editor.tasks.run(
                "Preparing the stage", lambda _: self._load(), lambda _: self._send(), must_finish=True
            )
        self.preview.show_scene(self._scene if self.shown else None, self.view, self.uncapped)
        self.changed.emit()

    def _load(self) -> None:
        """Off the UI thread, as this loads or compiles kernels."""
        try:
            from core.stage.scene import StageScene

            self._scene = StageScene(self.controls)
        finally:
            self._loading = False

    def _make_room(self) -> None:
        """Keeps the canvas large enough to show a small stage unscaled."""
        size = self.stage.size
        small = self.shown and size.w <= _SMALL.w and size.h <= _SMALL.h
        self.canvas.make_room(size if small else Size(0, 0))

    def _report_fallback(self, reason: str) -> None:
        self.editor.notify(f"{reason}, so the preview is presented from system memory (raster).")
        self.changed.emit()

    def _reset(self) -> None:
        """Restarts the stage for another tab, and shows the animation instead if that stage is empty."""
        self.shown, self._selected = self.shown and not self.stage.empty, 0
        self.view = replace(self.view, restarts=self.view.restarts + 1)
        self._send()
