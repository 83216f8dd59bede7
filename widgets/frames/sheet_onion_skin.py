"""Onion skin in place on the sheet: each frame of the animation has its neighbours' ghosts."""

import math
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage, QPainter

from core.analysis.figure import has_ground
from core.base.geometry import Rect
from core.model.animation import Animation, Frame, Step
from core.model.change import Change, ChangeKind
from core.playback.onion import Onion, ghost_pixels, poses_on_sheet
from widgets.common.controls import one_shot
from widgets.common.images import to_qimage
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.viewer.sheet_tiles import ViewMode
from widgets.viewer.viewer import SheetViewer
from widgets.viewer.viewport import Viewport

_MAX_GHOSTS = 160  # in sight; past that, only selected frames get theirs
_LARGEST_KEPT = 256 * 256  # of a larger ghost, only what is being repainted is made
_PAUSE_MS = 120  # the ghosts of a frame that is being painted wait for the brush to rest


class SheetOnionSkin(QObject):
    def __init__(self, editor: Editor, playback: Playback, viewer: SheetViewer) -> None:
        super().__init__(viewer)
        self._editor, self._playback, self._viewer = editor, playback, viewer
        self._shown: Onion | None = None
        self._places: tuple[tuple[Step, ...], dict[int, int]] = (), {}
        self._grounds: dict[Rect, bool] = {}  # whether each frame has one
        self._ghosts: dict[tuple[int, int, int, int], QImage] = {}  # by animation, step, ghost's step and reduction
        self._delay = one_shot(self, self._redraw)
        viewer.underlays.append(partial(self._paint, False))
        viewer.overlays.insert(0, partial(self._paint, True))
        editor.changed.connect(self._follow_change)
        playback.changed.connect(self._follow_view)

    def _follow_view(self) -> None:
        if self._shown != self._playback.view.onion:
            self._shown = self._playback.view.onion
            self._redraw()

    def _follow_change(self, change: Change) -> None:
        if change.kinds & ~(ChangeKind.PIXELS | ChangeKind.CELS):
            self._grounds, self._ghosts = {}, {}
        if self._shown and (change.regions or ChangeKind.ANIMATIONS in change.kinds):
            self._delay.start(_PAUSE_MS)

    def _redraw(self) -> None:
        self._grounds, self._ghosts = {}, {}
        self._viewer.update()

    def _has_ground(self, frame: Rect) -> bool:
        if frame not in self._grounds:
            self._grounds[frame] = has_ground(self._editor.document, frame)
        return self._grounds[frame]

    def _paint(self, over_art: bool, painter: QPainter, viewport: Viewport) -> None:
        """Where a ground or the key colour would hide a ghost, it is drawn over that, and round the figure."""
        animation, onion, exposed, view = self._editor.animation, self._shown, self._viewer.exposed, self._viewer.view
        if onion is None or animation is None or view not in (ViewMode.KEYED, ViewMode.PIXELS):
            return
        document, shrink = self._editor.document, math.ceil(1 / viewport.zoom)
        for frame, step in self._frames_with_ghosts(animation, onion):
            if not frame.rect.overlaps(exposed):
                continue
            if over_art != (onion.in_front or view is ViewMode.PIXELS or self._has_ground(frame.rect)):
                continue
            for other, tint in onion.ghosts(animation.timing, step):
                host, ghost = poses_on_sheet(document, animation.steps[step], animation.steps[other])
                whole = ghost.place.intersection(frame.rect)
                keep = not over_art and whole.w * whole.h <= _LARGEST_KEPT  # one over the art changes with it
                if (area := whole if keep else whole.intersection(exposed)).empty:
                    continue
                key = self._editor.selection.animation, step, other, shrink
                if (image := self._ghosts.pop(key, None)) is None or not keep:
                    pixels = ghost_pixels(document, onion, ghost, tint, area, shrink, host if over_art else None)
                    image = to_qimage(pixels)
                if keep:
                    self._ghosts[key] = image  # at the end, as the last used
                painter.drawImage(viewport.rect(area), image)
        for key in list(self._ghosts)[:-_MAX_GHOSTS]:
            del self._ghosts[key]

    def _frames_with_ghosts(self, animation: Animation, onion: Onion) -> list[tuple[Frame, int]]:
        """The frames in sight that get ghosts, each with its step: a selected one, if several show the frame."""
        steps, selection = animation.steps, self._editor.selection
        if self._places[0] is not steps:
            self._places = steps, {step.frame: index for index, step in reversed(list(enumerate(steps)))}
        places, most = self._places[1], _MAX_GHOSTS // max(1, onion.before + onion.after)
        in_sight = self._editor.frame_index.touching(self._viewer.focus_rect or self._viewer.visible_rect)
        frames = [frame for frame in in_sight if frame.id in places]
        if len(frames) > most:
            chosen = set(selection.frames[-most:])
            frames = [frame for frame in frames if frame.id in chosen]
        preferred = {steps[index].frame: index for index in selection.steps[-most:]}
        return [(frame, preferred.get(frame.id, places[frame.id])) for frame in frames]
