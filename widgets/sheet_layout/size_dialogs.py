"""Dialogs that change the size of the whole sheet."""

from PySide6.QtWidgets import QWidget

from core.base.geometry import Rect, Size
from core.base.limits import MAX_SIDE, check_size
from core.commands.layout import resize_sheet, scale_down, scale_up
from widgets.common.controls import NumberBox, SegmentedControl
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog

_DIRECTIONS = {True: ("Enlarge", "Each pixel becomes a block"), False: ("Reduce", "Each block becomes its first pixel")}


class ScaleDialog(FormDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, "Scale sheet", "Scale", "Frames, pivots, boxes, points and offsets scale too.")
        self._editor = editor
        self._up = self.add_field("Direction", SegmentedControl("Direction", _DIRECTIONS))
        self._factor = self.add_field("Factor", NumberBox("Factor", 2, 32, "×"))
        self.accepted.connect(self._scale)

    def outcome(self) -> str:
        return _becomes(self._editor, self._size())

    def _size(self) -> Size:
        factor = self._factor.value()
        return Size(
            *(side * factor if self._up.value else -(-side // factor) for side in self._editor.document.sheet.size)
        )

    def _scale(self) -> None:
        scale, factor, size = scale_up if self._up.value else scale_down, self._factor.value(), self._size()
        pixels = size.w * size.h if self._up.value else size.w * size.h * factor**2
        self._editor.apply_slowly("Scale sheet", lambda document: scale(document, factor), pixels=pixels)


class MarginsDialog(FormDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, "Extend sheet", "Extend", "Adds blank room round the sheet. Frames stay on their art.")
        self._editor = editor
        sides = "Left", "Top", "Right", "Bottom"
        self._sides = [self.add_field(side, NumberBox(side, 0, MAX_SIDE, " px")) for side in sides]
        self.accepted.connect(self._extend)

    def outcome(self) -> str:
        return _becomes(self._editor, self._rect().size)

    def _rect(self) -> Rect:
        (left, top, right, bottom), (w, h) = (side.value() for side in self._sides), self._editor.document.sheet.size
        return Rect(-left, -top, left + w + right, top + h + bottom)

    def _extend(self) -> None:
        rect = self._rect()
        self._editor.apply_slowly("Extend sheet", lambda document: resize_sheet(document, rect), pixels=rect.w * rect.h)


def _becomes(editor: Editor, size: Size) -> str:
    check_size(*size)
    old = editor.document.sheet.size
    return f"{old.w} × {old.h} becomes {size.w} × {size.h} pixels."
