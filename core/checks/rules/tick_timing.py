"""Finds steps that a game, which draws once a tick, skips or shows for a length that visibly varies."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.progress import Progress
from core.base.wording import count_text
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_cache import FrameCache
from core.commands.steps import snap_to_ticks
from core.model.document import Document
from core.timing.durations import duration_text, rate_text
from core.timing.ticks import tick_fit

_FEW_TICKS = 3  # in a longer step, one tick more or less is not seen
_ROUNDING = 0.001  # seconds: files that count in milliseconds write two ticks as 33


def check(cache: FrameCache) -> Iterator[Finding]:
    document = cache.document
    rate = document.stage.tick_rate
    for index, animation in enumerate(document.animations):
        timing = animation.timing
        if len(animation.steps) < 2 or not (fit := tick_fit(timing, rate)).uneven.any():
            continue
        ticks = np.diff(timing.seconds) * float(rate)
        visible = fit.uneven & (np.abs(ticks - np.maximum(ticks.round(), 1)) > _ROUNDING * float(rate))
        skipped, stutters = visible & fit.skipped, visible & (ticks < _FEW_TICKS)
        steps = np.flatnonzero(next(each for each in (skipped, stutters, fit.uneven) if each.any())).tolist()
        length = f"{duration_text(animation.steps[steps[0]].duration, rate)} is {ticks[steps[0]]:.2f} ticks"
        problem = "may be skipped" if skipped.any() else "uneven"
        text = f"{count_text(len(steps), 'step')} {problem}: {length} at {rate_text(rate)}"
        rect, minor = document.frames[animation.steps[steps[0]].frame].rect, not stutters.any()
        yield Finding(FindingKind.TIMING, text, minor, (SNAP,), rect=rect, animation=index, steps=tuple(steps))


def _snap(document: Document, findings: Sequence[Finding], progress: Progress) -> Document:
    for finding in progress.through(findings):
        assert finding.animation is not None
        document = snap_to_ticks(document, finding.animation)
    return document


SNAP = Fix("Snap to Ticks", "Round each step of the animation to a whole number of ticks", _snap)
