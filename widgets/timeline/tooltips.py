"""The tooltips of a step and of the Snap button."""

from collections import Counter

from core.base.geometry import ORIGIN
from core.base.wording import count_text
from core.timing.durations import Unit, duration_text, rate_text, real_length_text
from core.timing.ticks import tick_fit
from widgets.timeline.step_edits import StepEdits


def describe_step(edits: StepEdits, index: int, uses: Counter[int]) -> str:
    editor, rate, step = edits.editor, edits.rate, edits.steps[index]
    assert editor.animation
    frame, fit = editor.document.frames[step.frame], tick_fit(editor.animation.timing, rate, [index])
    fewest, most = int(fit.fewest[0]), int(fit.most[0])
    real = " = ".join(real_length_text(fewest, most, rate, unit) for unit in (Unit.TICKS, Unit.MS))
    if most < 1:
        verdict = "never shows it"
    elif fewest < 1:
        verdict = "skips it in some loops"
    else:
        verdict = f"shows it {'unevenly, ' if fewest < most else ''}for {real}"
    lines = [
        f"Frame {editor.frame_index.numbers[frame.id]}  {frame.name}".strip(),
        " = ".join(duration_text(step.duration, rate, unit) for unit in Unit),
        f"A game at {rate_text(rate)} {verdict}",
    ]
    if step.offset != ORIGIN:
        lines.append(f"Offset {step.offset.x}, {step.offset.y}")
    if step.event:
        lines.append(f"Event: {step.event}")
    if uses[frame.id] > 1:
        lines.append(describe_sharing(uses[frame.id]))
    return "\n".join(lines)


def describe_sharing(uses: int) -> str:
    return f"Shares its frame with {count_text(uses - 1, 'other step')}: painting one paints all"


def describe_misfits(uneven: int, skipped: int, edits: StepEdits) -> str:
    rate = rate_text(edits.rate)
    if not uneven:
        return f"Every step lasts a whole number of ticks at {rate}"
    skips = f", and skip {skipped:,} of them" if skipped else ""
    return f"A game at {rate} would cut short or hold over {count_text(uneven, 'step')}{skips}.\nClick to round them."
