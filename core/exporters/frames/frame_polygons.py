"""The collision polygons of exported frames."""

from collections.abc import Sequence
from typing import Any

from core.analysis.convex_pieces import Ring
from core.analysis.polygons import Polygon, trace_polygons
from core.base.geometry import Rect
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.exporters.frames.bitmap import plain_cover
from core.imaging.morphology import grown
from core.model.animation import Step
from core.model.document import Document
from core.model.export_job import ExportJob


def frame_polygons(
    document: Document, steps: Sequence[Step], job: ExportJob, progress: Progress | None = None
) -> list[list[Polygon]]:
    """For each step, flipped and scaled as it is exported, in output pixels from the untrimmed frame's top-left."""
    by_rect: dict[Rect, list[Polygon]] = {}
    by_bits: dict[tuple[int, bytes], list[Polygon]] = {}
    result = []
    for step in (progress or Progress()).through(steps):
        rect = document.frames[step.frame].rect
        if rect not in by_rect:
            cover = plain_cover(cut_out(document, rect), job.but(soft=False))
            figure = (grown(cover, job.grow) if job.grow else cover) > 0
            if (key := (rect.w, figure.tobytes())) not in by_bits:
                by_bits[key] = trace_polygons(figure, job.tolerance, job.convex)
            by_rect[rect] = by_bits[key]
        result.append([_placed(polygon, rect, step, job.enlargement) for polygon in by_rect[rect]])
    return result


def polygon_records(polygons: Sequence[Polygon]) -> list[dict[str, Any]]:
    """As JSON holds them."""
    return [polygon._asdict() for polygon in polygons]


def _placed(polygon: Polygon, rect: Rect, step: Step, scale: int) -> Polygon:
    if scale == 1 and not step.flip_x and not step.flip_y:
        return polygon

    def placed(ring: Ring) -> Ring:
        corners = [(rect.w - x if step.flip_x else x, rect.h - y if step.flip_y else y) for x, y in ring]
        return tuple((x * scale, y * scale) for x, y in corners[:: 1 if step.flip_x == step.flip_y else -1])

    return Polygon(placed(polygon.points), tuple(map(placed, polygon.holes)))
