"""Masks of one bit a pixel for small machines, perhaps with a black and white picture, as binary or as C."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.limits import check_area
from core.base.progress import Progress, SubProgress
from core.base.wording import count_text
from core.exporters.frames.bitmap import Bitmap, common_canvas, cut_bitmap, cut_frame_bitmaps
from core.exporters.frames.frame_list import FrameList, frames_as_played
from core.exporters.job.options import picture_bits_of
from core.exporters.output import Output
from core.exporters.writers import c_source
from core.imaging.pixels import Bits, Pixels
from core.model.blit import Convention
from core.model.document import Document
from core.model.export_job import BitOrder, ExportJob, MaskTarget, Packing, PictureBits

_LUMA = np.array([299, 587, 114])
_ARDUBOY_SIDE, _ARDUBOY_FRAMES = 255, 256  # Sprites keeps each in a byte
_BLITS = {
    Convention.AND_OR: "The mask is set on the ground:  dst = (dst & mask) | picture",
    Convention.OR_AND: "The mask is set on the figure:  dst = (dst | mask) & picture",
}


class _Packed(NamedTuple):
    arrays: dict[str, Pixels]  # in the file's order, by the end of their names in C
    canvas: Rect  # of every frame, from the pivot
    frames: int
    frame_bytes: int


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    job = job.but(picture=picture_bits_of(job))
    if job.target is MaskTarget.ARDUBOY:
        job = job.but(packing=Packing.COLUMNS, bit_order=BitOrder.LOW_FIRST)
    frame_list = frames_as_played(document, job)
    poses = c_source.listed_poses(document, job, frame_list)
    cut = partial(cut_bitmap, document, job=job, cover=True)
    sprites = cut_frame_bitmaps(document, c_source.as_steps(poses), job, cut, SubProgress(progress, 0, 2))
    canvas = common_canvas(sprites)
    if job.target is MaskTarget.ARDUBOY:
        canvas = canvas._replace(h=-(-canvas.h // 8) * 8)
        _check_fits_arduboy(canvas, len(sprites))
    check_area(canvas.w * canvas.h * len(sprites) // 8)
    frames = [_frame_bytes(each.on_canvas(canvas), job) for each in SubProgress(progress, 1, 2).through(sprites)]
    packed = _arranged(np.array(frames), canvas, job)
    notes = list(_picture_notes([sprite.bitmap for sprite in sprites])) if job.picture is not PictureBits.NONE else []
    if job.output.suffix.lower() == ".h":
        return Output({job.output: _header(packed, job, frame_list, poses)}, tuple(notes))
    if job.target is None:
        size = f"{count_text(packed.frames, 'frame')} of {canvas.w}x{canvas.h}"
        notes.append(f"The file does not state its size: it has {size}, {packed.frame_bytes:,} bytes each.")
    return Output({job.output: b"".join(array.tobytes() for array in packed.arrays.values())}, tuple(notes))


def _check_fits_arduboy(canvas: Rect, count: int) -> None:
    if max(canvas.size) > _ARDUBOY_SIDE:
        raise UserError(f"an Arduboy sprite is at most 255x248, and these frames need {canvas.w}x{canvas.h}")
    if count > _ARDUBOY_FRAMES:
        raise UserError(f"an Arduboy sprite has at most {_ARDUBOY_FRAMES} frames, not {count:,}; choose an animation")


def _light(bitmap: Bitmap) -> Bits:
    return np.asarray(bitmap.colours[..., :3] @ _LUMA >= 127_500)


def _frame_bytes(bitmap: Bitmap, job: ExportJob) -> Pixels:
    """The picture's bytes and the mask's. The bits that fill up a byte are ground."""
    assert bitmap.cover is not None
    axis = 1 if job.packing is Packing.COLUMNS else 2
    figure = bitmap.cover > 0
    bits = np.stack([_light(bitmap) & figure, figure])
    picture, mask = np.packbits(bits, axis, "little" if job.bit_order is BitOrder.LOW_FIRST else "big").reshape(2, -1)
    if job.target is MaskTarget.ARDUBOY:  # it draws (dst & ~mask) | picture, which is neither convention
        return np.stack([picture, mask])
    return np.stack([picture, ~mask] if job.convention is Convention.AND_OR else [picture | ~mask, mask])


def _arranged(frames: Pixels, canvas: Rect, job: ExportJob) -> _Packed:
    """`frames` is indexed by frame, then picture or mask, then byte."""
    size = np.array(canvas.size if job.target is MaskTarget.ARDUBOY else (), np.uint8)
    count, _, length = frames.shape
    if job.picture is PictureBits.INTERLEAVED:
        return _Packed({"bits": np.append(size, frames.transpose(0, 2, 1))}, canvas, count, 2 * length)
    picture = {"picture": np.append(size, frames[:, 0])} if job.picture is PictureBits.SEPARATE else {}
    return _Packed(picture | {"bits": frames[:, 1].ravel()}, canvas, count, length)


def _picture_notes(bitmaps: list[Bitmap]) -> Iterator[str]:
    shown = (bitmap.colours[bitmap.colours[..., 3] > 0, :3] for bitmap in bitmaps)
    if any(not np.isin(colours @ _LUMA, (0, 255_000)).all() for colours in shown):
        yield "The picture has one bit a pixel: light colours became white, and dark ones black."


def _header(packed: _Packed, job: ExportJob, frame_list: FrameList, poses: list[c_source.Pose]) -> bytes:
    name, arduboy, (x, y, w, h) = c_source.file_prefix(job.output), job.target is MaskTarget.ARDUBOY, packed.canvas
    numbers = {"WIDTH": w, "HEIGHT": h, "PIVOT_X": -x, "PIVOT_Y": -y}
    numbers |= {"FRAME_COUNT": packed.frames, "FRAME_BYTES": packed.frame_bytes}
    blocks = ["#include <stdint.h>\n" + "#include <avr/pgmspace.h>\n" * arduboy]
    blocks.append("".join(f"#define {name.upper()}_{word} ({value})\n" for word, value in numbers.items()))
    arrays, places = dict(packed.arrays), {pose: number for number, pose in enumerate(poses)}
    for word, (_, span) in zip(c_source.animation_words(frame_list), frame_list.tags, strict=True):
        played = [places[c_source.pose_of(frame_list.entries[entry])] for entry in span]
        arrays[f"play_{word.lower()}"] = np.array(played, np.min_scalar_type(packed.frames - 1))
    for ending, array in arrays.items():
        kind = f"uint{8 * array.itemsize}_t" + " PROGMEM" * arduboy
        blocks += c_source.array(kind, f"{name}_{ending}", [array], Progress())
    body = "\n".join([*blocks, "#endif\n"]).encode()
    guard = c_source.include_guard(job.output, body)
    comment = "\n * ".join(_layout_text(name, job))
    return f"/* {c_source.WRITTEN_BY}\n *\n * {comment}\n */\n#ifndef {guard}\n#define {guard}\n\n".encode() + body


def _layout_text(name: str, job: ExportJob) -> Iterator[str]:
    first = "lowest" if job.bit_order is BitOrder.LOW_FIRST else "highest"
    if job.packing is Packing.COLUMNS:
        yield f"A frame is bands of 8 rows. A byte is a column of a band, with the top pixel in its {first} bit."
    else:
        yield f"A frame is rows of (WIDTH + 7) / 8 bytes, with the leftmost pixel in a byte's {first} bit."
    if job.picture is PictureBits.INTERLEAVED:
        yield f"{name}_bits has a byte of picture, then a byte of mask, in turn. Light pixels are set."
    else:
        separate = job.picture is PictureBits.SEPARATE
        yield f"{name}_bits is the mask." + f" In {name}_picture, light pixels are set." * separate
    if job.target is not MaskTarget.ARDUBOY:
        yield _BLITS[job.convention]
    elif job.picture is PictureBits.INTERLEAVED:
        yield f"It starts with the width and height. Draw it with Sprites::drawPlusMask(x, y, {name}_bits, frame)."
    else:
        picture = f"{name}_picture" if job.picture is PictureBits.SEPARATE else "picture"
        yield f"Draw it with Sprites::drawExternalMask(x, y, {picture}, {name}_bits, frame, frame)."
    yield f"Each {name}_play_ array has an animation's frames, in the order in which they are seen."
