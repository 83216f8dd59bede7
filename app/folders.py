"""Where the editor keeps its own files."""

import os
from pathlib import Path

from platformdirs import user_state_path


def state_folder() -> Path:
    """Recovery copies and the log."""
    return Path(os.environ.get("SPRITELOOM_STATE") or user_state_path("spriteloom", appauthor=False))
