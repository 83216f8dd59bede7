"""Tells the artist what restoration found."""

import numpy as np

from core.analysis.restoration.ground import Ground
from core.analysis.restoration.restore import Restored
from core.base.wording import count_text
from core.imaging.pixels import as_words, distinct_colours

NOTHING_TO_RESTORE = "no pixel grid was found and there is no ground to remove, so the picture stays as it is"


def damage_text(restored: Restored) -> str:
    """Such as "pixel art enlarged 5.3× on a flat ground"."""
    ground = f" on {_ground_text(restored.ground)}" if restored.ground else ""
    if not restored.grids:
        return f"art with soft edges{ground}"
    grid = restored.grids[0]
    across, down = grid.scale
    scale = f"{across:.1f}×" if abs(across / down - 1) < 0.03 else f"{across:.1f}× across and {down:.1f}× down"
    uneven = "" if grid.rows.lattice.even and grid.columns.lattice.even else "unevenly, about "
    return f"pixel art enlarged {uneven}{scale.replace('.0×', '×')}{ground}"


def outcome_text(restored: Restored) -> str:
    if not restored.changed:
        return NOTHING_TO_RESTORE
    if not restored.grids:
        return f"{damage_text(restored)}; no pixel grid was found, so its size stays"
    height, width = restored.pictures[0].shape[:2]
    return f"{damage_text(restored)}, restored to {width}×{height} in {count_text(colour_count(restored), 'colour')}"


def colour_count(restored: Restored) -> int:
    return len(distinct_colours(np.concatenate([as_words(each)[each[..., 3] > 0] for each in restored.pictures])))


def _ground_text(ground: Ground) -> str:
    return "a painted checkerboard" if ground.checks else f"a {'flat' if len(ground.shading) == 1 else 'shaded'} ground"
