"""What a written file does not hold of its document: found by reading the file back and comparing the two."""

from collections.abc import Iterator

from core.base.progress import Progress
from core.base.wording import count_text
from core.codecs.aseprite.records import GREY, INDEXED, RGBA, AseSprite, LayerFlag, LayerKind
from core.exporters.writers.aseprite.canvas import is_posed
from core.exporters.writers.aseprite.layer_comparison import layer_differences, quoted
from core.exporters.writers.aseprite.sprite import Written
from core.imaging.colour_space import is_plain_srgb
from core.importers.aseprite import document_of
from core.importers.aseprite.pixel_ratio import ratio_of
from core.importers.point_slices import placed_slices
from core.model.animation import Frame, Step
from core.model.document import Document


def differences(document: Document, written: Written, sprite: AseSprite, progress: Progress) -> Iterator[str]:
    back = document_of(sprite, written.timeline.untagged or "untagged", progress)
    if moved := {id: back.frames[id].but(pivot=p) for id, p in enumerate(written.pivots) if back.frames[id].pivot != p}:
        yield f"A pivot cannot lie inside a wide or tall pixel, so it was moved in {count_text(len(moved), 'frame')}."
        back = back.but(frames=back.frames | moved)  # or all that is measured from them would seem to differ
    yield from _animation_differences(document, written, back)
    yield from _frame_differences(document, written, back)
    yield from layer_differences(document, written, back, progress)
    yield from _sprite_differences(document, written, sprite, back)


def _animation_differences(document: Document, written: Written, back: Document) -> Iterator[str]:
    timeline, found = written.timeline, dict[str, list[str]]()
    theirs = dict(zip((*timeline.tags, timeline.untagged), back.animations, strict=False))
    for ours in document.animations:
        if (other := theirs.get(ours.name)) is None:
            found.setdefault("Aseprite has no empty tags, so these animations were left out: {}.", []).append(ours.name)
            continue
        steps = [step for step in other.steps if timeline.steps[step.frame].frame not in timeline.unused]
        pairs = list(zip(ours.steps, steps, strict=True))
        for differs, note in (
            (
                any(a.duration != b.duration for a, b in pairs),
                "Aseprite counts whole milliseconds, from 1 to 65,535, so durations were rounded in {}.",
            ),
            (
                any(is_posed(a) and not is_posed(b) for a, b in pairs),
                "Aseprite has no step offsets or flips, so they became part of the frames in {}.",
            ),
            (any(a.event != b.event for a, b in pairs), "Events lost the spaces round their names in {}."),
            (ours.repeat != other.repeat, "Aseprite cannot repeat as often as {}."),
            (ours.name != other.name, "Spaces round the names of {} will be dropped when the file is opened."),
            (ours.name in timeline.separated, "Tags that overlapped now differ, so they have separate frames: {}."),
        ):
            if differs:
                found.setdefault(note, []).append(ours.name)
    yield from (note.format(quoted(names)) for note, names in found.items())


def _frame_differences(document: Document, written: Written, back: Document) -> Iterator[str]:
    steps = written.timeline.steps
    rows = [(step, document.frames[step.frame], back.frames[number]) for number, step in enumerate(steps)]
    if any(ours.rect.size != theirs.rect.size for _, ours, theirs in rows):
        width, height = back.frames[0].rect.size
        yield f"Aseprite's frames share one canvas, so these stand on one pivot in a canvas of {width}x{height}."
    if not written.original.exists and list(dict.fromkeys(step.frame for step in steps)) != list(document.frames):
        yield "A tag is a run of frames with no gaps, so the frames are numbered in another order."
    for field in Frame.__struct_fields__:
        if field not in ("id", "rect", "pivot", "boxes", "points") and any(
            getattr(a, field) != getattr(b, field) for _, a, b in rows
        ):
            yield f"Aseprite cannot hold a frame's {field}."
    changed = {
        name for s, a, b in rows for name, _ in {*placed_slices(a, s)} - {*placed_slices(b, Step(b.id, s.duration))}
    }
    if changed:
        yield f"Slices cannot be empty or cover part of a pixel, so these boxes changed: {quoted(sorted(changed))}."


def _sprite_differences(document: Document, written: Written, sprite: AseSprite, back: Document) -> Iterator[str]:
    own, carried = written.original.sprite, written.original.carried
    was_indexed = document.sheet.palette is not None or (own.depth == INDEXED and not carried.indexed)
    if sprite.depth == RGBA and was_indexed:
        yield "The art does not fit its palette with one entry kept clear, so the file is RGBA."
    elif sprite.depth == RGBA and own.depth == GREY:
        yield "The art is no longer all grey, so the file is RGBA."
    if len({frame.palette.colours for frame in own.frames}) > 1 == len({f.palette.colours for f in sprite.frames}):
        yield "The palette no longer changes from frame to frame."
    if ratio_of(own) != ratio_of(sprite):
        yield "The art no longer fits pixels of {}:{}, so the file has square ones.".format(*ratio_of(own))
    if lost := len(own.tilesets) - len(sprite.tilesets):
        yield f"The colour mode or the clear index changed, so the file is without its {count_text(lost, 'tileset')}."
    untiled, resampled = [], []
    for id, number in written.numbers.items():
        if (before := written.original.layer(id)) is None:
            continue
        after, had = sprite.layers[number], written.original.layers[id]
        if before.kind == LayerKind.TILEMAP != after.kind:
            untiled.append(after.name)
        elif before.flags & LayerFlag.REFERENCE:
            old = (cel for frame in own.frames if (cel := frame.cels.get(had)))
            sizes = {cel.image.size for cel in old}
            if any(cel.image.size not in sizes for frame in sprite.frames if (cel := frame.cels.get(number))):
                resampled.append(after.name)
    if untiled:
        yield f"These tilemap layers no longer match their tiles, so they became plain layers: {quoted(untiled)}."
    if resampled:
        yield f"These reference layers were changed, so they now have the sprite's resolution: {quoted(resampled)}."
    ours, theirs = document.colour_space, back.colour_space
    if not is_plain_srgb(ours) and (ours.icc != theirs.icc or (not ours.icc and (ours.cicp or ours.chromaticities))):
        yield "Aseprite cannot state this picture's colour space, so its colours may look different."
