"""Puts a project's saved exports into a build file."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from core.base.errors import file_errors
from core.base.file_lookup import file_key, folder_of
from core.base.files import write_files
from core.builds.build_file import OutputTable, parse_outputs, read_text
from core.exporters.job.file_names import NAME
from core.exporters.job.options import new_job, used_options
from core.exporters.job.settings import SETTINGS, Control
from core.imaging.pixels import hex_colour
from core.importers.registry import WRITABLE, format_for
from core.model.export_job import ExportJob

_HEADING = "# `spriteloom build` writes whichever of these are out of date.\n"


class Added(NamedTuple):
    new: list[ExportJob]
    differing: list[ExportJob]  # the file has another output at the same path, which was left as it is


def add_saved_exports(build_file: Path, project: Path, jobs: Sequence[ExportJob]) -> Added:
    """Appends an [[output]] for each job that has none. All that the file holds stays as it is."""
    folder, added = folder_of(build_file), Added([], [])
    with file_errors(build_file):
        old = read_text(build_file) if build_file.exists() else ""
        tables = [table for table in parse_outputs(old) if isinstance(table, OutputTable)]
        newline, text = "\r\n" if "\r\n" in old else "\n", "" if old else _HEADING
        for job in jobs:
            to, source, options = _relative(job.output, folder), _relative(project, folder), _options(job, folder)
            same = [table for table in tables if _covers(table, job, project, folder)]
            if not same:
                added.new.append(job)
                keys = {"to": to, "from": [source], **options}
                text += "\n[[output]]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in keys.items())
            elif same[0].options != options or not _reads(same[0], project, folder):
                added.differing.append(job)
        if added.new:
            whole = old + newline * (old[-1:] not in "\n") + text.replace("\n", newline)
            parse_outputs(whole)  # nothing can be appended to an inline list of outputs
            write_files([(build_file, whole.encode(errors="replace"))])
    return added


def _covers(table: OutputTable, job: ExportJob, project: Path, folder: Path) -> bool:
    """Whether it writes the job's files."""
    if NAME in table.to and not _reads(table, project, folder):
        return False
    theirs, ours = (file_key(Path(str(path).replace(NAME, project.stem))) for path in (folder / table.to, job.output))
    return theirs == ours


def _reads(table: OutputTable, project: Path, folder: Path) -> bool:
    name = Path(_relative(project, folder).casefold())
    return any(Path(source.casefold()) == name or name.match(source.casefold()) for source in table.sources)


def _options(job: ExportJob, folder: Path) -> dict[str, Any]:
    """Those that are not at their defaults, by their long names."""
    used, plain, implied = (
        used_options(job),
        new_job(job.output, job.format),
        format_for(job.output, WRITABLE),
    )
    options: dict[str, Any] = {} if implied and implied.name == job.format else {"format": job.format}
    for setting in SETTINGS:
        if setting.field not in used or (value := getattr(job, setting.field)) == getattr(plain, setting.field):
            continue
        if setting.control is Control.COLOUR:
            value = hex_colour(value)
        elif setting.control is Control.FILE or isinstance(value, Path):
            value = _relative(job.output.parent / value, folder)
        options[setting.flag.removeprefix("--")] = list(value) if isinstance(value, tuple) else value
    return options


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(path.parent), os.path.realpath(folder)), path.name).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def _toml(value: object) -> str:
    """JSON's strings, numbers, switches and lists are TOML's too, but for one character."""
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
