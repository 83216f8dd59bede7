"""Reads the values of options."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from fractions import Fraction

from core.imaging.pixels import Rgb

_SLOWEST_FPS, _FASTEST_FPS = Fraction(1, 1000), 1000


def colour(text: str) -> Rgb:
    if not re.fullmatch(r"#?[0-9a-fA-F]{6}", text):
        raise ArgumentTypeError(f"'{text}' should be a colour such as #ff00ff")
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue


def number(kind: Callable[[str], float], least: float, most: float, text: str) -> float:
    try:
        if least <= kind(text) <= most:
            return kind(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' should be a {'whole ' * (kind is int)}number from {least} to {most:,}")


def frame_rate(text: str) -> Fraction:
    if re.fullmatch(r"\d*\.?\d+|\d+/0*[1-9]\d*", text) and _SLOWEST_FPS <= Fraction(text) <= _FASTEST_FPS:
        return Fraction(text)
    raise ArgumentTypeError(f"'{text}' should be a number from 0.001 to {_FASTEST_FPS}, such as 12 or 29.97")
