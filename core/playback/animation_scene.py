"""Draws animations playing on the spot: the current one, beside its variants or a pinned one, or all of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from core.analysis.figure import has_ground
from core.base.geometry import Point, Rect, Size
from core.compositor.draw import Batch, draw_batch
from core.imaging.pixels import Words
from core.model.animation import Animation, Frame, Step
from core.model.blit import BlitMode
from core.playback.backdrop import backdrop
from core.playback.camera import Camera
from core.playback.hung_sprites import Hung, turned_bounds
from core.playback.onion import Onion, Pose
from core.playback.play_range import PlayRange
from core.playback.pose_sprites import PoseMarks, PoseSprites
from core.playback.scene import Picture, Snapshot
from core.playback.view_settings import ViewSettings

PAGE = 24  # animations shown at once; more would be too small to judge
_TRAIL_REACH = 32  # steps on either side of the one that shows
_EMPTY = Animation("")


@dataclass(frozen=True)
class Player:
    animation: Animation
    frames: dict[int, Frame]
    index: int | None  # in the document; None for the pinned one
    bounds: Rect
    variant: str = ""


@dataclass(frozen=True)
class PlayerCell:
    """What one player shows just now."""

    player: Player
    area: Rect  # in the buffer
    origin: Point
    step_index: int | None  # None if it has no steps
    trail: dict[int, PoseMarks]  # by step index

    @property
    def step(self) -> Step | None:
        return None if self.step_index is None else self.player.animation.steps[self.step_index]

    @property
    def frame(self) -> Frame | None:
        """A pinned animation may show a frame that has since been deleted."""
        return self.player.frames.get(step.frame) if (step := self.step) else None


@dataclass(frozen=True)
class AnimationDetails:
    """A picture's details, for the canvas's overlays."""

    cells: tuple[PlayerCell, ...]
    shrink: int
    view: ViewSettings


class AnimationScene:
    def __init__(self) -> None:
        self._sprites: PoseSprites | None = None
        self._snapshot: Snapshot | None = None
        self._players: list[Player] = []
        self._ranges: list[PlayRange | None] = []
        self._camera: Camera | None = None
        self._camera_inputs: object = None  # what the camera was set up for
        self._background: tuple[object, Words] | None = None

    def compose(self, snapshot: Snapshot, time: Fraction, buffer_of: Callable[[Size], Words]) -> Picture:
        document = snapshot.document
        view = snapshot.view if isinstance(snapshot.view, ViewSettings) else ViewSettings()
        if snapshot is not self._snapshot or self._camera is None:
            self._snapshot, self._players = snapshot, _players(snapshot, view)
            self._ranges = [_play_range(player, snapshot, view) for player in self._players]
            self._camera = self._camera_for(snapshot, view)
        camera, sprites = self._camera, self._sprites or PoseSprites(document)
        self._sprites = sprites
        sprites.follow(document)
        buffer = buffer_of(camera.size)
        np.copyto(buffer, self._background_of(snapshot, camera))
        time = snapshot.transport.time_at(time, document.stage.tick_rate)
        onion = None if view.clean_play and snapshot.transport.playing else view.onion
        cells, hung = [], [(each, each.step_at(time)) for each in view.hung]
        for player, steps, area, origin in zip(self._players, self._ranges, camera.cells, camera.origins, strict=True):
            index = steps.step_at(time) if steps else None
            alone = index is not None and not view.all_animations and not player.variant
            trail = _trail(sprites, player, index or 0, camera.shrink) if view.trail and alone else {}
            cells.append(PlayerCell(player, area, origin, index, trail))
            if index is not None:
                _draw(buffer, sprites, cells[-1], index, onion if alone else None, camera.shrink, hung)
        return Picture(buffer, camera.zoom, camera.origins[-1], AnimationDetails(tuple(cells), camera.shrink, view))

    def _camera_for(self, snapshot: Snapshot, view: ViewSettings) -> Camera:
        bounds = [
            Rect.around([p.bounds, *(hung.bounds(p.animation, p.frames) for hung in view.hung)]) for p in self._players
        ]
        if not view.all_animations:  # side by side, they stand on one ground
            bounds = [Rect.around(bounds)] * len(bounds)
        inputs = snapshot.viewport, snapshot.zoom, [player.index for player in self._players]
        if self._camera and inputs == self._camera_inputs and (view.steady or self._camera.still_fits(bounds)):
            return self._camera
        self._camera_inputs = inputs
        return Camera.framing(bounds, snapshot.viewport, snapshot.zoom)

    def _background_of(self, snapshot: Snapshot, camera: Camera) -> Words:
        background = snapshot.document.stage.background
        key = camera, id(background.image), background, snapshot.checker
        if self._background is None or self._background[0] != key:
            words = backdrop(background, camera.size, camera.origins[0], camera.zoom, snapshot.checker)
            if background.image is not None and len(camera.cells) > 1:
                words = words.copy()
                for cell, (x, y) in zip(camera.cells, camera.origins, strict=True):
                    within = Point(x - cell.x, y - cell.y)
                    words[cell.slices] = backdrop(background, cell.size, within, camera.zoom, snapshot.checker)
            self._background = key, words
        return self._background[1]


def _players(snapshot: Snapshot, view: ViewSettings) -> list[Player]:
    animations, frames, current = snapshot.document.animations, snapshot.document.frames, snapshot.animation
    if current >= len(animations):
        return [Player(_EMPTY, frames, None, Rect(0, 0, 0, 0))]
    first = current - current % PAGE
    shown = range(len(animations))[first : first + PAGE] if view.all_animations else [current]
    players = [Player(animations[index], frames, index, animations[index].bounds(frames)) for index in shown]
    if (pinned := view.pinned) and not view.all_animations:
        bounds = pinned.animation.bounds(pinned.frames)
        players.insert(0, Player(pinned.animation, pinned.frames_in(frames), None, bounds))
    elif view.variants and not view.all_animations:
        players += [replace(players[0], variant=variant.name) for variant in snapshot.document.variants[: PAGE - 1]]
    return players


def _play_range(player: Player, snapshot: Snapshot, view: ViewSettings) -> PlayRange | None:
    asked = snapshot.transport.loop if player.index in (snapshot.animation, None) else None
    return PlayRange(player.animation.timing, view.looped(asked)) if player.animation.steps else None


def _trail(sprites: PoseSprites, player: Player, index: int, shrink: int) -> dict[int, PoseMarks]:
    steps = player.animation.steps
    first = max(0, min(index - _TRAIL_REACH, len(steps) - 2 * _TRAIL_REACH))
    return {
        number: marks
        for number, step in enumerate(steps[first : first + 2 * _TRAIL_REACH], first)
        if (frame := player.frames.get(step.frame)) and (marks := sprites.marks(frame, step, shrink))
    }


def _draw(
    buffer: Words,
    sprites: PoseSprites,
    cell: PlayerCell,
    shown: int,
    onion: Onion | None,
    shrink: int,
    hung: list[tuple[Hung, Step]],
) -> None:
    if cell.step is None or cell.frame is None:
        return
    document, animation, host = sprites.document, cell.player.animation, Pose(cell.step, cell.frame)
    drawn = [(host.place, sprites.pose(host.frame, host.step, shrink, document.stage.blit, cell.player.variant))]
    if onion:
        over = onion.in_front or document.stage.blit.mode is BlitMode.COPY or has_ground(document, host.frame.rect)
        for index, tint in onion.ghosts(animation.timing, shown):
            if frame := cell.player.frames.get(animation.steps[index].frame):
                ghost = Pose(animation.steps[index], frame)
                number = sprites.ghost(onion, ghost, tint, shrink, host if over else None)
                drawn.insert(len(drawn) if over else -1, (ghost.place, number))
    for each, step in hung:
        if own := host.frame.point(each.point):
            point = host.step.place_point(host.frame, own)
            place = turned_bounds(step.place(each.document.frames[step.frame]), point).moved(*point.at)
            drawn.insert(0 if each.behind else len(drawn), (place, sprites.hung(each, step, point, shrink)))
    xs = [cell.origin.x + place.x // shrink for place, _ in drawn]
    ys = [cell.origin.y + place.y // shrink for place, _ in drawn]
    draw_batch(buffer, Batch(sprites.bank, xs, ys, [number for _, number in drawn]), clips=[cell.area])
