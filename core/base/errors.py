"""Failures that are the user's to hear about, as opposed to bugs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Refusal(Exception):
    """Something cannot be done. The message says why, in the artist's words."""


class FileRefusal(Refusal):
    """A refusal that names its file."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn refusals and system errors into refusals that name `path`."""
    try:
        yield
    except FileRefusal:
        raise
    except Refusal as refusal:
        raise FileRefusal(path, str(refusal)) from refusal
    except OSError as error:
        raise FileRefusal(path, error.strerror or str(error)) from error
    except MemoryError as error:
        raise FileRefusal(path, "not enough memory") from error
