"""Reads animations' names to tell which one shows each state, facing each way."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from core.base.geometry import ORIGIN, Point
from core.model.document import Document
from core.model.stage import ActorState

Turns = Mapping[Point, str]  # one action's animations, by direction; ORIGIN for a name that gives none

_ACTIONS = {  # the better word first
    ActorState.IDLE: "idle idling stand standing stance rest resting wait waiting breathe breathing",
    ActorState.WALK: "walk walking walkcycle run running move moving march fly flying swim swimming",
    ActorState.ATTACK: "attack attacking atk slash strike swing punch kick thrust shoot shooting fire cast bite",
    ActorState.DIE: "die dies death dying dead defeat defeated faint ko",
}
_WAYS = {
    word: Point(*way)
    for way, words in {
        (-1, 0): "left west l w",
        (1, 0): "right east r e",
        (0, -1): "up north back u n",
        (0, 1): "down south front d s",
        (-1, -1): "nw ul",
        (1, -1): "ne ur",
        (-1, 1): "sw dl",
        (1, 1): "se dr",
        (0, 0): "side",
    }.items()
    for word in words.split()
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_RUN_TOGETHER = re.compile(
    f"({'|'.join(' '.join(_ACTIONS.values()).split())})?(up|down|north|south)?(left|right|east|west)?"
)


class ParsedName(NamedTuple):
    action: tuple[str, ...]  # its words, but for those of direction
    way: Point


@lru_cache(2**15)
def read_name(name: str) -> ParsedName:
    """`Hero_WalkUpLeft`, `hero walk-nw` and `HERO/walkupleft` are all the same."""
    words: list[str] = []
    for word in map(str.lower, _WORD.findall(name)):
        parts = _RUN_TOGETHER.fullmatch(word)
        words += filter(None, parts.groups()) if parts else [word]
    ways = [_WAYS[word] for word in words if word in _WAYS]
    x, y = (next((way[axis] for way in ways if way[axis]), 0) for axis in (0, 1))
    return ParsedName(tuple(word for word in words if word not in _WAYS), Point(x, y))


WALKS = {read_name(state).way: state for state in ActorState if state.startswith("walk ")}


class StateAnimations:
    def __init__(self, document: Document) -> None:
        self.animations = {animation.name: animation for animation in document.animations if animation.steps}
        self._faces_left = document.stage.faces_left
        self._families: dict[tuple[str, ...], dict[Point, str]] = {}
        for name in self.animations:
            action, way = read_name(name)
            self._families.setdefault(action, {}).setdefault(way, name)
        chosen = {state: name for state, name in document.stage.states.items() if not name or name in self.animations}
        self.guesses = {state: self._guess(state) for state in _ACTIONS}
        self.knows_walk = bool(self.guesses[ActorState.WALK] or chosen.get(ActorState.WALK))
        self.guesses[ActorState.WALK] = self.guesses[ActorState.WALK] or self.name_or_first(
            self.guesses[ActorState.IDLE]
        )
        walks = self.turns_of(chosen.get(ActorState.WALK, self.guesses[ActorState.WALK]))
        self.guesses |= {state: walks.get(way, "") for way, state in WALKS.items()}
        self.states = self.guesses | chosen  # a name for every state; empty if it has none

    def name_or_first(self, name: str) -> str:
        return name if name in self.animations else next(iter(self.animations), "")

    def turns_of(self, name: str) -> Turns:
        """An animation and those whose names differ from its own only in direction."""
        if not name:
            return {}
        action, way = read_name(name)
        return self._families[action] | {way: name}

    def turns_in(self, state: ActorState) -> Turns:
        turns = self.turns_of(self.states[state])
        if state is ActorState.WALK:
            edited = {**turns, **{way: self.states[walk] for way, walk in WALKS.items()}}
            return {way: name for way, name in edited.items() if name} or turns
        return turns

    def direction_of(self, name: str) -> Point:
        """Where an animation faces."""
        way = read_name(name).way
        return Point(-1 if self._faces_left else 1, 0) if way == ORIGIN else way

    def facing(self, turns: Turns, way: Point, side: int) -> tuple[str, bool]:
        """The best animation for going `way`, and whether to mirror it. `side` is the last sideways way, -1 or 1."""
        for wanted in way, Point(side, 0), ORIGIN, Point(side, way.y or 1), Point(0, way.y or 1), *turns:
            if wanted in turns:
                faces = self.direction_of("").x if wanted == ORIGIN else wanted.x
                return turns[wanted], faces == -side
            if (opposite := Point(-wanted.x, wanted.y)) in turns:
                return turns[opposite], True
        raise ValueError("there is no animation to choose")

    def _guess(self, state: ActorState) -> str:
        """The plainest name with the best word. Names that are only directions are a walk."""
        rank = {word: place for place, word in enumerate(_ACTIONS[state].split())}
        found = [(rank[word], len(action), action) for action in self._families for word in action if word in rank]
        if not found and not (state is ActorState.WALK and () in self._families):
            return ""
        family = self._families[min(found)[2] if found else ()]
        return family.get(ORIGIN) or next(iter(family.values()))
