"""How much each feature of a guess counts. The numbers are in weights.json, which `python -m tests.training` writes.

A guess's score is a weighted sum of its features, plus corrections for those that matter only together: a cut through
ink rules a grid out on a sheet with clear gutters, and says little on an opaque one. Each correction is a second
weighted sum that counts only when it is above zero.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

Features: TypeAlias = dict[str, float]
GuessFeatures: TypeAlias = tuple[Features, Features, Features]  # along x, along y, and of the guess as a whole

FILE = Path(__file__).with_suffix(".json")


class Correction(msgspec.Struct):
    weights: list[float]  # for the columns of `feature_table`
    bias: float
    effect: float


class Fitted(msgspec.Struct):
    weights: Features
    corrections: list[Correction] = []
    beyond_doubt: float = float("inf")  # islands never score this much


@cache
def fitted() -> Fitted:
    return msgspec.json.decode(FILE.read_bytes(), type=Fitted)


def score(features: Features) -> float:
    """The weighted sum without the corrections: enough to shortlist the ways of cutting one axis."""
    weights = fitted().weights
    return float(sum([weights.get(name, 0) * value for name, value in features.items()]))


def feature_table(guesses: Sequence[GuessFeatures], names: Sequence[str]) -> NDArray[np.float32]:
    """A row for each guess: every feature's total, and then how much its two axes differ in it."""
    parts = [[features.get(name, 0) for name in names] for guess in guesses for features in guess]
    x, y, whole = np.array(parts, np.float32).reshape(-1, 3, len(names)).swapaxes(0, 1)
    return np.hstack([x + y + whole, np.abs(x - y)])


def guess_scores(guesses: Sequence[GuessFeatures]) -> NDArray[np.floating]:
    """Each guess's score: the logarithm of its odds against the sheet's other guesses."""
    weights, corrections = fitted().weights, fitted().corrections
    table = feature_table(guesses, list(weights))
    scores = table[:, : len(weights)] @ np.array(list(weights.values()))
    if corrections:
        sums = table @ np.array([each.weights for each in corrections]).T + [each.bias for each in corrections]
        scores += np.maximum(sums, 0) @ [each.effect for each in corrections]
    return np.asarray(scores)
