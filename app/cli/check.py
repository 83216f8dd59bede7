"""`spriteloom check`: what would look wrong in a game. Exits 1 if anything would."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from fractions import Fraction
from pathlib import Path
from typing import Any

from app.cli.options import add_open_options, open_for_command
from core.base.errors import UserError, file_errors
from core.base.progress import Progress
from core.base.wording import count_text
from core.checks.finding import Finding, FindingKind
from core.commands.values import set_stage
from core.model.document import Document
from core.model.frame_index import index_of
from core.timing.durations import parse_rate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="list the findings as JSON")
    parser.add_argument(
        "--strict", action="store_true", help="also count what looks deliberate or is too slight to see"
    )
    parser.add_argument(
        "--skip",
        type=_kinds,
        action="extend",
        default=[],
        metavar="KIND,...",
        help=f"leave out: {', '.join(FindingKind)}",
    )
    parser.add_argument("--tick-rate", type=_rate, metavar="HZ", help="the game's; by default the project's, or 60")
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    document = open_for_command(arguments.file, arguments).document
    if arguments.tick_rate:
        document = set_stage(document, tick_rate=arguments.tick_rate)
    from core.checks.report import Report  # numba is slow to load, and a refusal need not wait for it

    with file_errors(arguments.file):
        report = Report(document, Progress())
    asked = [finding for finding in report.findings if finding.kind not in arguments.skip]
    not_ignored = [finding for finding in asked if not finding.ignored]
    findings = [finding for finding in not_ignored if arguments.strict or not finding.minor]
    minor, ignored = len(not_ignored) - len(findings), len(asked) - len(not_ignored)
    if arguments.json:
        listed = [_facts(document, finding, report.subject(finding)) for finding in findings]
        print(json.dumps({"file": str(arguments.file), "findings": listed, "minor": minor, "ignored": ignored}))
    else:
        for finding in findings:
            at = f", at {finding.rect.x},{finding.rect.y}" if finding.finder and finding.rect else ""
            print(f"{arguments.file}: {finding.kind}: {report.subject(finding)}: {finding.text}{at}")
        rest = [f"{minor:,} minor, which --strict lists"] * bool(minor) + [f"{ignored:,} ignored"] * bool(ignored)
        total = count_text(len(findings), "finding") if findings else "nothing looks wrong"
        print(f"{arguments.file}: {total}" + (f" ({'; '.join(rest)})" if rest else ""))
    return 1 if findings else 0


def _facts(document: Document, finding: Finding, subject: str) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "message": f"{subject}: {finding.text}",
        "minor": finding.minor,
        "frame": None if finding.frame is None else index_of(document.frames).numbers[finding.frame],
        "rect": finding.rect,
        "animation": None if finding.animation is None else document.animations[finding.animation].name,
        "steps": finding.steps,
        "fixes": [fix.label for fix in finding.fixes],
    }


def _kinds(text: str) -> list[FindingKind]:
    try:
        return [FindingKind(name.strip().lower()) for name in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"'{text}' should be one or more of {', '.join(FindingKind)}") from None


def _rate(text: str) -> Fraction:
    try:
        return parse_rate(text)
    except UserError:
        raise ArgumentTypeError(f"'{text}' should be a number from 1 to 1000, such as 60 or 59.94") from None
