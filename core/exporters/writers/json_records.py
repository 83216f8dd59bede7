"""The parts that all JSON atlases share: Aseprite's frames, tags and slices, with TexturePacker's pivots."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from core.base.geometry import Point, Rect
from core.exporters.frames.frame_list import animation_names, printable
from core.exporters.job.file_names import first_page_path, page_path
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.importers.point_slices import placed_slices
from core.model.document import Document
from core.model.export_job import ExportJob

Json = dict[str, Any]

_HIDDEN = {"bounds": Rect(0, 0, 0, 0)._asdict()}  # as Aseprite writes a slice that a frame does not have


def json_files(trees: Mapping[Path, Json], *notes: str) -> Output:
    contents = {path: msgspec.json.format(msgspec.json.encode(tree), indent=1) for path, tree in trees.items()}
    return Output({path: content + b"\n" for path, content in contents.items()}, notes)


def frame_records(document: Document, job: ExportJob, atlas: Atlas) -> list[Json]:
    """One for each entry."""
    parts = zip(atlas.frame_list.milliseconds(), _shapes(document, job, atlas), strict=True)
    return [_frame(atlas, entry, milliseconds) | shapes for entry, (milliseconds, shapes) in enumerate(parts)]


def frames_by_name(names: Sequence[str], records: Sequence[Json]) -> Json:
    """Each has its index, as tags count the frames and a formatter may sort a hash."""
    return {name: record | {"index": index} for index, (name, record) in enumerate(zip(names, records, strict=True))}


def page_record(job: ExportJob, atlas: Atlas, page: int) -> Json:
    return {
        "image": printable(page_path(first_page_path(job), page).name),
        "format": "RGBA8888",
        "size": atlas.pages[page].size._asdict(),
        "scale": f"{job.scale:g}" if job.more_scales else "1",  # PixiJS divides by it
    }


def meta_record(document: Document, job: ExportJob, atlas: Atlas, entries: list[int], page: int | None) -> Json:
    """For a file that lists these entries: those of one page, or with no `page` all of them."""
    meta: Json = {"app": "Spriteloom", "version": "1"} | ({} if page is None else page_record(job, atlas, page))
    meta |= {"frameTags": list(_tags(atlas, entries)), "layers": [], "slices": _slices(document, job, atlas, entries)}
    if page == 0 and len(atlas.pages) > 1:
        meta["related_multi_packs"] = [printable(page_path(job.output, n).name) for n in range(1, len(atlas.pages))]
    return meta


def _frame(atlas: Atlas, entry: int, milliseconds: int) -> Json:
    region = atlas.regions[entry]
    drawn, whole = region.drawn, region.whole
    event = printable(atlas.frame_list.entries[entry].event)
    pivot = {"x": -whole.x / whole.w, "y": -whole.y / whole.h}
    return {
        "frame": region.upright._asdict(),
        "rotated": region.rotated,
        "trimmed": drawn != whole,
        "spriteSourceSize": drawn.within(whole)._asdict(),
        "sourceSize": whole.size._asdict(),
        "duration": milliseconds,
        "pivot": pivot,
        "anchor": pivot,  # as PixiJS calls it
    } | ({"event": event} if event else {})


def _shapes(document: Document, job: ExportJob, atlas: Atlas) -> list[Json]:
    """Each entry's points and polygons, if it has them, from the top-left of its untrimmed frame."""
    steps, shapes = atlas.frame_list.entries, list[Json]()
    for step, region in zip(steps, atlas.regions, strict=True):
        frame, (x, y) = document.frames[step.frame], region.whole.origin
        placed = (step.place_point(frame, point).scaled(job.enlargement).moved(-x, -y) for point in frame.points)
        points = {printable(p.name): p.at._asdict() | {"angle": p.angle, "mirrored": p.mirrored} for p in placed}
        shapes.append({"points": points} if points else {})
    if job.polygons:
        from core.exporters.frames.frame_polygons import frame_polygons, polygon_records  # it loads shapely

        for shape, polygons in zip(shapes, frame_polygons(document, steps, job), strict=True):
            shape["polygons"] = polygon_records(polygons)
    return shapes


def _tags(atlas: Atlas, entries: list[int]) -> Iterator[Json]:
    start, stop = entries[0], entries[-1] + 1
    for name, (animation, span) in zip(animation_names(atlas.frame_list), atlas.frame_list.tags, strict=True):
        first, last = max(span.start, start) - start, min(span.stop, stop) - 1 - start
        if first <= last:
            tag = {"name": name, "from": first, "to": last, "direction": animation.direction, "color": "#000000ff"}
            passes = animation.repeat * (2 if animation.timing.returns_to_start else 1)
            yield tag | ({"repeat": str(passes)} if passes else {})


def _slices(document: Document, job: ExportJob, atlas: Atlas, entries: list[int]) -> list[Json]:
    """A key holds until the next, so one is written only where something changes."""
    keys: dict[str | None, list[Json]] = {}
    before: dict[str | None, Json] = {}
    for position, entry in enumerate(entries):
        step, whole = atlas.frame_list.entries[entry], atlas.regions[entry].whole
        frame = document.frames[step.frame]
        pivot = {"bounds": whole.within(whole)._asdict(), "pivot": Point(-whole.x, -whole.y)._asdict()}
        now: dict[str | None, Json] = {None: pivot}
        for label, rect in placed_slices(frame, step, job.enlargement):
            now[printable(label)] = {"bounds": rect.within(whole)._asdict()}
        for name, key in (dict.fromkeys(before, _HIDDEN) | now).items():
            if key != before.get(name):
                keys.setdefault(name, []).append({"frame": position} | key)
        before = now
    return [{"name": "pivot" if name is None else name, "color": "#0000ffff", "keys": keys[name]} for name in keys]
