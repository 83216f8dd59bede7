"""Icons, samples and the manual, which ship with the editor."""

from pathlib import Path

FOLDER = Path(__file__).parent
# A wheel or a bundle has the manual inside this package, and a checkout has it alongside.
MANUAL = FOLDER / "docs" if (FOLDER / "docs").is_dir() else FOLDER.parent / "docs"
