"""The command that gives one frame another rectangle."""

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.limits import check_size
from core.commands.slicing_by_hand import reshape_frames
from core.model.document import Document


def set_frame_rect(document: Document, id: int, rect: Rect) -> Document:
    """Its pivot and boxes keep their places from its top-left corner."""
    check_size(*rect.size)
    if not rect.overlaps(document.sheet.rect):
        raise UserError("A frame must lie at least partly on the sheet")
    return reshape_frames(document, [document.frames[id].but(rect=rect)])
