"""What an export's files look like. They are read back from their bytes, so what is shown is what is written."""

import math
from fractions import Fraction
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageSequence, UnidentifiedImageError

from core.base.geometry import Size
from core.base.progress import Progress
from core.codecs.pillow import open_any_size
from core.compositor.cutout import cut_out
from core.exporters.frames.rescaling import rescaled
from core.exporters.job.options import format_of
from core.exporters.job.selection import with_chosen_art
from core.exporters.polygon_preview import polygon_picture
from core.exporters.writers.mask import MaskPair
from core.imaging.pixels import Pixels, as_rgba
from core.importers.registry import POLYGONS, Family, Holds
from core.model.blit import Convention
from core.model.document import Document
from core.model.export_job import Arrangement, ExportJob
from core.playback.backdrop import checkerboard

_FORMATS = ("PNG", "GIF", "WEBP", "BMP", "PPM")
_MOST_PIXELS = 2**24  # of one pane, all its pictures together
_TEXT_BYTES = 20_000
_VIDEO_FRAMES = 300  # from its start
_BACKDROP = (62, 118, 160), (96, 160, 132)  # colours, so that a wrong raster operation would show


class PreviewPane(NamedTuple):
    title: str
    pictures: list[Pixels]  # RGBA, thinned out if they are very large
    milliseconds: list[float]  # for each picture, if it moves


class FilePreview(NamedTuple):
    panes: list[PreviewPane]
    size: Size | None = None  # in the file
    text: str = ""  # the start of a file that is no picture


def preview_file(document: Document, job: ExportJob, number: int, content: bytes, progress: Progress) -> FilePreview:
    """What to show for the job's file that has this number and content. A layered file is shown flattened."""
    if Holds.LAYERS in format_of(job).holds:
        picture = cut_out(with_chosen_art(document, job), step=_step(document.sheet.size)).keyed
        return FilePreview([PreviewPane("", [picture], [])], document.sheet.size)
    if format_of(job) is POLYGONS:
        title, picture = polygon_picture(with_chosen_art(document, job), content)
        return FilePreview([PreviewPane(title, [picture], [])])
    if format_of(job).video:
        return _video_preview(content, progress)
    if "packing" in format_of(job).options and job.output.suffix.lower() == format_of(job).suffixes[0]:  # raw bytes
        lines = (content[at : at + 16].hex(" ") for at in range(0, min(len(content), _TEXT_BYTES // 3), 16))
        return FilePreview([], text="\n".join(lines) + "…" * (len(content) > _TEXT_BYTES // 3))
    try:
        image = open_any_size(BytesIO(content), _FORMATS)
    except UnidentifiedImageError:
        return FilePreview([], text=content[:_TEXT_BYTES].decode(errors="ignore") + "…" * (len(content) > _TEXT_BYTES))
    panes = _mask_panes(document, job, number) if format_of(job).family is Family.MASK else [_pane(image, progress)]
    return FilePreview(panes, Size(*image.size))


def _pane(image: Image.Image, progress: Progress) -> PreviewPane:
    count = getattr(image, "n_frames", 1)
    step = _step(Size(*image.size), count)
    size = -(-image.width // step), -(-image.height // step)
    pane = PreviewPane("", [], [])
    for number, frame in enumerate(ImageSequence.Iterator(image)):
        progress.report(number, count)
        pane.pictures.append(np.asarray(frame.resize(size, Image.Resampling.NEAREST).convert("RGBA")))
        if count > 1:
            pane.milliseconds.append(frame.info["duration"])
    return pane


def _video_preview(content: bytes, progress: Progress) -> FilePreview:
    from core.codecs.video.reading import open_video

    with open_video(lambda: BytesIO(content), progress) as video:
        edges = [*video.frame_times(Fraction(0), video.seconds, _VIDEO_FRAMES + 1), video.seconds][: _VIDEO_FRAMES + 1]
        step = _step(video.size, len(edges) - 1)
        pictures = [picture[::step, ::step].copy() for picture in video.pictures_at(edges[:-1])]
    milliseconds = [float(end - start) * 1000 for start, end in pairwise(edges)]
    return FilePreview([PreviewPane("", pictures, milliseconds)], video.size)


def _mask_panes(document: Document, job: ExportJob, number: int) -> list[PreviewPane]:
    """The pair, and the two raster operations really done with it."""
    document = rescaled(with_chosen_art(document, job), job, Progress())
    rect = document.sheet.rect
    if job.arrangement is Arrangement.FRAMES:
        rect = list(document.frames.values())[number // (2 if job.sprite else 1)].rect
    pair, step = MaskPair(document, job.but(scale=1), rect), _step(rect.size, 3)
    mask, sprite = pair.grey[::step, ::step, None], pair.sprite[::step, ::step]
    behind = as_rgba(checkerboard(Size(*mask.shape[1::-1]), 8, _BACKDROP))[..., 2::-1]
    and_or = job.convention is Convention.AND_OR
    if job.soft:
        alpha = (~mask if and_or else mask).astype(np.uint16)
        result = ((sprite * alpha + behind * (255 - alpha)) // 255).astype(np.uint8)
    else:
        result = behind & mask | sprite if and_or else (behind | mask) & sprite
    shown = {"Mask": mask, "Prepared sprite": sprite, "Result": result}
    return [PreviewPane(title, [_opaque(pixels)], []) for title, pixels in shown.items()]


def _opaque(pixels: Pixels) -> Pixels:
    rgba = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    rgba[..., :3] = pixels
    return rgba


def _step(size: Size, count: int = 1) -> int:
    return math.ceil(math.sqrt(size.w * size.h * count / _MOST_PIXELS))
