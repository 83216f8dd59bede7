"""The pictures that a listing's entries show, flipped, trimmed and scaled."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.base.geometry import Rect
from core.base.limits import check_size
from core.base.progress import Progress
from core.exporters.frames.bitmap import Bitmap
from core.imaging.pixels import Pixels, as_words, ink_bounds
from core.model.animation import Step
from core.model.document import Document
from core.model.export_job import ExportJob


class FrameBitmap(NamedTuple):
    """Its rectangles are in output pixels, with the actor standing at (0, 0)."""

    bitmap: Bitmap  # one object for all entries that show the same frame the same way up
    drawn: Rect  # where the art goes
    whole: Rect  # where the untrimmed frame goes
    blank: bool  # trimming left nothing, and the art is one clear pixel

    def on_canvas(self, canvas: Rect) -> Bitmap:
        if self.drawn == canvas:
            return self.bitmap
        check_size(*canvas.size)

        def placed(plane: Pixels) -> Pixels:
            out = np.zeros((canvas.h, canvas.w, *plane.shape[2:]), np.uint8)
            if not self.blank:
                out[self.drawn.within(canvas).slices] = plane
            return out

        return self.bitmap.mapped(placed)


def cut_frame_bitmaps(
    document: Document, entries: Sequence[Step], job: ExportJob, cut: Callable[[Rect], Bitmap], progress: Progress
) -> list[FrameBitmap]:
    made: dict[tuple[Rect, bool, bool], tuple[Bitmap, Rect, bool]] = {}
    sprites = []
    for step in progress.through(entries):
        frame = document.frames[step.frame]
        key = frame.rect, step.flip_x, step.flip_y
        if key not in made:
            bitmap, kept, blank = cut(frame.rect), Rect(0, 0, *frame.rect.size), False
            if job.trim:
                kept = ink_bounds(bitmap.ink)
                kept, blank = (Rect(0, 0, 1, 1), True) if kept.empty else (kept, False)
                bitmap = bitmap.cropped(kept)
            made[key] = bitmap.flipped(step.flip_x, step.flip_y).scaled(job.scale), kept, blank
        bitmap, kept, blank = made[key]
        drawn, whole = step.place(frame, kept), step.place(frame)
        sprites.append(FrameBitmap(bitmap, scaled(drawn, job.scale), scaled(whole, job.scale), blank))
    return sprites


def common_canvas(sprites: Sequence[FrameBitmap]) -> Rect:
    """The smallest cell in which they all stand on one pivot."""
    canvas = Rect.around(sprite.drawn for sprite in sprites if not sprite.blank)
    return sprites[0].drawn if canvas.empty else canvas


def fingerprint(bitmap: Bitmap) -> bytes:
    """Equal for pictures that look the same, whatever lies under their clear pixels."""
    words = as_words(bitmap.colours)
    shown = words >= 1 << 24
    digest = hashlib.sha256(str(bitmap.size).encode())
    digest.update((words * shown).tobytes())
    if bitmap.indices is not None:
        digest.update((bitmap.indices * shown).tobytes())
    if bitmap.cover is not None:
        digest.update(bitmap.cover.tobytes())
    return digest.digest()


def scaled(rect: Rect, scale: int) -> Rect:
    return Rect(rect.x * scale, rect.y * scale, rect.w * scale, rect.h * scale)
