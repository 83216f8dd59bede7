"""Chooses the moments of a video that become frames, within a budget."""

import math
from fractions import Fraction
from typing import NamedTuple

from core.base.errors import UserError
from core.base.geometry import Size
from core.codecs.video.reading import Video
from core.model.video_choice import VideoChoice

MOST_FRAMES, MOST_PIXELS = 600, 2**27
_SLOWEST_MOTION = 4  # frames a second; fewer give only an overview
_OVERVIEW_FRAMES = 60


class Sampling(NamedTuple):
    times: list[Fraction]
    end: Fraction
    size: Size
    slack: Fraction = Fraction(0)  # how much earlier than its time a picture may be
    note: str = ""  # if the budget left frames out


def plan_sampling(video: Video, choice: VideoChoice) -> Sampling:
    """Decodes nothing. A rate that was asked for is kept to, or refused."""
    start, end = choice.start, min(choice.end or video.seconds, video.seconds)
    if start >= end:
        raise UserError(f"the range starts at {float(start):g} s, but the video is only {float(end):.4g} s long")
    factor = min(1, (choice.largest_side or math.inf) / max(video.size))
    size = Size(*(max(1, round(side * factor)) for side in video.size))
    most = max(1, min(MOST_FRAMES, MOST_PIXELS // (size.w * size.h)))
    own = video.frame_times(start, end, most + 1)
    own_gap = (end - start) / len(own) if len(own) <= most else (own[-1] - start) / most
    if len(own) <= most and (not choice.rate or 1 / choice.rate < own_gap):
        return Sampling(own, end, size)

    def every(gap: Fraction) -> list[Fraction]:
        return [start + number * gap for number in range(math.ceil((end - start) / gap))]

    budget = f"the budget is {most} frames of {size.w}x{size.h}"
    if choice.rate:
        if (count := math.ceil((end - start) * choice.rate)) > most:
            raise UserError(f"that makes {count:,} frames, and {budget}; shorten the range, or lower the rate or size")
        return Sampling(every(1 / choice.rate), end, size)
    gap, slack = own_gap * math.ceil((end - start) / most / own_gap), Fraction(0)  # every nth frame, so none judders
    taken = f"{float(1 / gap):.3g} frames a second"
    if 1 / gap < _SLOWEST_MOTION:
        gap = slack = (end - start) / min(most, _OVERVIEW_FRAMES)
        taken = f"a frame about every {float(gap):.3g} s"
    advice = "for every frame, choose a shorter range or a smaller size"
    note = f"{float(end - start):,.1f} s of video were sampled at {taken}, as {budget}; {advice}"
    return Sampling(every(gap), end, size, slack, note)
