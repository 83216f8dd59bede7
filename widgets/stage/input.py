"""The mouse and keyboard on the stage: dragging actors and clip rectangles, and steering the player."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent

from core.base.geometry import Point, Rect, Size
from core.commands.stage import put_clip, set_actor
from core.model.stage import on_stage
from core.stage.messages import PlacedActor
from widgets.common.arrow_keys import arrow_direction, arrow_nudge
from widgets.stage.controller import StageController

Key, Type = Qt.Key, QEvent.Type
Drag = Callable[[Point], object]

_ACTION_KEYS: dict[int, str] = {Key.Key_A: "attacks", Key.Key_Space: "attacks", Key.Key_D: "deaths"}
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_GRAB, _SLACK = 6, 3  # screen pixels: how near a corner counts as on it, and how far a click may slip


class StageInput(QObject):
    menu_wanted = Signal(QPoint)

    def __init__(self, controller: StageController) -> None:
        super().__init__(controller)
        self._controller, self._canvas = controller, controller.canvas
        self._held_directions: set[Point] = set()
        self._drag: Drag | None = None
        self._pressed_at: QPointF | None = None  # until the mouse has really moved
        self._canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._canvas.setMouseTracking(True)
        self._canvas.installEventFilter(self)
        self._canvas.focus_changed.connect(self._release_keys)
        controller.changed.connect(lambda: None if controller.shown else self._canvas.unsetCursor())
        controller.editor.interrupted.connect(self._end_drag)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent | QMouseEvent | QContextMenuEvent) or not self._controller.details:
            return False
        kind = event.type()
        if isinstance(event, QKeyEvent):
            return self._key(event)
        if isinstance(event, QContextMenuEvent):
            if placed := self._actor_at(self._pixel_at(QPointF(event.pos()))):
                self._controller.select(placed.index)
            self.menu_wanted.emit(event.globalPos())
        elif kind == Type.MouseMove:
            self._move(event.position())
        elif event.button() != Qt.MouseButton.LeftButton:
            return False
        elif kind == Type.MouseButtonRelease:
            self._end_drag()
        else:
            self._press(event)
        return True

    def _key(self, event: QKeyEvent) -> bool:
        controller, key, kind, way = self._controller, event.key(), event.type(), arrow_direction(event)
        if kind == Type.KeyRelease:
            if way in self._held_directions and not event.isAutoRepeat():
                self._held_directions.remove(way)
                self._steer()
            return False
        if kind == Type.KeyPress and key == Key.Key_Escape and self._drag:
            controller.editor.cancel_gesture()
            self._end_drag()
            return True
        playing = bool(controller.stage.players)
        if event.modifiers() & _COMMAND_KEYS or not (way or key == Key.Key_R or (playing and key in _ACTION_KEYS)):
            return False
        if kind == Type.ShortcutOverride:  # these letters mean something else in the rest of the window
            event.accept()
        elif not playing and (by := arrow_nudge(event)):
            self._nudge(by)
        elif way:
            self._held_directions.add(way)
            self._steer()
        elif event.isAutoRepeat():
            pass
        elif key == Key.Key_R:
            controller.restart()
        else:
            controller.control(**{_ACTION_KEYS[key]: getattr(controller.controls, _ACTION_KEYS[key]) + 1})
        return True

    def _release_keys(self) -> None:
        self._held_directions.clear()
        self._steer()

    def _steer(self) -> None:
        self._controller.control(steer=Point(*(sum(way[axis] for way in self._held_directions) for axis in (0, 1))))

    def _nudge(self, by: Point) -> None:
        if actor := self._controller.actor:
            self._place(self._controller.selected, Point(actor.at.x + by.x, actor.at.y + by.y))

    def _press(self, event: QMouseEvent) -> None:
        controller, at = self._controller, self._pixel_at(event.position())
        self._pressed_at = event.position()
        controller.editor.end_gesture()  # or Escape would take back the nudges before this press
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._drag = self._clip_drag(len(controller.stage.clips), lambda to: Rect.spanning(at, to))
        elif controller.drawing_clips:
            self._drag = self._grab_clip(at)
        elif placed := self._actor_at(at):
            index, (x, y) = placed.index, placed.feet
            controller.select(index)
            controller.control(held=index)
            self._drag = lambda to: self._place(index, Point(x + to.x - at.x, y + to.y - at.y))
        else:
            self._drag = self._send_player
            self._send_player(at)

    def _move(self, position: QPointF) -> None:
        at = self._pixel_at(position)
        self._controller.control(pointer=at)
        if self._pressed_at is not None and (position - self._pressed_at).manhattanLength() > _SLACK:
            self._pressed_at = None
        if self._drag and self._pressed_at is None:
            self._drag(at)
        elif self._controller.drawing_clips:
            self._canvas.setCursor(Qt.CursorShape.CrossCursor)
        elif self._actor_at(at):
            self._canvas.setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self._canvas.unsetCursor()

    def _end_drag(self) -> None:
        if self._drag:
            self._drag = None
            self._controller.control(held=None)
            self._controller.editor.end_gesture()

    def _send_player(self, to: Point) -> None:
        self._controller.control(goal=to, goals=self._controller.controls.goals + 1)

    def _place(self, index: int, at: Point) -> None:
        at = self._near_stage(at)
        if index < len(self._controller.stage.actors):
            self._controller.edit("Move actor", lambda document: set_actor(document, index, at=at), ("actor at", index))

    def _grab_clip(self, at: Point) -> Drag:
        """A corner resizes its rectangle, the inside moves it, and anywhere else draws a new one."""
        assert self._canvas.picture
        clips, near = self._controller.stage.clips, _GRAB / self._canvas.transform(self._canvas.picture).m11()
        for index, clip in reversed(list(enumerate(clips))):
            corners = [Point(x, y) for x in (clip.x, clip.right - 1) for y in (clip.y, clip.bottom - 1)]
            fixed = [far for corner, far in zip(corners, corners[::-1], strict=True) if math.dist(corner, at) <= near]
            if fixed or clip.contains(at):
                self._controller.select_clip(index)
                break
        else:
            return self._clip_drag(len(clips), lambda to: Rect.spanning(at, to))
        return self._clip_drag(
            index, lambda to: Rect.spanning(fixed[0], to) if fixed else clip.moved(to.x - at.x, to.y - at.y)
        )

    def _clip_drag(self, index: int, shape: Callable[[Point], Rect]) -> Drag:
        def drag(to: Point) -> None:
            width, height = self._controller.stage.size
            clip = shape(on_stage(to, Size(width - 1, height - 1)))
            if self._controller.edit(
                "Clip rectangle", lambda document: put_clip(document, index, clip), ("clip", index)
            ):
                self._controller.select_clip(index)
            else:
                self._end_drag()

        return drag

    def _pixel_at(self, position: QPointF) -> Point:
        at = self._canvas.to_picture(position)
        return self._near_stage(Point(math.floor(at.x()), math.floor(at.y())))

    def _near_stage(self, at: Point) -> Point:
        """Clamps a point to within one stage's size of the stage."""
        width, height = self._controller.stage.size
        return Point(min(max(at.x, -width), 2 * width), min(max(at.y, -height), 2 * height))

    def _actor_at(self, at: Point) -> PlacedActor | None:
        actors = details.actors if (details := self._controller.details) else ()
        return next((each for each in reversed(actors) if each.ink.grown(1).contains(at)), None)
