"""Puts this installation in a Linux desktop's applications menu."""

import re
import sys
from pathlib import Path

from platformdirs import user_data_path

import resources
from core.base.files import write_files


def install_desktop_entry() -> Path:
    template = (resources.FOLDER / "spriteloom.desktop").read_text(encoding="utf-8")
    entry = template.replace("Exec=spriteloom", f"Exec={_quoted(Path(sys.executable).with_name('spriteloom'))}")
    path = user_data_path() / "applications" / "spriteloom.desktop"
    icon = (resources.FOLDER / "icons" / "spriteloom.png").read_bytes()
    write_files([(path, entry.encode()), (user_data_path() / "icons/hicolor/256x256/apps/spriteloom.png", icon)])
    return path


def _quoted(program: Path) -> str:
    """Escaped twice, as the Desktop Entry Specification asks: as an argument, then as a string value."""
    argument = re.sub(r'(["`$\\])', r"\\\1", str(program)).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'
