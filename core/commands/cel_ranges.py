"""Commands on a range of cels: some layers in some steps of an animation."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.base.errors import UserError
from core.commands.cel_links import can_link
from core.commands.cels import CelPlace, copy_cels, has_art, link_cels, move_cels, unlink_cels
from core.commands.layout_frames import insert_frame, make_unique
from core.commands.steps import frame_uses
from core.model.document import Document


class CelRange(NamedTuple):
    animation: int  # its index
    layers: Sequence[int]  # their numbers
    steps: Sequence[int]  # their indices

    def frames(self, document: Document) -> list[int]:
        steps = document.animations[self.animation].steps
        return [steps[index].frame for index in self.steps]

    def places(self, document: Document) -> list[CelPlace]:
        frames = self.frames(document)
        return [CelPlace(layer, frame) for layer in self.layers for frame in frames]


def move_range(document: Document, source: CelRange, target: CelRange) -> Document:
    """The two ranges are of one shape. The animation gains blank frames if the target lies past its end."""
    document = _extended(document, target)
    return move_cels(document, _pairs(document, source, document, target))


def copy_range(document: Document, source: CelRange, target: CelRange, origin: Document | None = None) -> Document:
    """As `move_range`, but the source stays. It is in `origin`, if one is given."""
    origin, document = origin or document, _extended(document, target)
    return copy_cels(document, _pairs(origin, source, document, target), origin)


def link_range(document: Document, source: CelRange, steps: Sequence[int]) -> Document:
    """As `copy_range`, to other steps of the same layers. Each copy that has art is linked to its original."""
    target = source._replace(steps=steps)
    document = _extended(document, target)
    originals = set(source.frames(document))
    for to, of in _pairs(document, source, document, target).items():
        if to.frame in originals:
            continue
        if has_art(document, of):
            document = link_cels(document, [of.layer], [of.frame, to.frame])
        else:
            document = copy_cels(document, {to: of})
    return document


def insert_linked_frame(document: Document, animation: int, step: int) -> Document:
    """A copy of a step's frame in a new step after it. Its cels are linked to the originals, but in locked layers."""
    like, new = document.animations[animation].steps[step].frame, document.next_frame_id
    document = insert_frame(document, like, animation, step + 1, copy=True)
    return link_cels(document, _linkable(document, document.sheet.pixel_layers, like), [like, new])


def unlink_steps(document: Document, animation: int, steps: Sequence[int]) -> Document:
    """Each of these steps that shares its frame gets a copy of it. Of steps that share only with each other, the
    first keeps the frame.
    """
    uses, old = frame_uses(document), document.animations[animation].steps
    for index in sorted(steps, reverse=True):
        if uses[old[index].frame] > 1:
            uses[old[index].frame] -= 1
            document = make_unique(document, animation, index)
    return document


def unlink_range(document: Document, cels: CelRange) -> Document:
    """Each cel can then be painted by itself. A step that shares its frame gets a copy, linked in other layers."""
    unique = unlink_steps(document, cels.animation, cels.steps)
    others = [layer for layer in document.sheet.pixel_layers if layer not in cels.layers]
    for old, new in zip(cels.frames(document), cels.frames(unique), strict=True):
        if old != new and can_link(unique, old) and can_link(unique, new):
            unique = link_cels(unique, _linkable(unique, others, old), [old, new])
    return unlink_cels(unique, cels.places(unique))


def _linkable(document: Document, layers: Iterable[int], frame: int) -> list[int]:
    return [n for n in layers if not document.sheet.locked_by(n) and has_art(document, CelPlace(n, frame))]


def _pairs(origin: Document, source: CelRange, document: Document, target: CelRange) -> dict[CelPlace, CelPlace]:
    return dict(zip(target.places(document), source.places(origin), strict=True))


def _extended(document: Document, target: CelRange) -> Document:
    while (count := len(steps := document.animations[target.animation].steps)) <= max(target.steps):
        if not steps:
            raise UserError("this animation has no steps to take the cels; add a frame first")
        document = insert_frame(document, steps[-1].frame, target.animation, count, copy=False)
    return document
