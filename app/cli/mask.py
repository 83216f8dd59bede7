"""`spriteloom mask`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from app.cli.batch import run_batch
from app.cli.job_options import add_job_options, job_from
from app.cli.options import add_open_options, open_options
from core.exporters.job.file_names import NAME
from core.importers.archives import is_folder
from core.importers.registry import DEFAULTS, WRITABLE, Family, format_for
from core.model.export_job import Arrangement

_PICTURES = DEFAULTS[Family.MASK]
_FORMATS = [format for format in WRITABLE if format.family is Family.MASK]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    kinds = "; ".join(f"{', '.join(format.suffixes)}: {format.label.lower()}" for format in _FORMATS)
    help = f"{kinds}. {{name}} in it makes a batch"
    parser.add_argument("-o", "--output", type=Path, metavar="MASK", required=True, help=help)
    add_job_options(parser, {option for format in _FORMATS for option in format.options})
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    format = format_for(arguments.output, _FORMATS) or _PICTURES
    job, options = job_from(arguments, format.name), open_options(arguments)
    together = len(arguments.files) > 1 and NAME not in str(job.output)
    pack = together or any(map(is_folder, arguments.files))  # whose sheet is laid out by its frames
    if format is _PICTURES and not (
        pack or options.grid or options.cleanup or options.steady or job.grow or job.arrangement is Arrangement.FRAMES
    ):
        options = replace(options, whole=True)  # frames would make no difference, and finding them takes time
    return run_batch(arguments.files, options, job, arguments.replace)
