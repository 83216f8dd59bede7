"""`spriteloom build`. Until something is stale, it imports nothing that reads or writes pictures."""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from contextlib import chdir
from pathlib import Path
from typing import NoReturn

from app.cli.build_report import BuildReport, Outcome, Status, print_json, print_text
from core.base.errors import FileError, UserError
from core.base.file_lookup import Spellings, folder_of
from core.builds.build_file import DEFAULT_NAME, BuildFileError
from core.builds.lock import Digests, lock_name, lock_path, write_lock
from core.builds.targets import Build, read_build, why_stale

_POLL_SECONDS = 0.3
_RESTING = 10  # times as long as a look at the files takes, so that watching a large build costs little


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, default=Path(), metavar="FILE", help=f"by default, {DEFAULT_NAME} in this folder"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if any output is stale")
    mode.add_argument("--watch", action="store_true", help="build again whenever something changes, until Ctrl+C")
    parser.add_argument("--json", action="store_true", help="report as JSON, one line for each build")
    parser.add_argument(
        "--replace", action="store_true", help="also replace files that this build did not write, or that were edited"
    )
    parser.add_argument("--allow-outside", action="store_true", help="let it write outside the build file's folder")


def run(arguments: Namespace) -> int:
    wanted = arguments.file / DEFAULT_NAME if arguments.file.is_dir() else arguments.file
    if not (shown := Spellings().as_listed(wanted)):
        raise FileError(wanted, "there is no such file; in the editor, File > Add Exports to Build File makes one")
    path = Path(shown.resolve().name)
    with chdir(folder_of(shown)):  # every path in the file starts from there
        if arguments.watch:
            _watch(path, shown, arguments)
        report = _build(path, Digests(), arguments)
    _print(report, shown, arguments)
    return 0 if report.ok else 1


def _build(path: Path, digests: Digests, arguments: Namespace) -> BuildReport:
    try:
        build = read_build(path)
    except UserError as error:
        return BuildReport(mistakes=[error if isinstance(error, BuildFileError) else BuildFileError(1, str(error))])
    report = BuildReport(mistakes=build.mistakes)
    for target in build.targets:
        reason = why_stale(target, built := build.lock.get(target.id), digests)
        report.outcomes.append(Outcome(target, Status.STALE if reason else Status.FRESH, reason, built))
    try:
        if stale := [outcome for outcome in report.outcomes if outcome.reason]:
            from app.cli.build_targets import build_targets  # slow to import

            build_targets(build, stale, digests, arguments.check, arguments.replace, arguments.allow_outside)
    finally:  # what was stored before an interruption is not lost
        if not arguments.check:
            report.left_over = _update_lock(build, report)
    return report


def _update_lock(build: Build, report: BuildReport) -> list[str]:
    """Returns the files of the targets that it drops. A mistake may only be hiding a target, so then it drops none."""
    lock = {outcome.target.id: outcome.built for outcome in report.outcomes if outcome.built}
    if build.mistakes:
        lock = build.lock | lock
    if lock != build.lock:
        write_lock(lock_path(build.path), lock)
    dropped = {name for id, built in build.lock.items() if id not in lock for name in built.outputs}
    dropped -= {name for built in lock.values() for name in built.outputs}
    return sorted(name for name in dropped if Path(name).exists())


def _print(report: BuildReport, shown: Path, arguments: Namespace) -> None:
    if arguments.json:
        print_json(report)
    else:
        print_text(report, shown)


def _watch(path: Path, shown: Path, arguments: Namespace) -> NoReturn:
    """It looks at the files again and again, which also works on network drives and when editors replace a file."""
    digests, last = Digests(), None
    read: set[str] = set()  # the lock file does not know the inputs of a target that failed
    print(f"spriteloom: watching {shown}; Ctrl+C stops", file=sys.stderr)
    while True:
        before = _state(path, read, digests)
        report = _build(path, digests, arguments)
        if not last or report.errors != last.errors or any(each.status is Status.BUILT for each in report.outcomes):
            _print(report, shown, arguments)
        last, read = report, {lock_name(file) for each in report.outcomes if each.error for file in each.inputs}
        now, previous = before, None
        while now == before or now != previous:  # a change, and then a pause in which saving has finished
            started = time.monotonic()
            previous, now = now, _state(path, read, digests)
            time.sleep(max(_POLL_SECONDS, _RESTING * min(time.monotonic() - started, _POLL_SECONDS)))


def _state(path: Path, others: Collection[str], digests: Digests) -> dict[str, str]:
    """The digest of every file that matters to the build."""
    names = {path.name, *others}
    try:
        build = read_build(path)
        names.update(lock_name(source) for target in build.targets for source in target.sources)
        names.update(name for built in build.lock.values() for name in (*built.inputs, *built.outputs))
    except UserError:  # the next build reports it
        pass
    return {name: digests.of(name) for name in names}
