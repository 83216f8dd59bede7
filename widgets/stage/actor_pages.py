"""The Stage panel's pages for who is on stage: actors, the crowd, and the player's states."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from core.base.limits import MAX_SIDE
from core.commands.stage import set_actor, set_crowd, set_state
from core.commands.values import set_stage
from core.model.blit import BlitMode
from core.model.document import Document
from core.model.stage import (
    MAX_CROWD,
    MAX_DEPTH,
    MAX_SCALE,
    MAX_SEED,
    MAX_SPEED,
    Actor,
    ActorSettings,
    ActorState,
    Movement,
)
from core.model.state_animations import StateAnimations
from widgets.common.controls import action_button, label, named, segment_button
from widgets.preview.blit_bar import MODES
from widgets.session.actions import Actions
from widgets.stage.controller import StageController
from widgets.stage.page import Read, StagePage, Write

_CROWD_MOVEMENTS = {
    Movement.STAY: "Stay",
    Movement.BOUNCE: "Bounce",
    Movement.WRAP: "Wrap",
    Movement.FOLLOW: "Follow the mouse",
    Movement.WANDER: "Wander",
}
_MOVEMENTS = _CROWD_MOVEMENTS | {Movement.PLAYER: "Player"}
_MODES: dict[BlitMode | None, str] = {None: "As the preview", **{mode: text for mode, (text, _) in MODES.items()}}
_CROWD_SIZES = {0: "None", 10: "10", 100: "100", 1_000: "1,000", 10_000: "10,000", 100_000: "100,000"}
_ABSENT = {ActorState.IDLE: "Stand still", ActorState.WALK: "", ActorState.ATTACK: "None", ActorState.DIE: "Vanish"}
_ARROWS = {
    ActorState.WALK_LEFT: "←",
    ActorState.WALK_RIGHT: "→",
    ActorState.WALK_UP: "↑",
    ActorState.WALK_DOWN: "↓",
    ActorState.WALK_UP_LEFT: "↖",
    ActorState.WALK_UP_RIGHT: "↗",
    ActorState.WALK_DOWN_LEFT: "↙",
    ActorState.WALK_DOWN_RIGHT: "↘",
}


def _names(document: Document) -> dict[str, str]:
    return {animation.name: animation.name for animation in document.animations if animation.steps}


def _describe(actor: Actor, names: Mapping[str, str]) -> str:
    name = names.get(actor.animation) or next(iter(names), "")
    details = [] if actor.movement is Movement.PLAYER else [name]
    return ", ".join([*details, _MOVEMENTS[actor.movement], *([_MODES[actor.mode]] if actor.mode else [])])


class _ActorSettingsPage(StagePage):
    """The controls that an actor and the crowd share."""

    def __init__(
        self, controller: StageController, who: str, get: Callable[[], ActorSettings], put: Callable[..., Document]
    ) -> None:
        super().__init__(controller)
        self._who, self._get, self._put = who, get, put

    def field(self, name: str) -> tuple[Read, Write]:
        title = f"{self._who} {name.replace('_', ' ')}".replace(" at", " position")
        return lambda: getattr(self._get(), name), self.editing(title, lambda d, value: self._put(d, **{name: value}))

    def movement(self, movements: Mapping[Movement, str]) -> QWidget:
        return self.choice(f"{self._who} movement", lambda: movements, *self.field("movement"))

    def top_speed(self) -> QWidget:
        tip = "Top speed in pixels a second. A player, follower or wanderer walks at it"
        box = self.number(f"{self._who} top speed", (0, MAX_SPEED), *self.field("top_speed"), " px/s", tip)
        box.setPrefix("Top ")
        return box

    def add_appearance(self, when: Read | None = None) -> None:
        who, editor = self._who, self.controller.editor

        def variants() -> dict[str, str]:
            return {"": "Plain", **{variant.name: variant.name for variant in editor.document.variants}}

        variant = self.choice(f"{who} variant", variants, *self.field("variant"))
        self.add("Variant", variant, when=lambda: editor.document.variants and (when is None or when()))
        scale = self.number(f"{who} scale", (1, MAX_SCALE), *self.field("scale"), "×")
        tip = "The higher is in front; of equals, the one that stands lower"
        depth = self.number(f"{who} depth", (-MAX_DEPTH, MAX_DEPTH), *self.field("depth"), tip=tip)
        self.add("Scale", scale, " Depth", depth, when=when)
        self.add("Blit mode", self.choice(f"{who} blit mode", lambda: _MODES, *self.field("mode")), when=when)


class ActorsPage(_ActorSettingsPage):
    def __init__(self, controller: StageController, actions: Actions) -> None:
        def get() -> Actor:
            return controller.actor or Actor()

        def put(document: Document, **fields: Any) -> Document:
            return set_actor(document, controller.selected, **fields) if controller.actor else document

        def actor_labels() -> dict[int, str]:
            names = _names(controller.editor.document)
            return {i: f"{i + 1}. {_describe(actor, names)}" for i, actor in enumerate(controller.stage.actors)}

        def has_own_animation() -> bool:
            return bool(controller.actor) and get().movement is not Movement.PLAYER

        super().__init__(controller, "Actor", get, put)
        add = partial(self.add, when=lambda: controller.actor)
        empty = "Add an actor to see the selected animation move, then drag it into place. Play-test adds one to steer."
        self.add("", label(empty, "hint", wrap=True), when=lambda: not controller.actor)
        chooser = self.choice(
            "Actor", actor_labels, lambda: controller.selected, controller.select, "Or click an actor on the stage"
        )
        add(
            "Actor",
            chooser,
            action_button(actions["stage.duplicate_actor"]),
            action_button(actions["stage.remove_actor"]),
        )
        animation = self.choice("Actor animation", lambda: _names(controller.editor.document), *self.field("animation"))
        still, set_still = self.field("still")
        step = self.number(
            "Static step",
            (-1, 99_999),
            lambda: -1 if still() is None else still(),
            lambda value: set_still(None if value < 0 else value),
            tip="Play the animation, or hold one of its steps, counted from 0",
        )
        step.setSpecialValueText("Animated")
        step.setPrefix("Step ")
        self.add("Animation", animation, step, when=has_own_animation)
        add("Movement", self.movement(_MOVEMENTS), self.top_speed())
        tip = "In pixels a second. Under an actor that stays, the ground marks run at it"
        velocity = self.numbers(
            {"x": "Velocity x", "y": "Velocity y"}, (-MAX_SPEED, MAX_SPEED), *self.field("velocity"), tip
        )
        for box in velocity:
            box.setSuffix(" px/s")
        self.add("Velocity", *velocity, when=lambda: has_own_animation() and get().movement is not Movement.FOLLOW)
        add("Position", *self.numbers({"x": "Actor x", "y": "Actor y"}, (-MAX_SIDE, MAX_SIDE), *self.field("at")))
        self.add_appearance(lambda: controller.actor)
        tip = "Marks on the ground: a planted foot should keep its place among them"
        add("", self.check("Ground marks", *self.field("ground_marks"), tip))

    def showEvent(self, event: QShowEvent) -> None:
        self.controller.set_arranging(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.controller.set_arranging(False)


class CrowdPage(_ActorSettingsPage):
    def __init__(self, controller: StageController) -> None:
        super().__init__(controller, "Crowd", lambda: controller.stage.crowd, set_crowd)
        count, set_count = self.field("count")
        size = self.number("Crowd size", (0, MAX_CROWD), count, set_count, tip="How many are in the crowd")
        size.setGroupSeparatorShown(True)
        size.setStepType(size.StepType.AdaptiveDecimalStepType)
        put_seed = self.editing("Seed", lambda document, seed: set_stage(document, seed=seed))
        tip = "The same seed gives the same run on every machine"
        self.add(
            "Actors",
            size,
            " Seed",
            self.number("Seed", (0, MAX_SEED), lambda: controller.stage.seed, put_seed, tip=tip),
        )
        self.add("", *(self._size_button(number, text, count, set_count) for number, text in _CROWD_SIZES.items()))

        def animations() -> dict[str, str]:
            return {"": "A mix", **_names(controller.editor.document)}

        self.add("Animation", self.choice("Crowd animation", animations, *self.field("animation")))
        self.add("Movement", self.movement(_CROWD_MOVEMENTS), self.top_speed())
        self.add_appearance()

    def _size_button(self, number: int, text: str, count: Read, set_count: Write) -> QToolButton:
        button = segment_button(text, f"Crowd of {text}" if number else "No crowd")
        button.clicked.connect(lambda: set_count(number))
        button.clicked.connect(lambda: button.setChecked(True))
        self.on_refresh(lambda: button.setChecked(count() == number))
        return button


class StatesPage(StagePage):
    def __init__(self, controller: StageController) -> None:
        super().__init__(controller)
        self._states: Mapping[ActorState, str] = {}
        self._names: dict[str, str] = {}
        self.on_refresh(self._read_names)
        for state, nothing in _ABSENT.items():
            self.add(state.title(), self._state(state, nothing))
        walks = [(arrow, self._state(state, "Nearest")) for state, arrow in _ARROWS.items()]
        for (arrow, left), right in zip(walks[::2], walks[1::2], strict=True):
            self.add(f"Walk {arrow}", left, *right)
        faces = self.editing("Facing", lambda document, left: set_stage(document, faces_left=left))
        tip = "Which way an animation faces if its name does not say. It is mirrored to go the other way"
        reset = named(QPushButton("Guess from names"), "Guess from names", "Forget the choices made here")
        reset.clicked.connect(lambda: controller.edit("Guess states", lambda document: set_stage(document, states={})))
        self.on_refresh(lambda: reset.setEnabled(bool(controller.stage.states)))
        self.add("", self.check("Art faces left", lambda: controller.stage.faces_left, faces, tip), None, reset)

    def _read_names(self) -> None:
        document = self.controller.editor.document
        self._states, self._names = StateAnimations(document).states, _names(document)

    def _state(self, state: ActorState, nothing: str) -> QWidget:
        return self.choice(
            f"State: {state}",
            lambda: {"": nothing, **self._names} if nothing else self._names,
            lambda: self._states[state],
            self.editing("State", lambda document, name: set_state(document, state, name)),
            f"The animation for “{state}”",
        )
