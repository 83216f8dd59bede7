"""The options that say how to open a file, which every command takes."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from app.cli.cleanup_options import add_cleanup_options, cleanup_recipe
from app.cli.values import colour, frame_rate
from app.cli.video_options import add_video_options, video_choice
from core.analysis.presets.catalogue import PRESETS
from core.base.geometry import ORIGIN, Point, Size
from core.base.limits import MAX_SIDE
from core.base.progress import Progress
from core.imaging.pixels import Rgb
from core.importers.imported import Imported
from core.importers.keying import KeyChoice
from core.importers.opening import OpenOptions, PixelChoice
from core.model.blit import Convention
from core.model.grid import Grid
from core.model.restoration import LARGEST_SCALE, Gaps, Restoration
from core.model.transparency import ColourRange, Key
from core.sources.opening import open_up_to_date


def add_open_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("opening", "What is not given comes from the file, or is detected.")
    cut = group.add_mutually_exclusive_group()
    cut.add_argument("--grid", type=_size, metavar="WxH", help="cut into cells of this size")
    cut.add_argument("--whole", action="store_true", help="do not cut: the picture is one frame")
    group.add_argument("--offset", type=point, metavar="X,Y", help="where the grid's first cell starts")
    group.add_argument("--spacing", type=_spacing, metavar="X,Y", help="the gap between the grid's cells")
    group.add_argument(
        "--layout-preset",
        type=str.lower,
        choices=["auto", "none", *PRESETS],
        metavar="NAME",
        help=f"cut by a standard layout, and name and time its animations: auto, none, {', '.join(PRESETS)}",
    )
    group.add_argument("--fps", type=frame_rate, metavar="N", help="show each step for 1/N s, such as 12 or 30000/1001")
    rule = group.add_mutually_exclusive_group()
    rule.add_argument(
        "--key",
        type=_key,
        action="append",
        help="what is clear: auto, none, corner (bottom-left), #rrggbb, #low..#high or index:N; repeat it for several",
    )
    rule.add_argument("--mask", type=Path, metavar="IMAGE", help="a ready-made mask of the sheet's size")
    group.add_argument(
        "--mask-convention",
        choices=[convention.value for convention in Convention],
        help="and-or: the mask is black on the figure; or-and: white",
    )
    group.add_argument(
        "--restore", action="store_true", help="undo enlargement, compression and a ground, before the key and the cut"
    )
    group.add_argument("--restore-scale", type=_pixel_size, metavar="N", help="the size of the art's pixels, or WxH")
    group.add_argument("--restore-colours", type=_colour_count, metavar="N", help="the most colours to restore")
    group.add_argument("--restore-ground", type=_ground, metavar="COLOUR", help="#rrggbb, or keep to remove none")
    group.add_argument("--restore-gaps", choices=[gaps.value for gaps in Gaps], help="ground that the art encloses")
    group.add_argument("--steady", action="store_true", help="move pivots so that each animation plays without jitter")
    group.add_argument(
        "--pixels",
        choices=[choice.value for choice in PixelChoice],
        help="for a project whose source has changed; newest, the default, stops if both edited one cel",
    )
    add_video_options(parser)
    add_cleanup_options(parser)


def open_options(arguments: Namespace) -> OpenOptions:
    corrections = ((f"restore_{name}", "restore") for name in ("scale", "colours", "ground", "gaps"))
    for option, needed in (("offset", "grid"), ("spacing", "grid"), ("mask_convention", "mask"), *corrections):
        if getattr(arguments, option) and not getattr(arguments, needed):
            raise ArgumentTypeError(f"--{option.replace('_', '-')} needs --{needed}")
    if arguments.steady and (arguments.pivot or arguments.align_by):
        raise ArgumentTypeError("--steady cannot go with --pivot or --align-by, which set the pivots too")
    grid = arguments.grid and Grid(arguments.grid, arguments.offset or ORIGIN, arguments.spacing or ORIGIN)
    convention = arguments.mask_convention and Convention(arguments.mask_convention)
    pixels = arguments.pixels and PixelChoice(arguments.pixels)
    keys = tuple(dict.fromkeys(arguments.key or ()))
    if "none" in keys and len(keys) > 1:
        raise ArgumentTypeError("--key none cannot go with another --key")
    options = OpenOptions(grid, arguments.whole, arguments.fps, keys or None, arguments.mask, convention, pixels)
    return replace(
        options,
        preset=arguments.layout_preset or "",
        cleanup=cleanup_recipe(arguments),
        restoration=_restoration(arguments),
        video=video_choice(arguments),
        steady=arguments.steady,
    )


def _restoration(arguments: Namespace) -> Restoration | None:
    if not arguments.restore:
        return None
    if arguments.mask:
        raise ArgumentTypeError("--restore cannot go with --mask, which would no longer fit the picture")
    keep, gaps = arguments.restore_ground == "keep", Gaps(arguments.restore_gaps or Gaps.AUTO)
    ground = None if keep else arguments.restore_ground
    return Restoration(arguments.restore_scale, arguments.restore_colours, ground, keep, gaps)


def open_for_command(path: Path, arguments: Namespace) -> Imported:
    """Open a file with no window. Notes go to stderr."""
    imported = open_up_to_date([path], open_options(arguments), Progress())
    for problem in imported.problems:
        print(f"spriteloom: {problem}", file=sys.stderr)
    for note in imported.command_line_notes:
        print(f"spriteloom: {path}: {note}", file=sys.stderr)
    return imported


def point(text: str) -> Point:
    match = re.fullmatch(r"\s*([-+]?\d{1,9})\s*,\s*([-+]?\d{1,9})\s*", text)
    if not match:
        raise ArgumentTypeError(f"'{text}' should be two whole numbers, such as 4,2")
    return Point(int(match[1]), int(match[2]))


def _spacing(text: str) -> Point:
    spacing = point(text)
    if min(spacing) < 0:
        raise ArgumentTypeError(f"'{text}' cannot be negative")
    return spacing


def _size(text: str) -> Size:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(1 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise ArgumentTypeError(f"'{text}' should be a width and a height from 1 to {MAX_SIDE:,}, such as 32x32")
    return Size(int(match[1]), int(match[2]))


def _pixel_size(text: str) -> tuple[float, float]:
    match = re.fullmatch(r"(\d*\.?\d+)(?:[xX×](\d*\.?\d+))?", text)
    if match and all(1 <= float(side or 1) <= LARGEST_SCALE for side in match.groups()):
        return float(match[1]), float(match[2] or match[1])
    raise ArgumentTypeError(f"'{text}' should be one or two numbers from 1 to {LARGEST_SCALE}, such as 5.3 or 4x6")


def _colour_count(text: str) -> int:
    if re.fullmatch(r"\d{1,3}", text) and 1 <= int(text) <= 256:
        return int(text)
    raise ArgumentTypeError(f"'{text}' should be a number from 1 to 256")


def _ground(text: str) -> Rgb | str:
    return text if text == "keep" else colour(text)


def _key(text: str) -> KeyChoice:
    match text.lower():
        case "auto" | "none" | "corner" as word:
            return word
    if (index := re.fullmatch(r"index:(\d{1,3})", text, re.IGNORECASE)) and int(index[1]) < 256:
        return Key(index=int(index[1]))
    if ends := re.fullmatch(r"#?([0-9a-f]{6})(?:\.\.#?([0-9a-f]{6}))?", text, re.IGNORECASE):
        low, high = colour(ends[1]), colour(ends[2] or ends[1])
        if any(a > b for a, b in zip(low, high, strict=True)):
            raise ArgumentTypeError(f"in '{text}', no channel of the first colour may be above the second's")
        return Key((ColourRange(low, high),))
    raise ArgumentTypeError(f"'{text}' should be auto, none, corner, #rrggbb, #low..#high or index:0 to index:255")
