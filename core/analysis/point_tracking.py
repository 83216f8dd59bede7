"""Finds an attachment point again in other frames, by the art round it."""

from collections.abc import Sequence

from core.analysis.figure import figure_pixels
from core.analysis.frame_tracking import PLAUSIBLE, match_frames
from core.analysis.tracking import SURE, Figure
from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.progress import Progress
from core.imaging.region import Region
from core.model.animation import AttachmentPoint, Frame
from core.model.document import Document


def tracked_points(
    document: Document, frame: Frame, point: AttachmentPoint, others: Sequence[Frame], progress: Progress
) -> dict[int, AttachmentPoint]:
    """By frame id. A poor match is marked unsure; with none at all, it lies as far from the pivot as in `frame`."""
    part = Figure(figure_pixels(document, frame.rect)).part_at(Region.of(Rect(*point.at, 0, 0).grown(1)))
    if part is None:
        raise UserError(f"There is no art near “{point.name}” to follow; copy it across instead")
    found = {}
    for other, match in match_frames(lambda each: figure_pixels(document, each.rect), frame, part, others, progress):
        if match and match.confidence >= PLAUSIBLE:
            there = point.flipped(match.placement.flipped, False).moved(*match.placement.shift)
        else:
            there = point.moved(other.pivot.x - frame.pivot.x, other.pivot.y - frame.pivot.y)
        found[other.id] = there.but(unsure=match is None or match.confidence < SURE)
    return found
