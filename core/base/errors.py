"""Failures that are the user's to hear about, as opposed to bugs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.base.windows import likely_cause


class UserError(Exception):
    """Something cannot be done. The message says why, in the artist's words."""


class FileError(UserError):
    """A `UserError` about one file."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """Raises any `UserError` or `OSError` again as a `FileError` for `path`."""
    try:
        yield
    except FileError:
        raise
    except UserError as error:
        raise FileError(path, str(error)) from error
    except OSError as error:
        said, cause = error.strerror or str(error), likely_cause(error)
        raise FileError(path, f"{said.rstrip('.')} ({cause})" if cause else said) from error
    except MemoryError as error:
        raise FileError(path, "not enough memory") from error
