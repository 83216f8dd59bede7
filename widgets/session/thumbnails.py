"""Small pictures of frames, drawn by the compositor and redrawn only when their pixels change."""

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from core.base.geometry import ORIGIN, Rect
from core.compositor.blit_modes import prepare
from core.compositor.cutout_cache import CutoutCache
from core.compositor.draw import draw_sprite, load_kernels
from core.model.blit import Blit
from core.model.change import Change
from widgets.common.images import qimage_view
from widgets.session.editor import Editor

_LONGEST_SIDE = 256  # larger frames are sampled
_MAX_COUNT = 512


class Thumbnails(QObject):
    changed = Signal()  # some that were handed out are stale

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._images: dict[tuple[Rect, bool, bool], QImage] = {}
        self._cutouts = CutoutCache()
        self._ready = False
        editor.changed.connect(self._forget)

    def start(self) -> None:
        """Load the kernels, off the UI thread. Until then there are no thumbnails, and the preview says why."""
        self._editor.tasks.run("", lambda _: load_kernels(), self._become_ready, must_finish=True)

    def of(self, rect: Rect, flip_x: bool = False, flip_y: bool = False) -> QImage | None:
        """The frame on a clear ground; draw it with `draw_fitted`."""
        key = rect, flip_x, flip_y
        if self._ready and key not in self._images:
            if len(self._images) >= _MAX_COUNT:
                del self._images[next(iter(self._images))]
            cutout = self._cutouts.cut_out(self._editor.document, rect, -(-max(rect.size) // _LONGEST_SIDE))
            buffer = np.zeros(cutout.cleared.shape, np.uint32)
            draw_sprite(buffer, prepare(cutout.flipped(flip_x, flip_y), Blit()), ORIGIN)
            self._images[key] = qimage_view(buffer, opaque=False).copy()
        return self._images.get(key)

    def _become_ready(self, _: object) -> None:
        self._ready = True
        self.changed.emit()

    def _forget(self, change: Change) -> None:
        stale = [key for key in self._images if change.touches(key[0])] if change.regions else []
        for key in stale:
            del self._images[key]
        if stale:
            self.changed.emit()
