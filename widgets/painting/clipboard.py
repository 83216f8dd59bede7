"""Pixels to and from the system clipboard, with their alpha."""

import numpy as np
from PySide6.QtGui import QGuiApplication, QImage

from core.base.errors import UserError
from core.tools.copying import CopiedPixels
from widgets.common.images import from_qimage

_STRAIGHT = QImage.Format.Format_RGBA8888


class Clipboard:
    def __init__(self) -> None:
        self._own: CopiedPixels | None = None

    def put(self, clip: CopiedPixels) -> None:
        self._own, colours = clip, np.ascontiguousarray(clip.colours)
        height, width = colours.shape[:2]
        image = QImage(colours.data, width, height, width * 4, _STRAIGHT)
        QGuiApplication.clipboard().setImage(image.convertToFormat(QImage.Format.Format_ARGB32))

    def get(self) -> CopiedPixels:
        """A picture that is still the one copied here comes back with its palette entries and its place."""
        image = QGuiApplication.clipboard().image()
        if image.isNull():
            raise UserError("There is no picture on the clipboard")
        colours = from_qimage(image)
        if self._own is not None and np.array_equal(self._own.colours, colours):
            return self._own
        return CopiedPixels(colours, foreign=True)
