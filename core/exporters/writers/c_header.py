"""A C header: prepared pixels, packed mask bits, and tables of frames, steps and animations."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from string import Template
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.progress import Progress, SubProgress
from core.compositor.blit_modes import mask_is_white
from core.exporters.colours.indexed import TooManyColours, indexed
from core.exporters.frames.bitmap import Bitmap, cut_bitmap, cut_frame_bitmaps, fingerprint
from core.exporters.frames.frame_list import FrameList, frames_as_played
from core.exporters.job.options import depths_to_try
from core.exporters.losses import unsure_points
from core.exporters.output import Output
from core.exporters.writers import c_source
from core.imaging.pixels import Bits, Pixels, Rgba, as_words
from core.model.blit import Convention
from core.model.document import Document
from core.model.export_job import Depth, ExportJob

_OPENING = Template("""\
/* $written_by
 *
 * A pixel is $pixel_means.
 * A frame is w * h pixels, row by row, from ${name}_pixels[frame.pixels]. Its mask starts at
 * ${name}_mask[frame.mask]: each row is (w + 7) / 8 bytes, and the leftmost pixel is the highest bit.
 * With m all ones where that bit is set and zero where it is not:  dst = $blit
 * A step shows its frame at the actor's position + (step.x + frame.x, step.y + frame.y) for step.ms.
 */
#ifndef $guard
#define $guard

#include <stdint.h>

#define ${NAME}_MASK_IS_AND_OR $and_or

typedef $pixel_type ${name}_pixel;
typedef struct { uint32_t pixels, mask; uint16_t w, h; int32_t x, y; } ${name}_frame; /* x, y: from the pivot */
typedef struct { uint32_t frame, ms; int32_t x, y; const char *event; } ${name}_step; /* event: 0 if none */
typedef struct { const char *name; uint32_t first_step, steps, repeat; } ${name}_animation; /* repeat: 0 is for ever */
typedef struct { const char *name; uint32_t frame; int32_t x, y, w, h; } ${name}_box; /* x, y: from the pivot */
/* angle: in hundredths of a degree, clockwise from the right. mirrored: flip top to bottom before turning. */
typedef struct { const char *name; uint32_t frame; int32_t x, y; int16_t angle; uint8_t mirrored; } ${name}_point;
""")
_PIXEL_KINDS = {
    Depth.INDEXED: ("uint8_t", "an index into the palette, whose entries are 0xRRGGBBAA"),
    Depth.RGB565: ("uint16_t", "RGB565, red highest"),
    Depth.RGBA: ("uint32_t", "0xRRGGBBAA"),
}


class _PixelArrays(NamedTuple):
    depth: Depth
    pictures: list[NDArray[Any]]
    palette: list[Rgba]


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    frame_list = frames_as_played(document, job)
    poses = c_source.listed_poses(document, job, frame_list)
    shown = c_source.as_steps(poses)
    cut = partial(cut_bitmap, document, job=job, indices=True, cover=True)
    sprites = cut_frame_bitmaps(document, shown, job, cut, SubProgress(progress, 0, 3))
    digests = [fingerprint(sprite.bitmap) for sprite in sprites]
    bitmaps = dict(zip(digests, (sprite.bitmap for sprite in sprites), strict=True))
    figures = [bitmap.cover > 0 for bitmap in bitmaps.values() if bitmap.cover is not None]
    pixels = _prepared_pixels(document, job, list(bitmaps.values()), figures)
    masks = [np.packbits(mask_is_white(figure, job.convention), axis=1) for figure in figures]
    starts = dict(zip(bitmaps, zip(_starts(pixels.pictures), _starts(masks), strict=True), strict=True))

    name = c_source.file_prefix(job.output)
    frames = [
        (*starts[each], *sprite.drawn.size, *sprite.drawn.origin) for each, sprite in zip(digests, sprites, strict=True)
    ]
    boxes = [
        (c_source.string(box.name), number, *step.place(frame, box.rect).scaled(job.enlargement))
        for number, step in enumerate(shown)
        for frame in [document.frames[step.frame]]
        for box in frame.boxes
    ]
    points = [
        (c_source.string(point.name), number, *point.at, round(point.angle * 100), int(point.mirrored))
        for number, step in enumerate(shown)
        for frame in [document.frames[step.frame]]
        for point in (step.place_point(frame, each).scaled(job.enlargement) for each in frame.points)
    ]
    palette = [_packed(np.array([pixels.palette], np.uint8))] if pixels.palette else []
    blocks = chain(
        c_source.array("uint32_t", f"{name}_palette", palette, Progress()) if palette else [],
        c_source.array("uint8_t", f"{name}_mask", masks, SubProgress(progress, 1, 3)),
        c_source.array(f"{name}_pixel", f"{name}_pixels", pixels.pictures, SubProgress(progress, 2, 3)),
        [_table(name, "frame", "frames", frames), _table(name, "box", "boxes", boxes)],
        [_table(name, "point", "points", points)],
        _timing_tables(name, frame_list, {pose: number for number, pose in enumerate(poses)}, job.enlargement),
        ["#endif\n"],
    )
    body = b"\n".join(block.encode() for block in blocks if block)
    guard = c_source.include_guard(job.output, body)
    content = f"{_opening(name, guard, pixels.depth, job.convention)}\n".encode() + body
    return Output({job.output: content}, (*_notes(pixels.depth, bitmaps.values()), *unsure_points(document, shown)))


def _prepared_pixels(
    document: Document, job: ExportJob, bitmaps: Sequence[Bitmap], figures: Sequence[Bits]
) -> _PixelArrays:
    """Outside the figure every bit is clear, or for or-and set, so that the blit leaves the background alone."""
    *preferred, last = depths_to_try(document, job)
    pixels = None
    if preferred:
        with suppress(TooManyColours):
            pixels = _pixels(document, preferred[0], bitmaps, figures)
    pixels = pixels or _pixels(document, last, bitmaps, figures)
    ground = 0 if job.convention is Convention.AND_OR else np.iinfo(pixels.pictures[0].dtype).max
    pairs = zip(pixels.pictures, figures, strict=True)
    return pixels._replace(pictures=[np.where(figure, picture, ground) for picture, figure in pairs])


def _pixels(document: Document, depth: Depth, bitmaps: Sequence[Bitmap], figures: Sequence[Bits]) -> _PixelArrays:
    if depth is Depth.INDEXED:
        result = indexed(document, bitmaps, figures)
        return _PixelArrays(depth, list(result.pictures), result.palette)
    return _PixelArrays(
        depth, [(_packed if depth is Depth.RGBA else _rgb565)(bitmap.colours) for bitmap in bitmaps], []
    )


def _packed(colours: Pixels) -> NDArray[np.uint32]:
    return as_words(colours).byteswap()


def _rgb565(colours: Pixels) -> NDArray[np.uint16]:
    red, green, blue = (colours[..., channel].astype(np.uint16) for channel in range(3))
    return np.asarray(red >> 3 << 11 | green >> 2 << 5 | blue >> 3, np.uint16)


def _notes(depth: Depth, bitmaps: Iterable[Bitmap]) -> Iterable[str]:
    if any(((bitmap.colours[..., 3] > 0) & (bitmap.colours[..., 3] < 255)).any() for bitmap in bitmaps):
        yield "A 1-bit mask has no partial transparency: it draws soft pixels solid or not at all."
    if depth is Depth.RGB565:
        yield "RGB565 keeps only the highest 5, 6 and 5 bits of each colour."


def _opening(name: str, guard: str, depth: Depth, convention: Convention) -> str:
    and_or, (pixel_type, pixel_means) = int(convention is Convention.AND_OR), _PIXEL_KINDS[depth]
    blit = "(dst & m) | pixel" if and_or else "(dst | m) & pixel"
    words = {"name": name, "NAME": name.upper(), "pixel_type": pixel_type, "pixel_means": pixel_means}
    return _OPENING.substitute(words, written_by=c_source.WRITTEN_BY, guard=guard, blit=blit, and_or=and_or)


def _timing_tables(name: str, frame_list: FrameList, numbers: dict[c_source.Pose, int], scale: int) -> list[str]:
    played = frame_list.tags[-1].span.stop if frame_list.tags else 0
    steps = [
        (
            numbers[c_source.pose_of(step)],
            ms,
            *(d * scale for d in step.offset),
            c_source.string(step.event) if step.event else 0,
        )
        for step, ms in zip(frame_list.entries[:played], frame_list.milliseconds(), strict=False)
    ]
    animations = [(c_source.string(each.name), span.start, len(span), each.repeat) for each, span in frame_list.tags]
    words = c_source.animation_words(frame_list)
    constants = "".join(f"#define {name.upper()}_PLAY_{word} {number}\n" for number, word in enumerate(words))
    return [_table(name, "step", "steps", steps), _table(name, "animation", "animations", animations), constants]


def _table(name: str, kind: str, plural: str, rows: Sequence[Sequence[object]]) -> str:
    """C has no empty arrays, so an empty table has only its count."""
    count = f"#define {name.upper()}_{kind.upper()}_COUNT {len(rows)}\n"
    body = "".join(f"  {{{', '.join(map(str, row))}}},\n" for row in rows)
    return count + (f"static const {name}_{kind} {name}_{plural}[] = {{\n{body}}};\n" if rows else "")


def _starts(parts: Sequence[NDArray[Any]]) -> list[int]:
    return [int(start) for start in np.cumsum([0, *(part.size for part in parts[:-1])])]
