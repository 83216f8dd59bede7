"""What a template is given: plain dictionaries, lists, text and numbers."""

from itertools import accumulate
from typing import Any

from core.exporters.frames.frame_list import (
    FrameList,
    animation_names,
    carried_milliseconds,
    entry_names,
    printable,
)
from core.exporters.job.file_names import page_paths
from core.exporters.pages.layout import Atlas
from core.model.document import Document
from core.model.export_job import ExportJob

Record = dict[str, Any]


def atlas_record(document: Document, job: ExportJob, atlas: Atlas) -> Record:
    frame_list, images = atlas.frame_list, page_paths(job, len(atlas.pages))
    names, polygons = entry_names(document, frame_list, job.names), _polygons(document, job, frame_list)
    animations = []
    for name, tag in zip(animation_names(frame_list), frame_list.tags, strict=True):
        cycle = _steps(frame_list, tag.cycle())
        animations.append(
            {
                "name": name,
                "direction": str(tag.animation.direction),
                "repeat": tag.animation.repeat,
                "ms": sum(step["ms"] for step in cycle),
                "steps": _steps(frame_list, list(tag.span)),
                "cycle": cycle,
            }
        )
    return {
        "name": printable(job.output.stem),
        "scale": int(job.scale) if job.is_whole_scale else job.scale,
        "pages": [
            {"index": number, "file": printable(path.name), **page.size._asdict()}
            for number, (path, page) in enumerate(zip(images, atlas.pages, strict=True))
        ],
        "frames": [
            {"index": entry, "name": name, **_frame(document, job, atlas, entry), "polygons": polygons[entry]}
            for entry, name in enumerate(names)
        ],
        "animations": animations,
    }


def _frame(document: Document, job: ExportJob, atlas: Atlas, entry: int) -> Record:
    step, region = atlas.frame_list.entries[entry], atlas.regions[entry]
    frame, whole = document.frames[step.frame], region.whole
    points = (step.place_point(frame, point).scaled(job.enlargement) for point in frame.points)
    return {
        "page": region.page,
        **region.upright._asdict(),
        "rotated": region.rotated,
        "trimmed": region.drawn != whole,
        "offset": region.drawn.origin._asdict(),
        "trim": region.drawn.within(whole).origin._asdict(),
        "source": whole.size._asdict(),
        "pivot": {"x": -whole.x, "y": -whole.y},
        "boxes": [
            {"name": printable(box.name), **step.place(frame, box.rect).scaled(job.enlargement).within(whole)._asdict()}
            for box in frame.boxes
        ],
        "points": [
            {"name": printable(point.name), "x": point.at.x - whole.x, "y": point.at.y - whole.y}
            | {"angle": point.angle, "mirrored": point.mirrored}
            for point in points
        ],
    }


def _steps(frame_list: FrameList, entries: list[int]) -> list[Record]:
    steps = [frame_list.entries[entry] for entry in entries]
    lengths = carried_milliseconds(step.duration for step in steps)
    return [
        {"frame": entry, "ms": ms, "start": end - ms, "seconds": float(step.duration), "event": printable(step.event)}
        for entry, step, ms, end in zip(entries, steps, lengths, accumulate(lengths), strict=True)
    ]


def _polygons(document: Document, job: ExportJob, frame_list: FrameList) -> list[list[Record]]:
    if not job.polygons:
        return [[] for _ in frame_list.entries]
    from core.exporters.frames.frame_polygons import frame_polygons, polygon_records  # it loads shapely

    return list(map(polygon_records, frame_polygons(document, frame_list.entries, job)))
