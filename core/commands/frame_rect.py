"""The command that gives one frame another rectangle."""

from collections.abc import Mapping

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.limits import check_size
from core.commands.overflow import refit_cels
from core.commands.slicing_by_hand import reshape_frames
from core.commands.values import put_frames
from core.model.document import Document
from core.model.frame_index import index_of


def set_frame_rect(document: Document, id: int, rect: Rect) -> Document:
    """Its pivot and boxes keep their places from its top-left corner."""
    check_size(*rect.size)
    if not rect.overlaps(document.sheet.rect):
        raise UserError("A frame must lie at least partly on the sheet")
    return reshape_frames(document, [document.frames[id].but(rect=rect)])


def loosen_frames(document: Document, needed: Mapping[int, Rect], gap: int) -> Document:
    """Frames grow to hold these areas, within the sheet. Those of a grid stay, as do any that would near another."""
    if document.grid is not None:
        return document
    index, loosened = index_of(document.frames), []
    for id, area in needed.items():
        frame = document.frames[id]
        rect = Rect.around([frame.rect, area.intersection(document.sheet.rect)])
        if rect != frame.rect and all(other.rect == frame.rect for other in index.touching(rect.grown(gap))):
            loosened.append(frame.reframed(rect))
    return refit_cels(document, put_frames(document, loosened))
