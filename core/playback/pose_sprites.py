"""Frames as the animation preview needs them: sampled if they are huge, tinted as ghosts, and measured."""

from typing import Any, NamedTuple

from core.analysis.alignment.pivots import body_of, centre_of_mass, feet_of
from core.base.geometry import Rect
from core.compositor.blit_modes import Sprite, prepare
from core.compositor.frame_sprites import FrameSprites
from core.imaging.pixels import Rgba
from core.model.animation import AttachmentPoint, Frame, Step
from core.model.blit import Blit
from core.model.document import Document
from core.playback.hung_sprites import Hung, turned_pixels
from core.playback.onion import Onion, Pose, ghost_pixels

Spot = tuple[float, float]


class PoseMarks(NamedTuple):
    """A pose's centre of mass and feet, if the actor stands at (0, 0)."""

    mass: Spot
    feet: Spot


class PoseSprites(FrameSprites):
    _numbers: dict[tuple[Rect, Any, bool, bool, int, str], int]

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._marks: dict[int, PoseMarks | None] = {}  # from the frame's corner, by sprite number

    def follow(self, document: Document) -> bool:
        if stale := super().follow(document):
            self._marks.clear()
        return stale

    def pose(self, frame: Frame, step: Step, shrink: int, blit: Blit, variant: str = "") -> int:
        """The number of a sprite of every `shrink`th pixel."""
        key = frame.rect, blit, step.flip_x, step.flip_y, -shrink, variant  # negative, unlike a scale
        if key not in self._numbers:
            cutout = self._cut_out(frame.rect, shrink, variant).flipped(step.flip_x, step.flip_y)
            self._numbers[key] = self.bank.add(prepare(cutout, blit))
        return self._numbers[key]

    def ghost(self, onion: Onion, ghost: Pose, tint: Rgba, shrink: int, over: Pose | None) -> int:
        """The number of a sprite of `ghost_pixels`."""
        read = Rect.around(pose.frame.rect for pose in (ghost, over) if pose)
        key = read, (onion, ghost, tint, over), False, False, -shrink, ""
        if key not in self._numbers:
            pixels = ghost_pixels(self.document, onion, ghost, tint, ghost.place, shrink, over)
            self._numbers[key] = self.bank.add(Sprite(pixels))
        return self._numbers[key]

    def hung(self, hung: Hung, step: Step, point: AttachmentPoint, shrink: int) -> int:
        """The number of a sprite of `turned_pixels`."""
        key = Rect(0, 0, 0, 0), (hung.key, step, point.angle), False, point.mirrored, -shrink, ""
        if key not in self._numbers:
            self._numbers[key] = self.bank.add(Sprite(turned_pixels(hung.document, step, point, shrink)))
        return self._numbers[key]

    def marks(self, frame: Frame, step: Step, shrink: int) -> PoseMarks | None:
        """None for a blank frame."""
        number = self.pose(frame, step, shrink, self.document.stage.blit)
        if number not in self._marks:
            body = body_of(self._cut_out(frame.rect, shrink).flipped(step.flip_x, step.flip_y))
            self._marks[number] = PoseMarks(centre_of_mass(body), feet_of(body)) if body.any() else None
        marks, place = self._marks[number], step.place(frame)
        return marks and PoseMarks(*((place.x + x * shrink, place.y + y * shrink) for x, y in marks))
