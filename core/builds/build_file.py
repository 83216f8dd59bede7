"""Reads a spriteloom.toml, and knows the line of everything in it."""

import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from core.base.errors import UserError, file_errors

DEFAULT_NAME = "spriteloom.toml"
_LARGEST_BYTES = 4 * 2**20
_HEADER = re.compile(r"""\s*\[\[\s*["']?output["']?\s*\]\]""")
_KEY = re.compile(r"""\s*\[*\s*["']?([^\s"'=.\]#]+)["']?\s*[=.\]]""")
_BACKSLASH_ADVICE = "in double quotes a backslash starts an escape, so write paths with / or in 'single quotes'"


class BuildFileError(UserError):
    """Something wrong at one line of a build file."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


@dataclass(frozen=True)
class OutputTable:
    """One [[output]]. Its paths are relative to the build file, and have forward slashes."""

    to: str
    sources: tuple[str, ...]  # paths or globs
    options: dict[str, Any]  # by the long names of export's options; not yet checked
    line: int
    key_lines: dict[str, int]

    def line_of(self, key: str) -> int:
        return self.key_lines.get(key, self.line)


def read_text(path: Path) -> str:
    with file_errors(path):
        if path.exists() and (not path.is_file() or path.stat().st_size > _LARGEST_BYTES):
            raise UserError("this is not a build file: that is a text file of at most 4 MB")
        content = path.read_bytes()
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise BuildFileError(
            content.count(b"\n", 0, error.start) + 1, "this is not UTF-8; save the file as UTF-8"
        ) from error


def parse_outputs(text: str) -> list[OutputTable | BuildFileError]:
    """Each [[output]], or what is wrong with it. Raises a BuildFileError that spoils the whole file."""
    lines = text.split("\n")
    content = _parse_toml(text, lines)
    for key, value in content.items():
        line = next((n for n, each in enumerate(lines, 1) if (found := _KEY.match(each)) and found[1] == key), 1)
        if key != "output":
            raise BuildFileError(line, f"'{key}' is not known here; each output starts with the line [[output]]")
        if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
            raise BuildFileError(line, "each output starts with the line [[output]], in double brackets")
    starts = [number for number, line in enumerate(lines, 1) if _HEADER.match(line)]
    spans = zip(starts, [*starts[1:], len(lines) + 1], strict=False)
    outputs: list[OutputTable | BuildFileError] = []
    for table in content.get("output", ()):
        start, end = next(spans, (1, len(lines) + 1))  # an inline table has no header
        keys = {_long_name(found[1]): n for n in range(end - 1, start, -1) if (found := _KEY.match(lines[n - 1]))}
        try:
            outputs.append(_output(table, start, keys))
        except BuildFileError as mistake:
            outputs.append(mistake)
    return outputs


def unknown_key(key: str, line: int, known: Iterable[str]) -> BuildFileError:
    likely = get_close_matches(key.lower(), ["to", "from", *known], 1)
    advice = f"did you mean '{likely[0]}'?" if likely else "spriteloom export --help lists the options"
    return BuildFileError(line, f"'{key}' is not a key of an output; {advice}")


def path_text(value: object, key: str, line: int) -> str:
    """A path as it may have been typed on any system, with forward slashes."""
    if not isinstance(value, str) or not value.strip():
        raise BuildFileError(line, f"'{key}' should be a path in quotes")
    if re.search(r"[\x00-\x1f]", value):
        raise BuildFileError(line, f"'{key}' holds a control character: {_BACKSLASH_ADVICE}")
    text = value.replace("\\", "/")
    if re.match("[A-Za-z]:/", text) and not Path(text).drive:
        raise BuildFileError(line, f"{text} is on a Windows drive; give a path from the build file's folder")
    return Path.home().as_posix() + text[1:] if text.startswith("~/") else text


def _parse_toml(text: str, lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise BuildFileError(1, "its brackets are nested too deeply") from error
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(text.rstrip().split("\n"))
        if "\\" in lines[line - 1]:
            cause += f"; {_BACKSLASH_ADVICE}"
        elif cause == "Invalid value":
            cause += '; text goes in straight "quotes", and a switch is true or false'
        elif cause == "Cannot overwrite a value":
            cause = "this key is given twice; each output starts with its own [[output]]"
        raise BuildFileError(line, cause[0].lower() + cause[1:]) from error


def _output(table: dict[str, Any], line: int, key_lines: dict[str, int]) -> OutputTable:
    options = {_long_name(key): value for key, value in table.items()}
    if len(options) < len(table):
        raise BuildFileError(line, "this output gives one key twice, in two spellings")
    for key, meaning in (("to", "the file to write"), ("from", "the art to read")):
        if options.get(key, []) == []:
            if misspelt := get_close_matches(key, options.keys() - {"to", "from", "format", "trim"}, 1):
                raise unknown_key(misspelt[0], key_lines.get(misspelt[0], line), ())
            raise BuildFileError(line, f"this output needs '{key}': {meaning}")
    to, sources = path_text(options.pop("to"), "to", key_lines.get("to", line)), options.pop("from")
    listed = sources if isinstance(sources, list) else [sources]
    paths = tuple(path_text(source, "from", key_lines.get("from", line)) for source in listed)
    return OutputTable(to, paths, options, line, key_lines)


def _long_name(key: str) -> str:
    return key.lower().replace("_", "-").lstrip("-")
