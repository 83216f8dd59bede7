"""Finds the files of a pack that only repeat others: at another scale, in another format, or as an atlas's page."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.compositor.cutout import cut_out
from core.importers.packs.replay import Member
from core.importers.registry import READABLE, Family, Holds, format_for

_FACTORS = range(2, 9)
_SCALE_MARK = re.compile(r"(?<![a-z0-9])(\d(\.\d+)?x|x\d|\d00 ?%|hd|retina|double|default)(?![a-z0-9])")


def duplicates(members: Sequence[Member]) -> dict[Path, str]:
    """Why each is not needed, by its path."""
    found: dict[Path, str] = {}
    pages = {file.path: each for each in members for file in each.source.files if file.path not in each.source.paths}
    by_name: dict[str, list[Member]] = {}
    by_size: dict[tuple[int, int, int], list[Member]] = {}
    for member in members:
        if (user := pages.get(member.source.path)) and not member.source.path.is_dir():
            found[member.source.path] = f"part of {user.source.path.name}"
        else:
            name = _SCALE_MARK.sub("", member.source.path.with_suffix("").as_posix().lower())
            by_name.setdefault(re.sub(r"[\W_]+", "", name), []).append(member)
            by_size.setdefault(_size(member), []).append(member)
    for first, *others in (sorted(namesakes, key=_preference) for namesakes in by_name.values()):
        (w, h, _), path = _size(first), first.source.path
        for other in others:
            (wide, high, _), own = _size(other), other.source.path
            if own.with_suffix("") == path.with_suffix(""):
                found[own] = f"{path.name} in another format"
            elif wide > w and abs(wide * h - high * w) <= max(wide, high):
                found[own] = f"{path.name} at another scale"
    checksums: dict[tuple[int, int, int], dict[int, Path]] = {}
    for (w, h, count), large in by_size.items():
        for factor in _FACTORS:
            if not (w % factor or h % factor) and (size := (w // factor, h // factor, count)) in by_size:
                if size not in checksums:
                    checksums[size] = {_checksum(each, 1): each.source.path for each in by_size[size]}
                for member in large:
                    if (small := checksums[size].get(_checksum(member, factor))) and small not in found:
                        found.setdefault(member.source.path, f"{small.name} at another scale")
    return found


def _size(member: Member) -> tuple[int, int, int]:
    """Of its picture or its first frame, and how many frames the file has."""
    document = member.read.document
    return *next((frame.rect for frame in document.frames.values()), document.sheet.rect).size, len(document.frames)


def _checksum(member: Member, step: int) -> int:
    checksum, document = 0, member.read.document
    for rect in [frame.rect for frame in document.frames.values()] or [document.sheet.rect]:
        checksum = zlib.crc32(np.ascontiguousarray(cut_out(document, rect, step).stored).data, checksum)
    return checksum


def _preference(member: Member) -> tuple[object, ...]:
    """Layers first, then an atlas, then a sheet, since a GIF beside one is only there to look at; then the smallest."""
    format = format_for(member.source.path, READABLE)
    if format is None:
        return True, True, False, False, _size(member)
    family = format.family
    return (
        Holds.LAYERS not in format.holds,
        family is not Family.ATLAS,
        format.lossy,
        family is Family.ANIMATION,
        _size(member),
    )
