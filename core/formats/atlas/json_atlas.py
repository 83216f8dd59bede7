"""The JSON of TexturePacker and Aseprite, hash or array, with what Phaser and PixiJS add to it."""

import json
import os
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct, field

from core.base.errors import Refusal, naming
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import check_frame_count
from core.base.names import valid_text
from core.formats.atlas.descriptor import Descriptor, Entry, Page, content_of, duration_of
from core.formats.imported import Region
from core.formats.tags import Slice, SliceKey, Tag, check_items, event_of, stem_and_number
from core.model.animation import MAX_REPEAT
from core.time.timing import Direction

Number: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]
Name: TypeAlias = str | int


class _Point(Struct):
    x: Number
    y: Number

    def scaled(self, w: int = 1, h: int = 1) -> Point:
        return Point(round(self.x * w), round(self.y * h))


class _Size(Struct):
    w: Number
    h: Number

    @property
    def size(self) -> Size:
        return Size(round(self.w), round(self.h))


class _Rect(_Size):
    x: Number
    y: Number

    @property
    def rect(self) -> Rect:
        return Rect(round(self.x), round(self.y), *self.size)


class _Frame(Struct, rename="camel"):
    frame: _Rect  # its size is the upright one, even if it lies rotated
    filename: Name = ""
    rotated: bool | None = None
    trimmed: bool | None = None
    sprite_source_size: _Point | None = None
    source_size: _Size | None = None
    duration: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    pivot: _Point | None = None  # these two are fractions of the whole frame
    anchor: _Point | None = None
    event: Any = None  # Spriteloom's own


class _Tag(Struct):
    first: int = field(name="from")
    to: int
    name: Name = ""
    direction: str = "forward"
    repeat: Annotated[int, Meta(ge=0, le=2 * MAX_REPEAT)] = 0


class _SliceKey(Struct):
    bounds: _Rect
    frame: int = 0
    pivot: _Point | None = None


class _Slice(Struct):
    keys: list[_SliceKey]
    name: Name = ""


class _Cel(Struct):
    frame: int = 0
    data: str = ""


class _Layer(Struct):
    cels: list[_Cel] = []


class _Meta(Struct):
    image: str | None = None
    size: _Size | None = None
    tags: list[_Tag] | None = field(name="frameTags", default=None)
    slices: list[_Slice] | None = None
    layers: list[_Layer] | None = None
    related_multi_packs: list[str] | None = None


class _Texture(Struct):
    frames: list[_Frame]
    image: str | None = None
    size: _Size | None = None


class _File(Struct):
    frames: list[_Frame] = []
    meta: _Meta = field(default_factory=_Meta)
    textures: list[_Texture] = []  # Phaser's pages
    animations: Any = None  # PixiJS lists frames by name; other tools put other things here


class _Object(dict[str, Any]):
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
            with naming(other):
                files[other] = _decode(other)
            descriptor.others.append(other)
    for source, file in files.items():
        start = len(descriptor.entries)
        for texture in file.textures or [_Texture(file.frames, file.meta.image, file.meta.size)]:
            events = enumerate((frame.event for frame in texture.frames), len(descriptor.entries))
            descriptor.events |= {id: _text(event) for id, event in events if isinstance(event, str)}
            descriptor.entries += [_entry(frame, len(descriptor.pages)) for frame in texture.frames]
            descriptor.pages.append(
                Page(source, _text(texture.image or ""), texture.size.size if texture.size else None)
            )
            check_frame_count(len(descriptor.entries))
        _add_meta(descriptor, file.meta, start)
    _add_runs(descriptor, [file.animations for file in files.values() if isinstance(file.animations, dict)])
    return descriptor


def _decode(path: Path) -> _File:
    try:
        tree = json.loads(content_of(path, b"{", b"["), object_pairs_hook=_Object)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"this is not valid JSON ({error})") from error
    if not isinstance(tree, dict) or not tree.keys() & {"frames", "textures"}:
        raise Refusal('this is not a sprite atlas: it has no "frames"')
    hashed = isinstance(tree.get("frames"), dict)
    textures = tree["textures"] if isinstance(tree.get("textures"), list) else []
    for owner in (tree, *textures):
        if isinstance(owner, dict) and isinstance(frames := owner.get("frames"), _Object):
            owner["frames"] = [
                each | {"filename": name} if isinstance(each, dict) else each for name, each in frames.pairs
            ]
    try:
        file = msgspec.convert(tree, _File, strict=False)  # Aseprite writes some numbers as strings
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(f"this is not an atlas as TexturePacker or Aseprite writes one ({error})") from error
    if hashed and file.meta.tags:
        _restore_order(file.frames)
    return file


def _restore_order(frames: list[_Frame]) -> None:
    """Tags go by position, and a formatter that sorts a hash's keys puts "hero 10" before "hero 2"."""
    marks = {frame.filename: stem_and_number(str(frame.filename)) for frame in frames}
    numbers = {number for _, number in marks.values()}
    if len({stem for stem, _ in marks.values()}) == 1 and numbers - {0, len(frames)} == set(range(1, len(frames))):
        frames.sort(key=lambda frame: marks[frame.filename][1] or 0)


def _entry(frame: _Frame, page: int) -> Entry:
    x, y, w, h = frame.frame.rect
    size = frame.source_size.size if frame.source_size and any(frame.source_size.size) else Size(w, h)
    at = frame.sprite_source_size.scaled() if frame.sprite_source_size else ORIGIN
    if frame.trimmed is False and size == (w, h):  # some packers repeat the place on the page here
        at = ORIGIN
    region = Region(page, Rect(x, y, h, w) if frame.rotated else Rect(x, y, w, h), size, at, int(bool(frame.rotated)))
    pivot = frame.anchor or frame.pivot
    return Entry(_text(frame.filename), region, pivot.scaled(*size) if pivot else None, duration_of(frame.duration))


def _add_meta(descriptor: Descriptor, meta: _Meta, start: int) -> None:
    """Each file counts its own frames from 0. A tag that runs on from the file before is one with it."""
    stop, tags = len(descriptor.entries), descriptor.tags
    running = {tag.name: index for index, tag in enumerate(tags) if tag.last == start - 1}
    for tag in map(_tag, meta.tags or ()):
        last = min(start + tag.last, stop - 1)
        if tag.first == 0 and tag.name in running:
            tags[running[tag.name]] = tags[running[tag.name]]._replace(last=last)
        else:
            tags.append(tag._replace(first=start + max(tag.first, 0), last=last))
    for each in meta.slices or ():
        keys = [_slice_key(key, start) for key in each.keys if start + key.frame < stop]
        descriptor.slices.append(Slice(_text(each.name), [*keys, SliceKey(stop, Rect(0, 0, 0, 0))]))
    cels = (cel for layer in meta.layers or () for cel in layer.cels)
    descriptor.events |= {start + cel.frame: event for cel in cels if (event := event_of(_text(cel.data)))}


def _tag(tag: _Tag) -> Tag:
    name, direction = _text(tag.name), tag.direction.strip().lower().replace("-", "").replace(" ", "_") or "forward"
    if direction not in tuple(Direction):
        raise Refusal(f'the tag "{name[:80]}" has the direction "{direction[:40]}", not one of {", ".join(Direction)}')
    return Tag(name, tag.first, tag.to, Direction(direction), tag.repeat)


def _slice_key(key: _SliceKey, start: int) -> SliceKey:
    return SliceKey(start + key.frame, key.bounds.rect, key.pivot.scaled() if key.pivot else None)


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
