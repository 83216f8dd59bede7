"""What the live link has found out about a tab's sources."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Trouble(NamedTuple):
    word: str  # for the list, as in "missing"
    text: str


@dataclass
class SourceStates:
    troubles: dict[Path, Trouble] = field(default_factory=dict)  # any other source is up to date
    new_files: list[Path] = field(default_factory=list)  # in the linked folders
