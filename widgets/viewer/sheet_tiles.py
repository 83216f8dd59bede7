"""The sheet as cached image tiles. Only those on screen are made, so cost follows the window, not the sheet."""

import time
from enum import StrEnum
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from core.base.geometry import Rect
from core.compositor.blit_modes import mask_is_white
from core.compositor.cutout import Cutout
from core.compositor.cutout_cache import CutoutCache
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Pixels, as_rgba, as_words
from core.model.change import Change
from core.model.document import Document
from widgets.common.images import to_qimage
from widgets.viewer.viewport import Viewport

_SIDE = 128
_MAX_TILES = 640
_EXACT_SPAN = 2**14  # pixels drawn at once, times the zoom squared, that drift by under a quarter of a device pixel
_SLOW_FROM_STEP = 4  # zoomed out this far, a tile gathers its pixels from all over memory
_TIME_BUDGET = 0.015  # seconds that one repaint spends on such tiles


class ViewMode(StrEnum):
    PIXELS = "pixels"
    KEYED = "keyed"
    MASK = "mask"
    TINTED = "tinted"  # the art, red where the mask clears it: for painting the mask


class SheetTiles:
    def __init__(self) -> None:
        self._tiles: dict[tuple[Rect, int], QImage] = {}
        self._stale: set[tuple[Rect, int]] = set()
        self._drawn_for: object = None
        self._cutouts = CutoutCache()

    def forget(self, change: Change) -> None:
        if change.regions:
            self._stale.update(key for key in self._tiles if change.touches(key[0]))

    def paint(self, painter: QPainter, document: Document, view: ViewMode, viewport: Viewport, visible: Rect) -> bool:
        """False if some tiles were left as they were for lack of time, and another repaint is needed."""
        if self._drawn_for != (drawn_for := (view, document.stage.blit.convention)):
            self._drawn_for, self._tiles = drawn_for, {}
            self._stale.clear()
        step = max(1, round(1 / viewport.zoom))
        span, sheet = _SIDE * step, document.sheet.rect
        visible = visible.intersection(sheet)
        if visible.empty:
            return True
        deadline, finished = time.perf_counter() + _TIME_BUDGET, True
        tops = range(visible.y // span * span, visible.bottom, span)
        for y, x in product(tops, range(visible.x // span * span, visible.right, span)):
            area = Rect(x, y, span, span).intersection(sheet)
            tile = self._tiles.pop(key := (area, step), None)
            if tile is None or key in self._stale:
                if step >= _SLOW_FROM_STEP and time.perf_counter() > deadline:
                    finished = False
                else:
                    cutout = self._cutouts.cut_out(document, area, step, references=view is not ViewMode.MASK)
                    tile = to_qimage(_pixels(document, view, cutout))
                    self._stale.discard(key)
            if tile is not None:
                self._tiles[key] = tile  # at the end, as the last used
                _draw_tile(painter, tile, area, viewport, visible)
        for key in list(self._tiles)[:-_MAX_TILES]:
            del self._tiles[key]
            self._stale.discard(key)
        return finished


def _draw_tile(painter: QPainter, tile: QImage, area: Rect, viewport: Viewport, visible: Rect) -> None:
    """Qt enlarges in 16-bit steps, whose error adds up, so at a high zoom a tile is drawn in parts."""
    side = max(1, int(_EXACT_SPAN / viewport.zoom**2))
    if side >= _SIDE:
        painter.drawImage(viewport.rect(area), tile)
        return
    seen = area.intersection(visible)
    for y, x in product(range(seen.y, seen.bottom, side), range(seen.x, seen.right, side)):
        part = Rect(x, y, side, side).intersection(seen)
        painter.drawImage(viewport.rect(part), tile, QRectF(*part.within(area)))


def _pixels(document: Document, view: ViewMode, cutout: Cutout) -> Pixels:
    if view is ViewMode.PIXELS:
        return cutout.stored
    if view is ViewMode.KEYED:
        return cutout.keyed
    if view is ViewMode.MASK:
        return as_rgba(mask_is_white(cutout.figure, document.stage.blit.convention) * COLOUR_BITS | ALPHA_BITS)
    colours = as_words(cutout.stored)
    grey = cutout.stored[..., :3].sum(2, np.uint32) >> 3  # so that the tint is the same over any key colour
    reddened = grey * np.uint32(0x010101) + np.uint32(0x241870)
    return as_rgba(np.where(cutout.figure, colours, reddened) | ALPHA_BITS)
