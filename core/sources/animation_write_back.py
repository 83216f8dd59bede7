"""What an animated GIF, PNG or WebP gets when the sheet is written back: the steps as they now play."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from core.base.errors import UserError
from core.base.wording import count_text
from core.exporters.job.selection import as_cycles, played_steps
from core.importers.sheet_layout import SheetLayout
from core.model.animation import Animation, Step
from core.model.document import Document
from core.model.placement import SourcePart
from core.model.sheet import Sheet
from core.model.source import Source
from core.sources.matching import renumbered


@dataclass(frozen=True)
class AnimationFile:
    document: Document  # a frame for each step, laid out as the file will read
    shown: tuple[Step, ...]  # the artist's step behind each frame
    origins: tuple[int | None, ...]  # each frame's number in the old file, if it has the same duration there
    warnings: tuple[str, ...]

    def linked(self, written: Document, now: Source) -> Source:
        """The record of the new file, `now`, with its frames tied to those of the document that was written."""
        ids: dict[int, int] = {}  # the file's number for each of the document's frames that it holds as it is
        for number, step in enumerate(self.shown):
            if not (step.flip_x or step.flip_y):
                ids.setdefault(step.frame, number)
        parts = tuple(SourcePart(written.frames[id].rect, now.frames[number].rect.origin) for id, number in ids.items())
        unmoved = now.size == written.sheet.size and len(parts) == len(now.frames) == len(written.frames)
        unmoved = unmoved and all(part.rect == part.source_rect for part in parts)
        ours, unused = {number: id for id, number in ids.items()}, count(written.next_frame_id)
        now = renumbered(now, {number: ours[number] if number in ours else next(unused) for number in now.frames})
        return now.but(parts=None if unmoved else parts)


def animation_file(document: Document, flat: Sheet, old: Document) -> AnimationFile:
    """`flat` is the document's sheet in one layer, and `old` what the file now reads as."""
    assert document.source
    names = [each.name for each in document.source.animations]
    animation = as_cycles(max(document.animations, key=lambda each: each.name in names, default=Animation("")))
    steps = tuple(played_steps(animation))
    sizes = {document.frames[step.frame].rect.size for step in steps}
    if len(steps) < 2 or len(sizes) > 1:
        raise UserError("an animation file needs two or more steps whose frames are of one size; export it instead")
    layout = SheetLayout([*sizes] * len(steps))
    pixels = layout.blank(0 if flat.palette else None)
    for step, rect in zip(steps, layout.rects, strict=True):
        art = flat.layers[0].plane.read(document.frames[step.frame].rect)
        pixels[rect.slices] = art[:: -1 if step.flip_y else 1, :: -1 if step.flip_x else 1]
    played = Animation(animation.name, tuple(Step(n, s.duration) for n, s in enumerate(steps)), repeat=animation.repeat)
    was = dict(zip(document.source.frames, old.animations[0].steps, strict=False))
    durations: dict[int, Fraction] = {id: step.duration for id, step in was.items()}
    origins = tuple(was[step.frame].frame if durations.get(step.frame) == step.duration else None for step in steps)
    new = layout.document(Sheet.of(pixels, flat.palette), [played])
    return AnimationFile(new, steps, origins, tuple(_left_out(document, animation)))


def _left_out(document: Document, animation: Animation) -> Iterator[str]:
    if others := len(document.animations) - 1:
        yield f"The file holds one animation: it gets “{animation.name}”, without the {count_text(others, 'other')}."
    if unused := len(document.frames.keys() - {step.frame for step in animation.steps}):
        yield f"Frames that no step of “{animation.name}” shows are left out ({unused:,})."
    if len({step.place(document.frames[step.frame]) for step in animation.steps}) > 1:
        yield "Offsets and pivots that move one step against another are left out; export the animation for those."
    if any(step.event for step in animation.steps):
        yield "The steps' events are left out."
