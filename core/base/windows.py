"""What files and timers need on Windows. On other systems these do nothing."""

import os
import sys
from pathlib import Path

_HIDDEN = 2  # FILE_ATTRIBUTE_HIDDEN
_SAFE_PATH_LENGTH = 247  # the limit for a folder; for a file it is 259
_SHARING_VIOLATION = 32


def hide(path: Path) -> None:
    """A leading dot hides nothing on Windows. A drive that has no attributes leaves the file shown."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetFileAttributesW(str(path), path.stat().st_file_attributes | _HIDDEN)


def use_fine_timers() -> None:
    """Makes this process's timed waits end within 1 ms. By default they may run 15.6 ms over, which is a whole tick."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.winmm.timeBeginPeriod(1)


def likely_cause(error: OSError) -> str | None:
    """What Windows' own message leaves out: it calls a long path missing, and a file that is in use forbidden."""
    if sys.platform == "win32":
        paths = [os.path.abspath(name) for name in (error.filename, error.filename2) if isinstance(name, str)]  # noqa: PTH100
        if isinstance(error, FileNotFoundError) and any(len(path) > _SAFE_PATH_LENGTH for path in paths):
            return "the path may be too long for Windows; use a shorter one, or turn on long paths"
        denied = isinstance(error, PermissionError) and error.winerror != _SHARING_VIOLATION
        if denied and any(map(os.path.isfile, paths)):
            return "another program may have the file open"
    return None
