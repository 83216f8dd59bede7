"""The generic commands: set or replace one part of a document."""

from collections.abc import Iterable
from typing import Any

from core.base.limits import check_frame_count
from core.base.value import Model
from core.commands.overflow import refit_cels
from core.model.animation import Frame
from core.model.document import Document


def set_document(document: Document, **fields: Any) -> Document:
    return document if _already(document, fields) else document.but(**fields)


def set_stage(document: Document, **fields: Any) -> Document:
    return document if _already(document.stage, fields) else document.but(stage=document.stage.but(**fields))


def set_animation(document: Document, index: int, **fields: Any) -> Document:
    animations = list(document.animations)
    if _already(animations[index], fields):
        return document
    animations[index] = animations[index].but(**fields)
    return document.but(animations=tuple(animations))


def put_frames(document: Document, frames: Iterable[Frame]) -> Document:
    """Replace the frames that have these ids, and add the others at the end."""
    changed = {frame.id: frame for frame in frames if document.frames.get(frame.id) != frame}
    check_frame_count(len(document.frames) + sum(id not in document.frames for id in changed))
    return document.but(frames=document.frames | changed) if changed else document


def delete_frames(document: Document, ids: Iterable[int]) -> Document:
    """The steps that show them go too. The pixels stay."""
    doomed = set(ids) & document.frames.keys()
    if not doomed:
        return document
    after = document.but(
        frames={id: frame for id, frame in document.frames.items() if id not in doomed},
        animations=tuple(
            animation.but(steps=tuple(step for step in animation.steps if step.frame not in doomed))
            for animation in document.animations
        ),
    )
    return refit_cels(document, after)


def _already(part: Model, fields: dict[str, Any]) -> bool:
    return all(getattr(part, name) == value for name, value in fields.items())
