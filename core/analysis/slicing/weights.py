"""How much each clue counts. The numbers are in weights.json, which `python -m tests.training` writes.

A guess's score is a weighted sum of its clues, plus corrections for clues that matter only together: a cut through
ink is damning on a sheet with clear gutters, and says little on an opaque one. Each correction is a second weighted
sum that counts only when it is above zero.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

Clues: TypeAlias = dict[str, float]
Evidence: TypeAlias = tuple[Clues, Clues, Clues]  # along x, along y, and of the guess as a whole

FILE = Path(__file__).with_suffix(".json")


class Correction(msgspec.Struct):
    weights: list[float]  # for the columns of `tabulated`
    bias: float
    effect: float


class Fitted(msgspec.Struct):
    weights: Clues
    corrections: list[Correction] = []
    beyond_doubt: float = float("inf")  # islands never score this much


@cache
def fitted() -> Fitted:
    return msgspec.json.decode(FILE.read_bytes(), type=Fitted)


def beyond_doubt() -> float:
    return fitted().beyond_doubt


def score(clues: Clues) -> float:
    """Without the corrections: enough to shortlist the ways of cutting one side."""
    weights = fitted().weights
    return float(sum([weights.get(name, 0) * value for name, value in clues.items()]))


def tabulated(guesses: Sequence[Evidence], names: Sequence[str]) -> NDArray[np.float32]:
    """A row for each guess: every clue's total, and then how much its two sides differ in it."""
    parts = [[clues.get(name, 0) for name in names] for evidence in guesses for clues in evidence]
    x, y, whole = np.array(parts, np.float32).reshape(-1, 3, len(names)).swapaxes(0, 1)
    return np.hstack([x + y + whole, np.abs(x - y)])


def likelihoods(guesses: Sequence[Evidence]) -> NDArray[np.floating]:
    """Each guess's score: the logarithm of its odds against the sheet's other guesses."""
    weights, corrections = fitted().weights, fitted().corrections
    table = tabulated(guesses, list(weights))
    scores = table[:, : len(weights)] @ np.array(list(weights.values()))
    if corrections:
        sums = table @ np.array([each.weights for each in corrections]).T + [each.bias for each in corrections]
        scores += np.maximum(sums, 0) @ [each.effect for each in corrections]
    return np.asarray(scores)
