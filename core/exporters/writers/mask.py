"""A mask, and the prepared sprite that goes with it."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.base.file_lookup import file_key
from core.base.geometry import Rect, bands
from core.base.limits import check_size
from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.codecs.images import image_file, image_format
from core.compositor.blit_modes import sprite_on_ground
from core.compositor.cutout import cut_out
from core.exporters.frames.bitmap import grown_cover, mask_image, plain_cover
from core.exporters.job.selection import check_has_frames
from core.exporters.losses import lost_colour_space
from core.exporters.output import Output
from core.imaging.pixels import Bits, Pixels, enlarged
from core.importers.registry import WRITABLE, format_for
from core.model.document import Document
from core.model.export_job import Arrangement, ExportJob
from core.model.transparency import Key

_MOST_THOROUGH_PIXELS = 2**22  # past this, the smallest PNG would take longer than all the rest


class MaskPair:
    """The two pictures for a part of the sheet, each made when it is first asked for."""

    def __init__(self, document: Document, job: ExportJob, rect: Rect) -> None:
        check_size(
            rect.w * job.enlargement * (2 if job.arrangement is Arrangement.SIDE_BY_SIDE else 1),
            rect.h * job.enlargement,
        )
        self._document, self._job, self._rect = document, job, rect
        rule = document.transparency
        # In strips that stay in the processor's cache; but a key that floods must see whole frames.
        strips = [rect] if isinstance(rule, Key) and rule.outside_only else bands(rect, 2**18)
        self._plain = np.empty((rect.h, rect.w), np.uint8)
        covers = in_parallel(lambda strip: plain_cover(cut_out(document, strip), job), strips)
        for strip, cover in zip(strips, covers, strict=True):
            self._plain[strip.within(rect).slices] = cover
        self._cover = grown_cover(self._plain, document, rect, job)

    @property
    def all_figure(self) -> bool:
        return bool(self._plain.min() == 255)

    @cached_property
    def mask(self) -> Pixels | Bits:
        return mask_image(enlarged(self._cover, self._job.enlargement), self._job)

    @cached_property
    def sprite(self) -> Pixels:
        """RGB. Where a grown mask reaches past the figure it has the ground's colour, not the key's."""
        figure = (self._plain if self._job.grow > 0 else self._cover) > 0
        sprite = sprite_on_ground(cut_out(self._document, self._rect).stored, figure, self._job.convention)
        return enlarged(sprite, self._job.enlargement)[..., :3]

    @property
    def grey(self) -> Pixels:
        """The mask with a byte a pixel."""
        return self.mask.astype(np.uint8) * np.uint8(1 if self._job.soft else 255)

    @property
    def side_by_side(self) -> Pixels:
        return np.hstack([self.sprite, np.broadcast_to(self.grey[..., None], self.sprite.shape)])


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    sprite_path = job.output.parent / job.sprite if job.sprite else None
    if sprite_path and file_key(sprite_path) == file_key(job.output):
        raise UserError(f"the mask and the sprite would both be {job.output}; give them different names")
    formats = {path: image_format(path) for path in (job.output, sprite_path) if path}
    side_by_side = job.arrangement is Arrangement.SIDE_BY_SIDE
    spaces = {path: document.colour_space for path in formats if side_by_side or path == sprite_path}
    quick = document.sheet.size.w * document.sheet.size.h * job.enlargement**2 > _MOST_THOROUGH_PIXELS

    def files_of(part: tuple[str, Rect]) -> tuple[dict[Path, bytes], bool]:
        ending, rect = part
        pair = MaskPair(document, job, rect)
        pictures = {job.output: pair.side_by_side if side_by_side else pair.mask}
        if sprite_path:
            pictures[sprite_path] = pair.sprite
        made = {
            path.with_stem(path.stem + ending): image_file(formats[path], each, space=spaces.get(path), quick=quick)
            for path, each in pictures.items()
        }
        return made, pair.all_figure

    parts = list(_parts(document, job))
    files: dict[Path, bytes] = {}
    solid = True
    for done, (made, all_figure) in enumerate(in_parallel(files_of, parts), 1):
        progress.report(done, len(parts))
        files |= made
        solid &= all_figure
    notes = ["Nothing is clear, so the mask is all figure; choose a key colour."] if solid else []
    notes += [note for path, space in spaces.items() for note in lost_colour_space(format_for(path, WRITABLE), space)]
    return Output(files, tuple(notes))


def _parts(document: Document, job: ExportJob) -> Iterator[tuple[str, Rect]]:
    """What each file's name ends in, and what it shows."""
    if job.arrangement is Arrangement.FRAMES:
        check_has_frames(document)
        yield from ((f"_{number:04}", frame.rect) for number, frame in enumerate(document.frames.values()))
    else:
        yield "", document.sheet.rect
