"""Reads the values of options."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable

from core.imaging.pixels import Rgb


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
