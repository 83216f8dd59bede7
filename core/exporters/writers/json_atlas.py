"""Aseprite's JSON, as a hash or an array, with TexturePacker's pivots. Each page has a file of its own."""

from collections.abc import Iterator
from typing import Any

import msgspec

from core.base.geometry import Point, Rect
from core.exporters.frames.frame_list import animation_names, entry_names, printable
from core.exporters.job.file_names import first_page_path, page_path
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.importers.point_slices import placed_slices
from core.model.document import Document
from core.model.export_job import ExportJob, Naming

Json = dict[str, Any]

_HIDDEN = {"bounds": Rect(0, 0, 0, 0)._asdict()}  # as Aseprite writes a slice that a frame does not have


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    frame_list, pages = atlas.frame_list, atlas.entries_by_page()
    unnamed = not any(document.frames[step.frame].name for step in frame_list.entries)
    # Phaser's Aseprite loader finds a tag's frames only if they are named by their numbers.
    naming = job.names or (Naming.NUMBER if unnamed and len(pages) == 1 else Naming.OWN)
    names, milliseconds = entry_names(document, frame_list, naming), frame_list.milliseconds()
    shapes = _shapes(document, job, atlas)
    paths = [page_path(job.output, number) for number in range(len(pages))]
    descriptors = {}
    for number, entries in enumerate(pages):
        frames = {
            str(position) if naming is Naming.NUMBER else names[entry]: _frame(atlas, entry, milliseconds[entry])
            | shapes[entry]
            for position, entry in enumerate(entries)
        }
        meta = {
            "app": "Spriteloom",
            "version": "1",
            "image": printable(page_path(first_page_path(job), number).name),
            "format": "RGBA8888",
            "size": atlas.pages[number].size._asdict(),
            "scale": f"{job.scale:g}" if job.more_scales else "1",  # engines divide by it
            "frameTags": list(_tags(atlas, entries)),
            "layers": [],
            "slices": _slices(document, job, atlas, entries),
        }
        if number == 0 and len(pages) > 1:
            meta["related_multi_packs"] = [printable(path.name) for path in paths[1:]]
        tree: Json
        if job.format == "json-array":
            tree = {"frames": [{"filename": name} | frame for name, frame in frames.items()]}
        else:  # tags count the frames, and a formatter may sort a hash
            tree = {
                "frames": {name: frame | {"index": index} for index, (name, frame) in enumerate(frames.items())},
                "animations": _animations(atlas, dict(zip(entries, frames, strict=True))),
            }
        content = msgspec.json.encode(tree | {"meta": meta})
        descriptors[paths[number]] = msgspec.json.format(content, indent=1).decode() + "\n"
    return Output.of_text(descriptors)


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


def _animations(atlas: Atlas, names: dict[int, str]) -> dict[str, list[str]]:
    """For PixiJS: the names of each animation's frames on this page, in the order in which one cycle shows them."""
    cycles = ([span[step] for step in animation.timing.order.tolist()] for animation, span in atlas.frame_list.tags)
    listed = ([names[entry] for entry in cycle if entry in names] for cycle in cycles)
    return {name: run for name, run in zip(animation_names(atlas.frame_list), listed, strict=True) if run}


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
