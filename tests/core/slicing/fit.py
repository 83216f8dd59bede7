"""Fits the detector's weights: `python -m tests.core.slicing.fit [FOLDER ...]` rewrites core/slicing/weights.py.

It learns from generated sheets, and from each folder's real sheets, both as they are and laid out again. The weights
are those under which the right guesses are likeliest (a softmax over each sheet's guesses).
"""

import re
import sys
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from core.slicing import weights
from core.slicing.cut import grid_cut
from core.slicing.detect import guesses
from core.slicing.grid import Grid
from core.slicing.picture import Picture
from tests.core.slicing import samples

SEED = 1  # measure with any other
GIVEN = {"named": 4.0, "named firmly": 20.0}  # the samples have no telling names to learn these from
_SHRINKAGE = 0.05


def judged_guesses(case):
    """The clues of each guess, and whether it is right. Islands are right where there is no grid, and only there."""
    picture, right = Picture.of(case.document()), case.judge()
    judged = []
    for guess in guesses(picture, ""):
        clues = Counter()
        for part in guess.clues:
            clues.update({name: float(value) for name, value in part.items()})
        if isinstance(guess.layout, Grid):
            fits = case.style not in ("loose", "ripped") and right(grid_cut(picture.art, guess.layout).rects)
        else:
            fits = not case.aligned
        judged.append((clues, fits))
    return judged


def fitted(sheets):
    sheets = [sheet for sheet in sheets if any(right for _, right in sheet)]
    names = sorted({name for sheet in sheets for clues, _ in sheet for name in clues} - GIVEN.keys())
    table = np.array([[clues.get(name, 0) for name in names] for sheet in sheets for clues, _ in sheet])
    right = np.array([right for sheet in sheets for _, right in sheet])
    counts = [len(sheet) for sheet in sheets]
    starts = np.cumsum([0, *counts[:-1]])

    def log_total(scores):
        totals = np.logaddexp.reduceat(scores, starts)
        return totals.sum(), np.exp(scores - totals.repeat(counts)) @ table

    def loss(values):
        scores = table @ values
        (every, every_slope), (good, good_slope) = log_total(scores), log_total(np.where(right, scores, -1e9))
        return every - good + _SHRINKAGE * values @ values, every_slope - good_slope + 2 * _SHRINKAGE * values

    values = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 600}).x
    best_islands = (table @ values)[table[:, names.index("islands")] > 0].max()
    return dict(zip(names, values.round(2).tolist(), strict=True)) | GIVEN, best_islands


def save(values, best_islands):
    path = Path(weights.__file__)
    lines = "".join(f'    "{name}": {value},\n' for name, value in sorted(values.items()))
    text = re.sub(r"(?s)(WEIGHTS: Clues = \{\n).*?\}", lambda found: found[1] + lines + "}", path.read_text())
    path.write_text(re.sub(r"BEYOND_DOUBT = \S+", f"BEYOND_DOUBT = {best_islands + 1:.0f}", text))


def training_cases(folders):
    yield from samples.generated(SEED, 1500)
    for folder in folders:
        yield from chain(samples.real(folder), samples.laid_out_again(folder, SEED, 2500))


if __name__ == "__main__":
    save(*fitted(list(map(judged_guesses, training_cases(map(Path, sys.argv[1:]))))))
