"""Runs export jobs on many files at once, for `export` and `mask`."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from core.base.errors import FileError, UserError, file_errors
from core.base.file_lookup import Spellings, file_key, folded
from core.base.parallel import CORES, in_parallel
from core.base.progress import Progress
from core.exporters.disk.write_plan import describe_conflicts, plan_writing
from core.exporters.job.file_names import NAME, source_paths
from core.exporters.output import Output
from core.exporters.pipeline import export_files
from core.importers.opening import OpenOptions
from core.model.document import Document
from core.model.export_job import ExportJob
from core.sources.opening import open_up_to_date

_REDRAW_SECONDS = 0.25
_MOST_PROCESSES = 61  # Windows allows no more

_Group = TypeVar("_Group")


class FileResult(NamedTuple):
    path: Path
    inputs: tuple[Path, ...]
    result: Output | UserError
    problems: tuple[UserError, ...] = ()  # with the files of a pack that were left out


class _TerminalProgress(Progress):
    """A line on a terminal, once the work has gone on long enough to need one."""

    def __init__(self, template: str) -> None:
        super().__init__()
        self._template, self._width = template, 0
        self._next = time.monotonic() + _REDRAW_SECONDS if sys.stderr.isatty() else float("inf")

    def report(self, done: float, total: float = 1) -> None:
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + _REDRAW_SECONDS
            self.show(self._template.format(done=done, total=total, share=done / (total or 1)))

    def show(self, text: str) -> None:
        if text or self._width:
            print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


def run_batch(
    paths: Sequence[Path], options: OpenOptions, job: ExportJob | None, replace_any: bool, allow_outside: bool = False
) -> int:
    """With no `job`, each file's saved ones. With `replace_any`, conflicting files are replaced too.

    Nothing is written until every file has been read, as any of them may name an image that must not be replaced.
    """
    paths = list({os.path.realpath(path): path for path in paths}.values())
    groups = [paths] if job and NAME not in str(job.output) else [[path] for path in paths]
    made = list(make_all(partial(make_files, options, job, allow_outside), groups))
    inputs = {file_key(path): path for each in made for path in each.inputs} if len(made) > 1 else {}
    failed = False
    for path, _, result, problems in in_parallel(
        partial(_write, inputs, job, replace_any, Spellings()), _without_clashes(made)
    ):
        failed |= isinstance(result, UserError) or bool(problems)
        lines = [result] if isinstance(result, UserError) else [f"{path}: {note}" for note in result.notes]
        for line in (*problems, *lines):
            print(f"spriteloom: {line}", file=sys.stderr)
    return int(failed)


def make_files(
    options: OpenOptions, job: ExportJob | None, allow_outside: bool, group: Sequence[Path], progress: Progress
) -> FileResult:
    path, inputs = group[0], [*group, *filter(None, [options.mask])]
    try:
        with file_errors(path):
            imported = open_up_to_date(group, options, Progress())
            document = imported.document
            inputs += [*imported.inputs, *source_paths(document)]
            if job:
                output = export_files(document, [job], path.stem, progress)
            else:
                output = _saved_jobs(document, path, allow_outside, progress)
    except UserError as error:
        return FileResult(path, tuple(dict.fromkeys(inputs)), error)
    output = replace(output, notes=(*imported.command_line_notes, *output.notes))
    return FileResult(path, tuple(dict.fromkeys(inputs)), output, imported.problems)


def _saved_jobs(document: Document, project: Path, allow_outside: bool, progress: Progress) -> Output:
    from app.folders import state_folder  # only saved jobs need these
    from core.exporters.disk.allowed_folders import AllowedFolders, folders_of

    if not document.jobs:
        raise UserError("it has no saved exports, so say where to write with -o")
    output = export_files(document, document.jobs, project.stem, progress)
    if not allow_outside and (outside := AllowedFolders(state_folder()).not_allowed(project, folders_of(output.files))):
        listed = ", ".join(map(str, sorted(outside)))
        raise UserError(
            f"its exports would write outside its own folder, in {listed}; to allow that, give --allow-outside"
        )
    return output


def make_all(make: Callable[[_Group, Progress], FileResult], groups: Sequence[_Group]) -> Iterator[FileResult]:
    meter = _TerminalProgress("{share:.0%}" if len(groups) == 1 else "{done} of {total} files")
    try:
        if len(groups) == 1:
            yield make(groups[0], meter)
        else:
            for done, made in enumerate(_on_all_cores(make, groups), 1):
                meter.report(done, len(groups))
                yield made
    finally:
        meter.show("")


def _on_all_cores(make: Callable[[_Group, Progress], FileResult], groups: Sequence[_Group]) -> Iterator[FileResult]:
    workers = min(len(groups), CORES, _MOST_PROCESSES)
    if workers == 1:  # on Windows and macOS, another process would have to load every library again
        yield from (make(group, Progress()) for group in groups)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor  # slow to import

    pool = ProcessPoolExecutor(workers, initializer=_leave_interrupts_to_the_parent)
    try:
        yield from pool.map(make, groups, [Progress()] * len(groups))
    except BrokenProcessPool as error:
        raise UserError("the system stopped the batch, perhaps for want of memory; nothing was written") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _without_clashes(made: Sequence[FileResult]) -> Iterator[FileResult]:
    """Of two inputs that would write the same file, the later is refused."""
    writers: dict[str, Path] = {}
    for each in made:
        files = {file_key(file): file for file in each.result.files} if isinstance(each.result, Output) else {}
        if clash := next((key for key in files if key in writers), None):
            other = writers[clash]
            namesakes = folded(other.stem) == folded(each.path.stem)
            advice = "export it to another folder" if namesakes else f"{NAME} in the name gives each file its own"
            cause = f"{files[clash]} is also the output of {other}; {advice}"
            yield each._replace(result=FileError(each.path, cause))
        else:
            writers |= dict.fromkeys(files, each.path)
            yield each


def _write(
    inputs: dict[str, Path], job: ExportJob | None, replace_any: bool, spellings: Spellings, made: FileResult
) -> FileResult:
    output = made.result
    if isinstance(output, UserError):
        return made
    others = [inputs[key] for key in map(file_key, output.files) if key in inputs]
    try:
        with file_errors(made.path):
            plan = plan_writing(output, made.path, [*made.inputs, *others], job, spellings)
            if plan.conflicts and not replace_any:
                conflicts = describe_conflicts(plan.conflicts, full_paths=True)
                raise UserError(f"{conflicts}, so nothing was written; choose another name, or give --replace")
            plan.removed = [path for path in plan.removed if file_key(path) not in inputs]
            plan.write(Progress())
    except UserError as error:
        return made._replace(result=error)
    return made._replace(result=replace(output, notes=(*output.notes, *plan.notes)))
