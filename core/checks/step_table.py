"""Every step of every animation, as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.model.document import Document
from core.model.frame_index import index_of


class StepTable:
    """Each array has a row for each step. `before` and `after` are rows too, or -1."""

    def __init__(self, document: Document) -> None:
        numbers, animations = index_of(document.frames).numbers, document.animations
        steps = [step for animation in animations for step in animation.steps]
        lengths = np.array([len(animation.steps) for animation in animations], np.intp)
        loops = [a.repeat != 1 and not a.direction.ping_pong for a in animations]
        rows = np.arange(len(steps))
        self.animation = np.repeat(np.arange(len(animations)), lengths)
        self.length = lengths[self.animation]
        self.step = rows - (np.cumsum(lengths) - lengths)[self.animation]
        self.frame = np.array([numbers[step.frame] for step in steps], np.intp)  # its number
        self.offset = np.array([step.offset for step in steps], np.int64).reshape(-1, 2)
        flips = np.array([step.flip_x + 2 * step.flip_y for step in steps], np.int64)
        self.facing = np.where(flips[:, None] & [1, 2], -1, 1)
        self.has_event = np.array([bool(step.event) for step in steps], bool)
        wraps = np.array(loops, bool)[self.animation] & (self.length > 2)
        self.after = np.where(self.step < self.length - 1, rows + 1, np.where(wraps, rows - self.step, -1))
        self.before = np.where(self.step > 0, rows - 1, np.where(wraps, rows + self.length - 1, -1))
        self.first_row = np.full(len(numbers), -1)  # for each frame; -1 if nothing shows it
        shown, first = np.unique(self.frame, return_index=True)
        self.first_row[shown] = first

    def place(self, row: int) -> dict[str, Any]:
        """A step, as the fields of a finding."""
        return {"animation": int(self.animation[row]), "steps": (int(self.step[row]),)} if row >= 0 else {}

    def neighbour_max(self, values: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each frame, the greatest of the values of the other frames that are shown just before or after it."""
        greatest = np.zeros(len(self.first_row), np.int64)
        for rows in (self.before, self.after):
            real = (rows >= 0) & (self.frame[rows] != self.frame)
            np.maximum.at(greatest, self.frame[real], values[self.frame[rows[real]]])
        return greatest

    def median(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each step, the lower median of its animation's values."""
        first = np.arange(len(values)) - self.step
        return np.asarray(values[np.lexsort((values, self.animation))][first + (self.length - 1) // 2])

    def total(self, values: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each step, for how many steps of its animation this holds."""
        return np.bincount(self.animation, values).astype(np.int64)[self.animation]
