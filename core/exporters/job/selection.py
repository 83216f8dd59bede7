"""The part of a document that a job asks for."""

from collections.abc import Sequence

from core.base.errors import UserError
from core.base.limits import MAX_FRAMES
from core.compositor.render_plan import showing_only
from core.compositor.variants import in_variant
from core.model.animation import DEFAULT_DURATION, Animation, Step
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.variant import PLAIN, Variant
from core.timing.step_timing import Direction

_NAMES_LISTED = 12


def with_chosen_art(document: Document, job: ExportJob) -> Document:
    """The document in the job's variant, with only its layers.

    A chosen layer is exported even while it is hidden, unless the variant hides it. A group brings its shown members.
    """
    variant = chosen_variants(document, job)[0] if job.variants and not job.palette_strip else None
    document = in_variant(document, variant)
    if not job.layers:
        return document
    sheet = document.sheet
    _check_known("layer", job.layers, sheet.paths)
    hidden = sheet.with_members(sheet.numbers[id] for id in (variant.hidden if variant else ()) if id in sheet.numbers)
    chosen = {number for number, path in enumerate(sheet.paths) if path in job.layers}.difference(hidden)
    return document.but(sheet=showing_only(sheet, chosen))


def chosen_variants(document: Document, job: ExportJob) -> list[Variant | None]:
    """Those that the job names, or else all. None is the plain art."""
    names = [PLAIN, *(variant.name for variant in document.variants)]
    _check_known("variant", job.variants, names)
    return [document.variant_named(name) for name in dict.fromkeys(job.variants or names)]


def chosen_animations(document: Document, job: ExportJob) -> list[Animation]:
    """In the job's order, or if it names none the document's. Those with no steps are left out."""
    by_name = {animation.name: animation for animation in document.animations}
    _check_known("animation", job.animations, list(by_name))
    chosen = [by_name[name] for name in dict.fromkeys(job.animations or by_name) if by_name[name].steps]
    if job.animations and not chosen:
        raise UserError(f"the animation '{job.animations[0]}' has no frames yet")
    return chosen


def animations_to_play(document: Document, job: ExportJob) -> list[Animation]:
    """The chosen animations, or if the document has none its frames in order."""
    check_has_frames(document)
    return chosen_animations(document, job) or [Animation("default", tuple(frames_as_steps(document)))]


def frames_as_steps(document: Document) -> list[Step]:
    return [Step(id, DEFAULT_DURATION) for id in document.frames]


def played_steps(animation: Animation) -> list[Step]:
    """One cycle, with the direction applied."""
    return [animation.steps[index] for index in animation.timing.order.tolist()]


def as_cycles(animation: Animation) -> Animation:
    """The same animation for a format that can only repeat a whole cycle.

    A ping-pong that ends has a step after its last cycle, so it is written out, unless that is past the frame limit.
    """
    if not animation.timing.returns_to_start or len(animation.timing.order) * animation.repeat >= MAX_FRAMES:
        return animation
    cycle = played_steps(animation)
    return animation.but(steps=(*cycle * animation.repeat, cycle[0]), direction=Direction.FORWARD, repeat=1)


def check_has_frames(document: Document) -> None:
    if not document.frames:
        raise UserError("there are no frames to export; cut the sheet first")


def _check_known(kind: str, wanted: Sequence[str], known: Sequence[str]) -> None:
    if missing := set(wanted).difference(known):
        listed = ", ".join(known[:_NAMES_LISTED]) + (", …" if len(known) > _NAMES_LISTED else "")
        raise UserError(
            f"there is no {kind} named '{min(missing)}'; there " + (f"are: {listed}" if known else "are none")
        )
