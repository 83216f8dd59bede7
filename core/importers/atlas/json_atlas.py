"""The JSON of TexturePacker and Aseprite, hash or array, with what Phaser and PixiJS add to it."""

import json
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct, field

from core.base.errors import UserError, file_errors
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import check_frame_count
from core.base.names import valid_text
from core.importers.atlas.aseprite_meta import AsepriteMeta, LayerEvents, add_by_name, add_by_position
from core.importers.atlas.aseprite_names import may_be_shuffled, of_aseprite_files
from core.importers.atlas.descriptor import AtlasEntry, AtlasPage, Descriptor, SourceTimeline, content_of, duration_of
from core.importers.atlas.unsupported import unsupported_json
from core.importers.imported import PageRegion, Triangle
from core.importers.tags import Slice, SliceKey, Tag, check_items, event_of
from core.model.animation import MAX_REPEAT
from core.timing.step_timing import Direction

Number: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]
Name: TypeAlias = str | int

_OURS = "Spriteloom"
# From late 2019 to March 2022, Aseprite moved its tags up over the empty frames that it left out.
_RENUMBERING_VERSIONS = re.compile(r"1\.2\.(1[4-9]|2\d|3[0-3])\b|1\.3-beta(\d|1[0-4])\b")
_PREMULTIPLIED = "premultipliedAlpha", "premultiplyAlpha", "pma"


class _JsonPoint(Struct):
    x: Number
    y: Number

    def scaled(self, w: int = 1, h: int = 1) -> Point:
        return Point(round(self.x * w), round(self.y * h))


class _JsonTrim(_JsonPoint):
    w: Number | None = None
    h: Number | None = None


class _JsonSize(Struct):
    w: Number
    h: Number

    @property
    def size(self) -> Size:
        return Size(round(self.w), round(self.h))


class _JsonRect(_JsonSize):
    x: Number
    y: Number

    @property
    def rect(self) -> Rect:
        return Rect(round(self.x), round(self.y), *self.size)


class _JsonFrame(Struct, rename="camel"):
    frame: _JsonRect  # its size is the upright one, even if it lies rotated
    filename: Name = ""
    name: Any = None  # as some packers call it
    rotated: bool | None = None
    trimmed: bool | None = None
    sprite_source_size: _JsonTrim | None = None
    source_size: _JsonSize | None = None
    duration: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    pivot: _JsonPoint | None = None  # these two are fractions of the whole frame
    anchor: _JsonPoint | None = None
    vertices_uv: list[tuple[Number, Number]] | None = field(name="verticesUV", default=None)  # on the page
    triangles: list[tuple[int, int, int]] | None = None
    event: Any = None  # these two are Spriteloom's own
    index: Any = None


class _JsonTag(Struct):
    first: int = field(name="from")
    to: int
    name: Name = ""
    direction: str = "forward"
    repeat: Annotated[int, Meta(ge=0, le=2 * MAX_REPEAT)] = 0


class _JsonSliceKey(Struct):
    bounds: _JsonRect
    frame: int = 0
    pivot: _JsonPoint | None = None


class _JsonSlice(Struct):
    keys: list[_JsonSliceKey] = []
    name: Name = ""


class _JsonCel(Struct):
    frame: int = 0
    data: str = ""


class _JsonLayer(Struct):
    name: Name | None = None
    cels: list[_JsonCel] = []


class _JsonMeta(Struct):
    app: Any = None
    version: Any = None
    image: str | None = None
    size: _JsonSize | None = None
    tags: list[_JsonTag] | None = field(name="frameTags", default=None)
    slices: list[_JsonSlice] | None = None
    layers: list[_JsonLayer] | None = None
    related_multi_packs: list[str] | None = None


class _JsonTexture(Struct):
    frames: list[_JsonFrame]
    image: str | None = None
    size: _JsonSize | None = None


class _JsonFile(Struct):
    frames: list[_JsonFrame] = []
    meta: _JsonMeta = field(default_factory=_JsonMeta)
    textures: list[_JsonTexture] = []  # Phaser's pages
    animations: Any = None  # PixiJS lists frames by name; other tools put other things here
    hashed: bool = False
    premultiplied: bool = False


class _OrderedPairs(dict[str, Any]):
    """Keeps a repeated key. Aseprite writes those when its name format has no number, and its tags count them all."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def parse(path: Path) -> Descriptor:
    descriptor, first = Descriptor(), _decode(path)
    files = {path: first}
    for name in first.meta.related_multi_packs or ():
        other = path.parent / PureWindowsPath(name).name
        if not os.path.isfile(other):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            descriptor.notes.append(f"Another part of this atlas, {other.name[:200]}, is missing.")
        elif other not in files:
            with file_errors(other):
                files[other] = _decode(other)
            descriptor.others.append(other)
    for source, file in files.items():
        start = len(descriptor.entries)
        for texture in file.textures or [_JsonTexture(file.frames, file.meta.image, file.meta.size)]:
            events = enumerate((frame.event for frame in texture.frames), len(descriptor.entries))
            descriptor.events |= {id: _text(event) for id, event in events if isinstance(event, str)}
            descriptor.entries += [_entry(frame, len(descriptor.pages), file) for frame in texture.frames]
            descriptor.pages.append(
                AtlasPage(source, _text(texture.image or ""), texture.size.size if texture.size else None)
            )
            check_frame_count(len(descriptor.entries))
        if len(descriptor.entries) > start:
            _add_meta(descriptor, file, start)
    _add_runs(descriptor, [file.animations for file in files.values() if isinstance(file.animations, dict)])
    return descriptor


def _decode(path: Path) -> _JsonFile:
    try:
        # Aseprite leaves line breaks and tabs in user data as they are.
        tree = json.loads(content_of(path, b"{", b"["), object_pairs_hook=_OrderedPairs, strict=False)
    except (ValueError, RecursionError) as error:
        raise UserError(f"this is not valid JSON ({error})") from error
    if isinstance(tree, dict) and (kind := unsupported_json(tree.keys())) and not _lists_frames(tree):
        raise UserError(f"this is {kind}")
    if not isinstance(tree, dict) or not tree.keys() & {"frames", "textures"}:
        raise UserError('this is not a sprite atlas: it has no "frames"')
    meta = tree["meta"] if isinstance(tree.get("meta"), dict) else {}
    tree["hashed"] = isinstance(tree.get("frames"), dict)
    tree["premultiplied"] = any(meta.get(flag) in (True, "true") for flag in _PREMULTIPLIED)
    textures = tree["textures"] if isinstance(tree.get("textures"), list) else []
    if textures and meta.get("app") == _OURS:
        _drop_phaser_aliases(tree, textures)
    for owner in (tree, *textures):
        if isinstance(owner, dict) and isinstance(frames := owner.get("frames"), _OrderedPairs):
            owner["frames"] = [
                each | {"filename": name} if isinstance(each, dict) else each for name, each in frames.pairs
            ]
    try:
        file = msgspec.convert(tree, _JsonFile, strict=False)  # Aseprite writes some numbers as strings
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UserError(f"this is not an atlas as TexturePacker or Aseprite writes one ({error})") from error
    if file.hashed and file.meta.app == _OURS:
        _restore_order(file.frames)
    return file


def _drop_phaser_aliases(tree: dict[str, Any], textures: list[Any]) -> None:
    """Our Phaser atlas lists frames again under numbers, as they are played. Its `frameTags` count those."""
    tree["frames"], tree["meta"]["frameTags"] = [], tree["meta"].get("storedTags")
    for texture in textures:
        if isinstance(texture, dict) and isinstance(frames := texture.get("frames"), list):
            texture["frames"] = [each for each in frames if not (isinstance(each, dict) and "aliasOf" in each)]


def _lists_frames(tree: dict[str, Any]) -> bool:
    if isinstance(pages := tree.get("textures"), list) and any(isinstance(p, dict) and "frames" in p for p in pages):
        return True
    frames = tree.get("frames")
    listed = frames.values() if isinstance(frames, dict) else frames if isinstance(frames, list) else ()
    return any(isinstance(each, dict) and "frame" in each for each in listed)


def _restore_order(frames: list[_JsonFrame]) -> None:
    """Our tags go by position, and a formatter may have sorted the hash's keys. Version 1.0 wrote no index."""
    if all(isinstance(frame.index, int) for frame in frames):
        frames.sort(key=lambda frame: frame.index)
    elif {frame.filename for frame in frames} == set(map(str, range(len(frames)))):
        frames.sort(key=lambda frame: int(frame.filename))


def _by_aseprite(meta: _JsonMeta) -> bool:
    """Whether Aseprite or its fork LibreSprite wrote it, or a program that does not say."""
    return not meta.app or (isinstance(meta.app, str) and bool(re.search("(?i)aseprite|libresprite", meta.app)))


def _entry(frame: _JsonFrame, page: int, file: _JsonFile) -> AtlasEntry:
    rect, kept = frame.frame.rect, frame.sprite_source_size
    if kept and kept.w and kept.h and _by_aseprite(file.meta):
        padding = (rect.w - round(kept.w)) // 2  # Aseprite's inner padding is in `frame`, but not in the sprite
        if padding > 0 and rect.grown(-padding).size == (kept.w, kept.h):
            rect = rect.grown(-padding)
    x, y, w, h = rect
    size = frame.source_size.size if frame.source_size and any(frame.source_size.size) else Size(w, h)
    at = kept.scaled() if kept else ORIGIN
    # Some packers repeat the place on the page here, and Aseprite's Split Grid gives the place on the canvas.
    if size == (w, h) and (frame.trimmed is False or (file.meta.app and _by_aseprite(file.meta))):
        at = ORIGIN
    lying, turns = (Rect(x, y, h, w), 1) if frame.rotated else (rect, 0)
    region = PageRegion(page, lying, size, at, turns, file.premultiplied, _triangles(frame))
    name, pivot = _text(frame.filename if frame.filename != "" else frame.name or ""), frame.anchor or frame.pivot
    return AtlasEntry(name, region, pivot.scaled(*size) if pivot else None, duration_of(frame.duration))


def _triangles(frame: _JsonFrame) -> tuple[Triangle, ...]:
    if not (frame.vertices_uv and frame.triangles):
        return ()
    if not all(0 <= corner < len(frame.vertices_uv) for corners in frame.triangles for corner in corners):
        raise UserError(f'a triangle of the frame "{_text(frame.filename)[:80]}" has a corner that is not listed')
    return tuple(tuple(frame.vertices_uv[corner] for corner in corners) for corners in frame.triangles)


def _add_meta(descriptor: Descriptor, file: _JsonFile, start: int) -> None:
    meta = file.meta
    tags = list(map(_tag, meta.tags or ()))
    slices = [Slice(_text(each.name), list(map(_slice_key, each.keys))) for each in meta.slices or ()]
    layers = [
        LayerEvents(
            _text(layer.name or ""), {cel.frame: event for cel in layer.cels if (event := event_of(_text(cel.data)))}
        )
        for layer in meta.layers or ()
    ]
    if meta.app == _OURS:
        add_by_position(descriptor, AsepriteMeta([], slices, layers), start)
        _add_own_tags(descriptor, tags, start)
    elif _by_aseprite(meta) and (tags or slices or layers):
        names = [entry.name for entry in descriptor.entries[start:]]
        shuffled = file.hashed and may_be_shuffled(names)
        renumbered = isinstance(meta.version, str) and bool(_RENUMBERING_VERSIONS.match(meta.version))
        renumbered |= not (meta.app or of_aseprite_files(names))  # other tools count the list
        add_by_name(descriptor, AsepriteMeta(tags, slices, layers), start, shuffled, renumbered)
    else:
        add_by_position(descriptor, AsepriteMeta(tags, slices, layers), start)


def _add_own_tags(descriptor: Descriptor, tags: list[Tag], start: int) -> None:
    """Each is an animation by itself, wherever it lies. One that runs on from the page before is one with it."""
    running = {each.tags[0].name: each for each in descriptor.timelines if each.tags and each.entries[-1] == start - 1}
    spans = [range(start, len(descriptor.entries))[max(tag.first, 0) : max(tag.last + 1, 0)] for tag in tags]
    check_items(sum(map(len, spans)), "steps")
    for tag, span in zip(tags, spans, strict=True):
        if span:
            timeline = running.get(tag.name) if tag.first == 0 else None
            if timeline is None:
                descriptor.timelines.append(timeline := SourceTimeline([], [tag], [{}]))
            timeline.entries.extend(span)
            timeline.tags[0] = tag._replace(first=0, last=len(timeline.entries) - 1)


def _tag(tag: _JsonTag) -> Tag:
    name, direction = _text(tag.name), tag.direction.strip().lower().replace("-", "").replace(" ", "_") or "forward"
    if direction not in tuple(Direction):
        raise UserError(
            f'the tag "{name[:80]}" has the direction "{direction[:40]}", not one of {", ".join(Direction)}'
        )
    return Tag(name, tag.first, tag.to, Direction(direction), tag.repeat)


def _slice_key(key: _JsonSliceKey) -> SliceKey:
    return SliceKey(key.frame, key.bounds.rect, key.pivot.scaled() if key.pivot else None)


def _add_runs(descriptor: Descriptor, tables: list[dict[str, Any]]) -> None:
    ids = {entry.name: id for id, entry in enumerate(descriptor.entries)}
    lists = {_text(name): names for table in tables for name, names in table.items() if isinstance(names, list)}
    check_items(sum(map(len, lists.values())), "steps")
    for animation, names in lists.items():
        run = [ids[name] for name in names if isinstance(name, str) and name in ids]
        if run:
            descriptor.runs[animation] = run
        if len(run) < len(names) and len(descriptor.notes) < 5:
            descriptor.notes.append(f'The animation "{animation[:80]}" names frames that the atlas does not have.')


def _text(name: Name) -> str:
    return valid_text(str(name))
