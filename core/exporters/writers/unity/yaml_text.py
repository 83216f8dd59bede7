"""The part of YAML that Unity writes, laid out as Unity lays it out."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from core.exporters.frames.timelines import decimal

Fields = dict[str, Any]

_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}  # that YAML does not read as text
_CLASS_IDS = {
    "GameObject": 1,
    "Transform": 4,
    "BoxCollider2D": 61,
    "AnimationClip": 74,
    "AnimatorController": 91,
    "Animator": 95,
    "SpriteRenderer": 212,
    "AnimatorState": 1102,
    "AnimatorStateMachine": 1107,
}


class Verbatim(str):
    """A value that is written as it is."""


def class_id(name: str) -> int:
    return _CLASS_IDS[name]


def inline(**fields: object) -> Verbatim:
    """A mapping on one line, as vectors and references are."""
    return Verbatim("{" + ", ".join(f"{key}: {scalar(value)}" for key, value in fields.items()) + "}")


def scalar(value: object) -> str:
    if isinstance(value, Verbatim):
        return value
    if isinstance(value, str):
        plain = not value or (re.fullmatch(r"[A-Za-z_]([\w ./-]*\w)?", value, re.ASCII) and value.lower() not in _WORDS)
        return value if plain else '"' + value.encode("unicode_escape").decode().replace('"', '\\"') + '"'
    if isinstance(value, float | Fraction):
        return decimal(value)
    return str(int(value)) if isinstance(value, int) else "[]" if isinstance(value, list) else "{}"


def unquoted(text: str) -> str:
    """The text that a scalar stands for. Unity folds a long one over several lines."""
    text = re.sub(r"\s*\n\s*", " ", text.strip())
    if text.startswith('"'):
        return text[1:-1].encode("ascii", "backslashreplace").decode("unicode_escape", "replace")
    return text[1:-1].replace("''", "'") if text.startswith("'") else text


def block(fields: Fields, indent: int = 0) -> str:
    return "".join(f"{' ' * indent}{line}\n" for line in _lines(fields))


def asset_text(objects: Iterable[tuple[str, int, Fields]]) -> str:
    """A file of objects, each given as its class, its id in the file, and its fields."""
    parts = (f"--- !u!{class_id(kind)} &{id}\n{block({kind: fields})}" for kind, id, fields in objects)
    return "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" + "".join(parts)


def entries_of(text: str, indent: int) -> dict[str, str]:
    """A block mapping cut up by key. Each part has all the lines of its entry, so joining them gives the text back."""
    parts = re.split(rf"(?m)^(?= {{{indent}}}[^\s-])", text)
    return {part.partition(":")[0].strip(): part for part in parts if part}


def value_of(entry: str) -> str:
    return entry.partition(":")[2].strip()


def _lines(value: object) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            if isinstance(item, dict | list) and item:
                yield f"{key}:"
                yield from (f"  {line}" if isinstance(item, dict) else line for line in _lines(item))
            else:
                yield f"{key}: {scalar(item)}"
    elif isinstance(value, list) and value:
        for item in value:
            yield from (("  " if number else "- ") + line for number, line in enumerate(_lines(item)))
    else:
        yield scalar(value)
