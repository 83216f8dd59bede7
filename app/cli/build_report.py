"""What became of each target of a build, in words or as JSON."""

import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from core.base.wording import list_text
from core.builds.build_file import BuildFileError
from core.builds.lock import Built, lock_name
from core.builds.targets import BuildTarget


class Status(StrEnum):
    BUILT = "built"
    STALE = "stale"
    FRESH = "fresh"
    FAILED = "failed"


@dataclass
class Outcome:
    target: BuildTarget
    status: Status
    reason: str  # why it was stale
    built: Built | None  # its last build that worked
    inputs: list[Path] = field(default_factory=list)  # what it read; after a failure, also files that may be in its way
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: BuildFileError | None = None

    def fail(self, error: BuildFileError) -> None:
        self.status, self.error = Status.FAILED, error


@dataclass
class BuildReport:
    outcomes: list[Outcome] = field(default_factory=list)
    mistakes: list[BuildFileError] = field(default_factory=list)  # that left no target
    left_over: list[str] = field(default_factory=list)  # files of targets that the build no longer has

    @property
    def errors(self) -> list[tuple[int, str]]:
        """Lines and causes. The targets of one output may share a mistake."""
        mistakes = [*self.mistakes, *(outcome.error for outcome in self.outcomes if outcome.error)]
        return sorted({(mistake.line, mistake.cause) for mistake in mistakes})

    @property
    def ok(self) -> bool:
        return not self.errors and all(outcome.status is not Status.STALE for outcome in self.outcomes)


def print_text(report: BuildReport, build_file: Path) -> None:
    for outcome in report.outcomes:
        if outcome.status in (Status.BUILT, Status.STALE):
            same = ", but its files are the same" if outcome.status is Status.BUILT and not outcome.written else ""
            print(f"{outcome.status} {outcome.target.label}: {outcome.reason}{same}", flush=True)
        for note in outcome.notes:
            print(f"spriteloom: {outcome.target.label}: {note}", file=sys.stderr)
    if report.left_over:
        print(f"spriteloom: no longer built, and not removed: {list_text(report.left_over)}", file=sys.stderr)
    for line, cause in report.errors:
        print(f"spriteloom: {build_file}, line {line}: {cause}", file=sys.stderr)
    counts = Counter(outcome.status for outcome in report.outcomes) + Counter({Status.FAILED: len(report.mistakes)})
    words = {status: status.value for status in Status} | {Status.FRESH: "up to date"}
    print(", ".join(f"{counts[status]:,} {word}" for status, word in words.items() if counts[status]), flush=True)


def print_json(report: BuildReport) -> None:
    """On one line, so that each build of a watch is a line."""
    errors = [{"line": line, "message": cause} for line, cause in report.errors]
    outputs = list(map(_facts, report.outcomes))
    print(
        json.dumps({"ok": report.ok, "outputs": outputs, "errors": errors, "left_over": report.left_over}), flush=True
    )


def _facts(outcome: Outcome) -> dict[str, Any]:
    return {
        "to": outcome.target.label,
        "from": list(map(lock_name, outcome.target.sources)),
        "line": outcome.target.table.line,
        "status": outcome.status,
        "reason": None if outcome.status is Status.FRESH else outcome.reason,
        "files": sorted(outcome.built.outputs) if outcome.built else [],
        "written": sorted(map(lock_name, outcome.written)),
        "notes": outcome.notes,
        "error": outcome.error and outcome.error.cause,
    }
