"""Turns FFmpeg's decoded frames into upright RGBA."""

import struct
from typing import NamedTuple

import numpy as np
from av import VideoFrame
from av.video.reformatter import ChromaLocation, ColorRange, Colorspace, Interpolation, VideoReformatter

from core.imaging.pixels import Pixels

# Colour is stored at half size. Repeating it, rather than blending it, keeps a ground's colour out of the art.
_CRISP = Interpolation.POINT | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT | Interpolation.BITEXACT
_UNSPECIFIED = 2
_HD_WIDTH, _SD_HEIGHT = 1280, 576


class Orientation(NamedTuple):
    transposed: bool = False
    across: int = 1  # -1 mirrors it, once it is transposed
    down: int = 1

    @classmethod
    def of(cls, frame: VideoFrame) -> "Orientation":
        """As its display matrix says, to the nearest quarter turn."""
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
        transposed = abs(b) > abs(a)
        across, down = (c, b) if transposed else (a, d)
        return cls(transposed, -1 if across < 0 else 1, -1 if down < 0 else 1)

    def upright(self, pixels: Pixels) -> Pixels:
        return (pixels.swapaxes(0, 1) if self.transposed else pixels)[:: self.down, :: self.across]


def rgba_of(frame: VideoFrame, reformatter: VideoReformatter, width: int, height: int) -> Pixels:
    """By the frame's own colour range and matrix. One that states no matrix gets what players assume for its size."""
    is_hd = width >= _HD_WIDTH or height > _SD_HEIGHT
    assumed = Colorspace.ITU709 if is_hd and frame.colorspace == _UNSPECIFIED and not frame.format.is_rgb else None
    frame.chroma_location = ChromaLocation.CENTER  # or a block's right column would get the next block's colour
    converted = reformatter.reformat(
        frame,
        width,
        height,
        "rgba",
        src_colorspace=assumed,
        interpolation=_CRISP,
        src_color_range=frame.color_range,
        dst_color_range=ColorRange.JPEG,
    )
    return np.array(converted.to_ndarray(), np.uint8)
