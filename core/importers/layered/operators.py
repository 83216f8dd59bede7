"""Ways of combining layers that are not among our blend modes. Such a layer is merged with those below it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect, Size, bands
from core.base.limits import check_layer_area
from core.base.progress import Progress
from core.imaging.pixels import Pixels
from core.importers.layered.builder import flattened
from core.importers.layered.merging import MERGED_NAME, shown_names, without_shown
from core.importers.layered.records import CelRecord, LayerRecord, every_layer
from core.model.layer import BlendMode

Shares = NDArray[np.float64]

# Whether what is only below stays; whether what is only above does; and the colour where both are, if any.
_OPERATORS: dict[str, tuple[bool, bool, Callable[[Shares, Shares], Shares] | None]] = {
    "dst-out": (True, False, None),
    "dst-in": (False, False, lambda back, front: back),
    "dst-atop": (False, True, lambda back, front: back),
    "src-atop": (True, False, lambda back, front: front),
    "linear-burn": (True, True, lambda back, front: np.maximum(back + front - 1, 0)),
}


def with_operators_applied(
    records: list[LayerRecord], size: Size, progress: Progress
) -> tuple[list[LayerRecord], list[str]]:
    """The layers with no shown one left that has an operator, and the names of those that were merged."""
    check_layer_area(size.w * size.h * sum(bool(record.operator) for record in every_layer(records, True)))
    done: list[LayerRecord] = []
    names: list[str] = []
    for record in _opened(records):
        if record.visible and record.members:
            members, inner = with_operators_applied(record.members, size, progress)
            record, names = replace(record, members=members), names + inner
        if record.visible and record.operator:
            frames, cels = {frame for each in every_layer([*done, record]) for frame in each.cels}, {}
            for frame in progress.through(frames):
                below, above = flattened(done, size, frame), flattened([replace(record, clipped=False)], size, frame)
                rows = (band.slices for band in bands(Rect(0, 0, *size)))
                parts = [_combined(below[band], above[band], record.operator) for band in rows]
                cels[frame] = CelRecord.cropped(np.concatenate(parts))
            done.append(record)
            names += [name for name in shown_names(done) if name != MERGED_NAME]
            done = [LayerRecord(MERGED_NAME, cels), *without_shown(done, done)]
        else:
            done.append(record)
    return done, names


def _opened(records: list[LayerRecord]) -> list[LayerRecord]:
    """A pass-through group gives way to its members if one has an operator, which reaches what is below the group."""
    result = []
    for record in records:
        passes = record.visible and record.blend is BlendMode.PASS_THROUGH and record.opacity == 255
        members = _opened(record.members or []) if passes else []
        result += members if any(member.visible and member.operator for member in members) else [record]
    return result


def _combined(below: Pixels, above: Pixels, operator: str) -> Pixels:
    keeps_below, keeps_above, both = _OPERATORS[operator]
    (back, under), (front, over) = (np.split(each / 255, [3], axis=2) for each in (below, above))
    parts = [(back, under * (1 - over) * keeps_below), (front, over * (1 - under) * keeps_above)]
    parts += [(both(back, front), under * over)] if both else []
    alpha = np.sum([share for _, share in parts], axis=0)
    colour = np.sum([colour * share for colour, share in parts], axis=0) / np.maximum(alpha, 1e-6)
    return np.asarray(np.rint(np.dstack([colour, alpha]).clip(0, 1) * 255), np.uint8)
