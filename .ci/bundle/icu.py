"""Rebuilds the ICU data that Qt brings on Linux without its 28 MB of translated names, dictionaries and encodings.

Qt needs it here only to sort names. The data is a header, a count, the offsets of each item's name and content, and
then those: ICU's "CmnD" format.
"""

import ctypes
import re
import struct
import subprocess
from itertools import pairwise
from pathlib import Path

_USED = re.compile(
    rb"\w+/(coll/(root\.res|res_index\.res|ucadata\.icu)|cnvalias\.icu|\w+\.nrm"
    rb"|(root|pool|res_index|en|en_US|keyTypeData|langInfo|likelySubtags|metadata|zoneinfo64|timezoneTypes)\.res)"
)


def trimmed_library(library: Path, folder: Path) -> Path:
    symbol = f"icudt{library.name.split('.')[2]}_dat"
    start = ctypes.addressof(ctypes.c_char.in_dll(ctypes.CDLL(str(library)), symbol))
    header = ctypes.string_at(start, ctypes.c_uint16.from_address(start).value)
    table = start + len(header)
    count = ctypes.c_uint32.from_address(table).value
    offsets = list(struct.iter_unpack("=II", ctypes.string_at(table + 4, 8 * count)))
    items = {
        name: ctypes.string_at(table + content, end - content)
        for (at, content), (_, end) in pairwise(offsets)  # the last, for Zulu, is not used
        if _USED.fullmatch(name := ctypes.string_at(table + at))
    }
    (folder / "icu.dat").write_bytes(header + _package(items, len(header)))
    assembly = f'.section .rodata\n.balign 16\n.globl {symbol}\n.type {symbol},%object\n{symbol}: .incbin "icu.dat"\n'
    link = ["cc", "-shared", "-nostdlib", "-Wl,-z,noexecstack", f"-Wl,-soname,{library.name}", "-o", library.name]
    subprocess.run([*link, "-x", "assembler", "-"], input=assembly, text=True, cwd=folder, check=True)
    return folder / library.name


def _package(items: dict[bytes, bytes], header_size: int) -> bytes:
    body, name_offsets = bytearray(4 + 8 * len(items)), []
    struct.pack_into("=I", body, 0, len(items))
    for name in items:
        name_offsets.append(len(body))
        body += name + b"\0"
    for number, content in enumerate(items.values()):
        body += bytes(-(header_size + len(body)) % 16)
        struct.pack_into("=II", body, 4 + 8 * number, name_offsets[number], len(body))
        body += content
    return bytes(body)
