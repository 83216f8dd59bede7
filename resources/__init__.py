"""Icons and samples that ship with the editor."""

from pathlib import Path

FOLDER = Path(__file__).parent
