"""The image that a document was made from."""

from pathlib import Path

from core.model import Model


class Source(Model, frozen=True):
    path: Path  # absolute in memory; relative to the project in its file
