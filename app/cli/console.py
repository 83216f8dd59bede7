"""Makes the command line behave alike on every system: its output streams, and the wildcards in its arguments."""

import errno
import glob
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from core.base.names import natural_order


def prepare_streams() -> None:
    """Afterwards any text can be printed, even by a windowed program, which starts with no streams."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, Path(os.devnull).open("w", errors="backslashreplace"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe or a file would get the local code page, which cannot spell every name.
            utf8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if utf8 else None, errors="backslashreplace")


def is_closed_pipe(error: OSError) -> bool:
    """Whether the program that read our output has gone, as with `| head`."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def expand_wildcards(paths: Iterable[Path]) -> list[Path]:
    """Windows shells leave * and ? to the program. A pattern that matches nothing stays, to be reported as missing."""
    expanded = []
    for path in paths:
        wild = sys.platform == "win32" and any(sign in str(path) for sign in "*?")
        # Brackets are plain characters in a Windows wildcard. Path.glob takes no absolute pattern.
        found = glob.glob(str(path).replace("[", "[[]"), recursive=True) if wild else []  # noqa: PTH207
        expanded += sorted(map(Path, found), key=natural_order) or [path]
    return expanded
