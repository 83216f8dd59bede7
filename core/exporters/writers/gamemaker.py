"""GameMaker's strips, one for each animation, and a script that gives their sprites their origin and speed."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, count, pairwise

import numpy as np

from core.base.errors import UserError
from core.base.limits import MAX_SIDE, check_size
from core.base.names import identifier, unique_names
from core.base.parallel import in_parallel
from core.base.progress import Progress, SubProgress
from core.base.wording import list_text
from core.codecs.png.writing import png_of
from core.exporters.frames.bitmap import common_canvas, cut_bitmap, cut_frame_bitmaps
from core.exporters.frames.frame_list import frames_as_played
from core.exporters.frames.timelines import decimal, runs_of
from core.exporters.job.options import format_of
from core.exporters.losses import lost_playback
from core.exporters.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob

_TICK = Fraction(1, 60)  # a step of a game at GameMaker's default speed
_HEADING = "// Made by Spriteloom. As a script asset, this runs when the game starts."


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    frame_list = frames_as_played(document, job)
    runs = runs_of(frame_list)[: len(frame_list.tags) or 1]
    steps = frame_list.entries[: runs[-1].span.stop]
    cut = partial(cut_bitmap, document, job=job)
    sprites = cut_frame_bitmaps(document, steps, job, cut, SubProgress(progress, 0, 2))
    cell = common_canvas(sprites)
    names = unique_names((_asset_name(job.output.stem, run.name) for run in runs), "_", ignore_case=True)
    script, strips, rounded = [_HEADING], {}, []
    for name, run in zip(names, runs, strict=True):
        durations = [steps[entry].duration for entry in run.span]
        counts = cell_counts(durations)
        cells, speed = sum(counts), sum(counts) / sum(durations, Fraction(0))
        if cells * cell.w > MAX_SIDE:
            raise UserError(f"the strip of '{run.name}' would be {cells:,} cells long, and over {MAX_SIDE:,} pixels")
        check_size(cells * cell.w, cell.h)
        strips[job.output.with_name(f"{name}_strip{cells}.png")] = list(zip(run.span, counts, strict=True))
        script.append(f"sprite_set_offset({name}, {-cell.x}, {-cell.y});")
        script.append(f"sprite_set_speed({name}, {decimal(speed)}, spritespeed_framespersecond);")
        if any(cells != duration * speed for cells, duration in zip(counts, durations, strict=True)):
            rounded.append(f"'{run.name}'")

    def strip(parts: Sequence[tuple[int, int]]) -> bytes:
        pictures = [each for entry, times in parts for each in [sprites[entry].on_canvas(cell).colours] * times]
        return png_of(np.hstack(pictures), space=document.colour_space, quick=True)  # GameMaker packs it anew

    pngs = dict(zip(SubProgress(progress, 1, 2).through(strips), in_parallel(strip, strips.values()), strict=True))
    notes = list(lost_playback(format_of(job), document, frame_list))
    if any(times > 1 for parts in strips.values() for _, times in parts):
        notes.append("A strip plays at one speed, so longer frames are repeated in it.")
    if any(times == 0 for parts in strips.values() for _, times in parts):
        notes.append("Frames that last under 1/60 s were left out where a game would not show them.")
    if rounded:
        notes.append(f"Frames of {list_text(rounded)} change up to 1/120 s early or late, to fit that speed.")
    return Output({job.output: "\n".join([*script, ""]).encode()} | pngs, tuple(notes))


def cell_counts(durations: Sequence[Fraction]) -> list[int]:
    """How many cells each frame takes, in a short strip that keeps their total and changes within half a tick."""
    if len(set(durations)) == 1:
        return [1] * len(durations)
    ends = list(accumulate(durations, initial=Fraction(0)))
    shortest, total = max(min(durations), _TICK), ends[-1]
    for parts in count(1):
        beat = total / max(1, round(total * parts / shortest))
        cells = [round(end / beat) for end in ends]
        if all(abs(cell * beat - end) <= _TICK / 2 for cell, end in zip(cells, ends, strict=True)):
            break
    return [after - before for before, after in pairwise(cells)]


def _asset_name(stem: str, animation: str) -> str:
    """Letters, digits and underscores, and no digit first."""
    name = f"{identifier(stem) or 'sprite'}_{identifier(animation)[:120] or 'animation'}"
    return f"spr_{name}" if name[0].isdigit() else name
