"""Runs export jobs on many files at once, for `export` and `mask`."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from app.cli.options import open_for_command, open_options
from core.document import Document
from core.errors import FileRefusal, Refusal, naming
from core.export.job import ExportJob
from core.export.output import Output
from core.export.run import file_key, produce
from core.files import write_files
from core.progress import Progress

# Given the arguments, a file and its document: its jobs, and a check on their files. A module's own function.
Planner: TypeAlias = Callable[[Namespace, Path, Document], Sequence[ExportJob]]


class _Made(NamedTuple):
    path: Path
    inputs: tuple[Path, ...]
    result: Output | Refusal


def run_batch(paths: Sequence[Path], arguments: Namespace, planner: Planner) -> int:
    """Nothing is written until every file has been read, as any of them may name an image that must not be replaced."""
    open_options(arguments)  # a wrong call is reported once, before any work
    paths = list({os.path.realpath(path): path for path in paths}.values())
    made = list(_with_counter(_make_all(partial(_make, arguments, planner), paths), len(paths)))
    inputs = {file_key(path): path for each in made for path in each.inputs}
    writers: dict[str, Path] = {}
    failed = False
    for path, own_inputs, result in made:
        try:
            if isinstance(result, Refusal):
                raise result
            keys = {file_key(file): file for file in result.files}
            for key in keys.keys() & writers.keys():
                raise FileRefusal(path, f"{keys[key]} is also the output of {writers[key]}; give them different names")
            write_files(result.files.items(), [*own_inputs, *(inputs[key] for key in keys.keys() & inputs.keys())])
        except Refusal as refusal:
            print(f"spriteloom: {refusal}", file=sys.stderr)
            failed = True
            continue
        writers |= dict.fromkeys(keys, path)
        for note in result.notes:
            print(f"spriteloom: {path}: {note}", file=sys.stderr)
    return int(failed)


def _make(arguments: Namespace, planner: Planner, path: Path) -> _Made:
    inputs = [path]
    try:
        with naming(path):
            imported = open_for_command(path, arguments)
            document = imported.document
            inputs += [*imported.inputs, *([document.source.path] if document.source else [])]
            inputs += [arguments.mask] if arguments.mask else []
            output = produce(document, planner(arguments, path, document), path.stem, Progress())
    except Refusal as refusal:
        return _Made(path, tuple(inputs), refusal)
    return _Made(path, tuple(inputs), output)


def _make_all(make: Callable[[Path], _Made], paths: Sequence[Path]) -> Iterator[_Made]:
    if len(paths) == 1:
        yield make(paths[0])
        return
    from concurrent.futures import ProcessPoolExecutor  # slow to import, and one file does not need it

    pool = ProcessPoolExecutor(min(len(paths), os.cpu_count() or 1, 61))  # Windows allows no more
    try:
        yield from pool.map(make, paths)
    finally:
        pool.shutdown(cancel_futures=True)


def _with_counter(made: Iterator[_Made], count: int) -> Iterator[_Made]:
    shown = count > 1 and sys.stderr.isatty()
    for done, each in enumerate(made, 1):
        if shown:
            print(f"{done} of {count} files", end="\n" if done == count else "\r", file=sys.stderr, flush=True)
        yield each
