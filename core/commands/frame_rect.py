"""The command that gives one frame another rectangle."""

from core.commands.slicing_by_hand import reshape_frames
from core.document import Document
from core.errors import Refusal
from core.geometry import Rect
from core.limits import check_size


def set_frame_rect(document: Document, id: int, rect: Rect) -> Document:
    """Its pivot and boxes keep their places from its top-left corner."""
    check_size(*rect.size)
    if not rect.overlaps(document.sheet.rect):
        raise Refusal("A frame must lie at least partly on the sheet")
    return reshape_frames(document, [document.frames[id].but(rect=rect)])
