"""The options that choose a video's frames."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from fractions import Fraction
from functools import partial

from app.cli.values import frame_rate, number
from core.base.limits import MAX_SIDE
from core.model.video_choice import VideoChoice


def add_video_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("video", "Which frames of a video are opened.").add_argument
    add("--video-start", type=_time, metavar="TIME", help="in seconds, or as minutes:seconds")
    add("--video-end", type=_time, metavar="TIME", help="by default, the video's end")
    add("--video-rate", type=frame_rate, metavar="N", help="take N frames from each second; the speed stays the same")
    add("--video-size", type=partial(number, int, 1, MAX_SIDE), metavar="N", help="reduce frames to N pixels a side")
    add("--keep-repeats", action="store_true", help="keep frames that repeat the one before")
    add("--find-loop", action="store_true", help="keep only the part of the range that loops best")


def video_choice(arguments: Namespace) -> VideoChoice | None:
    """None if no option was given."""
    start, end = arguments.video_start or Fraction(0), arguments.video_end
    if end is not None and end <= start:
        raise ArgumentTypeError("--video-end must be later than --video-start")
    rate, size = arguments.video_rate, arguments.video_size
    choice = VideoChoice(start, end, rate, size, arguments.keep_repeats, arguments.find_loop)
    return None if choice == VideoChoice() else choice


def _time(text: str) -> Fraction:
    if match := re.fullmatch(r"(?:(\d{1,4}):)?(\d{1,6}(?:\.\d{1,6})?|\.\d{1,6})", text):
        return 60 * int(match[1] or 0) + Fraction(match[2])
    raise ArgumentTypeError(f"'{text}' should be a time, such as 2.5 or 1:30")
