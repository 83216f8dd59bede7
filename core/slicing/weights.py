"""How much each clue counts."""

from typing import TypeAlias

Clues: TypeAlias = dict[str, float]

WEIGHTS: Clues = {
    "alike": -0.0,
    "alike often": 1.1,
    "both ways": -2.9,
    "centred": 2.3,
    "clean": -1.1,
    "clean often": 0.8,
    "column": -0.5,
    "crowded": 0.2,
    "cuts": -3.3,
    "cuts often": 1.5,
    "exact": 5.4,
    "from corner": 0.3,
    "gathered": -0.2,
    "half a cell": 0.8,
    "half a cell often": -0.4,
    "holes": 0.4,
    "hollow": -1.1,
    "idle": -5.7,
    "ink left out": -0.7,
    "islands": -1.1,
    "islands differ": -5.9,
    "islands fill the sheet": 1.2,
    "many islands": 2.2,
    "named": 0.0,
    "named firmly": 0.0,
    "off centre": -2.3,
    "off peak": 1.0,
    "off peak often": -1.9,
    "one large island": -1.1,
    "overhang": -0.9,
    "parted": -4.4,
    "round": 0.2,
    "round cell": 2.2,
    "same detail": 3.8,
    "same detail often": -1.2,
    "same mass": 0.6,
    "same mass often": -0.0,
    "scraps": 1.1,
    "seam": 2.0,
    "seam often": 0.2,
    "several cells": -1.2,
    "several cells often": -0.1,
    "severed": -5.1,
    "severed often": -0.4,
    "slivers": -0.7,
    "small islands": -3.6,
    "square": 1.3,
    "stretched": -2.9,
    "tiny": -4.0,
    "uneven gutters": -4.0,
    "valley": -0.4,
    "valley often": 0.7,
    "waisted": -1.7,
    "wandering": -9.3,
    "whole": 1.5,
}


def score(clues: Clues) -> float:
    return float(sum(WEIGHTS.get(name, 0) * value for name, value in clues.items()))


BEYOND_DOUBT = 1000
