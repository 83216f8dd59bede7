"""Gives .loom files to this installation on Windows, for the present user, and lists it under Open With for art."""

import io
import sys
from pathlib import Path

from PIL import Image

import resources
from app.folders import state_folder
from core.base.errors import UserError
from core.base.files import write_files

_CLASSES = r"Software\Classes"
_PROJECT, _ART = "Spriteloom.Project", "Spriteloom.Art"
_ART_SUFFIXES = (".png", ".bmp", ".gif", ".apng", ".webp", ".tga", ".aseprite", ".ase")
_ASSOCIATIONS_CHANGED = 0x08000000  # SHCNE_ASSOCCHANGED


def _registry_values(icon: Path) -> list[tuple[str, str, str]]:
    """Each key among the classes, the name of a value (empty for its default), and its text."""
    values = [(".loom", "", _PROJECT), *((rf"{suffix}\OpenWithProgids", _ART, "") for suffix in _ART_SUFFIXES)]
    for kind, title in ((_PROJECT, "Spriteloom project"), (_ART, "Sprite art")):
        values += [
            (kind, "", title),
            (rf"{kind}\DefaultIcon", "", str(icon)),
            (rf"{kind}\shell\open", "FriendlyAppName", "Spriteloom"),
            (rf"{kind}\shell\open\command", "", f'"{_windowed_program()}" "%1"'),
        ]
    return values


def register_file_types() -> None:
    icon, encoded = state_folder() / "spriteloom.ico", io.BytesIO()
    with Image.open(resources.FOLDER / "icons" / "spriteloom.png") as picture:
        picture.save(encoded, "ICO")
    write_files([(icon, encoded.getvalue())])
    try:
        _write_to_registry(_registry_values(icon))
    except OSError as error:
        raise UserError(f"Windows did not let the file types be set: {error.strerror}") from error


def _write_to_registry(values: list[tuple[str, str, str]]) -> None:
    if sys.platform == "win32":
        import ctypes
        import winreg

        for path, name, text in values:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{path}") as key:
                winreg.SetValueEx(key, name, 0, winreg.REG_SZ, text)
        ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)


def _windowed_program() -> Path:
    if getattr(sys, "frozen", False):
        return Path(sys.executable).with_name("Spriteloom Editor.exe")
    return Path(sys.argv[0]).absolute().with_name("spriteloom-gui.exe")  # pip puts it beside spriteloom.exe
