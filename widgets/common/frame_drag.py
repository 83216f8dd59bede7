"""Frames on their way from the sheet to the timeline."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QWidget

from widgets.common.theme import icon

_MIME_TYPE = "application/x-spriteloom-frames"


def frames_as_mime(ids: Sequence[int]) -> QMimeData:
    data = QMimeData()
    data.setData(_MIME_TYPE, " ".join(map(str, ids)).encode())
    return data


def dragged_frames(data: QMimeData) -> list[int]:
    """Frame ids; none if something else is being dragged."""
    return [int(id) for id in bytes(data.data(_MIME_TYPE).data()).split()]


def start_frame_drag(source: QWidget, ids: Sequence[int]) -> None:
    drag = QDrag(source)
    drag.setMimeData(frames_as_mime(ids))
    drag.setPixmap(icon("image-multiple").pixmap(24))
    drag.exec(Qt.DropAction.CopyAction)
