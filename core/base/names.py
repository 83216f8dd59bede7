"""Names that artists give, made fit for where they are going."""

import re
import unicodedata
from collections.abc import Container, Iterable
from pathlib import Path

_WINDOWS_DEVICES = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
_WINDOWS_SIGNS = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_MAX_FILE_NAME_BYTES = 180


def unused_name(wanted: str, taken: Container[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted} {number}"
    return name


def unique_names(wanted: Iterable[str], separator: str = " ", ignore_case: bool = False) -> list[str]:
    """The names in order, with a number after each repeat."""
    names: list[str] = []
    repeats: dict[str, int] = {}
    fold = str.casefold if ignore_case else str
    for stem in wanted:
        name = stem
        while fold(name) in repeats:
            repeats[fold(stem)] += 1
            name = f"{stem}{separator}{repeats[fold(stem)]}"
        repeats[fold(name)] = 1
        names.append(name)
    return names


def valid_text(text: str) -> str:
    """As UTF-8 can hold it. A file name from an old disk may be in another encoding, and JSON can spell half a pair."""
    return text.encode(errors="replace").decode()


def file_name(text: str) -> str:
    """`text` as one file name, valid on every system and never a path."""
    name = _WINDOWS_SIGNS.sub("_", text)
    name = name.encode(errors="replace")[:_MAX_FILE_NAME_BYTES].decode(errors="ignore").strip(" .")
    return f"_{name}" if not name or _WINDOWS_DEVICES.match(name) else name


def fault_on_windows(name: str) -> str | None:
    """Why no file or folder can have this name there, if none can. After a colon, Windows would hide the content."""
    if sign := _WINDOWS_SIGNS.search(name):
        return f"a name cannot hold {sign[0]!r} on Windows"
    if device := _WINDOWS_DEVICES.match(name):
        return f"Windows keeps the name {device[1].upper()} for a device"
    return None


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """A sort key that puts walk_2 before walk_10."""
    parts = re.split(r"(\d+)", path.as_posix().casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], str(path)


def identifier(text: str) -> str:
    """For source code. Latin letters lose their accents; other letters and signs become code points: 歩 is u6b69."""
    words = []
    for character in unicodedata.normalize("NFC", text):
        bare = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
        separates = unicodedata.category(character)[0] in "PZ"
        words.append(bare if bare.isascii() and bare else "_" if separates else f"_u{ord(character):04x}_")
    return "_".join(re.findall(r"[A-Za-z0-9]+", "".join(words)))


def tidied(typed: str) -> str:
    return " ".join(typed.split())
