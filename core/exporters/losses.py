"""Tells the artist what a format cannot hold of this document. Nothing is said of what the document does not use."""

from collections.abc import Collection

from core.codecs.bmp.colour import is_calibrated
from core.codecs.colour_spaces import is_plain_srgb, rgb_profile
from core.exporters.frames.frame_list import FrameList
from core.imaging.colour_space import ColourSpace
from core.model.document import Document
from core.timing.step_timing import Direction


def lost_parts(document: Document, frame_list: FrameList, format: str, lacking: Collection[str]) -> list[str]:
    """`lacking` is any of directions, repeat counts, boxes and events."""
    animations = [tag.animation for tag in frame_list.tags]
    used = {
        "directions": any(animation.direction is not Direction.FORWARD for animation in animations),
        "repeat counts": any(animation.repeat for animation in animations),
        "boxes": any(document.frames[step.frame].boxes for step in frame_list.entries),
        "events": any(step.event for step in frame_list.entries),
    }
    lost = " or ".join(", ".join(part for part in lacking if used[part]).rsplit(", ", 1))
    return [f"{format} cannot hold {lost}; a JSON atlas can."] if lost else []


def lost_timing(frame_list: FrameList, format: str, uneven: str) -> list[str]:
    """`uneven` ends the note where no one frame rate would do."""
    durations = {frame_list.entries[entry].duration for _, span in frame_list.tags if len(span) > 1 for entry in span}
    if len(durations) == 1:
        return [f"{format} has no timing: play it at {float(1 / durations.pop()):.4g} frames a second."]
    return [f"{format} has no timing, and these frames last unequally: {uneven}."] if durations else []


def lost_colour_space(space: ColourSpace, format: str) -> list[str]:
    """PNG holds any; GIF, WebP and BMP hold an ICC profile, and BMP a gamma too. Stating none means sRGB."""
    if format == "PNG" or is_plain_srgb(space) or rgb_profile(space.icc) or (format == "BMP" and is_calibrated(space)):
        return []
    what = "colour space (cICP)" if space.cicp else "gamma and primaries"
    return [f"{format} cannot state this picture's {what}, so its colours may look different; PNG and APNG can."]
