"""Sheets whose right cut is known: generated ones, and real ones from a folder with a `truth.json`.

Each entry of that file has "file", "key" ("#rrggbb" or null), and either "rects" or "cell", "offset" and "spacing".
"""

import json
from dataclasses import replace

import numpy as np
from PIL import Image

from core.base.geometry import Rect
from tests.core.analysis.slicing import annotated, drawings, layouts
from tests.core.analysis.slicing.drawings import any_inked_art
from tests.core.analysis.slicing.layouts import Case, any_layout

_LARGEST_FRAME = 130


def generated(seed, count):
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        yield any_layout(rng, any_inked_art(rng))


def awkward(seed, count):
    """What `generated` seldom makes: loose sprites on a round canvas, and short strips of small or scattered art."""
    for number in range(count):
        rng = np.random.default_rng([seed, number, 1])
        if number % 5 < 2:
            layout = rng.choice([layouts.loose, layouts.packed])
            frames = any_inked_art(rng)
            yield replace(layouts.on_round_canvas(rng, layout(rng, frames)), style=layout.__name__)
        else:
            draw = rng.choice([drawings.craft, drawings.debris, drawings.traveller, drawings.burst, drawings.walker])
            w, h = rng.choice([8, 8, 12, 16, 16, 24, 32, 32], 2).tolist()
            frames = draw(rng, w, h if rng.random() < 0.5 and 0.4 < w / h < 2.5 else w, int(rng.integers(2, 10)))
            counts = [len(frames)] if rng.random() < 0.6 else [1] * len(frames)
            yield replace(layouts.on_grid(frames, counts), style="strip")


def crowded(seed, count):
    """Hundreds of frames, with another animation in each row. Multiples of the cell fit these well too."""
    for number in range(count):
        rng = np.random.default_rng([seed, number, 2])
        side, kinds = int(rng.choice([8, 16, 16, 24, 32, 32, 48, 64])), [drawings.walker] * 4 + [drawings.burst] * 2
        columns, rows = rng.choice([n for n in (8, 12, 16, 20, 27, 32, 48, 64) if n * side <= 1600], 2).tolist()
        kinds = [drawings.tiles, drawings.icons] if number % 5 == 0 else [*kinds, drawings.spinner, drawings.flame]
        arts = [rng.choice(kinds)(rng, side, side, columns) for _ in range(rng.integers(1, 9))]
        ragged, spacing = rng.random() < 0.4, int(rng.choice([0, 0, 0, 0, 1, 2]))
        counts = [int(rng.integers(2, columns + 1)) if ragged and row else columns for row in range(rows)]
        frames = [frame for count in counts for frame in arts[rng.integers(len(arts))][:count]]
        yield replace(layouts.on_grid(frames, counts, spacing * int(rng.integers(2)), spacing), style="crowded")


def with_annotations(seed, count, sets=None):
    """Each kind of sheet in `annotated` in turn, of generated frames or of these sets."""
    sets = sets and [frames for frames in sets if max(frames[0].shape) <= _LARGEST_FRAME]
    for number in range(count):
        rng, kind = np.random.default_rng([seed, number, 3]), annotated.KINDS[number % len(annotated.KINDS)]
        frames = sets[rng.integers(len(sets))] if sets else any_inked_art(rng)
        case = replace(kind(rng, frames), style=kind.__name__)
        hard_edged = np.isin(case.pixels[..., 3], (0, 255)).all()
        yield (
            layouts.keyed(case, (255, 0, 255)) if hard_edged and case.ink.mean() < 0.7 and rng.random() < 0.3 else case
        )


def real(folder):
    for entry in json.loads((folder / "truth.json").read_text()):
        pixels = np.array(Image.open(folder / entry["file"]).convert("RGBA"))
        ink = pixels[..., 3] > 0
        if entry["key"]:
            ink &= (pixels[..., :3] != list(bytes.fromhex(entry["key"][1:]))).any(2)
        rects = [Rect(*rect) for rect in sorted(set(map(tuple, entry.get("rects", ()))))] or _cells(entry, *ink.shape)
        style = f"{folder.name}, as it is" if len(rects) > 1 else "single"
        yield Case(style, pixels, ink, rects, "cell" in entry, entry["file"])


def frames_of(case):
    """Those that have ink, with all else cleared."""
    return [case.pixels[r.slices] * case.ink[r.slices][..., None] for r in case.rects if case.ink[r.slices].any()]


def frame_sets(cases):
    """The frames of each grid that has several."""
    return [frames for case in cases if case.aligned and len(frames := frames_of(case)) > 1]


def laid_out_again(sets, seed, count):
    """Sets of frames in new layouts, each set in turn. Those of large frames are left out."""
    sets = [frames for frames in sets if max(frames[0].shape) <= _LARGEST_FRAME]
    for number in range(count):
        yield any_layout(np.random.default_rng([seed, number]), sets[number % len(sets)])


def _cells(entry, height, width):
    (w, h), (left, top), (gap_x, gap_y) = entry["cell"], entry["offset"], entry["spacing"]
    lefts, tops = range(left, width - w + 1, w + gap_x), range(top, height - h + 1, h + gap_y)
    return [Rect(x, y, w, h) for y in tops for x in lefts]
