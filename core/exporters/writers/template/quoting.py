"""Filters that keep an artist's names from being read as code by whatever loads the file."""

import html
import json
import re
from collections.abc import Callable
from typing import Any

from jinja2 import Undefined


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_refuse)


def _refuse(value: Any) -> None:
    if isinstance(value, Undefined):
        str(value)  # raises, saying what is missing
    raise TypeError("this cannot be written as JSON")


def _quoted(value: Any) -> str:
    """For C, C#, Lua, GDScript and their like."""
    return '"' + str(value).translate({92: "\\\\", 34: '\\"', 10: "\\n", 13: "\\r"}) + '"'


def _csv(value: Any) -> str:
    return '"' + str(value).replace('"', '""') + '"'


def _identifier(value: Any) -> str:
    return re.sub(r"^(?=\d|$)|[^0-9A-Za-z]", "_", str(value))


def _xml(value: Any) -> str:
    return html.escape(str(value))


QUOTING: dict[str, Callable[[Any], str]] = {
    "json": _json,
    "tojson": _json,
    "quoted": _quoted,
    "csv": _csv,
    "identifier": _identifier,
    "xml": _xml,
    "escape": _xml,
    "e": _xml,
}
