"""Reads the options of an [[output]] with the parser of `spriteloom export`, so the two always agree."""

import io
import re
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from typing import NamedTuple, NoReturn

from app.cli import export
from app.cli.main import Parser
from app.cli.options import open_options
from core.base.file_lookup import Spellings
from core.builds.build_file import BuildFileError, OutputTable, path_text, unknown_key
from core.builds.matching import as_on_disk
from core.importers.opening import OpenOptions
from core.model.export_job import ExportJob

_CONSENTS = ("replace", "allow-outside")  # a file cannot give these to itself
_OPTION = re.compile(r"--([\w-]+)(?:\s+([^\s\[\]|-][^\s\]]*))?")  # in the usage text, with the name of its value
_PATH_VALUE = re.compile(r"IMAGE|OUT|FILE|FOLDER|[A-Z]+\.\w+")


class Request(NamedTuple):
    options: OpenOptions
    job: ExportJob
    files: list[Path]  # those that options name, such as a mask or a template
    notes: list[str]


class _TableParser(Parser):
    def error(self, message: str) -> NoReturn:
        raise ArgumentTypeError(message)


def request_of(table: OutputTable, to: Path) -> Request:
    """Raises a BuildFileError. Paths start from the current folder."""
    parser = _TableParser("", add_help=False, allow_abbrev=False)
    export.add_arguments(parser)
    values: dict[str, str] = dict(_OPTION.findall(parser.format_usage()))
    words = [word for key in table.options for word in _words(table, key, values)]
    try:
        with redirect_stderr(io.StringIO()) as remarks:
            arguments = parser.parse_args([f"--output={to}", *words, "input"])
            options, job = open_options(arguments), export.job_of(arguments)
    except ArgumentTypeError as error:
        named = [key for key in re.findall(r"--([\w-]+)", str(error)) if key in table.options]
        raise BuildFileError(table.line_of(named[0] if named else "to"), _in_keys(str(error))) from error
    given = (word[2:].partition("=") for word in words)
    files = [Path(value) for key, _, value in given if _PATH_VALUE.match(values[key]) and values[key] != "OUT"]
    notes = [_in_keys(line.removeprefix("spriteloom: ")) for line in remarks.getvalue().splitlines()]
    return Request(options, job, files, notes)


def _words(table: OutputTable, key: str, values: dict[str, str]) -> Iterator[str]:
    """One key as it would be typed. `values` has the name of each option's value, which is empty for a switch."""
    given, line = table.options[key], table.line_of(key)
    if key in _CONSENTS:
        raise BuildFileError(line, f"'{key}' is for whoever runs the build to say: spriteloom build --{key}")
    if key not in values:
        raise unknown_key(key, line, sorted(values.keys() - _CONSENTS))
    if not values[key]:
        if not isinstance(given, bool):
            raise BuildFileError(line, f"'{key}' should be true or false, without quotes")
        if given or f"no-{key}" in values:
            yield f"--{key}" if given else f"--no-{key}"
        return
    if isinstance(given, list) and (joint := {"WxH": "x", "X,Y": ","}.get(values[key])):
        given = joint.join(map(str, given))
    for value in given if isinstance(given, list) else [given]:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise BuildFileError(line, f"'{key}' needs a value: {values[key]}")
        if _PATH_VALUE.match(values[key]):
            value = as_on_disk(Path(path_text(value, key, line)), Spellings())
        yield f"--{key}={value}"


def _in_keys(message: str) -> str:
    """A message about options, with their names as a build file has them."""
    return re.sub(r"(?:argument )?(?<!\S)--([a-z][\w-]*)", r"'\1'", message)
