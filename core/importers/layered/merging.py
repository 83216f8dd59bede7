"""Keeps a picture's look where its layers cannot be shown as they are, by merging as few as it can."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.base.geometry import Rect, Size, bands
from core.base.wording import list_text
from core.imaging.pixels import Bits, Pixels, visibly_different
from core.importers.layered.builder import flattened
from core.importers.layered.records import CelRecord, LayerRecord, every_layer
from core.model.layer import BlendMode

MERGED_NAME = "Merged layers"
_TOLERANCE = 5  # levels: programs round differently at each layer
_TRIES = 3  # before all is merged
_OPEN_GROUP = BlendMode.PASS_THROUGH, 255, False  # its blend mode, its opacity, and whether it is inexact


def wrong_pixels(records: Sequence[LayerRecord], picture: Pixels) -> Bits:
    """Where the layers do not show the picture."""
    size = Size(picture.shape[1], picture.shape[0])
    ours, rows = flattened(records, size), (band.slices for band in bands(Rect(0, 0, *size)))
    return np.concatenate([visibly_different(ours[band], picture[band], _TOLERANCE) for band in rows])


def clipping_runs(records: Sequence[LayerRecord]) -> list[list[LayerRecord]]:
    """Each layer that is not clipped, with those that are clipped to it."""
    runs: list[list[LayerRecord]] = []
    for record in records:
        if record.clipped and runs:
            runs[-1].append(record)
        else:
            runs.append([record])
    return runs


def merged_from_below(
    records: list[LayerRecord], picture: Pixels, draw_without: Callable[[Sequence[LayerRecord]], Pixels] | None = None
) -> tuple[list[LayerRecord], list[str]]:
    """Layers that show `picture`, and the names of those that had to be merged into the bottom one.

    That one is the picture itself, except under the layers that stay. There it is what `draw_without` those gives.
    """
    runs, size = list(_shown_runs(records)), Size(picture.shape[1], picture.shape[0])
    inexact = (number for number, run in enumerate(runs, 1) if any(r.inexact for r in every_layer(run, True)))
    count = max(inexact, default=0) or _count_to_topmost(runs, 0, wrong_pixels(records, picture))
    for tries in range(_TRIES, -1, -1):
        count = count if tries else len(runs)
        below, above = ([record for run in part for record in run] for part in (runs[:count], runs[count:]))
        pixels, kept = picture, without_shown(records, below)
        if above:
            under = draw_without(above) if draw_without else flattened(below, size)
            pixels = np.where(flattened(kept, size)[..., 3:] > 0, under, picture)
        result = [LayerRecord(MERGED_NAME, {0: CelRecord.cropped(pixels)}), *kept]
        if not above or not (wrong := wrong_pixels(result, picture)).any():
            break
        count = _count_to_topmost(runs, count, wrong)
    return result, shown_names(below)


def without_shown(records: Sequence[LayerRecord], gone: Collection[LayerRecord]) -> list[LayerRecord]:
    """The layers, less what shows of those in `gone`. Hidden layers stay, in their groups."""
    kept = []
    for record in records:
        if not record.visible:
            kept.append(replace(record, clipped=False) if record in gone else record)
        elif record not in gone:
            kept.append(replace(record, members=without_shown(record.members, gone)) if record.members else record)
        elif hidden := without_shown(record.members or (), _shown_members(record)):
            kept.append(replace(record, members=hidden, clipped=False, operator="", inexact=False))
    return kept


def shown_names(records: Sequence[LayerRecord]) -> list[str]:
    return [record.name for record in every_layer(records, True) if record.members is None]


def quoted(names: Sequence[str]) -> str:
    return list_text([f"“{name[:40]}”" for name in names])


def merge_note(names: Sequence[str]) -> list[str]:
    verb = "was redrawn" if len(names) == 1 else "were merged"
    return [f"{quoted(names)} {verb} to keep the look, which Spriteloom cannot show from the layers."] if names else []


def _shown_members(group: LayerRecord) -> list[LayerRecord]:
    return [record for run in clipping_runs(group.members or ()) if run[0].visible for record in run]


def _shown_runs(records: Sequence[LayerRecord]) -> Iterator[list[LayerRecord]]:
    """What is blended straight onto the canvas, bottom first: a plain pass-through group gives way to its members."""
    for run in clipping_runs(records):
        base = run[0]
        if base.visible and len(run) == 1 and (base.blend, base.opacity, base.inexact) == _OPEN_GROUP:
            yield from _shown_runs(base.members or ())
        elif base.visible:
            yield run


def _count_to_topmost(runs: Sequence[Sequence[LayerRecord]], start: int, wrong: Bits) -> int:
    """How many runs there are up to the topmost that has art on a wrong pixel; more than `start` if possible."""
    canvas = Rect(0, 0, wrong.shape[1], wrong.shape[0])
    for number in range(len(runs), start, -1):
        for rect, pixels, _ in (cel for record in every_layer(runs[number - 1], True) for cel in record.cels.values()):
            part = rect.intersection(canvas)
            if not part.empty and (wrong[part.slices] & (pixels[part.within(rect).slices][..., 3] > 0)).any():
                return number
    return min(start + 1, len(runs))
