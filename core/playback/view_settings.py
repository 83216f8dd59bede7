"""What the artist has asked the preview to show of the animations."""

import sys
from dataclasses import dataclass

from core.model.animation import Animation, Frame
from core.playback.hung_sprites import Hung
from core.playback.onion import Onion

_EVERY_STEP = range(sys.maxsize)


@dataclass(frozen=True, eq=False)
class Pinned:
    """A copy of an animation from before some edits, to play beside it for comparison."""

    animation: Animation
    frames: dict[int, Frame]

    def frames_in(self, frames: dict[int, Frame]) -> dict[int, Frame]:
        """Those of its frames that the sheet still has, where they lie now, with the pivots that they had."""
        kept = {}
        for id in {step.frame for step in self.animation.steps} & frames.keys():
            then, now = self.frames[id], frames[id]
            kept[id] = then.but(rect=now.rect) if then.rect.size == now.rect.size else now
        return kept


@dataclass(frozen=True)
class ViewSettings:
    onion: Onion | None = None
    pinned: Pinned | None = None
    all_animations: bool = False
    variants: bool = True  # beside the plain art, unless other animations are
    boxes: bool = False  # and the pivot and points
    hung: tuple[Hung, ...] = ()
    trail: bool = False
    clean_play: bool = False  # no ghosts while it plays: the onion skin is on for the sake of painting
    steady: bool = False  # the figure is being dragged, so the camera must not follow it

    def looped(self, asked: range | None) -> range | None:
        """The steps to play over and over. Among all animations none ends, or the view would soon be still."""
        return asked or (_EVERY_STEP if self.all_animations else None)
