"""How one file of a pack becomes frames. The steps are replayed whenever the file changes."""

from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from core.base.limits import MAX_SIDE
from core.base.value import Model
from core.model.grid import Grid
from core.model.restoration import Restoration
from core.model.transparency import Key
from core.model.video_choice import VideoChoice

MAX_SCALE = 16


class CutMethod(StrEnum):
    AUTO = "auto"  # the file's own frames if it has any, else the likeliest cut
    GRID = "grid"
    ISLANDS = "islands"
    WHOLE = "whole"


class PivotPlace(StrEnum):
    """Where the pivot goes in frames that bring none."""

    BOTTOM = "bottom"
    CENTRE = "centre"


class Recipe(Model, frozen=True, omit_defaults=True):
    """A key or a grid that was guessed is kept, to show and to try first next time."""

    restoration: Restoration | None = None
    key: Key | None = None
    guess_key: bool = True
    mask: Path | None = None  # a picture that says what is clear, in place of a key
    cut: CutMethod = CutMethod.AUTO
    grid: Grid | None = None
    preset: str = ""  # the id of a standard layout, or "none"; if empty, an automatic cut takes one that is certain
    scale: Fraction = Fraction(1)  # a whole number, or one over a whole number
    alignment: PivotPlace = PivotPlace.BOTTOM
    lift: Annotated[int, Meta(ge=0, le=MAX_SIDE)] = 0  # clear rows under the feet, before scaling
    name: str = ""  # of its one animation, or before the "/" in the names of several; with none it brings none
    video: VideoChoice = VideoChoice()  # the frames that are read, before any step
    steady: bool = False  # its animations lose their jitter, before scaling

    def __post_init__(self) -> None:
        if min(ratio := self.scale.as_integer_ratio()) != 1 or max(ratio) > MAX_SCALE:
            raise ValueError(f"a recipe's scale is neither a whole number up to {MAX_SCALE} nor one over one")
        if self.cut is CutMethod.GRID and self.grid is None:
            raise ValueError("a recipe cuts by a grid and has none")
