"""Commands on frames' attachment points. A frame has at most one point of each name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from core.analysis.point_tracking import tracked_points
from core.base.errors import UserError
from core.base.geometry import Point
from core.base.progress import Progress
from core.commands.values import put_frames
from core.model.animation import MAX_REACH, AttachmentPoint, Frame, wrapped_angle
from core.model.document import Document


def put_points(document: Document, points: Mapping[int, AttachmentPoint]) -> Document:
    """Give each frame, by id, its point, in place of any that it has of that name."""
    return put_frames(document, (_with_point(document.frames[id], point) for id, point in points.items()))


def place_points(document: Document, name: str, places: Mapping[int, Point]) -> Document:
    """Move or add the point on each frame, by id. One that was unsure no longer is."""
    if any(max(map(abs, at)) > MAX_REACH for at in places.values()):
        raise UserError("That point is too far from its frame")
    points = {id: document.frames[id].point(name) or AttachmentPoint(name, at) for id, at in places.items()}
    return put_points(document, {id: point.but(at=places[id], unsure=False) for id, point in points.items()})


def set_points(document: Document, ids: Iterable[int], name: str, **fields: Any) -> Document:
    """Set the angle, `mirrored` or `unsure` of the point, on those of the frames that have it."""
    if "angle" in fields:
        fields["angle"] = wrapped_angle(fields["angle"])
    return put_points(document, {id: point.but(**fields) for id in ids if (point := document.frames[id].point(name))})


def copy_point(document: Document, source: int, ids: Iterable[int], name: str) -> Document:
    """It keeps its place from the pivot, so it holds still in the game."""
    frame, point = _source(document, source, name)
    pivots = {id: document.frames[id].pivot for id in ids}
    places = {
        id: Point(point.at.x + x - frame.pivot.x, point.at.y + y - frame.pivot.y) for id, (x, y) in pivots.items()
    }
    placed = place_points(document, name, places)
    return set_points(placed, places, name, angle=point.angle, mirrored=point.mirrored, unsure=point.unsure)


def track_point(
    document: Document, source: int, ids: Sequence[int], name: str, progress: Progress | None = None
) -> Document:
    """Put the point on the same part of the art in the other frames. Those where it is already placed are kept."""
    frame, point = _source(document, source, name)
    others = [document.frames[id] for id in ids if id != source]
    others = [other for other in others if (own := other.point(name)) is None or own.unsure]
    found = tracked_points(document, frame, point, others, progress or Progress())
    # Tracking again from another frame must not swap one doubtful place for another.
    return put_points(
        document, {id: p for id, p in found.items() if not (p.unsure and document.frames[id].point(name))}
    )


def rename_points(document: Document, ids: Iterable[int], old: str, new: str) -> Document:
    _check_name(new)
    frames = [frame for id in ids if (frame := document.frames[id]).point(old)]
    if new != old and any(frame.point(new) for frame in frames):
        raise UserError(f"There is already a point called “{new}”")
    return put_frames(
        document, (f.but(points=tuple(p.but(name=new) if p.name == old else p for p in f.points)) for f in frames)
    )


def delete_points(document: Document, ids: Iterable[int], name: str) -> Document:
    frames = (document.frames[id] for id in ids)
    return put_frames(document, (f.but(points=tuple(p for p in f.points if p.name != name)) for f in frames))


def _source(document: Document, id: int, name: str) -> tuple[Frame, AttachmentPoint]:
    frame = document.frames[id]
    if (point := frame.point(name)) is None:
        raise UserError(f"This frame has no point called “{name}”")
    return frame, point


def _with_point(frame: Frame, point: AttachmentPoint) -> Frame:
    _check_name(point.name)
    return frame.but(points=tuple(({old.name: old for old in frame.points} | {point.name: point}).values()))


def _check_name(name: str) -> None:
    if not name.strip():
        raise UserError("A point needs a name, such as hand or muzzle")
