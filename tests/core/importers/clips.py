"""Small videos, written with av alone."""

from fractions import Fraction

import av
import numpy as np

GREEN, RED, BLUE = (20, 220, 40), (200, 40, 40), (40, 60, 200)
KINDS = {
    "h264": (".mp4", "libx264", "yuv420p", {"crf": "18"}),
    "vp9": (".webm", "libvpx-vp9", "yuv420p", {"crf": "12", "b": "0", "cpu-used": "8"}),
    "vp9 alpha": (".webm", "libvpx-vp9", "yuva420p", {"crf": "12", "b": "0", "cpu-used": "8"}),
    "prores": (".mov", "prores_ks", "yuva444p10le", {"profile": "4444"}),
    "rle": (".mov", "qtrle", "argb", {}),
    "png": (".mov", "png", "rgba", {}),
}


def figure(place, ground=GREEN):
    """A red figure with a blue head, `place` steps to the right. With no ground, it is on nothing."""
    pixels = np.full((48, 64, 4), (*ground, 255) if ground else 0, np.uint8)
    pixels[16:40, 4 + 4 * place :][:, :12] = (*RED, 255)
    pixels[8:16, 6 + 4 * place :][:, :8] = (*BLUE, 255)
    return pixels


def place_in(pixels):
    return round((np.flatnonzero(pixels[28, :, 0] > 120)[0] - 4) / 4)


def clip(folder, pictures, kind="h264", rate=24, rotation=0, full_range=False, matrix=None, name="walk", **options):
    suffix, codec, pixel_format, usual = KINDS[kind]
    with av.open(path := folder / f"{name}{suffix}", "w") as container:
        stream = container.add_stream(codec, rate, usual | options)
        context = stream.codec_context
        context.height, context.width, context.pix_fmt = *pictures[0].shape[:2], pixel_format
        colours = {"dst_color_range": 2 if full_range else 1, "dst_colorspace": matrix} if "yuv" in pixel_format else {}
        if colours:
            context.color_range = colours["dst_color_range"]
            context.colorspace = 1 if matrix else 6
        if rotation:
            stream.set_display_rotation(rotation)
        for number, pixels in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(pixels, "rgba").reformat(format=pixel_format, **colours)
            frame.pts, frame.time_base = number, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path
