"""Finds the weights under which the right guesses are likeliest (a softmax over each sheet's guesses)."""

import msgspec
import numpy as np
from scipy.optimize import minimize

from core.analysis.slicing.weights import Correction, Fitted

GIVEN = {"named": 5.0, "named firmly": 30.0}  # the samples have no telling names to learn these from
_SHRINKAGE, _CORRECTION_SHRINKAGE = 0.3, 2.0
_CORRECTIONS, _ROUNDS = 10, 5  # several small sets, averaged, are steadier than one large one
_HOPELESS = 14  # guesses this far behind teach the corrections nothing


class Lesson:
    def __init__(self, sheets):
        self.table, self.right = map(np.concatenate, zip(*sheets, strict=True))
        self.counts = [len(right) for _, right in sheets]
        self.starts = np.cumsum([0, *self.counts[:-1]])

    def loss(self, scores):
        """How surprising the right guesses are, and how that changes with each score."""
        good = np.where(self.right, scores, -1e9)
        of_all, of_good = (np.logaddexp.reduceat(each, self.starts) for each in (scores, good))
        slope = np.exp(scores - of_all.repeat(self.counts)) - np.exp(good - of_good.repeat(self.counts))
        return (of_all - of_good).sum(), slope.astype(np.float32)


def fit_linear(examples):
    """A weight for every feature that the examples have, and no corrections."""
    names = sorted({str(name) for example in examples for name in example.names})
    weights = _weights(Lesson([(each.table_for(names)[:, : len(names)], each.right) for each in examples]))
    return Fitted(dict(zip(names, _rounded(weights), strict=True)))


def fit(examples):
    """The weights, their corrections, and the score that islands never reach."""
    linear = fit_linear(examples).weights
    names, weights = list(linear), list(linear.values())
    sheets = [(example.table_for(names), example.right) for example in examples]
    padded = np.pad(weights, (0, len(names)))
    close = [(table @ padded > (table @ padded)[right].max() - _HOPELESS) for table, right in sheets]
    lesson = Lesson([(table[kept], right[kept]) for (table, right), kept in zip(sheets, close, strict=True)])
    scores = lesson.table @ padded
    rounds = [_corrections(lesson, scores, seed) for seed in range(_ROUNDS)]
    inner, biases, effects = (np.concatenate(parts, -1) for parts in zip(*rounds, strict=True))
    scores += np.maximum(lesson.table @ inner + biases, 0) @ effects / _ROUNDS
    return Fitted(
        linear | GIVEN,
        [
            Correction(*map(_rounded, (column, bias, effect / _ROUNDS)))
            for column, bias, effect in zip(inner.T, biases, effects, strict=True)
            if abs(effect) > 0.02
        ],
        _rounded(scores[lesson.table[:, names.index("islands")] > 0].max() + 1),
    )


def _weights(lesson):
    def loss(weights):
        surprise, slope = lesson.loss((lesson.table @ weights.astype(np.float32)).astype(float))
        return surprise + _SHRINKAGE * weights @ weights, slope @ lesson.table + 2 * _SHRINKAGE * weights

    return _lowest(loss, np.zeros(lesson.table.shape[1]))


def _corrections(lesson, scores, seed):
    def parts(values):
        *inner, biases, effects = values.astype(np.float32).reshape(-1, _CORRECTIONS)
        return np.array(inner), biases, effects

    def loss(values):
        inner, biases, effects = parts(values)
        sums = np.maximum(lesson.table @ inner + biases, 0)
        surprise, slope = lesson.loss(scores + sums @ effects)
        inward = slope[:, None] * effects * (sums > 0)
        slopes = np.vstack([lesson.table.T @ inward, inward.sum(0), slope @ sums]).ravel()
        return surprise + _CORRECTION_SHRINKAGE * values @ values, slopes + 2 * _CORRECTION_SHRINKAGE * values

    return parts(_lowest(loss, np.random.default_rng(seed).normal(0, 0.1, (lesson.table.shape[1] + 2) * _CORRECTIONS)))


def _lowest(loss, start):
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x


def _rounded(values):
    return (np.round(np.asarray(values, float), 3) + 0).tolist()


def as_json(result):
    """The text of weights.json, with a line for each weight and each correction."""
    lines = msgspec.json.format(msgspec.json.encode(result.weights), indent=1).decode()
    corrections = ",\n".join(msgspec.json.encode(each).decode() for each in result.corrections)
    return f'{{"weights": {lines},\n"beyond_doubt": {result.beyond_doubt},\n"corrections": [\n{corrections}\n]}}\n'
