"""`spriteloom mask`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from app.cli.batch import run_batch
from app.cli.job_options import add_job_options, job_from
from app.cli.options import add_open_options, open_options
from core.exporters.job.options import used_options
from core.importers.registry import DEFAULTS, Family
from core.model.export_job import Arrangement, ExportJob

_FORMAT = DEFAULTS[Family.MASK]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    help = f"{', '.join(_FORMAT.suffixes[:-1])} or {_FORMAT.suffixes[-1]}; {{name}} in it makes a batch"
    parser.add_argument("-o", "--output", type=Path, metavar="MASK", required=True, help=help)
    add_job_options(parser, used_options(ExportJob(Path(), _FORMAT.name)))
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    job, options = job_from(arguments, _FORMAT.name), open_options(arguments)
    if not (options.grid or job.grow or job.arrangement is Arrangement.FRAMES):
        options = replace(options, whole=True)  # frames would make no difference, and finding them takes time
    return run_batch(arguments.files, options, job, arguments.replace)
