"""`spriteloom mask`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from app.cli.batch import run_batch
from app.cli.job_options import add_job_options, job_from
from app.cli.options import add_open_options, open_options
from core.exporters.job.options import used_options
from core.model.export_job import Arrangement, ExportJob


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="MASK",
        required=True,
        help=".png, .bmp or .pbm; {name} in it makes a batch",
    )
    add_job_options(parser, used_options(ExportJob(Path(), "mask")))
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    job, options = job_from(arguments, "mask"), open_options(arguments)
    if not (options.grid or job.grow or job.arrangement is Arrangement.FRAMES):
        options = replace(options, whole=True)  # frames would make no difference, and finding them takes time
    return run_batch(arguments.files, options, job, arguments.replace)
