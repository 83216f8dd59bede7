"""Which frames of a video are taken."""

from fractions import Fraction

from core.base.value import Model


class VideoChoice(Model, frozen=True, omit_defaults=True):
    start: Fraction = Fraction(0)  # in seconds
    end: Fraction | None = None
    rate: Fraction | None = None  # frames a second; unset is every frame, or as many as the budget allows
    largest_side: int | None = None  # larger frames are reduced to it
    keep_repeats: bool = False
    loop: bool = False  # keep only the part of the range that loops best

    def __post_init__(self) -> None:
        if self.start < 0 or (self.end is not None and self.end <= self.start):
            raise ValueError("a video's range must end after it starts")
        if any(value is not None and value <= 0 for value in (self.rate, self.largest_side)):
            raise ValueError("a video's rate and size must be above zero")
