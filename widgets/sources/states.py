"""What the live link has found out about a tab's sources."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class SourceProblem(NamedTuple):
    status: str  # for the list, as in "missing"
    message: str


@dataclass
class SourceStates:
    problems: dict[Path, SourceProblem] = field(default_factory=dict)  # any other source is up to date
    new_files: list[Path] = field(default_factory=list)  # in the linked folders
