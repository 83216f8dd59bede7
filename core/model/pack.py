"""The files that each gave a document some of its frames, and those beside them that gave none."""

from pathlib import Path

from core.base.value import Model
from core.model.source import Source


class SetAside(Model, frozen=True):
    path: Path
    reason: str  # for the artist, as in "a preview"


class Pack(Model, frozen=True, omit_defaults=True):
    """A path may lead through a zip, as if that were a folder."""

    sources: tuple[Source, ...] = ()  # each has a recipe
    folders: tuple[Path, ...] = ()  # that were opened; files that appear in them are offered
    set_aside: tuple[SetAside, ...] = ()
