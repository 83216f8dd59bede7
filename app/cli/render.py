"""`spriteloom render`: one frame, drawn as a game would draw it."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

import numpy as np

from app.cli.options import add_open_options, open_for_command, point
from core.base.errors import FileError, UserError, file_errors
from core.base.files import write_files
from core.base.geometry import ORIGIN, Point, Rect
from core.base.limits import check_size
from core.codecs.png.writing import png_of
from core.compositor.blending import source_over
from core.compositor.blit_modes import GHOST_GROUND, Mix, Sprite, prepare
from core.compositor.buffers import buffer_as_rgba, opaque_buffer
from core.compositor.cutout import cut_out
from core.compositor.draw import draw_sprite
from core.exporters.job.file_names import check_placeholders
from core.imaging.pixels import Pixels
from core.importers.images import read_rgba
from core.importers.registry import DEFAULTS, Family
from core.model.blit import BlitMode
from core.model.plane import Plane


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    parser.add_argument("--frame", type=int, default=0, metavar="N", help="counted from 0, which is the default")
    parser.add_argument("--mode", choices=[mode.value for mode in BlitMode], help="by default, the document's own")
    parser.add_argument("--raw", action="store_true", help="run the mask on the stored pixels, to show any ghosting")
    parser.add_argument("--background", type=Path, metavar="IMAGE", help="draw on this; by default, on nothing")
    parser.add_argument("--at", type=point, default=ORIGIN, metavar="X,Y", help="the frame's top-left corner")
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.output.suffix.lower() not in DEFAULTS[Family.SHEET].suffixes:
        raise ArgumentTypeError(f"{arguments.output}: render writes a PNG file, so the name should end in .png")
    check_placeholders(arguments.output, ())
    if arguments.raw and arguments.mode not in (None, BlitMode.MASK):
        raise ArgumentTypeError("--raw needs --mode mask")
    imported = open_for_command(arguments.file, arguments)
    document, at = imported.document, arguments.at
    frames = list(document.frames.values())
    if not 0 <= arguments.frame < len(frames):
        existing = f"they run from 0 to {len(frames) - 1}" if frames else "it has none"
        raise FileError(arguments.file, f"there is no frame {arguments.frame}: {existing}")
    rect, blit = frames[arguments.frame].rect, document.stage.blit
    if arguments.mode or arguments.raw:
        blit = blit.but(mode=BlitMode(arguments.mode or BlitMode.MASK), raw=arguments.raw)
    with file_errors(arguments.output):
        if arguments.background:
            background = read_rgba(arguments.background)
        else:
            if min(at.x + rect.w, at.y + rect.h) <= 0:
                raise UserError(f"at {at.x},{at.y} the whole frame lies above or to the left of the picture")
            check_size(at.x + rect.w, at.y + rect.h)
            background = np.full((at.y + rect.h, at.x + rect.w, 4), (*GHOST_GROUND, 0), np.uint8)
        picture = _drawn(background, prepare(cut_out(document, rect), blit), at)
        content = png_of(picture, space=document.colour_space, quick=True)
    inputs = (*imported.inputs, *filter(None, [arguments.background]))
    write_files([(arguments.output, content)], protected=inputs)
    return 0


def _drawn(background: Pixels, sprite: Sprite, at: Point) -> Pixels:
    if sprite.mix is Mix.BLEND and background[..., 3].min() < 255:  # a back buffer would lose faint colour
        height, width = background.shape[:2]
        return source_over(background, Plane(sprite.pixels).read(Rect(-at.x, -at.y, width, height)))
    buffer = opaque_buffer(background)
    draw_sprite(buffer, sprite, at)
    return buffer_as_rgba(buffer)
