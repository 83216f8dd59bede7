"""`spriteloom mask`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.cli.batch import run_batch
from app.cli.options import add_open_options
from core.blit import Convention
from core.document import Document
from core.export.job import ExportJob


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, metavar="MASK", required=True)
    parser.add_argument("--sprite", type=Path)
    parser.add_argument("--convention", type=Convention, default=Convention.AND_OR)
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    sprite = str(arguments.sprite.absolute()) if arguments.sprite else ""
    arguments.job = ExportJob(arguments.output, "mask", convention=arguments.convention, sprite=sprite)
    return run_batch(arguments.files, arguments, _jobs)


def _jobs(arguments: Namespace, path: Path, document: Document) -> list[ExportJob]:
    return [arguments.job]
