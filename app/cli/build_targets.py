"""Makes the stale targets of a build, on all cores, and stores them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from app.cli.batch import FileResult, make_all, make_files
from app.cli.build_options import Request, request_of
from app.cli.build_report import Outcome, Status
from app.folders import state_folder
from core.base.errors import UserError, file_errors
from core.base.progress import Progress
from core.builds.build_file import BuildFileError
from core.builds.lock import Digests
from core.builds.storing import Store
from core.builds.targets import Build, BuildTarget
from core.exporters.disk.allowed_folders import AllowedFolders


def build_targets(
    build: Build, stale: Sequence[Outcome], digests: Digests, check: bool, replace_any: bool, allow_outside: bool
) -> None:
    """Fills in the outcomes. With `check` nothing is written, and a target whose files are all on disk is fresh."""
    not_allowed = partial(AllowedFolders(state_folder()).not_allowed, build.path)
    store = Store(build, digests, (lambda _: ()) if allow_outside else not_allowed, replace_any)
    wanted = list(_with_requests(stale))
    if check:  # only a target that is not in the lock file, as in a checkout without one, needs to be made
        wanted = [(outcome, request) for outcome, request in wanted if outcome.target.id not in build.lock]
    made = list(make_all(_make, [(outcome.target, request) for outcome, request in wanted])) if wanted else []

    rebuilt = {outcome.target.id for outcome, _ in wanted}
    store.protect(path for each in made for path in each.inputs)
    for target in build.targets:
        store.protect(target.sources)
        if target.id not in rebuilt and (built := build.lock.get(target.id)):
            store.protect(map(Path, built.inputs))
            with suppress(UserError):  # a merge can leave a file under two targets
                store.claim(target, map(Path, built.outputs))
    for (outcome, request), (_, inputs, output, problems) in zip(wanted, made, strict=True):
        target, outcome.inputs = outcome.target, [*outcome.target.sources, *inputs]
        try:
            if isinstance(output, UserError):
                raise output
            with file_errors(Path(target.label)):
                store.claim(target, output.files)
                if check:
                    outcome.status = Status.STALE if problems or store.differing(output.files) else Status.FRESH
                    continue
                outcome.written, notes = store.write(target, request.job, output)
            outcome.status, outcome.notes = Status.BUILT, [*request.notes, *output.notes, *notes]
            outcome.built = store.record(target, outcome.inputs, output)
            if problems:  # the rest of the pack is written, and the target stays stale until all of it can be read
                outcome.built = msgspec.structs.replace(outcome.built, problem="; ".join(map(str, problems)))
                raise UserError(outcome.built.problem)
        except UserError as error:
            outcome.fail(BuildFileError(target.table.line, str(error)))
            outcome.inputs += [] if isinstance(output, UserError) else output.files


def _with_requests(outcomes: Sequence[Outcome]) -> Iterator[tuple[Outcome, Request]]:
    """Fails those whose options are wrong."""
    requests: dict[int, Request] = {}
    for outcome in outcomes:
        table = outcome.target.table
        try:
            if id(table) not in requests:
                requests[id(table)] = request_of(table, outcome.target.to)
            yield outcome, requests[id(table)]
        except BuildFileError as mistake:
            outcome.fail(mistake)


def _make(work: tuple[BuildTarget, Request], progress: Progress) -> FileResult:
    target, request = work
    made = make_files(request.options, request.job, False, target.sources, progress)
    return made._replace(inputs=(*made.inputs, *request.files))
