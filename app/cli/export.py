"""`spriteloom export`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from app.cli.batch import run_batch
from app.cli.job_options import add_job_options, given_settings, job_from
from app.cli.options import add_open_options, open_options
from core.importers.registry import BY_NAME, WRITABLE, format_for
from core.model.export_job import ExportJob


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="{name} and {animation} in it make batches; with no -o, a project's saved exports are run",
    )
    parser.add_argument(
        "--format", choices=[format.name for format in WRITABLE], help="by default, as OUT's suffix says"
    )
    parser.add_argument(
        "--allow-outside", action="store_true", help="let saved exports write outside their project's folder"
    )
    add_job_options(parser)
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.output is None:
        if given := ["--format"] * bool(arguments.format) + [setting.flag for setting in given_settings(arguments)]:
            raise ArgumentTypeError(f"{given[0]} needs -o; saved exports have their own settings")
        return run_batch(arguments.files, open_options(arguments), None, arguments.replace, arguments.allow_outside)
    job = job_of(arguments)
    return run_batch(arguments.files, open_options(arguments), job, arguments.replace)


def job_of(arguments: Namespace) -> ExportJob:
    """A build file's outputs come through here too."""
    format = BY_NAME[arguments.format] if arguments.format else format_for(arguments.output, WRITABLE)
    if hasattr(arguments, "template") and not arguments.format:
        format = next(each for each in WRITABLE if "template" in each.options)
    if format is None:
        raise ArgumentTypeError(f"the suffix of {arguments.output} names no format; give --format")
    return job_from(arguments, format.name)
