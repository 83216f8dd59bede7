"""Palette files: GIMP's GPL, JASC PAL and lists of hex colours."""

import re
from collections.abc import Sequence
from pathlib import Path

from core.base.errors import UserError, file_errors
from core.base.files import write_files
from core.codecs.unsupported import explaining_unsupported
from core.imaging.pixels import Rgba

PALETTE_FORMATS = {".gpl": "GIMP palette", ".pal": "JASC palette", ".hex": "Hex list"}
PALETTE_SUFFIXES = (*PALETTE_FORMATS, ".txt")
MAX_COLOURS = 4096
_MAX_BYTES = 2**20
_PICTURE_STARTS = (b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"BM")
_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{6}|[0-9a-f]{8})|#([0-9a-f]{3})", re.IGNORECASE)

Lines = list[tuple[int, str]]  # with their numbers; none is blank


def read_palette(path: Path) -> tuple[Rgba, ...]:
    """The format is told by the first line, not by the file's name."""
    with file_errors(path), explaining_unsupported(path):
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if content.startswith(_PICTURE_STARTS):
            raise UserError("this is a picture, not a palette file; open it, and save its palette from there")
        if len(content) > _MAX_BYTES:
            raise UserError("this is too large to be a palette")
        return parse_palette(content.decode("utf-8-sig", errors="replace"))


def parse_palette(text: str) -> tuple[Rgba, ...]:
    if "\0" in text:
        raise UserError("this is not UTF-8 text; save the palette as GPL, JASC PAL or a hex list, in UTF-8")
    lines = [(number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    header = " ".join(lines[0][1].lower().split()) if lines else ""
    colours = _gpl(lines[1:]) if header == "gimp palette" else _jasc(lines[1:]) if header == "jasc-pal" else _hex(lines)
    if not colours:
        raise UserError("there are no colours in it")
    if len(colours) > MAX_COLOURS:
        raise UserError(f"{len(colours):,} colours are past the limit of {MAX_COLOURS:,}")
    return tuple(colours)


def _gpl(lines: Lines) -> list[Rgba]:
    colours, channels = [], 3
    for number, line in lines:
        name, _, value = (part.strip().lower() for part in line.partition(":"))
        if name == "channels":  # Aseprite's addition
            channels = 4 if value == "rgba" else 3
        elif name not in ("name", "columns") and not line.startswith("#"):
            colours.append(_decimal(number, line, line.split()[:channels]))
    return colours


def _jasc(lines: Lines) -> list[Rgba]:
    if len(lines) < 2 or not re.fullmatch(r"[0-9]{1,6}", lines[1][1]):
        raise UserError("a JASC palette gives its version on its second line and its number of colours on its third")
    colours = [_decimal(number, line, line.split()) for number, line in lines[2:]]
    if len(colours) < int(lines[1][1]):
        raise UserError(f"it promises {lines[1][1]} colours but holds {len(colours)}, so it may have been cut short")
    return colours


def _decimal(number: int, line: str, words: list[str]) -> Rgba:
    if len(words) not in (3, 4) or not all(re.fullmatch(r"[0-9]{1,3}", word) and int(word) < 256 for word in words):
        raise UserError(f"line {number}, “{line[:40]}”, is not red, green and blue from 0 to 255 with spaces between")
    red, green, blue, alpha = [*map(int, words), 255][:4]
    return red, green, blue, alpha


def _hex(lines: Lines) -> list[Rgba]:
    listed = [(number, line) for number, line in lines if not line.startswith((";", "//", "# "))]
    words = [(number, word) for number, line in listed for word in re.findall(r"[^\s,;\"']+", line)]
    # Paint.NET's lists put alpha first. They say so in a comment, or show it by every colour's bare FF.
    alpha_first = any(line.startswith(";") and "paint.net" in line.lower() for _, line in lines) or all(
        len(word) == 8 and word.lower().startswith("ff") for _, word in words
    )
    colours = []
    for number, word in words:
        if (colour := parse_hex(word, alpha_first)) is None:
            raise UserError(f"line {number} has “{word[:40]}”, which is not a hex colour such as #ff8800")
        colours.append(colour)
    return colours


def parse_hex(word: str, alpha_first: bool = False) -> Rgba | None:
    if not (match := _HEX.fullmatch(word)):
        return None
    channels = bytes.fromhex(match[1] or "".join(digit * 2 for digit in match[2]))
    if alpha_first and len(channels) == 4:
        channels = channels[1:] + channels[:1]
    red, green, blue, alpha = [*channels, 255][:4]
    return red, green, blue, alpha


def hex_text(colour: Rgba) -> str:
    """Alpha is written only if there is less than all of it."""
    return bytes(colour[: 3 if colour[3] == 255 else 4]).hex()


def write_palette(path: Path, colours: Sequence[Rgba]) -> None:
    suffix = path.suffix.lower()
    channels = 3 if all(colour[3] == 255 for colour in colours) else 4
    with file_errors(path):
        if not colours:
            raise UserError("there are no colours to write")
        if suffix == ".gpl":
            head = ["GIMP Palette", f"Name: {' '.join(path.stem.split())}", *["Channels: RGBA"] * (channels - 3), "#"]
            lines = head + [" ".join(f"{v:3}" for v in c[:channels]) + f"\t{hex_text(c)}" for c in colours]
        elif suffix == ".pal":
            lines = ["JASC-PAL", "0100", str(len(colours)), *(" ".join(map(str, c[:channels])) for c in colours)]
        elif suffix in PALETTE_SUFFIXES:
            lines = ["#" * (colour[3] < 255) + hex_text(colour) for colour in colours]  # "#" says that alpha is last
        else:
            raise UserError("a palette's name ends in .gpl, .pal or .hex")
    newline = "\r\n" if suffix == ".pal" else "\n"
    write_files([(path, "".join(line + newline for line in lines).encode(errors="replace"))])
