"""The words in braces that an output's name may hold."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from core.base.errors import UserError

NAME, ANIMATION = "{name}", "{animation}"
_IN_BRACES = re.compile(r"\{[^{}]*\}")


def has_placeholders(path: Path) -> bool:
    return NAME in str(path) or ANIMATION in str(path)


def check_placeholders(path: Path, known: Collection[str]) -> None:
    """Refuses any others, except in the name of a folder that exists."""
    for part in (path, *path.parents):
        unknown = [word for word in _IN_BRACES.findall(part.name) if word not in known]
        if unknown and not os.path.isdir(part):  # noqa: PTH112 (Path's raises for a name that is too long)
            choice = f"it may hold {' and '.join(known)}" if known else "it takes no placeholders"
            raise UserError(f"{unknown[0]} stands for nothing in the name {part.name}; {choice}")


def fill_placeholders(text: str, name: str, animation: str) -> str:
    words = {NAME: name if name.strip(".") else "_", ANIMATION: animation}
    return _IN_BRACES.sub(lambda match: words.get(match[0]) or match[0], text)


def without_braces(text: str) -> str:
    """The artist's own text, made so that no part of it is taken for a placeholder."""
    return text.replace("{", "(").replace("}", ")")
