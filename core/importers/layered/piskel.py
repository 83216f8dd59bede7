"""Piskel's projects: JSON that holds each layer as more JSON."""

import base64
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec import Struct
from PIL import ImageColor

from core.base.errors import UserError
from core.base.geometry import Size
from core.base.limits import check_area, check_frame_count, check_layer_area, check_layer_count, check_size
from core.base.progress import Progress
from core.imaging.pixels import Pixels
from core.importers.atlas.descriptor import content_of, duration_of
from core.importers.imported import Imported
from core.importers.layered.builder import imported_frames
from core.importers.layered.records import CelRecord, LayerRecord, opacity_of, parse_json, png_size, still_png
from core.model.animation import Animation, Step

_NEWEST_MODEL = 2


class _Chunk(Struct):
    base64PNG: str
    layout: list[list[int]]  # the frames' numbers, column by column


class _Layer(Struct):
    name: str = ""
    opacity: float | None = None
    frameCount: int = 0
    chunks: list[_Chunk] = []
    base64PNG: str = ""  # before there were chunks: all the frames, side by side
    frames: list[str] = []  # in model 1: each is JSON for columns of CSS colours

    @property
    def count(self) -> int:
        numbers = (number + 1 for chunk in self.chunks for column in chunk.layout for number in column)
        return max(numbers, default=len(self.frames) or self.frameCount)


class _Sprite(Struct):
    width: int
    height: int
    layers: list[str]
    fps: float | None = 12
    hiddenFrames: list[int | str | None] | None = None  # Piskel writes [""] for none


class _File(Struct):
    modelVersion: int
    piskel: _Sprite


def read(path: Path, progress: Progress) -> Imported:
    file = parse_json(content_of(path), _File)
    if file.modelVersion > _NEWEST_MODEL:
        raise UserError("it is from a newer Piskel than Spriteloom knows; export a PNG sheet from it")
    sprite, size = file.piskel, Size(file.piskel.width, file.piskel.height)
    check_size(*size)
    check_layer_count(len(sprite.layers))
    layers = [parse_json(text, _Layer) for text in sprite.layers]
    if (count := max((layer.count for layer in layers), default=0)) < 1:
        raise UserError("it has no frames")
    check_frame_count(count)
    check_area(count * size.w * size.h)
    check_layer_area(len(layers) * count * size.w * size.h)
    records = [
        LayerRecord(
            layer.name,
            {number: CelRecord.cropped(pixels) for number, pixels in _frames(layer, size)},
            opacity=255 if layer.opacity is None else opacity_of(layer.opacity),
        )
        for layer in progress.through(layers)
    ]
    hidden, duration = set(map(str, sprite.hiddenFrames or ())), duration_of(1000 / sprite.fps if sprite.fps else None)
    steps = [Step(number, duration) for number in range(count)]
    runs = {path.stem: [s for s in steps if str(s.frame) not in hidden]}
    runs[f"{path.stem} hidden"] = [s for s in steps if str(s.frame) in hidden]
    return imported_frames(path, records, size, count, [Animation(name, tuple(r)) for name, r in runs.items() if r])


def _frames(layer: _Layer, size: Size) -> Iterator[tuple[int, Pixels]]:
    for number, text in enumerate(layer.frames):
        columns = parse_json(text, list[list[str]])
        if len(columns) != size.w or any(len(column) != size.h for column in columns):
            raise UserError("a frame is not of the sprite's size")
        yield number, np.array([list(map(_colour, column)) for column in columns], np.uint8).swapaxes(0, 1)
    whole = [_Chunk(layer.base64PNG, [[number] for number in range(layer.count)])] if layer.base64PNG else []
    chunks = layer.chunks or whole
    if sum(len(column) for chunk in chunks for column in chunk.layout) > layer.count:
        raise UserError("a layer lists a frame twice")
    for chunk in chunks:
        try:
            content = base64.b64decode(chunk.base64PNG.rpartition(",")[2])
        except ValueError as error:
            raise UserError("a layer's picture is damaged") from error
        rows = max(map(len, chunk.layout), default=0)
        if png_size(content) != (size.w * len(chunk.layout), size.h * rows):
            raise UserError("a layer's picture is not of the size of its frames")
        pixels = still_png(content).rgba()
        for x, column in enumerate(chunk.layout):
            for y, number in enumerate(column):
                yield number, pixels[y * size.h : (y + 1) * size.h, x * size.w : (x + 1) * size.w]


@lru_cache(4096)
def _colour(text: str) -> tuple[int, ...]:
    try:
        colour = (0, 0, 0, 0) if text.lower() == "transparent" else ImageColor.getrgb(text)
    except ValueError as error:
        raise UserError(f"{text[:40]!r} is not a colour") from error
    return tuple(min(level, 255) for level in (*colour, 255)[:4])
