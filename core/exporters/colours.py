"""Finding the colours of a picture, and numbering its pixels by them."""

from collections.abc import Iterable

import numpy as np

from core.imaging.pixels import Pixels, Words, distinct_colours


def colours_among(pictures: Iterable[Words]) -> Words:
    return distinct_colours(np.concatenate([distinct_colours(words) for words in pictures]))


def numbered(words: Words, colours: Words) -> Pixels:
    """Each pixel's place in `colours`, which are sorted and at most 256. Any other colour gets some number."""
    return np.searchsorted(colours, words).astype(np.uint8)
