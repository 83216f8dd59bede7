"""Compares a document's layers, cels and pictures with those that were read back from its file."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.base.wording import count_text, list_text
from core.compositor.cutout import cut_out
from core.exporters.writers.aseprite.art import Art, layer_art
from core.exporters.writers.aseprite.sprite import Written
from core.model.animation import Step
from core.model.document import Document
from core.model.layer import Layer
from core.model.transparency import Mask

_NOT_SETTINGS = ("plane", "id", "parent", "cels", "visible")
_NOTES = {
    "alpha_locked": "Aseprite has no alpha lock, so it was left off {}.",
    "clipped": "Aseprite has no clipping, so it was drawn into a new layer, and these were hidden: {}.",
    "effects": "Aseprite has no live effects, so they were drawn into a new layer, and these were hidden: {}.",
    "blend": "In Aseprite all groups blend or none does, so these no longer pass through: {}.",
    "background": "A background layer must be solid, so these became plain layers: {}.",
}


def quoted(names: Sequence[str]) -> str:
    return list_text([f"'{name}'" for name in names])


def layer_differences(document: Document, written: Written, back: Document, progress: Progress) -> Iterator[str]:
    found: dict[str, list[str]] = {}
    steps = written.timeline.steps
    for ours, arts in zip(document.sheet.layers, written.arts, strict=True):
        progress.report(1)
        theirs = back.sheet.layers[number := written.numbers[ours.id]]
        for field in Layer.__struct_fields__:
            if field not in _NOT_SETTINGS and getattr(ours, field) != getattr(theirs, field):
                note = _NOTES.get(field, f"Aseprite cannot hold the {field.replace('_', ' ')} of {{}}.")
                found.setdefault(note, []).append(ours.name)
        if _overflows_inwards(document, ours) or not _has_same_art(
            document, arts, back, layer_art(back, number), steps
        ):
            note = "Art outside its frame would have come into view, so that part was left out of {}."
            found.setdefault(note, []).append(ours.name)
        if not _has_same_links(ours, theirs, steps):
            note = "Linked cels that differ in place, transparency or event were unlinked in {}."
            found.setdefault(note, []).append(ours.name)
    yield from (note.format(quoted(names)) for note, names in found.items())
    # Equal art under equal settings gives equal pictures, which are dear to draw.
    if found or document.sheet.arithmetic != back.sheet.arithmetic:
        gaps = [_gap(document, step, back, number) for number, step in enumerate(progress.through(steps))]
        if count := sum(map(bool, gaps)):
            yield f"Aseprite draws {count_text(count, 'frame')} differently, by up to {max(gaps)} in 255."
    if isinstance(document.transparency, Mask):
        cutouts = (cut_out(document, frame.rect) for frame in document.frames.values())
        if any((cutout.cleared & (cutout.stored[..., 3] > 0)).any() for cutout in cutouts):
            yield "Aseprite has no mask, so the pixels that it hides became clear."


def _overflows_inwards(document: Document, layer: Layer) -> bool:
    """Whether a frame grew over hidden art and had no room for it. A cel has one pixel in each place."""
    inside = (
        each.art.region.clipped(Rect(0, 0, *document.frames[id].rect.size)) for id, each in layer.overflows.items()
    )
    return not all(region.empty for region in inside)


def _from_pivot(document: Document, step: Step, art: Art) -> Art:
    frame = document.frames[step.frame]
    return art.placed(frame.rect.size, step.place(frame).origin, step.flip_x, step.flip_y)


def _has_same_art(
    document: Document, ours: dict[int, Art], back: Document, theirs: dict[int, Art], steps: Sequence[Step]
) -> bool:
    seen: set[object] = set()
    for number, step in enumerate(steps):
        art, other, pivot = ours.get(step.frame), theirs.get(number), back.frames[number].pivot
        if (
            key := (art, other, document.frames[step.frame].pivot, pivot, step.offset, step.flip_x, step.flip_y)
        ) in seen:
            continue
        seen.add(key)
        art = art and _from_pivot(document, step, art)
        other = other and Art(Point(other.at.x - pivot.x, other.at.y - pivot.y), other.pixels)
        if art and other and art.at == other.at and art.pixels.ndim == 3 and np.array_equal(art.pixels, other.pixels):
            continue
        if _difference(_in_colour(document, art), _in_colour(back, other)):
            return False
    return True


def _in_colour(document: Document, art: Art | None) -> Art | None:
    return art and Art.trimmed(art.at, art.colours(document.sheet.palette_table))


def _difference(art: Art | None, other: Art | None) -> int:
    """The most by which a channel differs."""
    if not (art and other) or art.rect != other.rect:
        return 255 if art or other else 0
    return int(np.abs(art.pixels.astype(np.int16) - other.pixels).max())


def _has_same_links(ours: Layer, theirs: Layer, steps: Sequence[Step]) -> bool:
    """Whether frames whose cels were linked still have linked cels. A frame that steps flip or move has others too."""
    links: dict[int, set[int]] = {}
    for number, step in enumerate(steps if ours.links else ()):
        links.setdefault(step.frame, set()).update({theirs.cel(number).link} - {0})
    return all(set.intersection(*(links[id] for id in frames)) for frames in ours.links.values())


def _gap(document: Document, step: Step, back: Document, number: int) -> int:
    pictures = []
    for each, shown in ((document, step), (back, Step(number, step.duration))):
        art = Art(Point(0, 0), cut_out(each, each.frames[shown.frame].rect).keyed)
        pictures.append(_in_colour(each, _from_pivot(each, shown, art)))
    return _difference(*pictures)
