"""Pixelorama's projects: since 1.0 a zip archive, and before that a line of JSON followed by the cels' pixels."""

import re
from collections.abc import Callable
from io import BufferedReader
from pathlib import Path
from typing import IO

import numpy as np
from msgspec import Struct, field

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Size
from core.base.limits import check_area, check_frame_count, check_layer_area, check_layer_count, check_size
from core.base.names import valid_text
from core.base.progress import Progress
from core.codecs.archive import open_archive
from core.codecs.binary import CUT_SHORT, check_readable
from core.codecs.godot_compression import SIGNATURE, BlockReader
from core.imaging.pixels import Pixels
from core.importers.atlas.descriptor import duration_of
from core.importers.imported import Imported
from core.importers.layered.builder import imported_frames
from core.importers.layered.merging import merge_note, quoted
from core.importers.layered.operators import with_operators_applied
from core.importers.layered.records import (
    MAX_TEXT_BYTES,
    CelRecord,
    LayerRecord,
    check_depth,
    every_layer,
    opacity_of,
    parse_json,
)
from core.importers.tags import Tag, event_of, steps_left_out, tagged_animations
from core.model.animation import Animation, Step
from core.model.layer import MAX_Z_INDEX, BlendMode, Cel, UserData

_PIXEL, _GROUP, _THREE_D, _TILEMAP = range(4)  # the kinds of layer; sound comes next
_PASS_THROUGH = -2
_MODES = (  # by number. "dst-out" is its Erase.
    "normal dst-out darken multiply colour-burn linear-burn lighten screen colour-dodge addition overlay soft-light "
    "hard-light difference exclusion subtract divide hue saturation colour luminosity"
)
_FIRST_VERSION_WITH_ERASE = 4  # which moved the later modes up by one


class _Cel(Struct):
    opacity: float = 1
    z_index: int = 0
    user_data: str = ""
    offset: str = ""  # as "(x, y)"


class _Frame(Struct):
    cels: list[_Cel]
    duration: float | None = None  # in frames at the project's rate


class _Links(Struct):
    cels: list[int]


class _Effect(Struct):
    enabled: bool = True


class _Layer(Struct):
    name: str = ""
    type: int = _PIXEL
    visible: bool = True
    locked: bool = False
    expanded: bool = True
    opacity: float = 1
    blend_mode: int | None = None
    clipping_mask: bool = False
    parent: int = -1
    user_data: str = ""
    link_sets: list[_Links] = []
    linked_cels: list[int] = []  # the one set that a layer could have before 0.11
    effects: list[_Effect] = []


class _Tag(Struct):
    name: str
    first: int = field(name="from")  # counted from 1
    last: int = field(name="to")


class _Project(Struct):
    size_x: int
    size_y: int
    layers: list[_Layer]  # bottom first, each group just after its members
    frames: list[_Frame]
    tags: list[_Tag] = []
    fps: float = 6
    frame_duration: list[float] = []  # before frames held their own
    pxo_version: int = _FIRST_VERSION_WITH_ERASE


def read(path: Path, progress: Progress) -> Imported:
    check_readable(path)
    with path.open("rb") as file:
        start = file.read(len(SIGNATURE))
        file.seek(0)
        if not start.startswith(b"PK"):
            return _read_stream(
                path, BufferedReader(BlockReader(file.read())) if start == SIGNATURE else file, progress
            )
    with open_archive(path) as archive:
        project = parse_json(archive.read("data.json", MAX_TEXT_BYTES), _Project)

        def content(frame: int, layer: int, count: int) -> bytes:
            return archive.read(f"image_data/frames/{frame + 1}/layer_{layer + 1}", count)

        return _imported(path, project, (_PIXEL, _TILEMAP), content, progress)


def _read_stream(path: Path, stream: IO[bytes], progress: Progress) -> Imported:
    line = stream.readline(MAX_TEXT_BYTES)
    if re.match(rb"v0\.[1-7]\b", line):
        raise UserError("it is from a Pixelorama before 0.8; open it in Pixelorama, and save it again")
    project = parse_json(line, _Project)
    return _imported(path, project, (_PIXEL, _THREE_D), lambda frame, layer, count: stream.read(count), progress)


def _imported(
    path: Path, project: _Project, kinds: tuple[int, ...], content: Callable[[int, int, int], bytes], progress: Progress
) -> Imported:
    """`kinds` of layer have pixels in the file. `content` gives a number of bytes for a frame and a layer, in order."""
    size, count = Size(project.size_x, project.size_y), len(project.frames)
    _check(project, size, kinds)
    records = [_record(layer, project.pxo_version) for layer in project.layers]
    links, firsts = [_links(layer) for layer in project.layers], dict[tuple[int, int], CelRecord]()
    length = 4 * size.w * size.h
    for number, frame in enumerate(progress.through(project.frames)):
        for index, (layer, cel) in enumerate(zip(project.layers, frame.cels, strict=True)):
            if layer.type in kinds:
                if len(data := content(number, index, length)) != length:
                    raise UserError(CUT_SHORT)
                art = _cel(cel, np.frombuffer(data, np.uint8).reshape(size.h, size.w, 4))
                if link := links[index].get(number):
                    first = firsts.setdefault((index, link), art)
                    alike = (first.cel.opacity, first.cel.user_data) == (art.cel.opacity, art.cel.user_data)
                    art = first._replace(cel=art.cel.but(link=link * alike))  # ours share more than their pixels
                records[index].cels[number] = art
    tree, merged = with_operators_applied(_tree(project, records), size, progress)
    notes = merge_note(merged)
    if names := [layer.name for layer in project.layers if any(effect.enabled for effect in layer.effects)]:
        notes.append(f"The effects of {quoted(names)} are not shown; apply them in Pixelorama to bring them in.")
    if names := [layer.name for layer in project.layers if layer.type not in (*kinds, _GROUP)]:
        notes.append(f"The file holds no pixels for 3D or sound layers, so these are empty: {quoted(names)}.")
    if names := [record.name for record in every_layer(tree) if record.inexact or record.operator]:
        notes.append(f"Spriteloom lacks the blend mode of {quoted(names)}, which is now Normal.")
    return imported_frames(path, tree, size, count, _animations(project, path.stem), notes)


def _check(project: _Project, size: Size, kinds: tuple[int, ...]) -> None:
    check_size(*size)
    check_frame_count(len(project.frames))
    check_layer_count(len(project.layers))
    check_area(area := len(project.frames) * size.w * size.h)
    check_layer_area(area * sum(layer.type in kinds for layer in project.layers))
    if not project.frames or any(len(frame.cels) != len(project.layers) for frame in project.frames):
        raise UserError("the file is damaged (its frames do not have a cel for each layer)")


def _record(layer: _Layer, version: int) -> LayerRecord:
    others = {"locked": layer.locked, "user_data": UserData(valid_text(layer.user_data))}
    record = LayerRecord(layer.name, {}, None, layer.visible, opacity_of(layer.opacity), others=others)
    record.clipped, number = layer.clipping_mask, _PASS_THROUGH if layer.blend_mode is None else layer.blend_mode
    if layer.type == _GROUP:
        record.members, others["collapsed"] = [], not layer.expanded
    number += number > 0 and version < _FIRST_VERSION_WITH_ERASE
    name = dict(enumerate(_MODES.split())).get(number, "pass-through" if number == _PASS_THROUGH else "")
    if name in tuple(BlendMode):
        record.blend = BlendMode(name)
    else:
        record.operator, record.inexact = name, not name
    return record


def _links(layer: _Layer) -> dict[int, int]:
    """The link of each frame that has one."""
    sets = [links.cels for links in layer.link_sets] or [layer.linked_cels]
    return {frame: link for link, frames in enumerate(sets, 1) for frame in frames}


def _cel(cel: _Cel, pixels: Pixels) -> CelRecord:
    z_index = max(-MAX_Z_INDEX, min(cel.z_index, MAX_Z_INDEX))
    own = Cel(opacity_of(cel.opacity), z_index, user_data=UserData(valid_text(cel.user_data)))
    offset = re.search(r"\((-?\d{1,9}), *(-?\d{1,9})\)", cel.offset)
    return CelRecord.cropped(pixels, Point(int(offset[1]), int(offset[2])) if offset else ORIGIN, own)


def _tree(project: _Project, records: list[LayerRecord]) -> list[LayerRecord]:
    top: list[LayerRecord] = []
    depths = {-1: -1}
    for index, layer in reversed(list(enumerate(project.layers))):
        siblings = records[layer.parent].members if index < layer.parent < len(records) else None
        if (siblings := top if layer.parent == -1 else siblings) is None:
            raise UserError("the file is damaged (a layer is in a group that does not exist)")
        depths[index] = depths[layer.parent] + 1
        check_depth(depths[index])
        siblings.insert(0, records[index])
    return top


def _animations(project: _Project, name: str) -> list[Animation]:
    steps, old_lengths = [], dict(enumerate(project.frame_duration))
    for number, frame in enumerate(project.frames):
        length = old_lengths.get(number, 1) if frame.duration is None else frame.duration
        event = next(filter(None, (event_of(valid_text(cel.user_data)) for cel in frame.cels)), "")
        steps.append(Step(number, duration_of(1000 * length / project.fps if project.fps else None), event=event))
    animations = tagged_animations([Tag(tag.name, tag.first - 1, tag.last - 1) for tag in project.tags], steps)
    if rest := steps_left_out(animations, steps):
        animations.append(Animation("untagged" if animations else name, tuple(rest)))
    return animations
