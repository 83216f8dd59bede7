"""Every frame's collision polygons, as JSON."""

import msgspec

from core.base.progress import Progress
from core.exporters.frames.frame_list import printable
from core.exporters.frames.frame_polygons import frame_polygons, polygon_records
from core.exporters.job.selection import check_has_frames, frames_as_steps
from core.exporters.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    check_has_frames(document)
    shapes = frame_polygons(document, frames_as_steps(document), job, progress)
    lines = (
        msgspec.json.encode(
            {
                "name": printable(frame.name),
                "size": frame.rect.scaled(job.enlargement).size,
                "pivot": [number * job.enlargement for number in frame.pivot],
                "polygons": polygon_records(polygons),
            }
        )
        for frame, polygons in zip(document.frames.values(), shapes, strict=True)
    )
    return Output({job.output: b'{"frames": [\n' + b",\n".join(lines) + b"\n]}\n"})
