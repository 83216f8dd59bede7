"""A document at a scale that is no whole number. Writers then export it as they would any other."""

import math
from collections.abc import Iterator
from fractions import Fraction
from statistics import mode
from typing import NamedTuple

from core.base.geometry import Point, Rect, Size
from core.base.limits import check_size
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.exporters.job.options import format_of, layout_of
from core.imaging.area_average import area_average, exact_factor
from core.importers.registry import Family
from core.importers.sheet_layout import SheetLayout
from core.model.animation import Frame
from core.model.document import Document
from core.model.export_job import Arrangement, ExportJob, ExportLayout
from core.model.sheet import Sheet

_HALF = Fraction(1, 2)


class _Mapping(NamedTuple):
    """From the pixels of a frame to those of its rescaled copy."""

    factor: Fraction
    dx: Fraction
    dy: Fraction

    def point(self, point: Point) -> Point:
        x, y = point.x * self.factor + self.dx, point.y * self.factor + self.dy
        return Point(math.floor(x + _HALF), math.floor(y + _HALF))

    def rect(self, rect: Rect) -> Rect:
        """Each edge goes to the nearest, but a small box does not vanish."""
        (x, y), (right, bottom) = self.point(rect.origin), self.point(Point(rect.right, rect.bottom))
        return Rect(x, y, max(right - x, min(rect.w, 1)), max(bottom - y, min(rect.h, 1)))

    def frame(self, frame: Frame, rect: Rect) -> Frame:
        boxes = tuple(box.but(rect=self.rect(box.rect)) for box in frame.boxes)
        points = tuple(point.but(at=self.point(point.at)) for point in frame.points)
        return frame.but(rect=rect, pivot=self.point(frame.pivot), boxes=boxes, points=points)


def rescaled(document: Document, job: ExportJob, progress: Progress) -> Document:
    """With one RGBA layer. An animated picture is left alone here: it is rescaled as it is drawn."""
    if job.is_whole_scale or format_of(job).family is Family.ANIMATION:
        return document
    factor = exact_factor(job.scale)
    in_place = _keeps_sheet(job) or not document.frames
    sheet, frames = _whole_sheet(document, factor) if in_place else _frame_by_frame(document, factor, progress)
    offsets = _Mapping(factor, Fraction(0), Fraction(0))
    animations = tuple(
        each.but(steps=tuple(s.but(offset=offsets.point(s.offset)) if any(s.offset) else s for s in each.steps))
        for each in document.animations
    )
    by_id = {frame.id: frame for frame in frames}
    return Document(sheet, frames=by_id, animations=animations, source=document.source).but(
        colour_space=document.colour_space
    )


def with_layout_for_scale(document: Document, job: ExportJob) -> ExportJob:
    """A grid whose cells would fall between pixels is laid out anew, unless the job says to leave it as it is."""
    movable = format_of(job).family is Family.SHEET and job.layout is None and document.grid
    return job.but(layout=ExportLayout.ROWS) if movable and _frames_between_pixels(document, job) else job


def rescaling_notes(document: Document, job: ExportJob) -> Iterator[str]:
    if _frames_between_pixels(document, job):
        yield f"At {job.scale:g}× the sheet's frames fall between pixels; another layout resizes each by itself."


def _keeps_sheet(job: ExportJob) -> bool:
    options = format_of(job).options
    if "layout" in options:
        return layout_of(job) is ExportLayout.SHEET
    return "arrangement" in options and job.arrangement is not Arrangement.FRAMES


def _frames_between_pixels(document: Document, job: ExportJob) -> bool:
    if job.is_whole_scale or not _keeps_sheet(job) or len(document.frames) < 2:
        return False
    step = exact_factor(job.scale).denominator
    return any(number % step for frame in document.frames.values() for number in frame.rect)


def _whole_sheet(document: Document, factor: Fraction) -> tuple[Sheet, list[Frame]]:
    size = Size(*(math.ceil(side * factor) for side in document.sheet.size))
    check_size(*size)
    frames = []
    for frame in document.frames.values():
        rect = _Mapping(factor, Fraction(0), Fraction(0)).rect(frame.rect)
        mapping = _Mapping(factor, frame.rect.x * factor - rect.x, frame.rect.y * factor - rect.y)
        frames.append(mapping.frame(frame, rect))
    return Sheet.of(area_average(cut_out(document).keyed, float(factor), size)), frames


def _frame_by_frame(document: Document, factor: Fraction, progress: Progress) -> tuple[Sheet, list[Frame]]:
    """Every pivot lies alike among the new pixels, so art that stands still comes out the same in every frame."""
    frames = list(document.frames.values())
    usual = mode(frame.pivot for frame in frames)  # frames with this pivot keep their corners on whole pixels
    shifts = {
        pivot: _Mapping(factor, (usual.x - pivot.x) * factor % 1, (usual.y - pivot.y) * factor % 1)
        for pivot in {frame.pivot for frame in frames}
    }
    mappings = [shifts[frame.pivot] for frame in frames]
    sizes = [
        Size(math.ceil(frame.rect.w * factor + dx), math.ceil(frame.rect.h * factor + dy))
        for frame, (_, dx, dy) in zip(frames, mappings, strict=True)
    ]
    layout = SheetLayout(sizes)
    pixels, placed = layout.blank(), []
    for frame, mapping, rect in zip(progress.through(frames), mappings, layout.rects, strict=True):
        corner = float(-mapping.dx / factor), float(-mapping.dy / factor)
        pixels[rect.slices] = area_average(cut_out(document, frame.rect).keyed, float(factor), rect.size, corner)
        placed.append(mapping.frame(frame, rect))
    return Sheet.of(pixels), placed
