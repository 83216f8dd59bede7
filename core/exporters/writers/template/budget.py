"""The time and memory that a template may use. These are counted here, as not every system can limit a process's."""

import sys
import time
from typing import Any

from core.base.errors import UserError

MOST_SECONDS = 10
MOST_TEXT = 32_000_000  # characters of the output, or of any value if it were written out
_BASE_BYTES = 128 * 2**20
_BYTES_A_CHARACTER = 40  # of the record, so that a large atlas is allowed more
_STEP_BYTES = 32
_STEPS_A_CLOCK_READING = 16


class Budget:
    """Every value that a template makes is charged for, and nothing is ever given back."""

    def __init__(self, record: Any) -> None:
        self._known: dict[int, int] = {}  # the text lengths of the record's parts, by their ids
        self._left = _BASE_BYTES + _BYTES_A_CHARACTER * self._remember(record)
        self._deadline, self._steps = time.thread_time() + MOST_SECONDS, 0

    def step(self, size: int = 0) -> None:
        """Charges for one step that takes so many bytes."""
        self._left -= size + _STEP_BYTES
        self._steps += 1
        if self._left < 0:
            raise UserError("the template does too much work; is a loop larger than it should be?")
        if self._steps % _STEPS_A_CLOCK_READING == 0 and time.thread_time() > self._deadline:
            raise UserError(f"the template has run for {MOST_SECONDS} seconds, which is the limit")

    def made(self, value: Any) -> Any:
        """Charges for a new value, and returns it."""
        if isinstance(value, int) and value.bit_length() > 64:
            raise UserError("this number is too large")
        if id(value) not in self._known:
            check_length(self.length(value))
            texts = (each for each in value if isinstance(each, str)) if isinstance(value, list) else ()
            self.step(sys.getsizeof(value) + sum(map(sys.getsizeof, texts)))
        return value

    def written(self, value: Any) -> Any:
        """Charges for a value that is about to become text, and returns it."""
        length = check_length(self.length(value))
        self.step(length if isinstance(value, str) and value.isascii() else 4 * length)
        return value

    def length(self, value: Any) -> int:
        """About how long it is as text. A list that holds another many times is small, but its text is not."""
        if isinstance(value, str):
            return len(value)
        if isinstance(value, int):
            return 2 + value.bit_length() // 3
        if not isinstance(value, list | tuple | dict):
            return 24
        if (known := self._known.get(id(value))) is not None:
            return known
        self.step(len(value))
        return sum(self.length(part) + 2 for part in _parts(value)) + 2

    def _remember(self, value: Any) -> int:
        if not isinstance(value, list | tuple | dict):
            return self.length(value)
        self._known[id(value)] = length = sum(self._remember(part) + 2 for part in _parts(value)) + 2
        return length


def check_length(length: int) -> int:
    if length > MOST_TEXT:
        raise UserError(f"this would make more than the limit of {MOST_TEXT:,} characters")
    return length


def _parts(value: list[Any] | tuple[Any, ...] | dict[Any, Any]) -> list[Any] | tuple[Any, ...]:
    return [*value, *value.values()] if isinstance(value, dict) else value
