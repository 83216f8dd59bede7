"""An export, as the project remembers it."""

from pathlib import Path

from core.model import Model


class ExportJob(Model, frozen=True):
    output: Path  # absolute in memory; relative to the project in its file
    format: str  # a name in the format registry
