"""Tells the artist what a format cannot hold of this document. Nothing is said of what the document does not use."""

from collections.abc import Collection

from core.exporters.listing import Listing
from core.model.document import Document
from core.timing.step_timing import Direction


def lost_parts(document: Document, listing: Listing, format: str, lacking: Collection[str]) -> list[str]:
    """`lacking` is any of directions, repeat counts, boxes and events."""
    animations = [tag.animation for tag in listing.tags]
    used = {
        "directions": any(animation.direction is not Direction.FORWARD for animation in animations),
        "repeat counts": any(animation.repeat for animation in animations),
        "boxes": any(document.frames[step.frame].boxes for step in listing.entries),
        "events": any(step.event for step in listing.entries),
    }
    lost = " or ".join(", ".join(part for part in lacking if used[part]).rsplit(", ", 1))
    return [f"{format} cannot hold {lost}; a JSON atlas can."] if lost else []


def lost_timing(listing: Listing, format: str, uneven: str) -> list[str]:
    """`uneven` ends the note where no one frame rate would do."""
    durations = {listing.entries[entry].duration for _, span in listing.tags if len(span) > 1 for entry in span}
    if len(durations) == 1:
        return [f"{format} has no timing: play it at {float(1 / durations.pop()):.4g} frames a second."]
    return [f"{format} has no timing, and these frames last unequally: {uneven}."] if durations else []
