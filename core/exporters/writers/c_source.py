"""What the C writers share: the frames that they list, and names, strings and arrays that are valid C."""

import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.names import identifier, unique_names
from core.base.progress import Progress
from core.exporters.frames.frame_list import FrameList, animation_names, printable
from core.model.animation import DEFAULT_DURATION, Step
from core.model.document import Document
from core.model.export_job import ExportJob

WRITTEN_BY = "Written by Spriteloom; changes will be lost at the next export."

_LINE_BYTES, _BLOCK_LINES = 112, 4096

Pose = tuple[int, bool, bool]  # a frame's id, and its flips


def pose_of(step: Step) -> Pose:
    return step.frame, step.flip_x, step.flip_y


def listed_poses(document: Document, job: ExportJob, frame_list: FrameList) -> list[Pose]:
    """Each once. With every animation, the list starts with the frames as the editor numbers them."""
    plain = [] if job.animations else [(id, False, False) for id in document.frames]
    return list(dict.fromkeys([*plain, *map(pose_of, frame_list.entries)]))


def as_steps(poses: Sequence[Pose]) -> list[Step]:
    return [Step(id, DEFAULT_DURATION, flip_x=flip_x, flip_y=flip_y) for id, flip_x, flip_y in poses]


def file_prefix(path: Path) -> str:
    """What the names in this file start with."""
    name = identifier(path.stem).lower()
    return name if name[:1].isalpha() else f"sprite_{name}".rstrip("_")


def include_guard(path: Path, body: bytes) -> str:
    """Files whose names give the same identifiers then clash aloud, and neither hides the game's own hero.h."""
    return f"{file_prefix(path).upper()}_H_{zlib.crc32(body, zlib.crc32(os.fsencode(path.name))):08X}"


def animation_words(frame_list: FrameList) -> list[str]:
    """A unique upper-case identifier suffix for each animation."""
    return unique_names((identifier(each).upper() or "UNNAMED" for each in animation_names(frame_list)), "_")


def array(kind: str, name: str, parts: Sequence[NDArray[Any]], progress: Progress) -> Iterator[str]:
    """In blocks: one long string operation would hold up every other thread."""
    values = np.concatenate([part.ravel() for part in parts])
    width = values.itemsize
    a_line = _LINE_BYTES // (2 * width + 3)
    yield f"static const {kind} {name}[{len(values)}] = {{"
    for start in range(0, len(values), a_line * _BLOCK_LINES):
        progress.report(start, len(values))
        digits = values[start : start + a_line * _BLOCK_LINES].astype(f">u{width}").tobytes().hex(",", width)
        text, line = f"0x{digits.replace(',', ',0x')},", a_line * (2 * width + 3)
        yield "\n".join(f"  {text[at : at + line]}" for at in range(0, len(text), line))
    yield "};\n"


def string(text: str) -> str:
    """In octal where need be: a hexadecimal escape would swallow the letters after it, and ?? starts a trigraph."""
    spelt = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in printable(text).encode()
    )
    return f'"{"".join(spelt)}"'
