"""An export's settings as options, for `export` and `mask`."""

import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Container
from functools import partial
from pathlib import Path
from typing import Any

from app.cli.values import colour, number
from core.base.errors import UserError
from core.exporters.job.file_names import check_output_name
from core.exporters.job.options import format_of, new_job, used_options
from core.exporters.job.settings import SETTINGS, Control, JobSetting
from core.model.export_job import RANGES, ExportJob


def add_job_options(parser: ArgumentParser, fields: Container[str] = ExportJob.__struct_fields__) -> None:
    """An option that is not given is absent from the arguments."""
    group = parser.add_argument_group("output")
    group.add_argument(
        "--replace", action="store_true", help="also replace files that this export did not write, or that were edited"
    )
    for setting in SETTINGS:
        if setting.field in fields:
            text = setting.help[0].lower() + setting.help[1:]
            group.add_argument(setting.flag, dest=setting.field, default=SUPPRESS, help=text, **_parsing(setting))


def given_settings(arguments: Namespace) -> list[JobSetting]:
    return [setting for setting in SETTINGS if hasattr(arguments, setting.field)]


def job_from(arguments: Namespace, format: str) -> ExportJob:
    given = given_settings(arguments)
    values = {setting.field: getattr(arguments, setting.field) for setting in given}
    values |= {field: tuple(names) for field, names in values.items() if isinstance(names, list)}
    if "scale" in values:
        values.setdefault("enlarge_to", 0)  # so that --scale 1 is the true size
        values["scale"], *more = values["scale"]
        values["more_scales"] = (*more, *values.get("more_scales", ()))
        given += [setting for setting in SETTINGS if more and setting.field == "more_scales"]
    job = new_job(arguments.output, format, **values)
    try:
        check_output_name(job)
    except UserError as error:
        raise ArgumentTypeError(str(error)) from error
    used = used_options(job)
    if "depth" in used and job.depth not in (None, *format_of(job).depths):
        raise ArgumentTypeError(f"for {format}, --depth should be one of {', '.join(format_of(job).depths)}")
    if idle := [setting.flag for setting in given if setting.field not in used]:
        print(f"spriteloom: this export makes no use of {', '.join(idle)}", file=sys.stderr)
    return job


def _parsing(setting: JobSetting) -> dict[str, Any]:
    match setting.control:
        case _ if setting.field == "scale" or setting.control is Control.SCALES:
            return {"type": _scales, "action": "extend", "metavar": "N[,N]"}
        case Control.NAMES:
            return {"action": "append", "metavar": "NAME"}
        case Control.NUMBER:
            return {"type": partial(number, int, *RANGES[setting.field]), "metavar": "N"}
        case Control.DECIMAL:
            return {"type": partial(number, float, *RANGES[setting.field]), "metavar": "N"}
        case Control.SECONDS:
            return {"type": partial(number, float, *RANGES[setting.field]), "metavar": "SECONDS"}
        case Control.SWITCH:
            return {"action": BooleanOptionalAction if setting.field in ("merge", "align", "trim") else "store_true"}
        case Control.CHOICE:
            return {"type": partial(_choice, setting), "metavar": "|".join(setting.choices)}
        case Control.COLOUR:
            return {"type": colour, "metavar": "#RRGGBB"}
        case Control.TEMPLATE:
            return {"type": lambda text: Path(text).absolute(), "metavar": "FILE.j2"}
        case Control.FILE:
            return {"type": lambda text: str(Path(text).absolute()), "metavar": "OUT"}


def _scales(text: str) -> list[float]:
    return [number(float, *RANGES["scale"], part) for part in text.split(",")]


def _choice(setting: JobSetting, text: str) -> str:
    for choice in setting.choices:
        if choice == text.lower():
            return choice
    raise ArgumentTypeError(f"'{text}' should be one of {', '.join(setting.choices)}")
