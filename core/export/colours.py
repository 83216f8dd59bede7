"""Finding the colours of a picture, and numbering its pixels by them."""

from collections.abc import Iterable

import numpy as np

from core.pixels import Pixels, Words


def distinct_colours(words: Words) -> Words:
    """Sorted. Runs go first, which leaves little of pixel art to sort."""
    return _without_runs(np.sort(_without_runs(words.ravel())))


def colours_among(pictures: Iterable[Words]) -> Words:
    return distinct_colours(np.concatenate([distinct_colours(words) for words in pictures]))


def numbered(words: Words, colours: Words) -> Pixels:
    """Each pixel's place in `colours`, which are sorted and at most 256. Any other colour gets some number."""
    return np.searchsorted(colours, words).astype(np.uint8)


def _without_runs(words: Words) -> Words:
    return np.concatenate([words[:1], words[1:][words[1:] != words[:-1]]])
