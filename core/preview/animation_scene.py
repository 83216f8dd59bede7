"""The current animation, playing on the spot."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

import numpy as np

from core.compositor.draw import draw_sprites
from core.compositor.frame_sprites import FrameSprites
from core.geometry import Point, Rect, Size
from core.pixels import Words
from core.preview.backdrop import backdrop
from core.preview.scene import Picture, Snapshot


class AnimationScene:
    def __init__(self) -> None:
        self._sprites: FrameSprites | None = None
        self._camera: _Camera | None = None

    def compose(self, snapshot: Snapshot, time: Fraction, buffer_of: Callable[[Size], Words]) -> Picture:
        document = snapshot.document
        if self._camera is None or self._camera.snapshot is not snapshot:
            self._camera = _Camera(snapshot)
        camera = self._camera
        buffer = buffer_of(camera.size)
        np.copyto(buffer, camera.background)
        if (animation := camera.animation) and animation.steps:
            self._sprites = self._sprites or FrameSprites(document)
            self._sprites.follow(document)
            step = animation.steps[animation.timing.step_at(time)]
            frame = document.frames[step.frame]
            number = self._sprites.number(frame.rect, document.stage.blit, step.flip_x, step.flip_y)
            place = step.place(frame).moved(*camera.origin)
            draw_sprites(buffer, self._sprites.bank, [place.x], [place.y], [number])
        return Picture(buffer, camera.zoom, camera.origin)


class _Camera:
    """Frames the whole animation in the viewport."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        animations, viewport = snapshot.document.animations, snapshot.viewport
        self.animation = animations[snapshot.animation] if snapshot.animation < len(animations) else None
        bounds = snapshot.document.bounds_of(self.animation) if self.animation else Rect(0, 0, 0, 0)
        fit = min(viewport.w / max(bounds.w, 16), viewport.h / max(bounds.h, 16))
        self.zoom = snapshot.zoom or (max(1, math.floor(fit * 0.9)) if fit >= 1 else fit)
        self.size = Size(math.ceil(viewport.w / self.zoom), math.ceil(viewport.h / self.zoom))
        self.origin = Point((self.size.w - bounds.w) // 2 - bounds.x, (self.size.h - bounds.h) // 2 - bounds.y)

    @cached_property
    def background(self) -> Words:
        stage = self.snapshot.document.stage
        return backdrop(stage.background, self.size, self.origin, self.zoom, self.snapshot.checker)
