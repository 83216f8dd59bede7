"""Where the editor keeps its own files."""

import os
from pathlib import Path

from platformdirs import user_documents_path, user_state_path


def state_folder() -> Path:
    """Recovery copies and the log."""
    return Path(os.environ.get("SPRITELOOM_STATE") or user_state_path("spriteloom", appauthor=False))


def samples_folder() -> Path:
    """The artist's own copies of the samples."""
    return Path(os.environ.get("SPRITELOOM_SAMPLES") or user_documents_path() / "Spriteloom Samples")
