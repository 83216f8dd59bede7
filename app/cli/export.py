"""`spriteloom export`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from app.cli.batch import run_batch
from app.cli.options import add_open_options
from core.document import Document
from core.export.job import ExportJob
from core.formats.registry import BY_NAME, WRITABLE, format_for


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", required=True)
    parser.add_argument("--format", choices=[format.name for format in WRITABLE])
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    format = BY_NAME[arguments.format] if arguments.format else format_for(arguments.output, WRITABLE)
    if format is None:
        raise ArgumentTypeError(f"the suffix of {arguments.output} names no format; give --format")
    arguments.job = ExportJob(arguments.output, format.name)
    return run_batch(arguments.files, arguments, _jobs)


def _jobs(arguments: Namespace, path: Path, document: Document) -> list[ExportJob]:
    return [arguments.job]
