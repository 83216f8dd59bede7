"""Runs the detector on sheets whose cut is known, and caches each sheet's guesses with their features."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import msgspec
import numpy as np

import core
from core.analysis.slicing import weights
from core.analysis.slicing.cut import grid_cut
from core.analysis.slicing.guesses import guesses
from core.analysis.slicing.sheet_ink import SheetInk
from core.model.grid import Grid
from tests.core.analysis.slicing import layouts

_MOST_PIXELS = 3_000_000


class Example(NamedTuple):
    names: np.ndarray  # of the features that this sheet's guesses have
    table: np.ndarray  # as `weights.feature_table` gives it for those names
    right: np.ndarray  # for each guess

    def table_for(self, names):
        """The table with columns for `names`, which include this sheet's own."""
        columns = np.array([names.index(name) for name in self.names])
        table = np.zeros((len(self.table), 2 * len(names)), np.float32)
        table[:, np.append(columns, columns + len(names))] = self.table
        return table


def using(fitted):
    """A context in which the detector uses these weights, and does not read weights.json."""
    return patch.object(weights, "fitted", lambda: fitted)


def example_of(case):
    """Islands are right where there is no grid, and only there."""
    picture, holds = SheetInk.of(case.document()), case.judge()
    found = list(guesses(picture, []))
    right = [
        case.style not in ("loose", "ripped") and holds(grid_cut(picture.art, layout).rects)
        if isinstance(layout, Grid)
        else not case.aligned
        for layout, *_ in found
    ]
    features = [guess.features for guess in found]
    names = sorted({name for parts in features for part in parts for name in part})
    return Example(
        np.array(names), weights.feature_table(features, names) if found else np.empty(0), np.array(right, bool)
    )


def examples_of(cases, fitted, folder):
    """The examples that have a right guess among those that `fitted` shortlists. They are cached in `folder`."""
    folder = folder / _digest(_source_code(), msgspec.json.encode(fitted))
    folder.mkdir(parents=True, exist_ok=True)
    with using(fitted):
        found = [_cached(case, folder) for case in cases if case.ink.any() and case.ink.size < _MOST_PIXELS]
    return [example for example in found if example.right.any()]


def _cached(case, folder):
    facts = repr((case.style, case.aligned, case.ink.shape, case.rects)).encode()
    path = folder / f"{_digest(facts, case.pixels.tobytes(), case.ink.tobytes())}.npz"
    if not path.exists():
        partial = path.with_suffix(".part.npz")
        np.savez_compressed(partial, **example_of(case)._asdict())
        partial.replace(path)
    with np.load(path) as arrays:
        return Example(**arrays)


@cache
def _source_code():
    """All that an example depends on besides its sheet and the weights."""
    files = [*sorted(Path(core.__file__).parent.rglob("*.py")), Path(layouts.__file__), Path(__file__)]
    return b"".join([np.__version__.encode(), *(file.read_bytes() for file in files)])


def _digest(*parts):
    return hashlib.sha256(b"".join(parts)).hexdigest()[:24]
