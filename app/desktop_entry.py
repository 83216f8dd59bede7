"""Puts this installation in a Linux desktop's applications menu, and gives it the .loom files."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_data_path

import resources
from core.base.files import write_files

_PLACES = {
    "icons/spriteloom.png": "icons/hicolor/256x256/apps/spriteloom.png",
    "mime-types.xml": "mime/packages/spriteloom.xml",
}


def install_desktop_entry() -> Path:
    data = user_data_path()
    template = (resources.FOLDER / "spriteloom.desktop").read_text(encoding="utf-8")
    entry = template.replace("Exec=spriteloom", f"Exec={_quoted(Path(sys.executable).with_name('spriteloom'))}")
    path = data / "applications" / "spriteloom.desktop"
    copies = [(data / place, (resources.FOLDER / name).read_bytes()) for name, place in _PLACES.items()]
    write_files([(path, entry.encode()), *copies])
    for tool, folder in (("update-mime-database", data / "mime"), ("update-desktop-database", path.parent)):
        if shutil.which(tool):  # a desktop that lacks one does not read its cache
            subprocess.run([tool, folder], capture_output=True, check=False)
    return path


def _quoted(program: Path) -> str:
    """Escaped twice, as the Desktop Entry Specification asks: as an argument, then as a string value."""
    argument = re.sub(r'(["`$\\])', r"\\\1", str(program)).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'
