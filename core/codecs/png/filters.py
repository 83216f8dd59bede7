"""PNG's row filters, which store each byte as its difference from a prediction."""

from enum import IntEnum

import numpy as np

from core.imaging.pixels import Pixels


class Filter(IntEnum):
    NONE = 0
    SUB = 1
    UP = 2
    AVERAGE = 3
    PAETH = 4
    ADAPTIVE = 5  # not one of PNG's: each row takes whichever leaves it the smallest differences


def filtered(rows: Pixels, filter: Filter, pixel_bytes: int = 1, above: Pixels | None = None) -> Pixels:
    """Each row after its filter's number. `above` is the row before the first, if there is one."""
    if filter is Filter.ADAPTIVE:
        choices = np.stack([filtered(rows, each, pixel_bytes, above) for each in Filter if each is not filter])
        sizes = np.abs(choices.view(np.int8)).view(np.uint8).sum(2, np.uint32)
        return np.asarray(choices[sizes.argmin(0), np.arange(len(rows))])
    result = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
    result[:, 0], result[:, 1:] = filter, rows
    if filter is not Filter.NONE:
        padded = np.zeros((len(rows) + 1, rows.shape[1] + pixel_bytes), np.uint8)
        padded[0, pixel_bytes:], padded[1:, pixel_bytes:] = 0 if above is None else above, rows
        left, up, corner = padded[1:, :-pixel_bytes], padded[:-1, pixel_bytes:], padded[:-1, :-pixel_bytes]
        result[:, 1:] -= _prediction(filter, left, up, corner)
    return result


def _prediction(filter: Filter, left: Pixels, up: Pixels, corner: Pixels) -> Pixels:
    if filter in (Filter.SUB, Filter.UP):
        return left if filter is Filter.SUB else up
    if filter is Filter.AVERAGE:
        return (left & up) + ((left ^ up) >> 1)
    across, down = (np.subtract(each, corner, dtype=np.int16) for each in (up, left))
    from_left, from_up, from_corner = np.abs(across), np.abs(down), np.abs(across + down)
    other = corner + (up - corner) * (from_up <= from_corner)
    return np.asarray(other + (left - other) * (from_left <= np.minimum(from_up, from_corner)))
