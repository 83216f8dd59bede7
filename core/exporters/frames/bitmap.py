"""Pixels cut from the sheet for export, with their palette indices and mask: flipped, trimmed and scaled."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect, Size
from core.base.limits import check_size
from core.base.progress import Progress
from core.compositor.cutout import SOLID_ALPHA, Cutout, cut_out
from core.compositor.flat_sheet import shown_indices
from core.exporters.frames.shared_layout import Versions, versions_of
from core.imaging.morphology import grown
from core.imaging.pixels import Bits, Pixels, as_rgba, as_words, enlarged, ink_bounds
from core.model.animation import Step
from core.model.blit import Convention
from core.model.document import Document
from core.model.export_job import ExportJob


@dataclass(frozen=True)
class Bitmap:
    """Colours, indices and mask: arrays of one size, which are cropped, flipped, scaled and laid out together."""

    colours: Pixels  # straight RGBA
    indices: Pixels | None = None
    cover: Pixels | None = None  # the mask: 255 on the figure
    signature: Pixels | None = None  # of all the versions that share its layout; it is not stored on pages

    @property
    def size(self) -> Size:
        return Size(self.colours.shape[1], self.colours.shape[0])

    @property
    def planes(self) -> list[Pixels]:
        return [plane for plane in (self.colours, self.indices, self.cover) if plane is not None]

    @property
    def ink(self) -> Bits:
        shown = self.colours[..., 3] > 0
        return shown if self.cover is None else shown | (self.cover > 0)

    def mapped(self, change: Callable[[Pixels], Pixels]) -> "Bitmap":
        others = self.indices, self.cover, self.signature
        return Bitmap(change(self.colours), *(None if plane is None else change(plane) for plane in others))

    def cropped(self, rect: Rect) -> "Bitmap":
        return self.mapped(lambda plane: plane[rect.slices])

    def flipped(self, flip_x: bool, flip_y: bool) -> "Bitmap":
        return self.mapped(lambda plane: plane[:: -1 if flip_y else 1, :: -1 if flip_x else 1])

    def turned(self, anticlockwise: int) -> "Bitmap":
        """By so many quarter turns."""
        return self.mapped(lambda plane: np.rot90(plane, anticlockwise))

    def scaled(self, scale: int) -> "Bitmap":
        return self.mapped(lambda plane: enlarged(plane, scale))


def cut_bitmap(document: Document, rect: Rect, job: ExportJob, *, indices: bool = False, cover: bool = False) -> Bitmap:
    """A part of the sheet. Keyed pixels turn black, or a filtering engine would fringe the figure with them."""
    check_size(rect.w * job.enlargement, rect.h * job.enlargement)
    cutout = cut_out(document, rect)
    return Bitmap(
        as_rgba(as_words(cutout.stored) * ~cutout.cleared),
        shown_indices(document, rect, cutout) if indices and document.sheet.palette else None,
        grown_cover(plain_cover(cutout, job), document, rect, job) if cover else None,
    )


def plain_cover(cutout: Cutout, job: ExportJob) -> Pixels:
    """255 on the figure and 0 off it; a soft mask has the alpha between."""
    if job.soft:
        return cutout.stored[..., 3] * ~cutout.cleared
    if cutout.masked and job.threshold == SOLID_ALPHA:
        return cutout.figure * np.uint8(255)
    return ((as_words(cutout.stored) >= job.threshold << 24) & ~cutout.cleared) * np.uint8(255)


def grown_cover(cover: Pixels, document: Document, rect: Rect, job: ExportJob) -> Pixels:
    """The cover of `rect`, grown or shrunk as the job asks."""
    if not job.grow:
        return cover
    result = grown(cover, job.grow)
    if rect == document.sheet.rect:  # a frame's mask must not reach into its neighbour's
        for frame in document.frames.values():
            if not (area := frame.rect.intersection(rect)).empty:
                result[area.slices] = grown(cover[area.slices], job.grow)
    return result


def mask_image(cover: Pixels, job: ExportJob) -> Pixels | Bits:
    """The mask as its file holds it: 1-bit, or grey if it is soft."""
    if job.convention is Convention.AND_OR:
        return ~cover if job.soft else np.equal(cover, 0)
    return cover if job.soft else np.not_equal(cover, 0)


class FrameBitmap(NamedTuple):
    """A frame's bitmap and its place. The rectangles are in output pixels, measured from the pivot."""

    bitmap: Bitmap  # one object for all entries that show the same frame the same way up
    drawn: Rect  # where the bitmap goes
    whole: Rect  # where the untrimmed frame goes
    blank: bool  # trimming left nothing, and the bitmap is one clear pixel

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
            if versions := versions_of(job):
                bitmap = replace(bitmap, signature=_signature(versions, frame.rect, job, bitmap))
            if job.trim:
                kept = ink_bounds(bitmap.ink if bitmap.signature is None else np.asarray(bitmap.signature.any(2)))
                kept, blank = (Rect(0, 0, 1, 1), True) if kept.empty else (kept, False)
                bitmap = bitmap.cropped(kept)
            made[key] = bitmap.flipped(step.flip_x, step.flip_y).scaled(job.enlargement), kept, blank
        bitmap, kept, blank = made[key]
        drawn, whole = step.place(frame, kept), step.place(frame)
        sprites.append(FrameBitmap(bitmap, drawn.scaled(job.enlargement), whole.scaled(job.enlargement), blank))
    return sprites


def _signature(versions: Versions, rect: Rect, job: ExportJob, like: Bitmap) -> Pixels:
    def values_of(document: Document) -> NDArray[np.uint64]:
        bitmap = cut_bitmap(document, rect, job, indices=like.indices is not None, cover=like.cover is not None)
        values = as_words(bitmap.colours).astype(np.uint64)
        if bitmap.indices is not None:
            values |= bitmap.indices.astype(np.uint64) << np.uint64(32)
        values *= bitmap.colours[..., 3] > 0
        return values if bitmap.cover is None else values | bitmap.cover.astype(np.uint64) << np.uint64(40)

    return versions.signature(rect, values_of)


def common_canvas(sprites: Sequence[FrameBitmap]) -> Rect:
    """The smallest cell in which they all stand on one pivot."""
    canvas = Rect.around(sprite.drawn for sprite in sprites if not sprite.blank)
    return sprites[0].drawn if canvas.empty else canvas


def fingerprint(bitmap: Bitmap) -> bytes:
    """A digest that is equal for pictures that look the same, whatever lies under their clear pixels."""
    digest = hashlib.sha256(str(bitmap.size).encode())
    if bitmap.signature is not None:  # it alone, as one version may be dithered where another is not
        digest.update(bitmap.signature.tobytes())
        return digest.digest()
    words = as_words(bitmap.colours)
    shown = words >= 1 << 24
    digest.update((words * shown).tobytes())
    if bitmap.indices is not None:
        digest.update((bitmap.indices * shown).tobytes())
    if bitmap.cover is not None:
        digest.update(bitmap.cover.tobytes())
    return digest.digest()
