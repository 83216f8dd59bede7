"""Tells the artist what a format cannot hold of this document. Nothing is said of what the document does not use."""

from collections import Counter
from collections.abc import Iterable, Iterator

from core.base.wording import count_text
from core.codecs.bmp.metadata import is_calibrated
from core.exporters.frames.frame_list import FrameList, unrolls_directions
from core.exporters.pages.layout import Atlas
from core.imaging.colour_space import ColourSpace, is_plain_srgb, rgb_profile
from core.importers.registry import Family, Format, Holds
from core.model.animation import Step
from core.model.document import Document
from core.timing.step_timing import Direction


def lost_in_layout(format: Format, wanted: FrameList, atlas: Atlas) -> Iterator[str]:
    if atlas.frame_list.entries != wanted.entries:
        yield "The sheet as it is has no flipped frames, so flips were left out. Any other layout keeps them."
    if format.rotation_note and any(region.rotated for region in atlas.regions):
        yield format.rotation_note
    if format.family is Family.ATLAS and Holds.PAGES not in format.holds:
        for animation, span in wanted.tags:
            if atlas.regions[span[0]].page != atlas.regions[span[-1]].page:
                yield f"'{animation.name}' does not fit on one page, so each page's file has a part of it."
                break


def lost_playback(format: Format, document: Document, frame_list: FrameList) -> Iterator[str]:
    """Timing, directions, repeat counts, boxes, points and events."""
    subject, (steps, tags) = format.subject or format.label, frame_list
    durations = {steps[entry].duration for _, span in tags if len(span) > 1 for entry in span}
    if Holds.TIMING not in format.holds and len(durations) == 1:
        yield f"{subject} has no timing: play it at {float(1 / durations.pop()):.4g} frames a second."
    elif Holds.TIMING not in format.holds and durations:
        yield f"{subject} has no timing, and these frames last unequally: {format.timing_advice}."
    directed = not unrolls_directions(format) and any(each.direction is not Direction.FORWARD for each, _ in tags)
    parts = (
        (Holds.DIRECTIONS, "directions", directed),
        (Holds.REPEATS, "repeat counts", any(each.repeat for each, _ in tags)),
        (Holds.BOXES, "boxes", any(document.frames[step.frame].boxes for step in steps)),
        (Holds.BOXES, "points", any(document.frames[step.frame].points for step in steps)),
        (Holds.EVENTS, "events", any(step.event for step in steps)),
    )
    if lost := ", ".join(name for part, name, used in parts if used and part not in format.holds):
        yield f"{subject} cannot hold {' or '.join(lost.rsplit(', ', 1))}; a JSON atlas can."
    if Holds.BOXES in format.holds:
        yield from unsure_points(document, steps)


def unsure_points(document: Document, steps: Iterable[Step]) -> Iterator[str]:
    frames = (document.frames[id] for id in {step.frame for step in steps})
    for name, count in sorted(Counter(p.name for frame in frames for p in frame.points if p.unsure).items()):
        yield f"The point '{name}' was not found by tracking in {count_text(count, 'frame')}; place it there."


def lost_variants(format: Format, document: Document) -> Iterator[str]:
    if document.variants and Holds.LAYERS in format.holds and format.family is not Family.PROJECT:
        yield f"{format.label} has no variants, so the file has only the plain art."


def lost_colour_space(format: Format | None, space: ColourSpace) -> Iterator[str]:
    """Every image type holds an ICC profile, and stating no colour space means sRGB."""
    if not format or not format.image_type or Holds.COLOUR_SPACE in format.holds:
        return
    if not (is_plain_srgb(space) or rgb_profile(space.icc) or (Holds.GAMMA in format.holds and is_calibrated(space))):
        what = f"this picture's {'colour space (cICP)' if space.cicp else 'gamma and primaries'}"
        yield f"{format.image_type} cannot state {what}, so its colours may look different; PNG and APNG can."
