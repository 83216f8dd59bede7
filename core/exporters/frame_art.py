"""The pictures that a listing's entries show, flipped, trimmed and scaled."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.base.geometry import Rect
from core.base.limits import check_size
from core.base.progress import Progress
from core.exporters.art import Art
from core.imaging.pixels import Pixels, as_words, ink_bounds
from core.model.animation import Step
from core.model.document import Document
from core.model.export_job import ExportJob


class FrameArt(NamedTuple):
    """Its rectangles are in output pixels, with the actor standing at (0, 0)."""

    art: Art  # one object for all entries that show the same frame the same way up
    drawn: Rect  # where the art goes
    whole: Rect  # where the untrimmed frame goes
    blank: bool  # trimming left nothing, and the art is one clear pixel

    def on_canvas(self, canvas: Rect) -> Art:
        if self.drawn == canvas:
            return self.art
        check_size(*canvas.size)

        def placed(plane: Pixels) -> Pixels:
            out = np.zeros((canvas.h, canvas.w, *plane.shape[2:]), np.uint8)
            if not self.blank:
                out[self.drawn.within(canvas).slices] = plane
            return out

        return self.art.mapped(placed)


def cut_frame_art(
    document: Document, entries: Sequence[Step], job: ExportJob, cut: Callable[[Rect], Art], progress: Progress
) -> list[FrameArt]:
    made: dict[tuple[Rect, bool, bool], tuple[Art, Rect, bool]] = {}
    pieces = []
    for step in progress.through(entries):
        frame = document.frames[step.frame]
        key = frame.rect, step.flip_x, step.flip_y
        if key not in made:
            art, kept, blank = cut(frame.rect), Rect(0, 0, *frame.rect.size), False
            if job.trim:
                kept = ink_bounds(art.ink)
                kept, blank = (Rect(0, 0, 1, 1), True) if kept.empty else (kept, False)
                art = art.cropped(kept)
            made[key] = art.flipped(step.flip_x, step.flip_y).scaled(job.scale), kept, blank
        art, kept, blank = made[key]
        drawn, whole = step.place(frame, kept), step.place(frame)
        pieces.append(FrameArt(art, scaled(drawn, job.scale), scaled(whole, job.scale), blank))
    return pieces


def common_canvas(pieces: Sequence[FrameArt]) -> Rect:
    """The smallest cell in which they all stand on one pivot."""
    canvas = Rect.around(piece.drawn for piece in pieces if not piece.blank)
    return pieces[0].drawn if canvas.empty else canvas


def fingerprint(art: Art) -> bytes:
    """Equal for pictures that look the same, whatever lies under their clear pixels."""
    words = as_words(art.colours)
    shown = words >= 1 << 24
    digest = hashlib.sha256(str(art.size).encode())
    digest.update((words * shown).tobytes())
    if art.indices is not None:
        digest.update((art.indices * shown).tobytes())
    if art.cover is not None:
        digest.update(art.cover.tobytes())
    return digest.digest()


def scaled(rect: Rect, scale: int) -> Rect:
    return Rect(rect.x * scale, rect.y * scale, rect.w * scale, rect.h * scale)
