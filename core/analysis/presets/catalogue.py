"""The standard layouts: how each is cut, and the animations that its cells make."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from core.base.geometry import Size
from core.model.animation import DEFAULT_DURATION


class PresetRun(NamedTuple):
    """One animation of a layout."""

    name: str
    row: int
    columns: Sequence[int]  # in the order in which they play
    duration: Fraction  # of each


class Preset(NamedTuple):
    id: str
    label: str
    columns: int | None  # None is any number
    rows: int | None
    runs: Callable[[Size, str], Iterator[PresetRun]]  # from the columns and rows that a sheet has, and its file's name
    file_names: Sequence[str] = ("",)  # one of each kind that gives other runs


class LpcAction(NamedTuple):
    row: int  # its first, in the universal sheet
    width: int
    cycle: Sequence[int]
    one_row: bool = False
    ticks: int = 1  # that each frame is held for


LPC_CELL, LPC_COLUMNS = 64, 13
# As the preview of the Universal LPC Spritesheet Character Generator plays them, at 8 ticks a second.
_LPC_TICK = Fraction(1, 8)
LPC_ACTIONS = {
    "spellcast": LpcAction(0, 7, range(7)),
    "thrust": LpcAction(4, 8, range(8)),
    "walk": LpcAction(8, 9, range(1, 9)),
    "slash": LpcAction(12, 6, range(6)),
    "shoot": LpcAction(16, 13, range(13)),
    "hurt": LpcAction(20, 6, range(6), one_row=True),
    "climb": LpcAction(21, 6, range(6), one_row=True),
    "idle": LpcAction(22, 2, (0, 0, 1)),
    "jump": LpcAction(26, 5, (0, 1, 2, 3, 4, 1)),
    "sit": LpcAction(30, 3, range(3), ticks=5),
    "emote": LpcAction(34, 3, range(3), ticks=5),
    "run": LpcAction(38, 8, range(8)),
    "combat idle": LpcAction(42, 2, (0, 0, 1)),
    "backslash": LpcAction(46, 13, (*range(6), *range(7, 13))),
    "halfslash": LpcAction(50, 6, range(6)),
}
_LPC_EXTRAS = {"walk": ("stand", (0,)), "backslash": ("one-handed slash", range(7))}  # from the same rows
_LPC_ORDER = "up", "left", "down", "right"
_MAKER_ORDER = "down", "left", "right", "up"
_MAKER_2000_ORDER = "up", "right", "down", "left"
_CLOCKWISE = "up", "up right", "right", "down right", "down", "down left", "left", "up left"


def lpc_action_in(file_name: str) -> str:
    """The action that a name such as walk.png, BODY_Slash.png or sitting.png speaks of; empty if none."""
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", file_name).lower())
    if "combat" in words and "idle" in words:
        return "combat idle"
    named = (action for word in reversed(words) for action in LPC_ACTIONS if re.fullmatch(_forms_of(action), word))
    return next(named, "")


def maker_marks(file_name: str) -> str:
    """The $ (one character) and ! (an object) with which RPG Maker's names may start."""
    return file_name[: len(file_name) - len(file_name.lstrip("$!"))]


def _forms_of(action: str) -> str:
    return f"{action}(cycle|{action[-1]}?ing)?"


def _maker_runs(
    order: Sequence[str], cycle: Sequence[int], step: Fraction, shape: Size, name: str
) -> Iterator[PresetRun]:
    width, is_object = max(cycle) + 1, "!" in maker_marks(name)
    corners = [(row, column) for row in range(0, shape.h, 4) for column in range(0, shape.w, width)]
    for number, (top, left) in enumerate(corners, 1):
        owner = f"{number}/" if len(corners) > 1 else ""
        for row, direction in enumerate(order, top):
            yield PresetRun(f"{owner}{'' if is_object else 'walk '}{direction}", row, [left + n for n in cycle], step)


def _lpc_runs(name: str, action: LpcAction, top: int) -> Iterator[PresetRun]:
    for title, cycle in [(name, action.cycle), *([_LPC_EXTRAS[name]] if name in _LPC_EXTRAS else [])]:
        for row, direction in enumerate([""] if action.one_row else _LPC_ORDER, top):
            yield PresetRun(f"{title} {direction}".strip(), row, cycle, _LPC_TICK * action.ticks)


def _lpc_sheet_runs(_shape: Size, _file_name: str) -> Iterator[PresetRun]:
    for name, action in LPC_ACTIONS.items():
        yield from _lpc_runs(name, action, action.row)


def _lpc_action_runs(shape: Size, file_name: str) -> Iterator[PresetRun]:
    """A sheet of another width than the action's own plays straight through."""
    action = LPC_ACTIONS.get(name := lpc_action_in(file_name))
    if action and not action.one_row and shape.w == action.width:
        yield from _lpc_runs(name, action, 0)
    else:
        for row, direction in enumerate(_LPC_ORDER):
            yield PresetRun(f"{name} {direction}".strip(), row, range(shape.w), _LPC_TICK)


def _directions(id: str, label: str, order: Sequence[str]) -> Preset:
    def runs(shape: Size, _: str) -> Iterator[PresetRun]:
        return (PresetRun(direction, row, range(shape.w), DEFAULT_DURATION) for row, direction in enumerate(order))

    return Preset(id, label, None, len(order), runs)


def _four(*order: str) -> Preset:
    return _directions("-".join(order), f"4 directions: {', '.join(order)}", order)


def _eight(first: str, way: str) -> Preset:
    start, stride = _CLOCKWISE.index(first), 1 if way == "clockwise" else -1
    order = [_CLOCKWISE[(start + stride * n) % 8] for n in range(8)]
    return _directions(f"{way}-from-{first}", f"8 directions: {way} from {first}", order)


# A step lasts as in each engine at normal speed: 10 frames of 60 in MV and MZ, 7 of 40 in XP, and 6 of 60 in 2000.
_maker = partial(_maker_runs, _MAKER_ORDER, (0, 1, 2, 1), Fraction(10, 60))
_maker_xp = partial(_maker_runs, _MAKER_ORDER, range(4), Fraction(7, 40))
_maker_2000 = partial(_maker_runs, _MAKER_2000_ORDER, (0, 1, 2, 1), Fraction(6, 60))

PRESETS = {
    preset.id: preset
    for preset in (
        Preset("rpg-maker", "RPG Maker: one character", 3, 4, _maker, ("", "!")),
        Preset("rpg-maker-8", "RPG Maker: eight characters", 12, 8, _maker, ("", "!")),
        Preset("rpg-maker-xp", "RPG Maker XP", 4, 4, _maker_xp, ("", "!")),
        Preset("rpg-maker-2000", "RPG Maker 2000 and 2003", 12, 8, _maker_2000, ("", "!")),
        Preset("lpc", "LPC: universal sheet", LPC_COLUMNS, None, _lpc_sheet_runs),
        Preset("lpc-action", "LPC: one action", None, 4, _lpc_action_runs, ("", *LPC_ACTIONS)),
        _four(*_MAKER_ORDER),
        _four("down", "right", "up", "left"),
        _four("down", "up", "left", "right"),
        _four(*_MAKER_2000_ORDER),
        _four(*_LPC_ORDER),
        *(_eight(first, "clockwise") for first in ("down", "up", "left", "right")),
        *(_eight(first, "anticlockwise") for first in ("down", "right")),
    )
}
